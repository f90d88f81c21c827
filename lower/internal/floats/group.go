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
		d.groups = append(d.groups, group{start: start, end: len(d.members)})
		v = last
	}
}

// gather adds first to the members, and then the divisions nearby that do not depend on any of those. What does depend
// on them moves behind the last, which it returns.
func (d *divider) gather(first ir.Value) (last ir.Value) {
	f, number := d.f, int32(first)
	waits := func(v ir.Value) bool { return d.values[v].waitsFor == number }
	var delayed ir.Effects // of what waits
	size, ahead := 0, 0    // the members, and how much of what waits is ahead of the last
	d.waiting = d.waiting[:0]
	v := first
	for range cost.DivisionWindow {
		effects := f.Effects(v)
		if size == cost.DivisionGroup || effects != 0 && !(isLoadOrStore(f.Op(v)) && f.IsPlain(v)) {
			break
		}
		switch conflicts := effects != 0 && delayed != 0 && (effects|delayed)&ir.Writes != 0; {
		case conflicts || slices.ContainsFunc(f.Args(v), waits):
			d.values[v].waitsFor, d.waiting, delayed = number, append(d.waiting, v), delayed|effects
		case d.values[v].isExact:
			d.values[v].waitsFor, d.members = number, append(d.members, member{instr: v})
			last, size, ahead = v, size+1, len(d.waiting)
		}
		v = f.Next(v)
	}
	next := f.Next(last)
	for _, v := range d.waiting[:ahead] {
		f.Insert(v, f.BlockOf(last), next)
	}
	return last
}

func isLoadOrStore(op ir.Op) bool { return op == ir.OpLoad || op == ir.OpStore }
