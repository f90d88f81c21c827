package memory

import (
	"math"
	"slices"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/cost"
	"github.com/ptxc/ptxc/ir"
)

// A load with no earlier access of its own address may still get its value from its clobber: as part of a wider store,
// a memset or a copy of constant memory, or from each path into a memory phi.
//
//	if (c) *p = x           if (c) *p = x else old = *p
//	y = *p            =>    y = phi(x, old)

// maxPaths bounds the predecessors of a memory phi that a load is forwarded through.
const maxPaths = 8

// forward returns what load would find, or load itself.
func (t *accessTable) forward(load ir.Value) ir.Value {
	f, loc := t.f, t.alias.Location(load)
	base := t.alias.Address(loc.Ptr).Base
	if int(base) >= len(t.isWritten) || !t.isWritten[base] || !cost.FitsRegister(f.Type(load)) {
		return load
	}
	if t.w.Level < 3 && f.Op(base) != ir.OpAlloca { // opt has been here, and the walk is a quarter of the pass's time
		return load
	}
	memory := t.memorySSA()
	clobber := memory.Clobber(loc, memory.Before(load), analysis.LiveOnEntry)
	switch write, join := memory.Definition(clobber); {
	case write != ir.None:
		if offset, ok := t.supplies(write, load); ok {
			return t.partOf(f.Before(load), write, offset, load)
		}
	case join != ir.NoBlock && t.isWorthAPhi(load, join):
		return t.throughPhi(load, clobber, join)
	}
	return load
}

// supplies reports whether all that load reads can be had from write, and at which offset there.
func (t *accessTable) supplies(write, load ir.Value) (offset int64, ok bool) {
	f, want := t.f, t.f.Type(load)
	if f.BlockOf(write) == ir.NoBlock || !isPlainWrite(f, write) {
		return 0, false
	}
	offset, known := t.alias.Distance(f.Arg(write, 0), f.Arg(load, 0))
	written, size := t.alias.Location(write).Size, t.w.Layout.StoreSize(want)
	if !known || offset < 0 || written == analysis.AnySize || uint64(offset)+size > written {
		return 0, false
	}
	source, fillsBytes := f.Arg(write, 1), uint64(want.Bits()) == 8*size
	switch have := f.Type(source); {
	case f.Op(write) == ir.OpMemSet:
		return offset, f.IsZero(source) || f.Op(source) == ir.OpConst && want.IsScalar() && fillsBytes
	case f.Op(write) != ir.OpStore:
		return offset, t.alias.IsConstant(source)
	case isReinterpretable(have, want):
		return offset, true
	case have.IsVector():
		return offset, fillsBytes && isReinterpretable(have.Elem(), want) && uint64(offset)%size == 0
	default:
		return offset, fillsBytes && analysis.Tracks(have) && have.Bits()%8 == 0
	}
}

// partOf builds the value of load from a write that supplies it.
func (t *accessTable) partOf(b ir.Builder, write ir.Value, offset int64, load ir.Value) ir.Value {
	f, source, want := t.f, t.f.Arg(write, 1), t.f.Type(load)
	switch have := f.Type(source); {
	case f.Op(write) == ir.OpMemSet && f.IsZero(source):
		return f.Zero(want)
	case f.Op(write) == ir.OpMemSet:
		const everyByte = math.MaxUint64 / math.MaxUint8
		filler, _ := f.Uint(source)
		return f.Const(want, filler*everyByte&analysis.LowBits(want.Bits()))
	case f.Op(write) != ir.OpStore:
		align := datalayout.AlignAt(f.Access(write).SourceAlign, uint64(offset))
		return b.Load(want, t.w.Offset(b, source, offset), align)
	case isReinterpretable(have, want):
	case have.IsVector():
		source = b.Extract(source, 8*int(offset)/want.Bits())
	default:
		source = b.Convert(ir.OpTrunc, b.BinaryConst(ir.OpLShr, source, 8*offset), ir.Int(want.Bits()))
	}
	return b.Convert(ir.OpBitcast, source, want)
}

// isWorthAPhi reports whether a register should hold the value of load from the start of join. It is only for a short
// way, unless that saves a load from local memory.
func (t *accessTable) isWorthAPhi(load ir.Value, join ir.Block) bool {
	f := t.f
	base, _ := analysis.BaseOffset(f, f.Arg(load, 0))
	if home := f.BlockOf(base); home != ir.NoBlock && t.cfg.Dominates(join, home) { // the paths have another address
		return false
	}
	return len(t.cfg.Preds(join)) <= maxPaths && t.newPhis[join] < cost.ForwardedPhis &&
		(f.BlockOf(load) == join || t.alias.IsPrivate(base))
}

// throughPhi returns a phi of what each predecessor of join leaves for load, or load itself. One that leaves nothing
// known may get a load of its own, if that runs no more often.
func (t *accessTable) throughPhi(load ir.Value, phi analysis.Version, join ir.Block) ir.Value {
	f, preds := t.f, t.cfg.Preds(join)
	var sources [maxPaths]source
	missing, stored := 0, 0
	for i, pred := range preds {
		switch sources[i] = t.sourceAtEnd(load, phi, pred); {
		case sources[i].write != ir.None:
			stored++
		case sources[i] == source{}:
			if missing++; missing > 1 || !t.mayLoadIn(pred, join, load) {
				return load
			}
		}
	}
	if stored == 0 {
		return load
	}
	t.newPhis[join]++
	t.incoming = t.incoming[:0]
	for i, pred := range preds {
		t.incoming = append(t.incoming, t.valueOf(f.Before(f.Last(pred)), sources[i], load))
	}
	return f.Before(f.First(join)).Phi(f.Type(load), t.incoming, slices.Clone(preds))
}

// A source says where the value of a load can be had at the end of a block. The zero value means only from memory.
type source struct {
	write       ir.Value
	offset      int64
	past        *pastAccess
	isUnchanged bool // since the memory phi itself, so the block closes a loop
}

func (t *accessTable) sourceAtEnd(load ir.Value, phi analysis.Version, pred ir.Block) source {
	memory, loc := t.memorySSA(), t.alias.Location(load)
	loc.Scopes = nil // the load may not run on this path
	clobber := memory.Clobber(loc, memory.AtEnd(pred), analysis.LiveOnEntry)
	if write, _ := memory.Definition(clobber); write != ir.None {
		if offset, ok := t.supplies(write, load); ok {
			return source{write: write, offset: offset}
		}
	}
	if past := t.closest(load, pred); past != nil && memory.After(past.instr) >= clobber {
		return source{past: past}
	}
	_, join := memory.Definition(phi)
	return source{isUnchanged: clobber == phi && t.cfg.Dominates(join, pred)}
}

func (t *accessTable) valueOf(b ir.Builder, from source, load ir.Value) ir.Value {
	f := t.f
	switch {
	case from.write != ir.None:
		return t.partOf(b, from.write, from.offset, load)
	case from.past != nil:
		if from.past.value == from.past.instr {
			f.SetMeta(from.past.value, nil) // later loads may take the phi, whatever their metadata
		}
		return b.Convert(ir.OpBitcast, from.past.value, f.Type(load))
	case from.isUnchanged:
		return load // which is about to become the phi
	}
	base, offset := analysis.BaseOffset(f, f.Arg(load, 0))
	return b.Like(load, f.Type(load), b.PtrAdd(base, f.SignedConst(t.w.Layout.IntPtr(f.Type(base)), offset), 0))
}

// mayLoadIn reports whether load may be repeated at the end of pred, which leads to join.
func (t *accessTable) mayLoadIn(pred, join ir.Block, load ir.Value) bool {
	const maxLead = 64 // instructions ahead of the load that are searched for one that may halt
	f := t.f
	if f.BlockOf(load) != join || t.cfg.Rank(pred) >= t.cfg.Rank(join) || len(f.Succs(pred)) > 1 {
		return false
	}
	for v, steps := f.Prev(load), 0; v != ir.None; v, steps = f.Prev(v), steps+1 {
		if steps > maxLead || analysis.MayHalt(f, v) {
			return analysis.IsAlwaysLoadable(t.w.Layout, f, load)
		}
	}
	return true
}
