package printer

import (
	"slices"
	"strconv"

	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/abi"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// A FuncPrinter prints one function at a time, and keeps its storage. The zero value is ready for use.
type FuncPrinter struct {
	*Printer
	f    *ptx.Func
	name string
	out  []byte

	frameSuffix string

	prefixes *[ptx.NumClasses]string
	numbers  []uint32 // by Reg: its number within its class, given at its first mention
	counts   [ptx.NumClasses]uint32

	signature abi.Signature
	lastLoc   *ir.Loc
	locChain  []*ir.Loc
}

// These start the names of registers.
var (
	usualPrefixes = [ptx.NumClasses]string{"%p", "%rs", "%r", "%rd", "%rq"}
	otherPrefixes = [ptx.NumClasses]string{"%_p", "%_rs", "%_r", "%_rd", "%_rq"}
)

// Print returns the text of the function g, whose code is f.
func (p *FuncPrinter) Print(m *Printer, g *ir.Global, f *ptx.Func) []byte {
	const bytesPerInstr = 40 // room that is not used costs less than growing
	p.Printer, p.f, p.name, p.out = m, f, m.Symbol(g).Name, slices.Grow(p.out[:0], bytesPerInstr*len(f.Instrs))
	p.frameSuffix = m.Symbol(g).FrameSuffix
	p.numbers, p.counts = dense.Reset(p.numbers, f.NumRegs()), [ptx.NumClasses]uint32{}
	if p.prefixes, p.lastLoc = &usualPrefixes, nil; f.AvoidUsualNames {
		p.prefixes = &otherPrefixes
	}
	for i := range f.Instrs {
		in := &f.Instrs[i]
		if in.Pos != 0 {
			p.markLine(f.Locs[in.Pos])
		}
		p.instruction(in)
	}
	p.write("}\n")

	body := len(p.out)
	p.prologue(g) // only now is it known how many registers there are
	return slices.Concat(p.out[body:], p.out[:body])
}

func (p *FuncPrinter) write(texts ...string) { p.out = appendAll(p.out, texts...) }
func (p *FuncPrinter) number(n int)          { p.out = appendInt(p.out, int64(n)) }

func (p *FuncPrinter) prologue(g *ir.Global) {
	p.signature.OfFunction(p.Module, g)
	p.out = p.appendSignature(append(p.out, '\n'), g, &p.signature)
	for _, directive := range p.f.Directives {
		p.write("\n", directive.Name)
		separator := " "
		for _, n := range directive.Numbers {
			p.out, separator = appendInt(append(p.out, separator...), int64(n)), ", "
		}
	}
	p.write("\n{\n")
	if p.f.FrameSize > 0 {
		p.write("\t.local .align ")
		p.number(int(p.f.FrameAlign))
		p.write(" .b8 \t")
		p.operand(ptx.Operand{Kind: ptx.FrameSymbol})
		p.out = append(appendExtent(p.out, p.f.FrameSize), ";\n"...)
	}
	for c, count := range p.counts {
		if count > 0 {
			p.write("\t.reg .", ptx.Class(c).Untyped().String(), " \t", p.prefixes[c], "<")
			p.number(int(count) + 1)
			p.write(">;\n")
		}
	}
	for _, variable := range g.Body().Globals() {
		if p.Symbol(variable).Home == g {
			p.out = append(p.appendVariable(append(p.out, '\t'), variable), '\n')
		}
	}
	p.write("\n")
}

func (p *FuncPrinter) instruction(in *ptx.Instr) {
	switch operands := p.f.Operands(in); in.Opcode[0] {
	case ptx.BeginBlock, ptx.PlaceLabel:
		if operands[0].ID != 0 { // nothing jumps to the entry
			p.out, p.lastLoc = append(p.appendOperand(p.out, &operands[0]), ":\n"...), nil
		}
	case ptx.DebugLabel:
		p.out = append(p.appendOperand(p.out, &operands[0]), ":\n"...)
	case ptx.NoUnroll:
		p.write("\t.pragma \"nounroll\";\n")
	case ptx.JumpTable:
		p.jumpTable(operands[0], operands[1], operands[2:])
	case ptx.BeginCall:
		p.beginCall(int(operands[0].N))
	case ptx.Call:
		p.call(int(operands[0].N), operands[1])
	case ptx.EndCall:
		p.write("\t} // callseq ", strconv.Itoa(int(operands[0].N)), "\n")
	case ptx.BeginScope:
		p.write("\t{\n")
	case ptx.EndScope:
		p.write("\t}\n")
	case ptx.Verbatim, ptx.Bar, ptx.Barrier:
		p.write("\t", in.Opcode[0].String())
		p.verbatim(operands)
		p.write(";\n")
	case ptx.InlineAsm:
		if len(operands) > 0 && operands[len(operands)-1].Marks&ptx.Implicit == 0 { // else it has no text
			p.write("\t// begin inline asm\n\t")
			p.verbatim(operands)
			p.write("\n\t// end inline asm\n")
		}
	case ptx.Copy, ptx.PhiCopy:
		panic("a copy was not expanded")
	default:
		p.regular(in, operands)
	}
}

func (p *FuncPrinter) regular(in *ptx.Instr, operands []ptx.Operand) {
	out := append(p.out, '\t')
	if in.Guard != 0 {
		if out = append(out, '@'); in.Flags&ptx.GuardNegated != 0 {
			out = append(out, '!')
		}
		out = append(p.appendRegister(out, in.Guard, ptx.RegPred), ' ')
	}
	out = append(out, in.Opcode[0].String()...)
	for _, w := range in.Opcode[1:] {
		if w == 0 {
			break
		}
		out = appendWord(out, w)
	}
	for i := range operands {
		if i == 0 {
			out = append(out, " \t"...)
		} else {
			out = append(out, ", "...)
		}
		out = p.appendOperand(out, &operands[i])
	}
	p.out = append(out, ";\n"...)
}

func (p *FuncPrinter) verbatim(operands []ptx.Operand) {
	for i := range operands {
		if operands[i].Marks&ptx.Implicit == 0 {
			p.out = p.appendOperand(p.out, &operands[i])
		}
	}
}

func (p *FuncPrinter) jumpTable(index, table ptx.Operand, targets []ptx.Operand) {
	p.operand(table)
	separator := ": .branchtargets\n\t\t"
	for i := range targets {
		p.out, separator = p.appendOperand(append(p.out, separator...), &targets[i]), ",\n\t\t"
	}
	p.write(";\n\tbrx.idx \t")
	p.operand(index)
	p.write(", ")
	p.operand(table)
	p.write(";\n")
}
