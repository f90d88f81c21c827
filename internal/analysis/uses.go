// Package analysis works out what several passes need to know about a function: its [Loops] and [Users], known bits and
// ranges ([Facts]), scalar evolution ([Evolution]), aliases ([Alias]) and [MemorySSA]. A pass gets them from a [Cache].
// Each analysis is a struct that reuses its storage from one function to the next.
package analysis

import (
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/ir"
)

// CountUses returns how many operands name each value, in the storage of counts.
func CountUses(f *ir.Body, counts []int32) []int32 {
	counts = dense.Reset(counts, f.NumValues())
	for v := range f.AllInstrs() {
		for _, arg := range f.Args(v) {
			counts[arg]++
		}
	}
	return counts
}

// Users is a snapshot of which instructions use each value.
type Users struct {
	start []int32
	users []ir.Value
}

// Compute takes the snapshot.
func (u *Users) Compute(f *ir.Body) {
	// Running sums put each entry at the end of its span; filling backwards moves it to the start.
	u.start = append(CountUses(f, u.start), 0)
	for v := 1; v < len(u.start); v++ {
		u.start[v] += u.start[v-1]
	}
	u.users = dense.Reset(u.users, int(u.start[len(u.start)-1]))
	for b := ir.Block(f.NumBlocks() - 1); b >= ir.Entry; b-- {
		for v := f.Last(b); v != ir.None; v = f.Prev(v) {
			for _, arg := range f.Args(v) {
				u.start[arg]--
				u.users[u.start[arg]] = v
			}
		}
	}
}

// Of returns the users of v in block order, once for each operand. A value newer than the snapshot has none.
func (u *Users) Of(v ir.Value) []ir.Value {
	if int(v)+1 >= len(u.start) {
		return nil
	}
	return u.users[u.start[v]:u.start[v+1]]
}
