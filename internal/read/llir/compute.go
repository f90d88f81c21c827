package llir

import (
	"fmt"

	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/ir"
)

// computation converts an instruction that only computes its result.
func (c *converter) computation(b ir.Builder, instr ll.Instruction) ir.Value {
	switch x := instr.(type) {
	case *ll.InstAdd:
		return c.binary(b, ir.OpAdd, flags(x.OverflowFlags), x.X, x.Y)
	case *ll.InstSub:
		return c.binary(b, ir.OpSub, flags(x.OverflowFlags), x.X, x.Y)
	case *ll.InstMul:
		return c.binary(b, ir.OpMul, flags(x.OverflowFlags), x.X, x.Y)
	case *ll.InstUDiv:
		return c.binary(b, ir.OpUDiv, build.When(x.Exact, ir.Exact), x.X, x.Y)
	case *ll.InstSDiv:
		return c.binary(b, ir.OpSDiv, build.When(x.Exact, ir.Exact), x.X, x.Y)
	case *ll.InstURem:
		return c.binary(b, ir.OpURem, 0, x.X, x.Y)
	case *ll.InstSRem:
		return c.binary(b, ir.OpSRem, 0, x.X, x.Y)
	case *ll.InstShl:
		return c.binary(b, ir.OpShl, flags(x.OverflowFlags), x.X, x.Y)
	case *ll.InstLShr:
		return c.binary(b, ir.OpLShr, build.When(x.Exact, ir.Exact), x.X, x.Y)
	case *ll.InstAShr:
		return c.binary(b, ir.OpAShr, build.When(x.Exact, ir.Exact), x.X, x.Y)
	case *ll.InstAnd:
		return c.binary(b, ir.OpAnd, 0, x.X, x.Y)
	case *ll.InstOr:
		return c.binary(b, ir.OpOr, 0, x.X, x.Y)
	case *ll.InstXor:
		return c.binary(b, ir.OpXor, 0, x.X, x.Y)
	case *ll.InstFAdd:
		return c.binary(b, ir.OpFAdd, flags(x.FastMathFlags), x.X, x.Y)
	case *ll.InstFSub:
		return c.binary(b, ir.OpFSub, flags(x.FastMathFlags), x.X, x.Y)
	case *ll.InstFMul:
		return c.binary(b, ir.OpFMul, flags(x.FastMathFlags), x.X, x.Y)
	case *ll.InstFDiv:
		return c.binary(b, ir.OpFDiv, flags(x.FastMathFlags), x.X, x.Y)
	case *ll.InstFRem:
		return c.binary(b, ir.OpFRem, flags(x.FastMathFlags), x.X, x.Y)
	case *ll.InstTrunc:
		return c.convert(b, ir.OpTrunc, x.From, x.To)
	case *ll.InstZExt:
		return c.convert(b, ir.OpZExt, x.From, x.To)
	case *ll.InstSExt:
		return c.convert(b, ir.OpSExt, x.From, x.To)
	case *ll.InstFPTrunc:
		return c.convert(b, ir.OpFPTrunc, x.From, x.To)
	case *ll.InstFPExt:
		return c.convert(b, ir.OpFPExt, x.From, x.To)
	case *ll.InstFPToUI:
		return c.convert(b, ir.OpFPToUI, x.From, x.To)
	case *ll.InstFPToSI:
		return c.convert(b, ir.OpFPToSI, x.From, x.To)
	case *ll.InstUIToFP:
		return c.convert(b, ir.OpUIToFP, x.From, x.To)
	case *ll.InstSIToFP:
		return c.convert(b, ir.OpSIToFP, x.From, x.To)
	case *ll.InstPtrToInt:
		return c.convert(b, ir.OpPtrToInt, x.From, x.To)
	case *ll.InstIntToPtr:
		return c.convert(b, ir.OpIntToPtr, x.From, x.To)
	case *ll.InstBitCast:
		return c.convert(b, ir.OpBitcast, x.From, x.To)
	case *ll.InstAddrSpaceCast:
		return c.convert(b, ir.OpAddrSpaceCast, x.From, x.To)
	case *ll.InstFNeg:
		return c.flagged(b.Unary(ir.OpFNeg, c.value(x.X)), flags(x.FastMathFlags))
	case *ll.InstFreeze:
		return b.Unary(ir.OpFreeze, c.value(x.X))
	case *ll.InstICmp:
		return b.Cmp(namesake(c, x.Pred, ir.EQ, ir.SLE), c.value(x.X), c.value(x.Y))
	case *ll.InstFCmp:
		return c.flagged(b.Cmp(namesake(c, x.Pred, ir.FFalse, ir.FTrue), c.value(x.X), c.value(x.Y)), flags(x.FastMathFlags))
	case *ll.InstSelect:
		return c.flagged(b.Select(c.value(x.Cond), c.value(x.ValueTrue), c.value(x.ValueFalse)), flags(x.FastMathFlags))
	case *ll.InstExtractElement:
		return c.extractElement(b, x.X, x.Index)
	case *ll.InstInsertElement:
		return c.insertElement(b, x.X, x.Elem, x.Index)
	case *ll.InstShuffleVector:
		return c.checked(build.Shuffle(b, c.value(x.X), c.value(x.Y), c.value(x.Mask)))
	case *ll.InstExtractValue:
		return c.checked(build.ExtractValue(b, c.value(x.X), x.Indices))
	case *ll.InstInsertValue:
		return c.checked(build.InsertValue(b, c.value(x.X), c.value(x.Elem), x.Indices))
	case *ll.InstGetElementPtr:
		return gep(c, b, x.ElemType, x.InBounds, x.Src, x.Indices)
	}
	panic(c.refuse("instruction", instr))
}

// expression converts a constant expression.
func (c *converter) expression(expr constant.Constant) ir.Value {
	b := c.f.ConstExpr().At(c.pos)
	switch x := expr.(type) {
	case *constant.ExprAdd:
		return c.binary(b, ir.OpAdd, flags(x.OverflowFlags), x.X, x.Y)
	case *constant.ExprSub:
		return c.binary(b, ir.OpSub, flags(x.OverflowFlags), x.X, x.Y)
	case *constant.ExprMul:
		return c.binary(b, ir.OpMul, flags(x.OverflowFlags), x.X, x.Y)
	case *constant.ExprShl:
		return c.binary(b, ir.OpShl, flags(x.OverflowFlags), x.X, x.Y)
	case *constant.ExprLShr:
		return c.binary(b, ir.OpLShr, build.When(x.Exact, ir.Exact), x.X, x.Y)
	case *constant.ExprAShr:
		return c.binary(b, ir.OpAShr, build.When(x.Exact, ir.Exact), x.X, x.Y)
	case *constant.ExprAnd:
		return c.binary(b, ir.OpAnd, 0, x.X, x.Y)
	case *constant.ExprOr:
		return c.binary(b, ir.OpOr, 0, x.X, x.Y)
	case *constant.ExprXor:
		return c.binary(b, ir.OpXor, 0, x.X, x.Y)
	case *constant.ExprTrunc:
		return c.convert(b, ir.OpTrunc, x.From, x.To)
	case *constant.ExprZExt:
		return c.convert(b, ir.OpZExt, x.From, x.To)
	case *constant.ExprSExt:
		return c.convert(b, ir.OpSExt, x.From, x.To)
	case *constant.ExprFPTrunc:
		return c.convert(b, ir.OpFPTrunc, x.From, x.To)
	case *constant.ExprFPExt:
		return c.convert(b, ir.OpFPExt, x.From, x.To)
	case *constant.ExprFPToUI:
		return c.convert(b, ir.OpFPToUI, x.From, x.To)
	case *constant.ExprFPToSI:
		return c.convert(b, ir.OpFPToSI, x.From, x.To)
	case *constant.ExprUIToFP:
		return c.convert(b, ir.OpUIToFP, x.From, x.To)
	case *constant.ExprSIToFP:
		return c.convert(b, ir.OpSIToFP, x.From, x.To)
	case *constant.ExprPtrToInt:
		return c.convert(b, ir.OpPtrToInt, x.From, x.To)
	case *constant.ExprIntToPtr:
		return c.convert(b, ir.OpIntToPtr, x.From, x.To)
	case *constant.ExprBitCast:
		return c.convert(b, ir.OpBitcast, x.From, x.To)
	case *constant.ExprAddrSpaceCast:
		return c.convert(b, ir.OpAddrSpaceCast, x.From, x.To)
	case *constant.ExprFNeg:
		return b.Unary(ir.OpFNeg, c.value(x.X))
	case *constant.ExprICmp:
		return b.Cmp(namesake(c, x.Pred, ir.EQ, ir.SLE), c.value(x.X), c.value(x.Y))
	case *constant.ExprFCmp:
		return b.Cmp(namesake(c, x.Pred, ir.FFalse, ir.FTrue), c.value(x.X), c.value(x.Y))
	case *constant.ExprSelect:
		return b.Select(c.value(x.Cond), c.value(x.X), c.value(x.Y))
	case *constant.ExprExtractElement:
		return c.extractElement(b, x.X, x.Index)
	case *constant.ExprInsertElement:
		return c.insertElement(b, x.X, x.Elem, x.Index)
	case *constant.ExprShuffleVector:
		return c.checked(build.Shuffle(b, c.value(x.X), c.value(x.Y), c.value(x.Mask)))
	case *constant.ExprGetElementPtr:
		return gep(c, b, x.ElemType, x.InBounds, x.Src, x.Indices)
	}
	panic(c.refuse("constant", expr))
}

func (c *converter) binary(b ir.Builder, op ir.Op, flags ir.Flags, x, y value.Value) ir.Value {
	return c.flagged(b.Binary(op, c.value(x), c.value(y)), flags)
}

func (c *converter) flagged(v ir.Value, flags ir.Flags) ir.Value {
	c.f.SetFlags(v, flags)
	return v
}

func (c *converter) convert(b ir.Builder, op ir.Op, x value.Value, to types.Type) ir.Value {
	return build.Convert(b, op, 0, c.value(x), c.sizedType(to))
}

func (c *converter) extractElement(b ir.Builder, x, index value.Value) ir.Value {
	vector := c.value(x)
	return b.Op(ir.OpExtractElement, c.f.Type(vector).Scalar(), 0, vector, c.value(index))
}

func (c *converter) insertElement(b ir.Builder, x, lane, index value.Value) ir.Value {
	vector := c.value(x)
	return b.Op(ir.OpInsertElement, c.f.Type(vector), 0, vector, c.value(lane), c.value(index))
}

func gep[V value.Value](c *converter, b ir.Builder, elem types.Type, inBounds bool, base V, indices []V) ir.Value {
	operands := append(make([]ir.Value, 0, 4), c.value(base))
	for _, index := range indices {
		operands = append(operands, c.value(index))
	}
	return c.checked(build.GEP(b, c.typ(elem), build.When(inBounds, ir.InBounds), operands))
}

func flags[T fmt.Stringer](list []T) (flags ir.Flags) {
	for _, keyword := range list {
		flag, _ := build.Flag(keyword.String())
		flags |= flag
	}
	return flags
}

// namesake returns the constant from first to last that is spelled as x is.
func namesake[T interface {
	~uint8
	fmt.Stringer
}](c *converter, x fmt.Stringer, first, last T) T {
	name := x.String()
	for candidate := first; candidate <= last; candidate++ {
		if candidate.String() == name {
			return candidate
		}
	}
	panic(c.errorf("%s is not valid here", name))
}
