package ir_test

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ptxc/ptxc/ir"
)

// The parameters of the function in which the faults are made.
const (
	anInt ir.Value = iota + 1
	aLong
	aFloat
	aPointer
	aFlag
	aVector
	aPair
)

var (
	vector = ir.Vector(2, ir.I32)
	pair   = ir.Struct(false, ir.I32, ir.Float)
)

func assorted() (*ir.Body, ir.Builder) {
	_, f := newFunction(ir.Void, ir.I32, ir.I64, ir.Float, ir.Ptr, ir.I1, vector, pair)
	return f, f.AtEnd(ir.Entry)
}

func site(result ir.Type, params ...ir.Type) *ir.Site {
	return &ir.Site{Type: ir.Func(result, params, false)}
}

// wantFault ends each open block with a return, and then checks the verifier's message.
func wantFault(t *testing.T, f *ir.Body, want string) {
	t.Helper()
	for b := range f.AllBlocks() {
		if !f.Op(f.Last(b)).IsTerminator() {
			f.AtEnd(b).Op(ir.OpRet, ir.Void, 0)
		}
	}
	fault, ok := errors.AsType[*ir.VerifyError](new(ir.Verifier).Check(f))
	if !ok || !strings.Contains(fault.Message, want) || f.BlockOf(fault.Value) == ir.NoBlock {
		t.Errorf("got %v, want %q at an instruction", fault, want)
	}
}

func TestVerifyOperands(t *testing.T) {
	for _, test := range []struct {
		op     ir.Op
		result ir.Type
		args   []ir.Value
		want   string
	}{
		{ir.OpAdd, ir.I32, []ir.Value{anInt}, "add takes 2 operands, not 1"},
		{ir.OpAdd, ir.I32, []ir.Value{anInt, aLong}, "one type, not i32 and i64"},
		{ir.OpAdd, ir.I64, []ir.Value{anInt, anInt}, "gives i32, not i64"},
		{ir.OpAdd, ir.I32, []ir.Value{anInt, ir.None}, "never defined"},
		{ir.OpShl, ir.Float, []ir.Value{aFloat, aFloat}, "shl needs integers"},
		{ir.OpSqrt, ir.I32, []ir.Value{anInt}, "sqrt needs floating-point"},
		{ir.OpBSwap, ir.I1, []ir.Value{aFlag}, "even number of bytes"},
		{ir.OpSAddOverflow, ir.I32, []ir.Value{anInt, anInt}, "gives { i32, i1 }"},
		{ir.OpTrunc, ir.I64, []ir.Value{anInt}, "trunc cannot convert i32 to i64"},
		{ir.OpZExt, ir.I64, []ir.Value{aVector}, "zext cannot convert"},
		{ir.OpFPTrunc, ir.Float, []ir.Value{aFloat}, "fptrunc cannot convert"},
		{ir.OpBitcast, ir.I64, []ir.Value{aPointer}, "bitcast cannot convert"},
		{ir.OpBitcast, ir.I64, []ir.Value{aPair}, "bitcast cannot convert"},
		{ir.OpAddrSpaceCast, ir.Ptr, []ir.Value{aPointer}, "addrspacecast cannot convert"},
		{ir.OpFPToSISat, ir.I32, []ir.Value{anInt}, "fptosi.sat cannot convert"},
		{ir.OpICmp, ir.I1, []ir.Value{aFloat, aFloat}, "icmp needs integers or pointers"},
		{ir.OpICmp, ir.I1, []ir.Value{anInt, anInt}, "icmp has no predicate number 0"},
		{ir.OpFCmp, ir.I1, []ir.Value{anInt, anInt}, "fcmp needs floating-point"},
		{ir.OpSelect, ir.I32, []ir.Value{anInt, anInt, anInt}, "the condition must have type i1"},
		{ir.OpExtractElement, ir.I32, []ir.Value{aPair, anInt}, "needs a vector"},
		{ir.OpExtractElement, ir.I32, []ir.Value{aVector, aFloat}, "needs an integer index"},
		{ir.OpInsertElement, vector, []ir.Value{aVector, aLong, anInt}, "the new lane must have type i32"},
		{ir.OpShuffle, vector, []ir.Value{aVector, aVector, aVector}, "must be a constant vector"},
		{ir.OpExtractValue, ir.I32, []ir.Value{aVector}, "needs a struct or an array"},
		{ir.OpInsertValue, pair, []ir.Value{aPair, aFloat}, "the new member must have type i32"},
		{ir.OpBuild, pair, []ir.Value{anInt}, "a list of 1 members"},
		{ir.OpBuild, pair, []ir.Value{anInt, anInt}, "member 1 of { i32, float }"},
		{ir.OpAlloca, ir.Ptr, []ir.Value{anInt}, "alloca needs a type that has a size"},
		{ir.OpPtrAdd, ir.Ptr, []ir.Value{aPointer, aVector}, "ptradd cannot add"},
		{ir.OpLoad, ir.I32, []ir.Value{aLong}, "load needs a pointer"},
		{ir.OpLoad, ir.Opaque, []ir.Value{aPointer}, "load needs a type that has a size"},
		{ir.OpLoad, ir.Array(1<<20, ir.I8), []ir.Value{aPointer}, "more than 65536 scalars"},
		{ir.OpFence, ir.Void, nil, "fence needs an ordering"},
		{ir.OpMemSet, ir.Void, []ir.Value{aPointer, anInt, aLong}, "the value must have type i8"},
		{ir.OpMemCpy, ir.Void, []ir.Value{aPointer, aPointer, aFloat}, "an integer length"},
		{ir.OpBr, ir.Void, nil, "needs 1 targets"},
		{ir.OpRet, ir.Void, []ir.Value{anInt}, "ret gives i32, but @f returns void"},
	} {
		f, b := assorted()
		b.Op(test.op, test.result, 0, test.args...)
		wantFault(t, f, test.want)
	}
}

func TestVerifyInstructions(t *testing.T) {
	ordered := func(order, fail ir.Ordering) ir.Access { return ir.Access{Order: order, FailOrder: fail} }
	for want, add := range map[string]func(*ir.Body, ir.Builder){
		"a number below 4": func(f *ir.Body, b ir.Builder) { b.Op(ir.OpShuffle, vector, 0, aVector, aVector, f.Const(vector, 4)) },
		"has no field 2":   func(f *ir.Body, b ir.Builder) { b.GEP(pair, 0, aPointer, anInt, f.Const(ir.I32, 2)) },
		"an i32 constant":  func(_ *ir.Body, b ir.Builder) { b.GEP(pair, 0, aPointer, anInt, anInt) },
		"too many indices": func(_ *ir.Body, b ir.Builder) { b.GEP(ir.I8, 0, aPointer, anInt, anInt) },
		"must have one length": func(f *ir.Body, b ir.Builder) {
			b.GEP(vector, 0, aPointer, aVector, f.Zero(ir.Vector(3, ir.I32)))
		},
		"load cannot be release": func(_ *ir.Body, b ir.Builder) { b.Memory(ir.OpLoad, ir.I32, ordered(ir.Release, 0), 0, aPointer) },
		"an atomic store needs": func(_ *ir.Body, b ir.Builder) {
			b.Memory(ir.OpStore, ir.Void, ordered(ir.SeqCst, 0), 0, aPointer, aFlag)
		},
		"fadd does not apply to i32":  func(_ *ir.Body, b ir.Builder) { b.AtomicRMW(ir.RMWFAdd, aPointer, anInt, ordered(ir.SeqCst, 0), 0) },
		"a cmpxchg that fails":        func(_ *ir.Body, b ir.Builder) { b.CmpXchg(aPointer, anInt, anInt, ordered(ir.SeqCst, ir.Release), 0) },
		"the call has 0 arguments":    func(_ *ir.Body, b ir.Builder) { b.Call(ir.OpCall, site(ir.Void, ir.I32), aPointer) },
		"argument 1 has type i64":     func(_ *ir.Body, b ir.Builder) { b.Call(ir.OpCall, site(ir.Void, ir.I32), aLong, aPointer) },
		"a pointer to a function":     func(_ *ir.Body, b ir.Builder) { b.Call(ir.OpCall, site(ir.Void), aLong) },
		"name 0 outputs and 0 inputs": func(_ *ir.Body, b ir.Builder) { b.Call(ir.OpAsm, site(ir.I32)) },
		"gives no value":              func(_ *ir.Body, b ir.Builder) { b.Unary(ir.OpFreeze, b.Store(aPointer, anInt, 0)) },
		"never defined":               func(f *ir.Body, b ir.Builder) { b.Store(aPointer, f.Placeholder(ir.I8), 0) },
		"zext cannot convert": func(f *ir.Body, b ir.Builder) {
			b.Store(aPointer, f.ConstExpr().Convert(ir.OpZExt, f.Zero(ir.Ptr), ir.I64), 0)
		},
		"the constant expressions of the function hold more": func(f *ir.Body, b ir.Builder) {
			x := f.Const(ir.I8, 1)
			for range 20 {
				x = f.ConstExpr().Binary(ir.OpAdd, x, x)
			}
			b.Select(aFlag, b.Binary(ir.OpAdd, x, x), x)
		},
		"a load that was removed": func(f *ir.Body, b ir.Builder) {
			v := b.Load(ir.I8, aPointer, 0)
			b.Store(aPointer, v, 0)
			f.Remove(v)
		},
		"used before the add": func(f *ir.Body, b ir.Builder) {
			v := b.Binary(ir.OpAdd, anInt, anInt)
			f.SetArg(v, 0, v)
		},
		"must be the last":        func(_ *ir.Body, b ir.Builder) { b.Op(ir.OpUnreachable, ir.Void, 0); b.Load(ir.I8, aPointer, 0) },
		"entry block cannot be":   func(_ *ir.Body, b ir.Builder) { b.Br(ir.Entry) },
		"entry block cannot have": func(_ *ir.Body, b ir.Builder) { b.Phi(ir.I8, nil, nil) },
		"not a block of this":     func(_ *ir.Body, b ir.Builder) { b.Br(9) },
		"has the case 7 twice": func(f *ir.Body, b ir.Builder) {
			next := f.NewBlock()
			b.Switch([]ir.Value{anInt, f.Const(ir.I32, 7), f.Const(ir.I32, 7)}, []ir.Block{next, next, next})
		},
	} {
		f, b := assorted()
		add(f, b)
		wantFault(t, f, want)
	}
}

func TestVerifyJoins(t *testing.T) {
	const side, join ir.Block = 2, 3
	both := []ir.Block{ir.Entry, side}
	for want, add := range map[string]func(b ir.Builder, inSide ir.Value){
		"does not dominate": func(b ir.Builder, x ir.Value) { b.Unary(ir.OpFreeze, x) },
		"gets here without": func(b ir.Builder, x ir.Value) { b.Phi(ir.I32, []ir.Value{x, x}, both) },
		"lacks 1":           func(b ir.Builder, x ir.Value) { b.Phi(ir.I32, []ir.Value{x}, []ir.Block{side}) },
		"two entries":       func(b ir.Builder, x ir.Value) { b.Phi(ir.I32, []ir.Value{x, x}, []ir.Block{side, side}) },
		"not branch here":   func(b ir.Builder, x ir.Value) { b.Phi(ir.I32, []ir.Value{x, x}, []ir.Block{side, join}) },
		"each value":        func(b ir.Builder, x ir.Value) { b.Phi(ir.I32, []ir.Value{aLong, x}, both) },
		"must come before": func(b ir.Builder, x ir.Value) {
			b.Unary(ir.OpFreeze, anInt)
			b.Phi(ir.I32, []ir.Value{anInt, x}, both)
		},
	} {
		f, b := assorted()
		b.CondBr(aFlag, f.NewBlock(), f.NewBlock())
		inSide := f.AtEnd(side).Unary(ir.OpFreeze, anInt)
		f.AtEnd(side).Br(join)
		add(f.AtEnd(join), inSide)
		wantFault(t, f, want)
	}
}

func TestVerifyInitialisers(t *testing.T) {
	for _, test := range []struct {
		kind ir.GlobalKind
		root func(*ir.Body) ir.Value
		want string
	}{
		{ir.Variable, func(f *ir.Body) ir.Value { return f.Zero(ir.I8) }, "the initialiser has type i8"},
		{ir.Variable, func(f *ir.Body) ir.Value { return f.Bytes(ir.Array(2, ir.I16), "abc") }, "a string of 3 bytes"},
		{ir.Variable, func(*ir.Body) ir.Value { return ir.None }, "never defined"},
		{ir.Alias, func(f *ir.Body) ir.Value { return f.Zero(ir.Pointer(1)) }, "the target has type ptr addrspace(1)"},
	} {
		f := ir.NewBody(new(ir.Module).Add(test.kind, "g", ir.I32, 0))
		f.SetRoot(test.root(f))
		if err := new(ir.Verifier).Check(f); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}

// Whatever an operand is changed to, the verifier must not crash, and what it accepts must be fit to compact.
func TestVerifyAfterRandomRewiring(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	var verifier ir.Verifier
	accepted := 0
	const rounds = 2000
	for range rounds {
		f := scrambled(randomEdges(random), random)
		if v := ir.Value(random.IntN(f.NumValues())); f.NumArgs(v) > 0 {
			f.SetArg(v, random.IntN(f.NumArgs(v)), ir.Value(random.IntN(f.NumValues())))
		}
		if verifier.Check(f) == nil {
			accepted++
			f.Compact()
			mustVerify(t, f)
		}
	}
	if accepted == 0 || accepted == rounds {
		t.Errorf("%d of %d bodies were accepted", accepted, rounds)
	}
}

func TestVerifierReusesItsStorage(t *testing.T) {
	var verifier ir.Verifier
	random := rand.New(rand.NewPCG(6, 6))
	f := scrambled(randomEdges(random), random)
	if allocs := testing.AllocsPerRun(10, func() { _ = verifier.Check(f) }); allocs != 0 {
		t.Errorf("a check allocates %v times", allocs)
	}
}

func BenchmarkVerify(b *testing.B) {
	var verifier ir.Verifier
	f, at := assorted()
	for x := anInt; f.NumValues() < 10_000; {
		x = at.Binary(ir.OpAdd, x, at.Load(ir.I32, at.GEP(ir.I32, 0, aPointer, x), 4))
	}
	at.Op(ir.OpRet, ir.Void, 0)
	for b.Loop() {
		if err := verifier.Check(f); err != nil {
			b.Fatal(err)
		}
	}
}
