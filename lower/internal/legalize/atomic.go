package legalize

import (
	"math"

	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// Atomics returns the pass that rewrites the atomic operations that the hardware lacks, or would get wrong, through
// those that it has. It should run once address spaces are known.
//
//	atomicrmw nand ptr %p, i32 %x   =>   loop: cmpxchg ptr %p, %old, ~(%old & %x), until it succeeds
func Atomics(target *nvptx.Target) func(*pass.Worker, *ir.Body) {
	return func(w *pass.Worker, f *ir.Body) {
		a := pass.State[atomics](w)
		if a.find(w, f, isAtomic) {
			a.target, a.native = target, target.RelaxedAtomics || target.NativeAtomics
			a.seesStack = !a.native && seesStack(f)
			a.rewrite(a.expand)
		}
	}
}

type atomics struct {
	rewriter
	target    *nvptx.Target
	native    bool // the hardware's instructions are wanted as they are
	seesStack bool // a generic pointer of unknown origin may be to local memory

	// These describe the current instruction.
	ptr    ir.Value
	access ir.Access
	flags  ir.Flags
}

func isAtomic(f *ir.Body, v ir.Value) bool {
	op := f.Op(v)
	return ir.OpLoad <= op && op <= ir.OpCmpXchg && f.Access(v).Order != ir.NotAtomic
}

// seesStack reports whether any stack slot can be alive while the code of f runs. A kernel has no caller.
func seesStack(f *ir.Body) bool {
	if !f.Owner().Attrs().Has(ir.Kernel) {
		return true
	}
	for range f.InstrsOf(ir.OpAlloca) {
		return true
	}
	return false
}

// origin follows a pointer a few steps back through offsets and casts from specific spaces.
func origin(f *ir.Body, ptr ir.Value) ir.Value {
	for range 16 {
		if op := f.Op(ptr); f.Type(ptr) != ir.Ptr || op != ir.OpPtrAdd && op != ir.OpAddrSpaceCast {
			break
		}
		ptr = f.Arg(ptr, 0)
	}
	return ptr
}

// space returns the memory that the current instruction touches, or Generic if that is not known.
func (a *atomics) space() ir.Space {
	base := origin(a.f, a.ptr)
	if a.f.Op(base) == ir.OpAlloca {
		return nvptx.Local
	}
	return a.f.Type(base).Space()
}

func (a *atomics) expand(v ir.Value) ir.Value {
	f := a.f
	a.ptr, a.access, a.flags = f.Arg(v, 0), f.Access(v), f.Flags(v)
	op, space := f.Op(v), a.space()
	if op == ir.OpLoad && (space == nvptx.Const || space == nvptx.Param) || space == nvptx.Local {
		return a.unshared(v)
	}
	a.check(v)
	switch {
	case op == ir.OpLoad || op == ir.OpStore:
		return a.loadOrStore(v)
	case space == nvptx.Generic && a.seesStack:
		isLocal := a.Intrinsic("llvm.nvvm.isspacep.local", ir.I1, ir.Pure|ir.Speculatable, a.ptr)
		return a.either(isLocal, func() ir.Value { return a.unshared(v) }, func() ir.Value { return a.shared(v) })
	}
	return a.shared(v)
}

// check refuses an access that no sequence of instructions can make atomic.
func (a *atomics) check(v ir.Value) {
	t := a.f.Type(v)
	if a.f.Op(v) != ir.OpLoad {
		t = a.f.Type(a.f.Arg(v, 1))
	}
	switch size := a.layout.StoreSize(t); {
	case size > 16 || !isPowerOfTwo(a.layout.Bits(t)):
		panic(a.refuse("no GPU has atomic operations on %v", t))
	case size == 16 && !a.target.Has(90, 83):
		panic(a.refuse("an atomic operation on %v needs sm_90 and PTX 8.3; the target is sm_%d", t, a.target.SM))
	case a.access.Align < size:
		panic(a.refuse("an atomic operation on %v must be aligned to %d bytes, not %d", t, size, a.access.Align))
	}
}

// unshared rewrites an operation on memory that no other thread changes, for which PTX has no atomics.
func (a *atomics) unshared(v ir.Value) ir.Value {
	f := a.f
	plain, flags := ir.Access{Align: a.access.Align}, a.flags&ir.Volatile
	_, x, y := operands(f, v)
	if op := f.Op(v); op == ir.OpLoad || op == ir.OpStore {
		f.SetAccess(v, plain)
		return v
	}
	old := a.Memory(ir.OpLoad, f.Type(x), plain, flags, a.ptr)
	if f.Op(v) == ir.OpAtomicRMW {
		a.Memory(ir.OpStore, ir.Void, plain, flags, a.ptr, a.modify(f.RMW(v), old, x))
		return old
	}
	equal := a.Cmp(ir.EQ, old, x)
	a.Memory(ir.OpStore, ir.Void, plain, flags, a.ptr, a.Select(equal, y, old))
	return a.Build(f.Type(v), old, equal)
}

// loadOrStore moves a value that no register holds as an integer, so that it is not split.
func (a *atomics) loadOrStore(v ir.Value) ir.Value {
	f := a.f
	if f.Op(v) == ir.OpStore {
		if x := f.Arg(v, 1); !isRegister(f.Type(x)) {
			f.SetArg(v, 1, a.asInt(x))
		}
		return v
	}
	if t := f.Type(v); !isRegister(t) {
		return a.cast(a.Like(v, ir.Int(a.layout.Bits(t)), a.ptr), t)
	}
	return v
}

// shared rewrites an atomicrmw or a cmpxchg on global or shared memory.
func (a *atomics) shared(v ir.Value) ir.Value {
	_, x, y := operands(a.f, v)
	if a.f.Op(v) == ir.OpAtomicRMW {
		return a.readModifyWrite(a.f.RMW(v), x)
	}
	if a.layout.Bits(a.f.Type(x)) < 32 {
		return a.exchangeField(x, y)
	}
	access := a.access
	if access.Order == ir.SeqCst || access.FailOrder == ir.SeqCst { // the PTX ABI asks for a fence and then an acquire
		a.fence(ir.SeqCst)
		access.Order, access.FailOrder = ir.Acquire, ir.Acquire
	}
	return a.CmpXchg(a.ptr, x, y, access, a.flags)
}

func (a *atomics) readModifyWrite(op ir.RMW, x ir.Value) ir.Value {
	t := a.f.Type(x)
	switch width := a.layout.Bits(t); {
	case op == ir.RMWXchg && !t.IsInt():
		return a.cast(a.readModifyWrite(op, a.asInt(x)), t)
	case op == ir.RMWSub && a.hasInstruction(ir.RMWAdd, t):
		return a.readModifyWrite(ir.RMWAdd, a.neg(x))
	case op == ir.RMWFSub && a.hasInstruction(ir.RMWFAdd, t):
		return a.readModifyWrite(ir.RMWFAdd, a.Unary(ir.OpFNeg, x))
	case op == ir.RMWFAdd && t == ir.Float && a.wouldFlush():
		return a.addKeepingSubnormals(x)
	case a.hasInstruction(op, t):
		return a.AtomicRMW(op, a.ptr, x, a.access, a.flags)
	case width < 32:
		return a.modifyField(op, x)
	default:
		guess := a.Load(ir.Int(width), a.ptr, a.access.Align)
		update := func(old ir.Value) ir.Value { return a.asInt(a.modify(op, a.cast(old, t), x)) }
		return a.cast(a.retry(a.ptr, guess, a.f.Bool(false), update), t)
	}
}

func (a *atomics) hasInstruction(op ir.RMW, t ir.Type) bool {
	switch op {
	case ir.RMWXchg:
		return t.Bits() >= 32
	case ir.RMWAdd, ir.RMWAnd, ir.RMWOr, ir.RMWXor, ir.RMWMax, ir.RMWMin, ir.RMWUMax, ir.RMWUMin:
		return t == ir.I32 || t == ir.I64
	case ir.RMWUIncWrap, ir.RMWUDecWrap:
		return t == ir.I32
	case ir.RMWFAdd:
		lane := t.Scalar()
		return isRegister(t) && (lane == ir.Float || lane == ir.Double && a.target.SM >= 60 ||
			lane == ir.Half && a.target.Has(70, 63) || lane == ir.BFloat && a.target.SM >= 90)
	}
	return false
}

// modify returns what an atomicrmw leaves in place of old.
func (b *builder) modify(op ir.RMW, old, x ir.Value) ir.Value {
	switch op {
	case ir.RMWXchg:
		return x
	case ir.RMWNand:
		return b.not(b.and(old, x))
	case ir.RMWUIncWrap:
		return b.choose(b.Cmp(ir.UGE, old, x), b.like(x, 0), b.imm(ir.OpAdd, old, 1))
	case ir.RMWUDecWrap:
		return b.choose(b.or(b.test(ir.EQ, old, 0), b.Cmp(ir.UGT, old, x)), x, b.imm(ir.OpAdd, old, -1))
	case ir.RMWUSubCond:
		return b.choose(b.Cmp(ir.UGE, old, x), b.sub(old, x), old)
	}
	return b.Binary(modifyingOps[op], old, x)
}

var modifyingOps = [...]ir.Op{
	ir.RMWAdd: ir.OpAdd, ir.RMWSub: ir.OpSub, ir.RMWUSubSat: ir.OpUSubSat,
	ir.RMWAnd: ir.OpAnd, ir.RMWOr: ir.OpOr, ir.RMWXor: ir.OpXor,
	ir.RMWMax: ir.OpSMax, ir.RMWMin: ir.OpSMin, ir.RMWUMax: ir.OpUMax, ir.RMWUMin: ir.OpUMin,
	ir.RMWFAdd: ir.OpFAdd, ir.RMWFSub: ir.OpFSub, ir.RMWFMax: ir.OpMaxNum, ir.RMWFMin: ir.OpMinNum,
	ir.RMWFMaximum: ir.OpMaximum, ir.RMWFMinimum: ir.OpMinimum,
}

// retry swaps the integer at ptr for its update, starting from a guess at it, until that succeeds or once holds. It
// returns the integer that was there.
func (a *atomics) retry(ptr, guess, once ir.Value, update func(old ir.Value) ir.Value) ir.Value {
	access := a.access
	access.Align, access.FailOrder = max(access.Align, 4), access.Order
	switch access.Order { // a failure writes nothing, so it cannot release
	case ir.Release:
		access.FailOrder = ir.Monotonic
	case ir.AcqRel:
		access.FailOrder = ir.Acquire
	}
	old := a.loop(guess)
	swap := a.CmpXchg(ptr, old, update(old), access, a.flags)
	seen := a.Extract(swap, 0)
	a.repeatUnless(a.or(a.Extract(swap, 1), once), old, seen)
	return seen
}

// wouldFlush reports whether the hardware's float addition would lose subnormals that the program may count on.
// It keeps them in shared memory only.
func (a *atomics) wouldFlush() bool {
	return !a.native && a.f.Type(a.ptr).Space() != nvptx.Shared && !nvptx.FlushesFloats(a.f.Owner())
}

// tinyAddend is a size from which flushing cannot show: a subnormal is less than half the last place of such an
// addend, and a sum that is not zero is normal.
const tinyAddend = 0x1p-100

// addKeepingSubnormals leaves all but tiny addends to the hardware. The loop for the rest first guesses that memory
// holds -0. That is the only value that adding zero can change, so zero never takes a second attempt.
func (a *atomics) addKeepingSubnormals(x ir.Value) ir.Value {
	f := a.f
	direct := func() ir.Value { return a.AtomicRMW(ir.RMWFAdd, a.ptr, x, a.access, a.flags) }
	if bits, known := f.Uint(x); known && math.Abs(float64(math.Float32frombits(uint32(bits)))) >= tinyAddend {
		return direct()
	}
	exact := func() ir.Value {
		update := func(old ir.Value) ir.Value { return a.asInt(a.Binary(ir.OpFAdd, a.cast(old, ir.Float), x)) }
		return a.cast(a.retry(a.ptr, f.Const(ir.I32, 1<<31), a.Cmp(ir.FOEQ, x, f.Zero(ir.Float)), update), ir.Float)
	}
	tiny := f.Const(ir.Float, uint64(math.Float32bits(tinyAddend)))
	return a.either(a.Cmp(ir.FUGE, a.Unary(ir.OpFAbs, x), tiny), direct, exact)
}
