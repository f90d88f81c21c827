package text

import (
	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/ir"
)

// opcode returns the operation that an instruction with this keyword becomes, or OpInvalid.
// Nothing throws on a GPU, so invoke is a call, landingpad is undefined and resume is unreachable.
func opcode(keyword string) ir.Op {
	switch keyword {
	case "add":
		return ir.OpAdd
	case "sub":
		return ir.OpSub
	case "mul":
		return ir.OpMul
	case "udiv":
		return ir.OpUDiv
	case "sdiv":
		return ir.OpSDiv
	case "urem":
		return ir.OpURem
	case "srem":
		return ir.OpSRem
	case "shl":
		return ir.OpShl
	case "lshr":
		return ir.OpLShr
	case "ashr":
		return ir.OpAShr
	case "and":
		return ir.OpAnd
	case "or":
		return ir.OpOr
	case "xor":
		return ir.OpXor
	case "fadd":
		return ir.OpFAdd
	case "fsub":
		return ir.OpFSub
	case "fmul":
		return ir.OpFMul
	case "fdiv":
		return ir.OpFDiv
	case "frem":
		return ir.OpFRem
	case "fneg":
		return ir.OpFNeg
	case "trunc":
		return ir.OpTrunc
	case "zext":
		return ir.OpZExt
	case "sext":
		return ir.OpSExt
	case "fptrunc":
		return ir.OpFPTrunc
	case "fpext":
		return ir.OpFPExt
	case "fptoui":
		return ir.OpFPToUI
	case "fptosi":
		return ir.OpFPToSI
	case "uitofp":
		return ir.OpUIToFP
	case "sitofp":
		return ir.OpSIToFP
	case "ptrtoint", "ptrtoaddr":
		return ir.OpPtrToInt
	case "inttoptr":
		return ir.OpIntToPtr
	case "bitcast":
		return ir.OpBitcast
	case "addrspacecast":
		return ir.OpAddrSpaceCast
	case "icmp":
		return ir.OpICmp
	case "fcmp":
		return ir.OpFCmp
	case "select":
		return ir.OpSelect
	case "freeze":
		return ir.OpFreeze
	case "phi":
		return ir.OpPhi
	case "extractelement":
		return ir.OpExtractElement
	case "insertelement":
		return ir.OpInsertElement
	case "shufflevector":
		return ir.OpShuffle
	case "extractvalue":
		return ir.OpExtractValue
	case "insertvalue":
		return ir.OpInsertValue
	case "alloca":
		return ir.OpAlloca
	case "getelementptr":
		return ir.OpGEP
	case "load":
		return ir.OpLoad
	case "store":
		return ir.OpStore
	case "atomicrmw":
		return ir.OpAtomicRMW
	case "cmpxchg":
		return ir.OpCmpXchg
	case "fence":
		return ir.OpFence
	case "va_arg":
		return ir.OpVAArg
	case "call", "tail", "musttail", "notail", "invoke":
		return ir.OpCall
	case "landingpad":
		return ir.OpUndef
	case "br":
		return ir.OpBr
	case "switch":
		return ir.OpSwitch
	case "ret":
		return ir.OpRet
	case "unreachable", "resume":
		return ir.OpUnreachable
	}
	return ir.OpInvalid
}

// isComputation reports whether op can also be a constant expression in some version of LLVM.
func isComputation(op ir.Op) bool {
	return ir.OpAdd <= op && op <= ir.OpInsertValue && op != ir.OpPhi && op != ir.OpFreeze || op == ir.OpGEP
}

func startsInstruction(keyword string) bool {
	return opcode(keyword) != ir.OpInvalid || keyword == "to" || keyword == "uselistorder"
}

func allowedFlags(op ir.Op) ir.Flags {
	switch op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl, ir.OpTrunc:
		return ir.NUW | ir.NSW
	case ir.OpUDiv, ir.OpSDiv, ir.OpLShr, ir.OpAShr:
		return ir.Exact
	case ir.OpOr:
		return ir.Disjoint
	case ir.OpZExt:
		return ir.NonNeg
	case ir.OpUIToFP:
		return ir.NonNeg | ir.FastMath
	case ir.OpGEP:
		return ir.InBounds | ir.NUW
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFRem, ir.OpFNeg, ir.OpFPTrunc, ir.OpFPExt, ir.OpSIToFP,
		ir.OpFCmp, ir.OpSelect, ir.OpPhi, ir.OpCall:
		return ir.FastMath
	}
	return 0
}

func (p *parser) flags(op ir.Op) (flags ir.Flags) {
	for p.kind == word {
		more, ok := build.Flag(p.text)
		if !ok {
			break
		}
		if !allowedFlags(op).Has(more) {
			p.fail("%s cannot be marked %s", op, p.text)
		}
		flags |= more
		p.next()
	}
	return flags
}

// keywordIn reads the name of one of the constants from first to last.
func keywordIn[T interface {
	~uint8
	String() string
}](p *parser, first, last T, what string) T {
	for c := first; c <= last && p.kind == word; c++ {
		if c.String() == p.text {
			p.next()
			return c
		}
	}
	p.expected(what)
	return first
}
