package calls

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// LoopTailCalls turns the calls that a function makes to itself as its last act into jumps. A recursive function needs
// a stack in local memory, and its callers must save their registers.
//
//	f(n, sum): return n == 0 ? sum : f(n-1, sum+n)    =>    while (n != 0) { sum += n; n-- }; return sum
func LoopTailCalls(_ *pass.Worker, f *ir.Body) bool {
	if !slices.Contains(f.Globals(), f.Owner()) || !canReuseFrame(f) {
		return false
	}
	var calls []ir.Value
	for b := range f.AllBlocks() {
		if call := f.Prev(f.Last(b)); callsSelf(f, call) && isReturned(f, call) {
			calls = append(calls, call)
		}
	}
	if calls == nil {
		return false
	}
	header := f.SplitBefore(f.First(ir.Entry))
	b := f.Before(f.First(header))
	b.In(ir.Entry).Br(header)
	phis := make([]ir.Value, f.NumParams())
	for i := range phis {
		phis[i] = b.Phi(f.Type(f.Param(i)), nil, nil)
	}
	for v := range f.AllInstrs() {
		if analysis.DeclaredScope(f, v) == nil {
			edit.DropScopes(f, v) // they held for one call, and not for all that are now iterations
		}
		for i, arg := range f.Args(v) {
			if f.Op(arg) == ir.OpParam {
				f.SetArg(v, i, phis[f.Index(arg)])
			}
		}
	}
	edit.RenameParamsInRecords(f, phis)
	for i, phi := range phis {
		f.AddIncoming(phi, f.Param(i), ir.Entry)
		for _, call := range calls {
			f.AddIncoming(phi, f.Arg(call, i), f.BlockOf(call))
		}
	}
	for _, call := range calls {
		block := f.BlockOf(call)
		for _, succ := range f.Succs(block) {
			f.RemovePred(succ, block)
		}
		f.Remove(f.Last(block))
		f.Before(call).In(block).Br(header)
		f.Remove(call)
	}
	return true
}

func callsSelf(f *ir.Body, v ir.Value) bool {
	return f.Callee(v) == f.Owner() && f.Site(v).Type == f.Owner().Type()
}

// canReuseFrame reports whether a second run of f needs no memory of its own, and no other thread waits for it.
func canReuseFrame(f *ir.Body) bool {
	g := f.Owner()
	forbidden, _ := g.Property("disable-tail-calls")
	if forbidden == "true" || g.Type().IsVariadic() || g.Linkage().IsInterposable() {
		return false
	}
	for i := range f.NumParams() {
		if g.Param(i).Attrs.Has(ir.ByVal) {
			return false
		}
	}
	for v := range f.AllInstrs() {
		if f.Op(v) == ir.OpAlloca || f.Effects(v)&ir.Converges != 0 && !callsSelf(f, v) {
			return false
		}
	}
	return true
}

// isReturned reports whether the terminator after call returns its result, or jumps to a block that does only that.
func isReturned(f *ir.Body, call ir.Value) bool {
	const maxReturns = 64
	ret := f.Next(call)
	if f.Op(ret) == ir.OpBr {
		if ret = f.First(f.Blocks(ret)[0]); f.Op(ret) == ir.OpPhi {
			phi := ret
			ret = f.Next(phi)
			return f.Op(ret) == ir.OpRet && f.NumArgs(ret) == 1 && f.Arg(ret, 0) == phi &&
				f.NumArgs(phi) <= maxReturns && f.Incoming(phi, f.BlockOf(call)) == call
		}
		return f.Op(ret) == ir.OpRet && f.NumArgs(ret) == 0
	}
	return f.Op(ret) == ir.OpRet && (f.NumArgs(ret) == 0 || f.Arg(ret, 0) == call)
}
