package ir_test

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/ptxc/ptxc/ir"
)

// newFunction returns a module with one function, whose body has an empty entry block.
func newFunction(result ir.Type, params ...ir.Type) (*ir.Module, *ir.Body) {
	m := new(ir.Module)
	g := m.Add(ir.Function, "f", ir.Func(result, params, false), 0)
	f := ir.NewBody(g)
	f.NewBlock()
	g.SetBody(f)
	return m, f
}

func TestIntegersWrapAndAreInterned(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	_, f := newFunction(ir.Void)
	type key struct {
		typ    ir.Type
		digits string
	}
	values, keys := map[key]ir.Value{}, map[ir.Value]key{}
	for range 5000 {
		typ := ir.Int([]int{1, 7, 32, 63, 64, 65, 128}[random.IntN(7)])
		n := int64(random.Uint64()) >> random.IntN(64)
		want := new(big.Int).Mod(big.NewInt(n), new(big.Int).Lsh(big.NewInt(1), uint(typ.Bits())))
		v, k := f.SignedConst(typ, n), key{typ, want.String()}
		if f.Big(v).Cmp(want) != 0 || f.BigConst(typ, want) != v || f.IsZero(v) != (want.Sign() == 0) {
			t.Fatalf("%s %d is %s, want %s", typ, n, f.Big(v), want)
		}
		if back, ok := f.Int(v); ok != (typ.Bits() <= 64) || ok && f.SignedConst(typ, back) != v {
			t.Fatalf("%s %d reads back as %d, %v", typ, n, back, ok)
		}
		if known, ok := values[k]; ok && known != v || !ok && keys[v] != (key{}) {
			t.Fatalf("%v is not interned on its own", k)
		}
		values[k], keys[v] = v, k
	}
}

func TestAggregatesHaveOneForm(t *testing.T) {
	m, f := newFunction(ir.Void)
	pair := ir.Vector(2, ir.I64)
	zero, one, undef := f.Zero(ir.I64), f.Const(ir.I64, 1), f.Undef(ir.I64)
	address := f.ConstExpr().Convert(ir.OpPtrToInt, f.Addr(m.Lookup("f")), ir.I64)
	for _, test := range []struct {
		x, y ir.Value
		want ir.Op
	}{{zero, zero, ir.OpZero}, {undef, undef, ir.OpUndef}, {zero, undef, ir.OpAggregate}, {one, address, ir.OpBuild}} {
		v := f.Aggregate(pair, test.x, test.y)
		if f.Op(v) != test.want || f.Member(v, 0) != test.x || f.Member(v, 1) != test.y {
			t.Errorf("a pair of %s and %s is a %s, want a %s of those", f.Op(test.x), f.Op(test.y), f.Op(v), test.want)
		}
	}
	if splat := f.Const(pair, 1); f.Member(splat, 1) != one || f.Const(pair, 0) != f.Zero(pair) {
		t.Error("a constant of a vector type is not that in every lane")
	}
}

func TestBytes(t *testing.T) {
	_, f := newFunction(ir.Void)
	v := f.Bytes(ir.Array(2, ir.I16), "\x01\x02\x03\x04")
	if got, _ := f.Uint(f.Member(v, 1)); got != 0x0403 {
		t.Errorf("element 1 is %#x, want 0x403", got)
	}
}

func TestCloneFindsItsConstants(t *testing.T) {
	m, f := newFunction(ir.Void)
	b := f.AtEnd(ir.Entry)
	for i := range 100 {
		b.Store(f.Addr(m.Add(ir.Variable, "g", ir.I128, 0)), f.Const(ir.I128, uint64(i)), 0)
	}
	b.Op(ir.OpRet, ir.Void, 0)
	clone := f.Clone(f.Owner(), nil)
	size := clone.NumValues()
	for i, g := range m.Globals()[1:] {
		clone.Addr(g)
		clone.Const(ir.I128, uint64(i))
	}
	if clone.NumValues() != size {
		t.Errorf("asking for constants that the clone has added %d values", clone.NumValues()-size)
	}
}

func TestModuleNames(t *testing.T) {
	var m ir.Module
	first, second := m.Add(ir.Variable, "x", ir.I8, 0), m.Add(ir.Variable, "x", ir.I8, 0)
	if first.Name() != "x" || second.Name() == "x" || m.Lookup(second.Name()) != second {
		t.Fatalf("two globals called x are %q and %q", first.Name(), second.Name())
	}
	m.RemoveFunc(func(g *ir.Global) bool { return g == first })
	m.Rename(second, "x")
	third := m.Add(ir.Variable, "y", ir.I8, 0)
	if m.Lookup("x") != second || len(m.Globals()) != 2 || third.Index() == second.Index() || third.Index() >= m.NumIndices() {
		t.Error("a name or an index is wrong after a removal")
	}
}
