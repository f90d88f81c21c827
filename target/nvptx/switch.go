package nvptx

import (
	"cmp"
	"slices"

	"github.com/ptxc/ptxc/ir"
)

const (
	fewestTableRanges = 4
	sparsestTable     = 10 // entries for each range
	mostLinearRanges  = 3
)

// A caseRange is a run of consecutive cases with one target.
type caseRange struct {
	low, high int64
	target    label
}

// dispatch writes a switch as a binary search whose leaves are jump tables or a few comparisons.
func (e *emitter) dispatch(v ir.Value) {
	f, ranges := e.f, e.caseRanges(v)
	t := f.Type(f.Arg(v, 0))
	e.mustFit(v, t)
	x := e.reg(f.Arg(v, 0))
	// With no negative case, a negative value can as well be taken for a large one, which is often free.
	signed := len(ranges) > 0 && ranges[0].low < 0
	e.search(e.resize(x, t.Bits(), max(x.class, b16), signed), ranges, e.blockLabel(f.Blocks(v)[0]))
}

// caseRanges returns, in order, the cases of a switch that do not lead to its default.
func (e *emitter) caseRanges(v ir.Value) []caseRange {
	f, targets := e.f, e.f.Blocks(v)
	var cases []caseRange
	for i, arg := range f.Args(v)[1:] {
		if value, _ := f.Int(arg); targets[i+1] != targets[0] {
			cases = append(cases, caseRange{value, value, e.blockLabel(targets[i+1])})
		}
	}
	slices.SortFunc(cases, func(a, b caseRange) int { return cmp.Compare(a.low, b.low) })
	ranges := cases[:0]
	for _, one := range cases {
		if last := len(ranges) - 1; last >= 0 && ranges[last].target == one.target && ranges[last].high+1 == one.low {
			ranges[last].high = one.high
		} else {
			ranges = append(ranges, one)
		}
	}
	return ranges
}

func (e *emitter) search(x operand, ranges []caseRange, otherwise label) {
	switch c, n := x.class, len(ranges); {
	case n >= fewestTableRanges && uint64(ranges[n-1].high-ranges[0].low) < uint64(sparsestTable*n):
		e.jumpTable(x, ranges, otherwise)
	case n > mostLinearRanges:
		middle, upper := widestGap(ranges), e.newLabel()
		e.branchIf(e.temp(pred, opcode{"setp.ge", c.integer(true)}, x, immediate(c, ranges[middle].low)), true, upper)
		e.search(x, ranges[:middle], otherwise)
		e.label(upper)
		e.search(x, ranges[middle:], otherwise)
	default:
		for _, r := range ranges {
			e.branchIf(e.inRange(x, r), true, r.target)
		}
		e.jump(otherwise)
	}
}

// widestGap returns where to split ranges so that dense runs stay whole. Each side gets at least a quarter of them,
// which keeps the search shallow.
func widestGap(ranges []caseRange) int {
	gap := func(i int) uint64 { return uint64(ranges[i].low - ranges[i-1].high) }
	best, quarter := len(ranges)/2, len(ranges)/4
	for i := quarter; i <= len(ranges)-quarter; i++ {
		if gap(i)/2 > gap(best) {
			best = i
		}
	}
	return best
}

func (e *emitter) inRange(x operand, r caseRange) operand {
	c := x.class
	if r.low == r.high {
		return e.temp(pred, opcode{"setp.eq", c.untyped()}, x, immediate(c, r.low))
	}
	return e.temp(pred, opcode{"setp.le", c.integer(false)}, e.distance(x, r.low), immediate(c, r.high-r.low))
}

// distance returns x - low.
func (e *emitter) distance(x operand, low int64) operand {
	if low == 0 {
		return x
	}
	return e.temp(x.class, opcode{"sub", x.class.integer(true)}, x, immediate(x.class, low))
}

func (e *emitter) jumpTable(x operand, ranges []caseRange, otherwise label) {
	c, low := x.class, ranges[0].low
	last := ranges[len(ranges)-1].high - low
	x = e.distance(x, low)
	e.branchIf(e.temp(pred, opcode{"setp.gt", c.integer(false)}, x, immediate(c, last)), true, otherwise)
	index, table := e.resize(x, c.bits(), b32, false), e.newLabel()
	e.writeLabel(table)
	separator := ": .branchtargets\n\t\t"
	for entry := range last + 1 {
		target := otherwise
		if ranges[0].high-low < entry {
			ranges = ranges[1:]
		}
		if ranges[0].low-low <= entry {
			target = ranges[0].target
		}
		e.write(separator)
		e.writeLabel(target)
		separator = ",\n\t\t"
	}
	e.trace.tick()
	e.write(";\n\tbrx.idx \t")
	e.writeOperand(index)
	e.write(", ")
	e.writeLabel(table)
	e.write(";\n")
}
