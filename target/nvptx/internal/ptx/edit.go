package ptx

import (
	"slices"

	"github.com/ptxc/ptxc/internal/dense"
)

// A replacement says that the instructions from start to end, which lie after the list proper, stand for the one at at.
type replacement struct{ at, start, end int }

// Replace puts the instructions that emit adds, if any, in the place of instruction i, and at its source position.
// The list keeps its order until [Func.Commit], so a pass can go on walking it. It must replace in that order.
func (f *Func) Replace(i int, emit func()) {
	start := len(f.Instrs)
	f.Pos = f.Instrs[i].Pos
	emit()
	f.replacements = append(f.replacements, replacement{i, start, len(f.Instrs)})
}

// Commit carries out the replacements, in one walk.
func (f *Func) Commit() {
	if len(f.replacements) == 0 {
		return
	}
	list, done := slices.Grow(f.spare[:0], len(f.Instrs)), 0
	for _, r := range f.replacements {
		list = append(append(list, f.Instrs[done:r.at]...), f.Instrs[r.start:r.end]...)
		done = r.at + 1
	}
	list = append(list, f.Instrs[done:f.replacements[0].start]...)
	f.Instrs, f.spare, f.replacements = list, f.Instrs, f.replacements[:0]
}

// Rename replaces each register r by names[r].
func (f *Func) Rename(names []Reg) {
	for i := range f.operands {
		if o := &f.operands[i]; o.Kind == Register {
			o.ID = uint32(names[o.ID])
		}
	}
	for i := range f.Instrs {
		f.Instrs[i].Guard = names[f.Instrs[i].Guard]
	}
}

// DefUse says where each register is defined, and how often it is read. The zero value is ready for use.
type DefUse struct {
	f    *Func
	regs []defUse // by Reg; empty until the first question
}

type defUse struct{ def, uses int32 }

// Reset makes d describe f. It does no work until it is asked something, which must be ahead of any [Func.Commit].
func (d *DefUse) Reset(f *Func) { d.f, d.regs = f, d.regs[:0] }

// Def returns the last instruction of the list that defines r.
func (d *DefUse) Def(r Reg) *Instr { return &d.f.Instrs[d.of(r).def] }

// Uses returns the number of times that r is read.
func (d *DefUse) Uses(r Reg) int { return int(d.of(r).uses) }

func (d *DefUse) of(r Reg) defUse {
	if len(d.regs) == 0 {
		d.compute()
	}
	return d.regs[r]
}

func (d *DefUse) compute() {
	f := d.f
	d.regs = dense.Reset(d.regs, f.NumRegs())
	list := f.Instrs
	if len(f.replacements) > 0 {
		list = list[:f.replacements[0].start]
	}
	for i := range list {
		d.regs[list[i].Guard].uses++
		for _, o := range f.Operands(&list[i]) {
			switch {
			case o.Kind != Register:
			case o.IsDefined():
				d.regs[o.ID].def = int32(i)
			default:
				d.regs[o.ID].uses++
			}
		}
	}
}
