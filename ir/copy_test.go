package ir_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ptxc/ptxc/internal/testkit/irtest"
	"github.com/ptxc/ptxc/ir"
)

// scrambled builds one program over the given edges, with its blocks numbered and filled in a random order, and
// with placeholders and dead instructions. Each block adds its own number to what its predecessor computed.
func scrambled(edges [][]ir.Block, random *rand.Rand) *ir.Body {
	_, f := newFunction(ir.I32, ir.I32)
	ids, sums := []ir.Block{ir.NoBlock, ir.Entry}, make([]ir.Value, len(edges))
	for range edges[2:] {
		ids = append(ids, f.NewBlock())
	}
	random.Shuffle(len(ids)-2, func(i, j int) { ids[i+2], ids[j+2] = ids[j+2], ids[i+2] })
	for i := range sums {
		sums[i] = f.Placeholder(ir.I32)
	}
	for _, i := range random.Perm(len(edges) - 1) {
		block := ir.Block(i + 1)
		b, x := f.AtEnd(ids[block]), f.Param(0)
		if block != ir.Entry {
			x = b.Phi(ir.I32, nil, nil)
			for pred, succs := range edges {
				if slices.Contains(succs, block) {
					f.AddIncoming(x, sums[pred], ids[pred])
				}
			}
		}
		f.Remove(b.BinaryConst(ir.OpMul, x, random.Int64()))
		f.Replace(sums[block], b.BinaryConst(ir.OpAdd, x, int64(block)))
		var targets []ir.Block
		for _, succ := range edges[block] {
			targets = append(targets, ids[succ])
		}
		branch(b, sums[block], targets)
	}
	return f
}

type row struct {
	Op     ir.Op
	Block  ir.Block
	Bits   uint64
	Args   []ir.Value
	Blocks []ir.Block
}

// dump lists all values with their IDs.
func dump(f *ir.Body) []row {
	var rows []row
	for v := range ir.Value(f.NumValues()) {
		bits, _ := f.Uint(v)
		rows = append(rows, row{f.Op(v), f.BlockOf(v), bits, append([]ir.Value{}, f.Args(v)...), append([]ir.Block{}, f.Blocks(v)...)})
	}
	return rows
}

// run interprets a scrambled program for a while.
func run(f *ir.Body, arg uint32) (trace []uint32) {
	values := make([]uint32, f.NumValues())
	for v := range values {
		bits, _ := f.Uint(ir.Value(v))
		values[v] = uint32(bits)
	}
	values[f.Param(0)] = arg
	for from, b := ir.NoBlock, ir.Entry; len(trace) < 50; {
		for v := range f.Instrs(b) {
			switch f.Op(v) {
			case ir.OpPhi:
				values[v] = values[f.Incoming(v, from)]
			case ir.OpAdd:
				values[v] = values[f.Arg(v, 0)] + values[f.Arg(v, 1)]
			}
		}
		sum := values[f.Arg(f.Last(b), 0)]
		if trace = append(trace, sum); len(f.Succs(b)) == 0 {
			break
		}
		from, b = b, f.Succs(b)[int(sum)%len(f.Succs(b))]
	}
	return trace
}

func mustVerify(t *testing.T, f *ir.Body) {
	t.Helper()
	if err := new(ir.Verifier).Check(f); err != nil {
		t.Fatal(err)
	}
}

func TestCompactIsCanonicalAndKeepsMeaning(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 500 {
		edges := randomEdges(random)
		f, other := scrambled(edges, random), scrambled(edges, random)
		mustVerify(t, f)
		arg := random.Uint32N(100)
		before := run(f, arg)
		f.Compact()
		mustVerify(t, f)
		if after := run(f, arg); !slices.Equal(before, after) {
			t.Fatalf("%v: computes %v, but %v when compact", edges, before, after)
		}
		want := dump(f)
		f.Compact()
		if diff := cmp.Diff(want, dump(other.Clone(other.Owner(), nil))) + cmp.Diff(want, dump(f)); diff != "" {
			t.Fatalf("%v: compact forms differ:\n%s", edges, diff)
		}
	}
}

func TestSplittingKeepsPhisRight(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for range 200 {
		f := scrambled(randomEdges(random), random)
		for _, b := range slices.Collect(f.AllBlocks()) {
			tail := f.SplitBefore(f.FirstNonPhi(b))
			f.AtEnd(b).Br(tail)
		}
		mustVerify(t, f)
	}
}

func TestRemovePred(t *testing.T) {
	_, f := newFunction(ir.Void)
	join := f.NewBlock()
	phi := f.AtEnd(join).Phi(ir.I8, []ir.Value{f.Const(ir.I8, 5), f.Const(ir.I8, 6), f.Const(ir.I8, 7)}, []ir.Block{5, 6, 7})
	f.RemovePred(join, 5)
	f.AddIncoming(phi, f.Const(ir.I8, 8), 8)
	for pred, want := range map[ir.Block]ir.Value{5: ir.None, 6: f.Const(ir.I8, 6), 7: f.Const(ir.I8, 7), 8: f.Const(ir.I8, 8)} {
		if got := f.Incoming(phi, pred); got != want {
			t.Errorf("the value for block %d is %d, want %d", pred, got, want)
		}
	}
}

func TestCloneRenamesAndPlacesExpressions(t *testing.T) {
	m, f := newFunction(ir.I64)
	old, moved := m.Add(ir.Variable, "old", ir.I8, 0), m.Add(ir.Variable, "moved", ir.I8, 3)
	join := f.NewBlock()
	f.AtEnd(ir.Entry).Br(join)
	address := f.ConstExpr().Convert(ir.OpPtrToInt, f.Addr(old), ir.I64)
	f.AtEnd(join).Op(ir.OpRet, ir.Void, 0, f.AtEnd(join).Phi(ir.I64, []ir.Value{address}, []ir.Block{ir.Entry}))
	f.Owner().SetBody(f.Clone(f.Owner(), func(*ir.Global) *ir.Global { return moved }))
	m.RemoveFunc(func(g *ir.Global) bool { return g == old })
	const want = `@moved = external addrspace(3) global i8

define i64 @f() {
  %1 = addrspacecast ptr addrspace(3) @moved to ptr
  %2 = ptrtoint ptr %1 to i64
  br label %3

3:
  %4 = phi i64 [ %2, %0 ]
  ret i64 %4
}
`
	if diff := cmp.Diff(want, irtest.Print(t, m)); diff != "" {
		t.Error(diff)
	}
}

func TestAccessFieldsAreIndependent(t *testing.T) {
	_, f := newFunction(ir.Void, ir.Ptr)
	want := ir.Access{Align: 1 << 32, SourceAlign: 2, Order: ir.SeqCst, FailOrder: ir.Acquire, Scope: ir.DeviceScope}
	v := f.AtEnd(ir.Entry).Load(ir.I32, f.Param(0), 4)
	f.SetAliasClass(v, "root\x00int\x00")
	f.SetAccess(v, want)
	if f.Access(v) != want || f.IsPlain(v) {
		t.Errorf("the access is %+v, want %+v", f.Access(v), want)
	}
	f.SetAlign(v, 0)
	if want.Align = 0; f.Access(v) != want || f.AliasClass(v) != "root\x00int\x00" {
		t.Errorf("the access is %+v in %q, want %+v", f.Access(v), f.AliasClass(v), want)
	}
}

func TestEffects(t *testing.T) {
	f := irtest.Parse(t, `
declare void @unknown()
declare void @pure() willreturn memory(none)
declare void @reader() memory(read)
define void @f(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  %a = load i8, ptr %p
  %b = load volatile i8, ptr %p
  store i8 0, ptr %p
  call void @unknown()
  call void @pure()
  call void @pure() convergent
  call void @reader()
  call void asm sideeffect "", ""() willreturn memory(none)
  ret void
}`).Lookup("f").Body()
	const all = ir.Reads | ir.Writes | ir.Stays
	var got []ir.Effects
	for v := range f.AllInstrs() {
		got = append(got, f.Effects(v))
	}
	want := []ir.Effects{0, ir.Reads, all, ir.Writes | ir.Stays, all, 0, ir.Converges, ir.Reads | ir.Stays, ir.Stays, ir.Stays}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestInstrsOfFindsOpsHoweverTheyCame(t *testing.T) {
	_, f := newFunction(ir.I32, ir.I32)
	b := f.AtEnd(ir.Entry)
	sum := b.BinaryConst(ir.OpAdd, f.Param(0), 1)
	changed := b.BinaryConst(ir.OpAdd, sum, 2)
	f.Remove(b.BinaryConst(ir.OpMul, sum, 3))
	b.Op(ir.OpRet, ir.Void, 0, changed)
	f.SetOp(changed, ir.OpXor)
	for _, body := range []*ir.Body{f, f.Clone(f.Owner(), nil)} {
		var got []ir.Op
		for v := range body.InstrsOf(ir.OpRet, ir.OpXor, ir.OpMul, ir.OpCall) {
			got = append(got, body.Op(v))
		}
		if want := []ir.Op{ir.OpXor, ir.OpRet}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
