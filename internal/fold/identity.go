package fold

import (
	"slices"

	"github.com/ptxc/ptxc/ir"
)

// This file finds the results that need no new instruction, even where an operand is not constant. The simplifier
// tries these first, and passes that build code use them so as not to build what is trivial.

// Binary returns the result of the integer operation op if it is a constant or an operand.
func (c Folder) Binary(op ir.Op, x, y ir.Value) ir.Value {
	switch f := c.f; {
	case f.Op(x) == ir.OpConst && f.Op(y) == ir.OpConst:
		return c.intOp(op, f.Type(x), operands{x, y})
	case f.Op(x).IsConstant() && !f.Op(y).IsConstant() && op.IsCommutative():
		return c.Identity(op, y, x)
	}
	return c.Identity(op, x, y)
}

// Identity returns the result of the integer operation op if that is an operand or zero, as for x+0 and x-x, at any
// width and for vectors too. It expects a constant operand of a commutative operation on the right.
func (c Folder) Identity(op ir.Op, x, y ir.Value) ir.Value {
	f, t := c.f, c.f.Type(x)
	if x == y {
		switch op {
		case ir.OpAnd, ir.OpOr, ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax:
			return x
		case ir.OpSub, ir.OpXor, ir.OpURem, ir.OpSRem, ir.OpUSubSat, ir.OpSSubSat:
			return f.Zero(t)
		}
	}
	if f.IsZero(x) && op >= ir.OpMul && op <= ir.OpAShr {
		return x
	}
	if !f.Op(y).IsConstant() {
		return ir.None
	}
	n, ok := c.SmallInt(y)
	switch {
	case !ok:
	case n == 0:
		switch op {
		case ir.OpAdd, ir.OpSub, ir.OpOr, ir.OpXor, ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpUMax,
			ir.OpSAddSat, ir.OpUAddSat, ir.OpSSubSat, ir.OpUSubSat:
			return x
		case ir.OpMul, ir.OpAnd, ir.OpUMin, ir.OpSMulHi, ir.OpUMulHi:
			return f.Zero(t)
		}
	case n == 1 && (op == ir.OpMul || op == ir.OpUDiv || op == ir.OpSDiv), n == -1 && op == ir.OpAnd:
		return x
	case n == 1 && (op == ir.OpURem || op == ir.OpSRem || op == ir.OpUMulHi):
		return f.Zero(t)
	case n == -1 && op == ir.OpOr:
		return y
	}
	return ir.None
}

// SmallInt returns the value of an integer constant of any width, or of a splat, if an int64 holds it.
// Undef counts as zero.
func (c Folder) SmallInt(v ir.Value) (int64, bool) {
	f := c.f
	if v = c.ScalarOf(v); f.Op(v) != ir.OpConst {
		return 0, f.Op(v) == ir.OpUndef
	}
	if n, ok := f.Int(v); ok {
		return n, true
	}
	if n := f.Big(v); n.IsInt64() {
		return n.Int64(), true
	}
	return -1, v == f.SignedConst(f.Type(v), -1)
}

// ScalarOf returns v, or the one constant in all lanes of the vector v. For other constant vectors it returns None.
func (c Folder) ScalarOf(v ir.Value) ir.Value {
	differs := func(lane ir.Value) bool { return lane != c.f.Arg(v, 0) }
	switch f := c.f; {
	case f.Op(v) == ir.OpAggregate && slices.ContainsFunc(f.Args(v), differs):
		return ir.None
	case f.Op(v) == ir.OpAggregate, f.Op(v) == ir.OpZero:
		return f.Member(v, 0)
	}
	return v
}

// Select returns the operand that a select is sure to give.
func (c Folder) Select(cond, then, otherwise ir.Value) ir.Value {
	switch cond = c.ScalarOf(cond); {
	case c.f.IsZero(cond):
		return otherwise
	case c.f.Op(cond) == ir.OpConst, c.f.Op(cond) == ir.OpUndef, then == otherwise:
		return then
	}
	return ir.None
}

// Convert returns the conversion op of x to t if that is a scalar constant, or what x was converted from.
func (c Folder) Convert(op ir.Op, x ir.Value, t ir.Type) ir.Value {
	switch f := c.f; {
	case f.Type(x) == t:
		return x
	case op == ir.OpBitcast && f.Op(x).IsConstant():
		return c.bitcast(x, t)
	case f.Op(x).IsConstant() && t.IsScalar():
		return c.scalar(op, 0, t, operands{x})
	case c.undoes(op, x, t) && f.Type(f.Arg(x, 0)) == t:
		return f.Arg(x, 0)
	}
	return ir.None
}

// undoes reports whether x is a conversion that loses nothing, and that the conversion op to t reverses.
func (c Folder) undoes(op ir.Op, x ir.Value, t ir.Type) bool {
	switch inner := c.f.Op(x); op {
	case ir.OpTrunc:
		return inner == ir.OpZExt || inner == ir.OpSExt
	case ir.OpFPTrunc:
		return inner == ir.OpFPExt
	case ir.OpBitcast:
		return inner == op
	case ir.OpAddrSpaceCast: // a cast to a particular space and back tells where a pointer points
		return inner == op && c.f.Type(x).Scalar() == ir.Ptr
	case ir.OpPtrToInt, ir.OpIntToPtr:
		return inner != op && (inner == ir.OpPtrToInt || inner == ir.OpIntToPtr) &&
			c.layout.Bits(c.f.Type(x)) >= c.layout.Bits(t)
	}
	return false
}
