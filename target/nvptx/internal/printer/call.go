package printer

import (
	"strconv"

	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// beginCall opens the scope of call number n, and declares its slots.
func (p *FuncPrinter) beginCall(n int) {
	site := &p.f.Calls[n]
	p.write("\t{ // callseq ", strconv.Itoa(n), ", 0\n")
	for i, slot := range p.f.Arguments(site) {
		p.out = append(appendSlot(append(p.out, '\t'), slot, p.LocalPrefix, "param", strconv.Itoa(i)), ";\n"...)
	}
	if site.Result.Size > 0 {
		p.out = append(appendSlot(append(p.out, '\t'), site.Result, p.LocalPrefix, "retval0"), ";\n"...)
	}
}

func (p *FuncPrinter) call(n int, callee ptx.Operand) {
	site := &p.f.Calls[n]
	if site.Indirect {
		p.prototype(n)
		p.write("\tcall ")
	} else {
		p.write("\tcall.uni ")
	}
	if site.Result.Size > 0 {
		p.write("(", p.LocalPrefix, "retval0), ")
	}
	p.operand(callee)
	p.write(", (")
	for i := range p.f.Arguments(site) {
		if i > 0 {
			p.write(", ")
		}
		p.operand(ptx.Operand{Kind: ptx.ArgumentSymbol, ID: uint32(i)})
	}
	p.write(")")
	if site.Indirect {
		p.write(", ", p.LocalPrefix, "prototype_", strconv.Itoa(n))
	}
	p.write(";\n")
}

func (p *FuncPrinter) prototype(n int) {
	site := &p.f.Calls[n]
	p.write("\t", p.LocalPrefix, "prototype_", strconv.Itoa(n), " : .callprototype (")
	if site.Result.Size > 0 {
		p.out = appendSlot(p.out, site.Result, "_")
	}
	p.write(") _ (")
	for i, slot := range p.f.Arguments(site) {
		if i > 0 {
			p.write(", ")
		}
		p.out = appendSlot(p.out, slot, "_")
	}
	p.write(");\n")
}
