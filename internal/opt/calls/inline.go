package calls

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// inlineCalls replaces each call of f that choose picks with the body of its callee, and reports whether it did any.
// It offers choose the direct calls to defined functions of the right type, from the last to the first, and also the
// calls that inlining brings in. It takes time in proportion to f and what is copied.
//
// choose must refuse a callee that another goroutine may change, that is not compact while other goroutines read it,
// or that is variadic and reads its further arguments.
func inlineCalls(w *pass.Worker, f *ir.Body, choose func(call ir.Value) bool) bool {
	in := pass.State[inliner](w)
	in.w, in.f, in.calls, in.tails = w, f, in.calls[:0], in.tails[:0]
	in.calls = slices.AppendSeq(in.calls, f.InstrsOf(ir.OpCall))
	changed := false
	for len(in.calls) > 0 {
		call := dense.Pop(&in.calls)
		if callee := inlinableCallee(f, call); callee != nil && callee.Body() != f && choose(call) {
			in.inline(call, callee.Body())
			changed = true
		}
	}
	in.renamePreds()
	return changed
}

// inlinableCallee returns the function that v calls, if its body can stand for the call.
func inlinableCallee(f *ir.Body, v ir.Value) *ir.Global {
	callee := f.Callee(v)
	if callee == nil || callee.Body() == nil || callee.Type() != f.Site(v).Type || callee.Attrs().Has(ir.Kernel) {
		return nil
	}
	return callee
}

// readsVarArgs reports whether f looks at the arguments that follow its parameters, which only a real call can pass.
func readsVarArgs(f *ir.Body) bool {
	if !f.Owner().Type().IsVariadic() {
		return false
	}
	for v := range f.AllInstrs() {
		if intrinsic.Of(f, v).ID == intrinsic.VAStart {
			return true
		}
	}
	return false
}

func tooLarge(f *ir.Body, call ir.Value) *diag.Diagnostic {
	return diag.AtValue(f, call, "inlining @%s takes @%s past the limit of %d values in a function",
		f.Callee(call).Name(), f.Owner().Name(), limit.FunctionSize).
		WithHint("remove alwaysinline from the largest functions")
}

type inliner struct {
	w     *pass.Worker
	f     *ir.Body
	calls []ir.Value // still to be offered
	tails []ir.Block // by Block: where its terminator went when it was split

	// These concern the call that is being inlined.
	call    ir.Value
	callee  *ir.Body
	values  []ir.Value // by the callee's Value
	blocks  []ir.Block // by the callee's Block
	results []ir.Value
	exits   []ir.Block
	lines   inlinedLines

	slots     []ir.Value       // the new stack slots
	started   []ir.Value       // the callee's slots that have a lifetime of their own
	hasScopes bool             // the callee has alias scopes
	escapes   analysis.Escapes // of the callee, if it has noalias parameters
}

func (in *inliner) inline(call ir.Value, callee *ir.Body) {
	f := in.f
	if f.NumValues()+callee.NumValues() > limit.FunctionSize {
		panic(tooLarge(f, call))
	}
	in.call, in.callee = call, callee
	in.values, in.blocks = dense.Reset(in.values, callee.NumValues()), dense.Reset(in.blocks, callee.NumBlocks())
	in.results, in.exits = in.results[:0], in.exits[:0]
	in.slots, in.started, in.hasScopes = in.slots[:0], in.started[:0], false
	in.lines.reset(f.Loc(call), callee.HasDebugRecords())
	// What holds for the whole of the inlined code goes ahead of this.
	prologue := f.Before(call).Unary(ir.OpFreeze, f.Bool(false))
	in.passArguments()

	// A callee of one block goes in place. Any other gets blocks of its own, between the halves of the caller's.
	straight := callee.NumBlocks() == int(ir.Entry)+1 && callee.Op(callee.Last(ir.Entry)) == ir.OpRet
	head, entry := f.BlockOf(call), f.Before(call)
	if !straight {
		for b := range callee.AllBlocks() {
			in.blocks[b] = f.NewBlock()
		}
		in.splitBefore(call)
		entry.In(head).Br(in.blocks[ir.Entry])
	}
	growsStack := in.copyInstrs()
	in.mapOperands()
	result := in.result()
	if growsStack { // or a loop around the call would run out of stack
		saved := f.Before(prologue).Intrinsic("llvm.stacksave.p0", ir.Ptr, ir.WillReturn)
		f.Before(call).Intrinsic("llvm.stackrestore.p0", ir.Void, ir.WillReturn, saved)
	}
	in.carryScopes(f.Before(prologue))
	in.markLifetimes(f.Before(prologue), f.Before(call))
	f.Remove(prologue)
	if result == ir.None {
		f.Remove(call)
	} else {
		f.Replace(call, result)
	}
}

func (in *inliner) passArguments() {
	f, layout := in.f, in.w.Layout
	for i := range in.callee.NumParams() {
		arg := f.Arg(in.call, i)
		if param := in.callee.Owner().Param(i); param.Attrs.Has(ir.ByVal) {
			b := f.Before(in.call)
			slot := edit.NewSlot(in.w, f, param.Pointee, max(param.Align, param.StackAlign))
			in.slots = append(in.slots, slot)
			access := ir.Access{Align: f.Align(slot), SourceAlign: max(1, param.Align, f.Site(in.call).Param(i).Align)}
			size := f.Const(layout.IntPtr(ir.Ptr), layout.Size(param.Pointee))
			b.Memory(ir.OpMemCpy, ir.Void, access, 0, slot, arg, size)
			arg = b.Convert(ir.OpAddrSpaceCast, slot, f.Type(arg))
		}
		in.values[in.callee.Param(i)] = arg
	}
}

// splitBefore moves v and what follows it to a new block. Phis are mended later, all at once, as each may be wide.
func (in *inliner) splitBefore(v ir.Value) {
	f := in.f
	head, tail := f.BlockOf(v), f.NewBlock()
	f.Splice(v, f.Last(head), tail)
	// Calls are inlined from the last, so a later split moves only a jump into a callee, where no phi can be.
	if in.tails = dense.Extend(in.tails, f.NumBlocks()); in.tails[head] == ir.NoBlock {
		in.tails[head] = tail
	}
}

func (in *inliner) renamePreds() {
	if len(in.tails) == 0 {
		return
	}
	for b := range in.f.AllBlocks() {
		for phi := range in.f.Phis(b) {
			preds := in.f.Blocks(phi)
			for i, pred := range preds {
				if tail := in.tails[pred]; tail != ir.NoBlock {
					preds[i] = tail
				}
			}
		}
	}
}

// copyInstrs copies the callee's instructions, and reports whether any allocates stack as it runs.
func (in *inliner) copyInstrs() (growsStack bool) {
	f, callee := in.f, in.callee
	source, _ := f.Owner().Source()
	calleeSource, _ := callee.Owner().Source()
	keepsPos := source == calleeSource && source != nil && source.Text != ""
	for v := range callee.AllInstrs() {
		block := in.blocks[callee.BlockOf(v)]
		if callee.HasDebugRecords() && in.lines.call != nil {
			in.copyRecords(v, block)
		}
		if callee.Op(v) == ir.OpRet {
			in.results = append(in.results, callee.Args(v)...)
			if block != ir.NoBlock {
				in.exits = append(in.exits, block)
				f.Before(in.call).In(block).Br(f.BlockOf(in.call))
			}
			continue
		}
		copied := f.CopyInstr(callee, v)
		in.values[v] = copied
		f.SetLoc(copied, in.lines.of(callee.Loc(v)))
		if !keepsPos {
			f.SetPos(copied, f.Pos(in.call))
		}
		switch {
		case analysis.IsStaticAlloca(callee, v):
			f.Insert(copied, ir.Entry, f.First(ir.Entry))
			in.slots = append(in.slots, copied)
			continue
		case block == ir.NoBlock:
			f.Insert(copied, f.BlockOf(in.call), in.call)
		default:
			f.Insert(copied, block, ir.None)
		}
		in.hasScopes = in.hasScopes || analysis.ScopesOf(callee, v) != nil
		if intrinsic.Of(callee, v).ID == intrinsic.LifetimeStart {
			in.started = append(in.started, callee.Arg(v, 0))
		}
		growsStack = growsStack || callee.Op(v) == ir.OpAlloca
		if callee.Op(v) == ir.OpCall {
			in.calls = append(in.calls, copied)
		}
	}
	return growsStack
}

// copyRecords copies the debug records ahead of the callee's instruction v, which is to go into block.
func (in *inliner) copyRecords(v ir.Value, block ir.Block) {
	at := in.f.Before(in.call)
	if block != ir.NoBlock {
		at = at.In(block)
	}
	for r := range in.callee.DebugRecords(v) {
		r.Loc = in.lines.of(r.Loc)
		at.DebugRecord(r.WithValues(func(v ir.Value) ir.Value { return in.values[v] }))
	}
}

func (in *inliner) mapOperands() {
	for v := range in.callee.AllInstrs() {
		if in.callee.Op(v) == ir.OpRet {
			continue
		}
		for i, arg := range in.callee.Args(v) {
			in.f.SetArg(in.values[v], i, in.mapped(arg))
		}
		blocks := in.f.Blocks(in.values[v])
		for i, b := range blocks {
			blocks[i] = in.blocks[b]
		}
	}
}

func (in *inliner) mapped(v ir.Value) ir.Value {
	if in.values[v] == ir.None {
		in.values[v] = in.f.CopyConstant(in.callee, v)
	}
	return in.values[v]
}

// result returns what stands for the value of the call, or None if it has none.
func (in *inliner) result() ir.Value {
	f, t := in.f, in.f.Type(in.call)
	for i, v := range in.results {
		in.results[i] = in.mapped(v)
	}
	switch {
	case t == ir.Void:
		return ir.None
	case len(in.results) > 1:
		return f.Before(in.call).Phi(t, in.results, in.exits)
	case len(in.results) == 0, in.results[0] == in.call: // an unreachable call may be its own argument
		return f.Undef(t)
	}
	return in.results[0]
}

// markLifetimes says that the callee's slots live only during the call, so that other calls may share their space.
func (in *inliner) markLifetimes(start, end ir.Builder) {
	for i, slot := range in.started {
		in.started[i] = in.values[slot]
	}
	slices.Sort(in.started)
	for _, slot := range in.slots {
		if _, hasOwn := slices.BinarySearch(in.started, slot); !hasOwn && in.w.Level > 0 {
			intrinsic.AddFact(start, intrinsic.LifetimeStart, slot)
			intrinsic.AddFact(end, intrinsic.LifetimeEnd, slot)
		}
	}
}

// inlinedLines gives the lines of a callee the place of one call as their outermost InlinedAt.
type inlinedLines struct {
	call  *ir.Loc
	known map[*ir.Loc]*ir.Loc
	chain []*ir.Loc
}

func (l *inlinedLines) reset(call *ir.Loc, hasVariables bool) {
	if call != nil && hasVariables { // which are told from those of other copies by this pointer
		call = new(*call)
	}
	l.call, l.known = call, nil
	if call != nil {
		l.known = map[*ir.Loc]*ir.Loc{nil: call}
	}
}

func (l *inlinedLines) of(loc *ir.Loc) *ir.Loc {
	if l.call == nil {
		return nil
	}
	for ; l.known[loc] == nil; loc = loc.InlinedAt {
		l.chain = append(l.chain, loc)
	}
	at := l.known[loc]
	for len(l.chain) > 0 {
		loc = dense.Pop(&l.chain)
		at = &ir.Loc{Scope: loc.Scope, Line: loc.Line, Column: loc.Column, InlinedAt: at}
		l.known[loc] = at
	}
	return at
}
