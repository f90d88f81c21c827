package ir

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/internal/debuginfo"
)

// functionState is what a printer knows about the global at hand.
type functionState struct {
	f       *Body // a private copy, or nil for a declaration
	numbers []int // by Value
	labels  []int // by Block
	edges   map[[2]Block]int

	start      *Loc            // where the function starts, if it has a line table
	subprogram string          // its metadata
	described  *debuginfo.Node // its subprogram, unless that is made up
	locs       map[*Loc]string
	records    []DebugRecord // not yet written
}

func (p *printer) function(g *Global) {
	out := &p.functions
	out.WriteString(when(out.Len() > 0, "\n"))
	if p.f == nil {
		fmt.Fprintf(out, "declare %s\n", p.signature(g))
		return
	}
	respell(p.f)
	p.number()
	fmt.Fprintf(out, "define %s%s {\n", p.signature(g), p.startLines(g))
	for b := range p.f.AllBlocks() {
		if b != Entry {
			fmt.Fprintf(out, "\n%d:\n", p.labels[b])
		}
		for v := range p.f.Instrs(b) {
			p.debugRecords(v)
			if out.WriteString("  "); p.f.Type(v) != Void {
				out.WriteString(p.value(v) + " = ")
			}
			out.WriteString(p.instruction(v) + p.attachments(v) + "\n")
		}
	}
	out.WriteString("}\n")
}

func (p *printer) signature(g *Global) string {
	params := make([]string, len(g.typ.Params()))
	for i, t := range g.typ.Params() {
		if params[i] = p.typ(t) + p.paramAttrs(g.Param(i), t); p.f != nil {
			params[i] += " " + p.value(p.f.Param(i))
		}
	}
	return when(g.linkage != External, g.linkage.String()+" ") + when(g.attrs.Has(Kernel), "ptx_kernel ") +
		p.result(g.result, g.typ.Result()) + p.typ(g.typ.Result()) + " " + globalName(g.name) +
		parameterList(g.typ, strings.Join(params, ", ")) + when(g.attrs.Has(UnnamedAddr), " unnamed_addr") +
		addrSpace(" ", g.space) + p.group(g.attrs, g.properties) + alignment(" ", g.align)
}

// respell rewrites the instructions that LLVM lacks into some that it has.
func respell(f *Body) {
	for v := range f.AllInstrs() {
		b, t := f.Before(v), f.Type(v)
		switch op := f.Op(v); op {
		case OpBuild:
			whole := f.Undef(t)
			for i, member := range f.Args(v) {
				whole = b.Insert(whole, member, i)
			}
			f.Replace(v, whole)
		case OpSMulHi, OpUMulHi:
			extend, bits := OpZExt, t.Scalar().Bits()
			if op == OpSMulHi {
				extend = OpSExt
			}
			wide := t.WithScalar(Int(2 * bits))
			product := b.Binary(OpMul, b.Convert(extend, f.Arg(v, 0), wide), b.Convert(extend, f.Arg(v, 1), wide))
			f.Replace(v, b.Convert(OpTrunc, b.BinaryConst(OpLShr, product, int64(bits)), t))
		}
	}
}

// number names values and blocks as LLVM does, and counts the edges that a phi must list.
func (p *printer) number() {
	f := p.f
	p.numbers, p.labels, p.edges = make([]int, f.NumValues()), make([]int, f.NumBlocks()), map[[2]Block]int{}
	for i := range f.numParams {
		p.numbers[f.Param(i)] = i
	}
	next := f.numParams
	for b := range f.AllBlocks() {
		p.labels[b] = next
		next++
		for v := range f.Instrs(b) {
			if f.Type(v) != Void {
				p.numbers[v] = next
				next++
			}
		}
		for _, succ := range f.Succs(b) {
			p.edges[[2]Block{b, succ}]++
		}
	}
}

func (p *printer) label(b Block) string { return "label %" + strconv.Itoa(p.labels[b]) }

func (p *printer) instruction(v Value) string {
	f := p.f
	switch op, args := f.Op(v), f.Args(v); {
	case op.has(intrinsic):
		return p.intrinsicCall(v)
	case op.HasSite():
		return p.call(v)
	case op.HasAccess():
		return p.memory(v)
	case op.IsTerminator():
		return p.terminator(v)
	case op.IsArithmetic() || op == OpICmp || op == OpFCmp:
		return p.mnemonic(v) + " " + p.typ(f.Type(args[0])) + " " + joined(args, p.value)
	}
	return p.mnemonic(v) + " " + p.details(v)
}

// details spells what follows the mnemonic.
func (p *printer) details(v Value) string {
	f := p.f
	switch op, args := f.Op(v), f.Args(v); {
	case op.IsConversion():
		return p.operands(args) + " to " + p.typ(f.Type(v))
	case op == OpGEP:
		return p.typ(f.ElemType(v)) + ", " + p.operands(args)
	case op == OpPtrAdd:
		return "i8, " + p.operands(args)
	case op == OpExtractValue || op == OpInsertValue:
		return p.operands(args) + ", " + strconv.Itoa(f.Index(v))
	case op == OpVAArg:
		return p.operands(args) + ", " + p.typ(f.Type(v))
	case op == OpPhi:
		return p.phi(v)
	case op == OpAlloca:
		return p.typ(f.ElemType(v)) + when(args[0] != f.Const(I32, 1), ", "+p.operands(args)) +
			alignment(", ", f.Align(v)) + addrSpace(", ", f.Type(v).Space())
	default:
		return p.operands(args)
	}
}

// mnemonic spells the name of an instruction, with its predicate and those of its flags that LLVM allows there.
func (p *printer) mnemonic(v Value) string {
	op, flags := p.f.Op(v), p.f.Flags(v)
	switch op {
	case OpAdd, OpSub, OpMul, OpShl, OpTrunc:
		return op.String() + spellFlags(flags&(NUW|NSW))
	case OpUDiv, OpSDiv, OpLShr, OpAShr:
		return op.String() + spellFlags(flags&Exact)
	case OpOr:
		return op.String() + spellFlags(flags&Disjoint)
	case OpZExt, OpUIToFP:
		return op.String() + spellFlags(flags&NonNeg)
	case OpGEP, OpPtrAdd:
		return OpGEP.String() + spellFlags(flags&InBounds) + spellFlags(flags&NUW)
	case OpICmp:
		return op.String() + " " + p.f.Pred(v).String()
	case OpFCmp:
		return op.String() + spellFlags(flags&FastMath) + " " + p.f.Pred(v).String()
	case OpFAdd, OpFSub, OpFMul, OpFDiv, OpFRem, OpFNeg, OpFPTrunc, OpFPExt, OpSelect, OpPhi:
		return op.String() + p.fastMath(v)
	}
	return op.String()
}

func (p *printer) fastMath(v Value) string {
	return when(hasFloats(p.f.Type(v)), spellFlags(p.f.Flags(v)&FastMath))
}

var flagNames = []keyword[Flags]{
	{NUW, "nuw"}, {NSW, "nsw"}, {Exact, "exact"}, {Disjoint, "disjoint"}, {NonNeg, "nneg"}, {InBounds, "inbounds"},
	{FastMath, "fast"}, {AllowReassoc, "reassoc"}, {NoNaNs, "nnan"}, {NoInfs, "ninf"}, {NoSignedZeros, "nsz"},
	{AllowReciprocal, "arcp"}, {AllowContract, "contract"}, {ApproxFunc, "afn"}, {Weak, "weak"}, {Volatile, "volatile"},
}

func spellFlags(flags Flags) string { return spellSet(flags, flagNames) }

func (p *printer) phi(v Value) string {
	f := p.f
	var entries []string
	for i, pred := range f.Blocks(v) {
		entry := fmt.Sprintf("[ %s, %%%d ]", p.value(f.Arg(v, i)), p.labels[pred])
		for range p.edges[[2]Block{pred, f.BlockOf(v)}] {
			entries = append(entries, entry)
		}
	}
	return p.typ(f.Type(v)) + " " + strings.Join(entries, ", ")
}

func (p *printer) memory(v Value) string {
	f := p.f
	op, a := f.Op(v), f.Access(v)
	ordering := when(a.Scope != SystemScope, " syncscope("+quote(a.Scope.String())+")") + " " + a.Order.String()
	volatile, operands := spellFlags(f.Flags(v)&Volatile), p.operands(f.Args(v))
	switch op {
	case OpFence:
		return op.String() + ordering
	case OpAtomicRMW:
		return op.String() + volatile + " " + f.RMW(v).String() + " " + operands + ordering + alignment(", ", a.Align)
	case OpCmpXchg:
		return op.String() + spellFlags(f.Flags(v)&Weak) + volatile + " " + operands + ordering + " " +
			a.FailOrder.String() + alignment(", ", a.Align)
	}
	t := f.Type(v)
	if op == OpLoad {
		operands = p.typ(t) + ", " + operands
	} else {
		t, operands = f.Type(f.Arg(v, 1)), p.operand(f.Arg(v, 1))+", "+p.operand(f.Arg(v, 0))
	}
	if a.Order == NotAtomic {
		return op.String() + volatile + " " + operands + alignment(", ", a.Align)
	}
	if a.Align == 0 { // LLVM insists on one here
		a.Align = atomicAlign(t)
	}
	return op.String() + " atomic" + volatile + " " + operands + ordering + alignment(", ", a.Align)
}

// atomicAlign returns the size of t, taking pointers to be as wide as they can be.
func atomicAlign(t Type) uint64 {
	size := t.Scalar().Bits()
	if hasPointers(t) {
		size = 64
	}
	return uint64(size * max(lanes(t), 1) / 8)
}

func (p *printer) terminator(v Value) string {
	op, args, targets := p.f.Op(v), p.f.Args(v), p.f.Blocks(v)
	switch {
	case op == OpBr:
		return "br " + p.label(targets[0])
	case op == OpCondBr:
		return "br " + p.operands(args) + ", " + joined(targets, p.label)
	case op == OpSwitch:
		var cases strings.Builder
		for i := 1; i < len(args); i++ {
			fmt.Fprintf(&cases, "    %s, %s\n", p.operand(args[i]), p.label(targets[i]))
		}
		return fmt.Sprintf("switch %s, %s [\n%s  ]", p.operand(args[0]), p.label(targets[0]), &cases)
	case op == OpRet && len(args) == 0:
		return "ret void"
	case op == OpRet:
		return "ret " + p.operands(args)
	}
	return op.String()
}
