package floats

import (
	"math"
	"strings"

	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/ir"
)

// ordinary are numbers for which no maths function needs a special case.
var ordinary = [...]float64{0x1p-8, 1.5, 0x1p8}

// usualSide returns which target of a branch ordinary numbers take, if the branch tests the magnitude or the bits of
// floats against constants, and they all agree.
func usualSide(folder fold.Folder, f *ir.Body, branch ir.Value) (side int, ok bool) {
	if f.Op(branch) != ir.OpCondBr {
		return 0, false
	}
	cond := f.Arg(branch, 0)
	var outcome ir.Value
	for _, x := range ordinary {
		const depth = 8
		c := probe{folder, f, x}.eval(cond, depth)
		if c == ir.None || outcome != ir.None && c != outcome {
			return 0, false
		}
		outcome = c
	}
	if f.IsZero(outcome) {
		return 1, true
	}
	return 0, true
}

// A probe evaluates a test as if each float that it looks at were x.
type probe struct {
	folder fold.Folder
	f      *ir.Body
	x      float64
}

// eval returns the constant that v would be, or None if v is not made from the magnitude or the bits of a float.
func (p probe) eval(v ir.Value, depth int) ir.Value {
	f := p.f
	if depth == 0 || f.NumArgs(v) == 0 {
		return ir.None
	}
	op, x := f.Op(v), f.Arg(v, 0)
	isFloat := f.Type(x) == ir.Float || f.Type(x) == ir.Double
	switch {
	case op == ir.OpIntrinsic && f.Site(v).Name == "llvm.nvvm.d2i.hi":
		return f.Const(ir.I32, math.Float64bits(p.x)>>32)
	case op == ir.OpIntrinsic && f.Site(v).Name == "llvm.nvvm.d2i.lo":
		return f.Const(ir.I32, math.Float64bits(p.x))
	case op == ir.OpBitcast && isFloat:
		return p.folder.Eval(v, []ir.Value{constant(f, f.Type(x), p.x)})
	case isFloat && (op == ir.OpFAbs || op == ir.OpIntrinsic && strings.HasPrefix(f.Site(v).Name, "llvm.nvvm.fabs.")):
		if f.Op(x) == ir.OpBitcast { // the upper word of a double, compared as a float
			return p.eval(x, depth-1)
		}
		return constant(f, f.Type(x), p.x)
	case op == ir.OpFreeze:
		return p.eval(x, depth-1)
	case op == ir.OpTrunc, op == ir.OpBitcast:
		if c := p.eval(x, depth-1); c != ir.None {
			return p.folder.Eval(v, []ir.Value{c})
		}
	case op == ir.OpAdd, op == ir.OpAnd, op == ir.OpOr, op == ir.OpXor, op == ir.OpLShr, op == ir.OpICmp, op == ir.OpFCmp:
		x, y := p.eval(x, depth-1), f.Arg(v, 1)
		if x != ir.None && f.Op(y) != ir.OpConst {
			y = p.eval(y, depth-1)
		}
		if x != ir.None && y != ir.None {
			return p.folder.Eval(v, []ir.Value{x, y})
		}
	}
	return ir.None
}
