package nvptx

import (
	"cmp"
	"slices"

	"github.com/ptxc/ptxc/ir"
)

const (
	fewestTableCases = 4
	sparsestTable    = 10 // entries for each case
	mostLinearCases  = 3
)

type switchCase struct {
	value  int64
	target label
}

// dispatch writes a switch as a binary search whose leaves are jump tables or a few comparisons.
func (e *emitter) dispatch(v ir.Value) {
	f, targets := e.f, e.f.Blocks(v)
	t := f.Type(f.Arg(v, 0))
	e.mustFit(v, t)
	var cases []switchCase
	for i, arg := range f.Args(v)[1:] {
		if value, _ := f.Int(arg); targets[i+1] != targets[0] {
			cases = append(cases, switchCase{value, e.blockLabel(targets[i+1])})
		}
	}
	x := e.reg(f.Arg(v, 0))
	// With no negative case, a negative value can as well be taken for a large one, which is often free.
	signed := slices.ContainsFunc(cases, func(c switchCase) bool { return c.value < 0 })
	x = e.resize(x, t.Bits(), max(x.class, b16), signed)
	slices.SortFunc(cases, func(a, b switchCase) int { return cmp.Compare(a.value, b.value) })
	e.search(x, cases, e.blockLabel(targets[0]))
}

func (e *emitter) search(x operand, cases []switchCase, otherwise label) {
	c := x.class
	switch {
	case len(cases) >= fewestTableCases && uint64(cases[len(cases)-1].value-cases[0].value) < uint64(sparsestTable*len(cases)):
		e.jumpTable(x, cases, otherwise)
	case len(cases) > mostLinearCases:
		middle, upper := len(cases)/2, e.newLabel()
		e.branchIf(e.temp(pred, opcode{"setp.ge", c.integer(true)}, x, immediate(c, cases[middle].value)), true, upper)
		e.search(x, cases[:middle], otherwise)
		e.label(upper)
		e.search(x, cases[middle:], otherwise)
	default:
		for _, one := range cases {
			e.branchIf(e.temp(pred, opcode{"setp.eq", c.untyped()}, x, immediate(c, one.value)), true, one.target)
		}
		e.jump(otherwise)
	}
}

func (e *emitter) jumpTable(x operand, cases []switchCase, otherwise label) {
	c, low := x.class, cases[0].value
	last := cases[len(cases)-1].value - low
	if low != 0 {
		x = e.temp(c, opcode{"sub", c.integer(true)}, x, immediate(c, low))
	}
	e.branchIf(e.temp(pred, opcode{"setp.gt", c.integer(false)}, x, immediate(c, last)), true, otherwise)
	index, table := e.resize(x, c.bits(), b32, false), e.newLabel()
	e.writeLabel(table)
	separator := ": .branchtargets\n\t\t"
	for entry := range last + 1 {
		target := otherwise
		if cases[0].value-low == entry {
			target, cases = cases[0].target, cases[1:]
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
