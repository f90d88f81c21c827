package floats

import (
	"slices"

	"github.com/ptxc/ptxc/internal/cost"
	"github.com/ptxc/ptxc/ir"
)

// formGroups gathers the divisions of b that are worth expanding, and reorders b so that nothing uses a member of a
// group ahead of its last.
func (d *divider) formGroups(b ir.Block) {
	f := d.f
	for v := f.First(b); v != ir.None; v = f.Next(v) {
		if !d.values[v].isExact {
			continue
		}
		start := len(d.members)
		last := d.gather(v)
		if last == v && !d.isCheap(v) { // ptxas does as well
			d.members = d.members[:start]
			continue
		}
		d.closeRanks(v, last)
		d.groups = append(d.groups, group{start, len(d.members)})
		v = last
	}
}

// gather adds first to the members, and then the divisions nearby that need not wait for any of those.
// It returns the last.
func (d *divider) gather(first ir.Value) (last ir.Value) {
	f := d.f
	waits := func(v ir.Value) bool { return d.values[v].follows == first }
	var delayed ir.Effects // of what waits
	words, v := 0, first
	for range cost.DivisionWindow {
		effects, state := f.Effects(v), &d.values[v]
		if words >= d.groupWords || effects != 0 && !isPlainAccess(f, v) {
			break
		}
		switch {
		case conflict(effects, delayed) || slices.ContainsFunc(f.Args(v), waits):
			state.follows, delayed = first, delayed|effects
		case state.isExact:
			state.follows, state.precedes, d.members = first, first, append(d.members, member{instr: v})
			last, words = v, words+f.Type(v).Bits()/cost.WordBits
		}
		v = f.Next(v)
	}
	return last
}

// closeRanks moves behind last all that lies between the members of a group and that they do not need. Left ahead of
// the branch, it would hold registers across the rare path's call.
func (d *divider) closeRanks(first, last ir.Value) {
	f, next := d.f, d.f.Next(last)
	var early ir.Effects // of what stays
	for v := last; v != first; {
		previous, effects := f.Prev(v), f.Effects(v)
		if d.values[v].precedes == first || conflict(effects, early) {
			early |= effects
			for _, x := range f.Args(v) {
				d.values[x].precedes = first
			}
		} else {
			f.Insert(v, f.BlockOf(last), next)
			next = v
		}
		v = previous
	}
}

// conflict reports whether accesses with these effects must keep their order.
func conflict(a, b ir.Effects) bool { return a != 0 && b != 0 && (a|b)&ir.Writes != 0 }

func isPlainAccess(f *ir.Body, v ir.Value) bool {
	return (f.Op(v) == ir.OpLoad || f.Op(v) == ir.OpStore) && f.IsPlain(v)
}
