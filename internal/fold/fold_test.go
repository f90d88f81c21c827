package fold_test

import (
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/ir"
)

// A bench folds instructions in an empty function.
type bench struct {
	*ir.Body
	fold.Folder
	*rand.Rand
	module *ir.Module
}

func newBench(t *testing.T) bench {
	layout, err := datalayout.Parse("e-i64:64-i128:128")
	if err != nil {
		t.Fatal(err)
	}
	m := new(ir.Module)
	f := ir.NewBody(m.Add(ir.Function, "f", ir.Func(ir.Void, nil, false), 0))
	return bench{f, fold.New(layout, f), rand.New(rand.NewPCG(1, 2)), m}
}

func (b bench) op(op ir.Op, t ir.Type, args ...ir.Value) ir.Value {
	return b.Instr(b.ConstExpr().Op(op, t, 0, args...))
}

func (b bench) bitsOf(v ir.Value) uint64 {
	n, _ := b.Body.Uint(v)
	return n
}

// edgy returns bits in long runs, which makes carries, ties, subnormals, infinities and NaNs common.
func (b bench) edgy(width int) uint64 {
	n := [...]uint64{0, 0, 0, math.MaxUint64, b.Uint64()}[b.IntN(5)]
	for range b.IntN(5) {
		n ^= 1<<[...]int{width - 1, width - 2, b.IntN(width), b.IntN(width)}[b.IntN(4)] - 1
	}
	return n & (1<<width - 1)
}

func TestIntegersAgreeWithGo(t *testing.T) {
	clamp := func(n, low, high int64) uint32 { return uint32(max(low, min(n, high))) }
	s := func(x uint32) int64 { return int64(int32(x)) }
	tests := []struct {
		op   ir.Op
		want func(x, y, z uint32) uint32
	}{
		{ir.OpAdd, func(x, y, _ uint32) uint32 { return x + y }},
		{ir.OpSub, func(x, y, _ uint32) uint32 { return x - y }},
		{ir.OpMul, func(x, y, _ uint32) uint32 { return x * y }},
		{ir.OpUDiv, func(x, y, _ uint32) uint32 { return x / y }},
		{ir.OpURem, func(x, y, _ uint32) uint32 { return x % y }},
		{ir.OpSDiv, func(x, y, _ uint32) uint32 { return uint32(s(x) / s(y)) }},
		{ir.OpSRem, func(x, y, _ uint32) uint32 { return uint32(s(x) % s(y)) }},
		{ir.OpXor, func(x, y, _ uint32) uint32 { return x ^ y }},
		{ir.OpAbs, func(x, _, _ uint32) uint32 { return uint32(max(s(x), -s(x))) }},
		{ir.OpSMin, func(x, y, _ uint32) uint32 { return uint32(min(s(x), s(y))) }},
		{ir.OpSMax, func(x, y, _ uint32) uint32 { return uint32(max(s(x), s(y))) }},
		{ir.OpUMin, func(x, y, _ uint32) uint32 { return min(x, y) }},
		{ir.OpUMax, func(x, y, _ uint32) uint32 { return max(x, y) }},
		{ir.OpCtpop, func(x, _, _ uint32) uint32 { return uint32(bits.OnesCount32(x)) }},
		{ir.OpCtlz, func(x, _, _ uint32) uint32 { return uint32(bits.LeadingZeros32(x)) }},
		{ir.OpCttz, func(x, _, _ uint32) uint32 { return uint32(bits.TrailingZeros32(x)) }},
		{ir.OpBSwap, func(x, _, _ uint32) uint32 { return bits.ReverseBytes32(x) }},
		{ir.OpBitReverse, func(x, _, _ uint32) uint32 { return bits.Reverse32(x) }},
		{ir.OpFShl, func(x, y, z uint32) uint32 { return x<<(z%32) | y>>(32-z%32) }},
		{ir.OpFShr, func(x, y, z uint32) uint32 { return x<<(32-z%32) | y>>(z%32) }},
		{ir.OpSAddSat, func(x, y, _ uint32) uint32 { return clamp(s(x)+s(y), math.MinInt32, math.MaxInt32) }},
		{ir.OpSSubSat, func(x, y, _ uint32) uint32 { return clamp(s(x)-s(y), math.MinInt32, math.MaxInt32) }},
		{ir.OpUAddSat, func(x, y, _ uint32) uint32 { return clamp(int64(x)+int64(y), 0, math.MaxUint32) }},
		{ir.OpUSubSat, func(x, y, _ uint32) uint32 { return clamp(int64(x)-int64(y), 0, math.MaxUint32) }},
		{ir.OpSMulHi, func(x, y, _ uint32) uint32 { return uint32(s(x) * s(y) >> 32) }},
		{ir.OpUMulHi, func(x, y, _ uint32) uint32 { return uint32(uint64(x) * uint64(y) >> 32) }},
	}
	b := newBench(t)
	for _, test := range tests {
		for range 300 {
			x, y, z := b.edgy(32), max(b.edgy(32), 1), b.edgy(32)
			args := []ir.Value{b.Const(ir.I32, x), b.Const(ir.I32, y), b.Const(ir.I32, z)}
			want := test.want(uint32(x), uint32(y), uint32(z))
			if got := b.op(test.op, ir.I32, args[:test.op.Arity()]...); got != b.Const(ir.I32, uint64(want)) {
				t.Fatalf("%s(%#x, %#x, %#x) = %#x, want %#x", test.op, x, y, z, b.bitsOf(got), want)
			}
		}
	}
}

func TestOverflow(t *testing.T) {
	b, pair := newBench(t), ir.Struct(false, ir.I8, ir.I1)
	for range 500 {
		x, y := b.edgy(8), b.edgy(8)
		sx, sy, ux, uy := int(int8(x)), int(int8(y)), int(x), int(y)
		for i, exact := range []int{sx + sy, ux + uy, sx - sy, ux - uy, sx * sy, ux * uy} {
			op, fits := ir.OpSAddOverflow+ir.Op(i), exact == [...]int{int(int8(exact)), int(uint8(exact))}[i%2]
			got := b.op(op, pair, b.Const(ir.I8, x), b.Const(ir.I8, y))
			if b.Member(got, 0) != b.Const(ir.I8, uint64(exact)) || b.Member(got, 1) != b.Bool(!fits) {
				t.Fatalf("%s(%#x, %#x) is wrong", op, x, y)
			}
		}
	}
}

// TestFloatsAgreeWithGo works out floats in double. Each operation here rounds the same that way.
func TestFloatsAgreeWithGo(t *testing.T) {
	tests := []struct {
		op   ir.Op
		want func(x, y float64) float64
	}{
		{ir.OpFAdd, func(x, y float64) float64 { return x + y }},
		{ir.OpFSub, func(x, y float64) float64 { return x - y }},
		{ir.OpFMul, func(x, y float64) float64 { return x * y }},
		{ir.OpFDiv, func(x, y float64) float64 { return x / y }},
		{ir.OpFRem, math.Mod},
		{ir.OpCopySign, math.Copysign},
		{ir.OpMinimum, func(x, y float64) float64 { return min(x, y) }},
		{ir.OpMaximum, func(x, y float64) float64 { return max(x, y) }},
		{ir.OpFNeg, func(x, _ float64) float64 { return -x }},
		{ir.OpSqrt, func(x, _ float64) float64 { return math.Sqrt(x) }},
		{ir.OpFloor, func(x, _ float64) float64 { return math.Floor(x) }},
		{ir.OpCeil, func(x, _ float64) float64 { return math.Ceil(x) }},
		{ir.OpFTrunc, func(x, _ float64) float64 { return math.Trunc(x) }},
		{ir.OpRint, func(x, _ float64) float64 { return math.RoundToEven(x) }},
		{ir.OpRound, func(x, _ float64) float64 { return math.Round(x) }},
	}
	b := newBench(t)
	double := func(x float64) ir.Value { return b.Const(ir.Double, math.Float64bits(x)) }
	float := func(x float64) ir.Value { return b.Const(ir.Float, uint64(math.Float32bits(float32(x)))) }
	check := func(op ir.Op, want ir.Value, args ...ir.Value) {
		t.Helper()
		got := b.op(op, b.Type(want), args[:op.Arity()]...)
		if bothNaN := got != ir.None && b.Float(got) == nil && b.Float(want) == nil; got != want && !bothNaN {
			t.Fatalf("%s(%#x, %#x) = %#x, want %#x", op, b.bitsOf(args[0]), b.bitsOf(args[len(args)-1]), b.bitsOf(got), b.bitsOf(want))
		}
	}
	for range 1000 {
		x, y, z := math.Float64frombits(b.edgy(64)), math.Float64frombits(b.edgy(64)), math.Float64frombits(b.edgy(64))
		p, q := float64(math.Float32frombits(uint32(b.edgy(32)))), float64(math.Float32frombits(uint32(b.edgy(32))))
		for _, test := range tests {
			check(test.op, double(test.want(x, y)), double(x), double(y))
			check(test.op, float(test.want(p, q)), float(p), float(q))
		}
		check(ir.OpFMA, double(math.FMA(x, y, z)), double(x), double(y), double(z))
		check(ir.OpFPTrunc, float(x), double(x))
		check(ir.OpFPExt, double(p), float(p))
		check(ir.OpFPTrunc, double(x), b.op(ir.OpFPExt, ir.FP128, double(x)))
		n := b.edgy(64)
		check(ir.OpSIToFP, double(float64(int64(n))), b.Const(ir.I64, n))
		check(ir.OpUIToFP, float(float64(float32(n))), b.Const(ir.I64, n))
		if got := b.Instr(b.ConstExpr().Cmp(ir.FULT, double(x), double(y))); got != b.Bool(!(x >= y)) {
			t.Fatalf("fcmp ult %g, %g is wrong", x, y)
		}
	}
}

func TestEdges(t *testing.T) {
	b := newBench(t)
	float, double := func(bits uint64) ir.Value { return b.Const(ir.Float, bits) }, func(x float64) ir.Value { return b.Const(ir.Double, math.Float64bits(x)) }
	wide := func(text string) ir.Value {
		n, _ := new(big.Int).SetString(text, 0)
		return b.BigConst(ir.I128, n)
	}
	lanes := b.Aggregate(ir.Vector(2, ir.I16), b.Const(ir.I16, 1), b.Const(ir.I16, 0xFFFF))
	tests := []struct {
		name      string
		got, want ir.Value
	}{
		{"half ties to even", b.op(ir.OpFPTrunc, ir.Half, double(2049)), b.Const(ir.Half, 0x6800)},
		{"half rounds once", b.op(ir.OpFPTrunc, ir.Half, double(2049.0000001)), b.Const(ir.Half, 0x6801)},
		{"half overflows", b.op(ir.OpFPTrunc, ir.Half, double(65520)), b.Const(ir.Half, 0x7C00)},
		{"half subnormal", b.op(ir.OpFPTrunc, ir.Half, double(0x1.8p-24)), b.Const(ir.Half, 2)},
		{"bfloat rounds once", b.op(ir.OpUIToFP, ir.BFloat, b.Const(ir.I32, 0x8080_0001)), b.Const(ir.BFloat, 0x4F01)},
		{"NaN keeps its payload", b.op(ir.OpFPExt, ir.Double, float(0xFF80_0001)), b.Const(ir.Double, 0xFFF8_0000_2000_0000)},
		{"fneg only flips the sign", b.op(ir.OpFNeg, ir.Float, float(0x7F80_0001)), float(0xFF80_0001)},
		{"minnum ignores NaN", b.op(ir.OpMinNum, ir.Double, double(math.NaN()), double(2)), double(2)},
		{"saturation", b.op(ir.OpFPToSISat, ir.I8, double(math.Inf(-1))), b.SignedConst(ir.I8, -128)},
		{"NaN saturates to zero", b.op(ir.OpFPToUISat, ir.I8, double(math.NaN())), b.Zero(ir.I8)},
		{"wide conversion", b.op(ir.OpFPToSI, ir.I128, double(-0x1p100)), wide("-0x10000000000000000000000000")},
		{"wide shift", b.op(ir.OpAShr, ir.I128, wide("-0x10000000000000000000000000"), wide("99")), wide("-2")},
		{"division by zero", b.op(ir.OpUDiv, ir.I128, wide("1"), wide("0")), ir.None},
		{"lanes", b.op(ir.OpBitcast, ir.I32, b.op(ir.OpAdd, b.Type(lanes), lanes, lanes)), b.Const(ir.I32, 0xFFFE_0002)},
		{"null moves between spaces", b.op(ir.OpAddrSpaceCast, ir.Pointer(3), b.Zero(ir.Ptr)), ir.None},
	}
	for _, test := range tests {
		if test.got != test.want {
			t.Errorf("%s: got %s %#x, want %#x", test.name, b.Op(test.got), b.bitsOf(test.got), b.bitsOf(test.want))
		}
	}
}

func TestSubnormalsAreLeftWhereTheyMayFlush(t *testing.T) {
	b := newBench(t)
	b.Owner().SetProperty("denormal-fp-math-f32", "preserve-sign,preserve-sign")
	if tiny := b.Const(ir.Float, 1); b.op(ir.OpFAdd, ir.Float, tiny, tiny) != ir.None {
		t.Error("a sum of subnormal floats was folded")
	}
	if tiny := b.Const(ir.Double, 1); b.op(ir.OpFAdd, ir.Double, tiny, tiny) != b.Const(ir.Double, 2) {
		t.Error("a sum of subnormal doubles was not folded")
	}
}

func TestLoad(t *testing.T) {
	b, text := newBench(t), ir.Array(4, ir.I8)
	g := b.module.Add(ir.Variable, "g", ir.Struct(false, ir.I16, text, ir.Ptr), 0)
	init := ir.NewBody(g)
	init.SetRoot(init.Aggregate(g.Type(), init.Const(ir.I16, 0x0201), init.Bytes(text, "\x03\x04\x05\x06"), init.Addr(g)))
	g.SetBody(init)
	g.SetAttrs(ir.Constant)
	tests := []struct {
		offset int64
		typ    ir.Type
		want   ir.Value
	}{
		{0, ir.I64, b.Const(ir.I64, 0x0605_0403_0201)},
		{1, ir.Half, b.Const(ir.Half, 0x0302)},
		{8, ir.Ptr, b.Addr(g)},
		{6, ir.I32, ir.None}, // part of an address
		{-1, ir.I8, ir.None},
		{16, ir.I8, ir.None},
	}
	for _, test := range tests {
		if got := b.Load(g, test.offset, test.typ); got != test.want {
			t.Errorf("%s at %d: got %s %#x", test.typ, test.offset, b.Op(got), b.bitsOf(got))
		}
	}
	if g.SetLinkage(ir.WeakAny); b.Load(g, 0, ir.I8) != ir.None {
		t.Error("an initialiser that another module may replace was read")
	}
}
