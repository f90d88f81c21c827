package spaces

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// Specialize carries the address space, the alignment and the constancy of pointers into the functions that kernels
// call. It goes from callers to callees, and gives a parameter what holds of it in every call that a kernel can reach:
//
//	call @sum(ptr (addrspacecast @tile))   =>   call @sum(ptr addrspace(3) @tile)
//
// A function that is exported, or used in any other way, is copied first. Kernels then run only the copy, so their
// code does not grow. Recursive functions, and what they call, stay as they are.
func Specialize(u *pass.Unit) {
	s := specializer{Unit: u, functions: make([]function, u.Module.NumIndices())}
	for wave := s.findCalls(); len(wave) > 0; {
		u.Each(wave, func(w *pass.Worker, g *ir.Global) { s.functions[g.Index()].describeCalls(w) })
		var next []*ir.Global
		for _, g := range wave {
			for _, c := range s.functions[g.Index()].calls {
				if callee := &s.functions[c.callee.Index()]; callee.meet(c) {
					s.specialize(c.callee)
					next = append(next, c.callee)
				}
			}
		}
		wave = next
	}
}

type specializer struct {
	*pass.Unit
	functions []function // by Global.Index
	uses      []int      // by Global.Index; counted when first needed
}

// A function is one that a kernel can reach by direct calls.
type function struct {
	body    *ir.Body // the one that kernels run
	calls   []call   // those in body
	callers []call   // those to it that have been met
	waiting int      // how many have not
	params  []pointerFacts
}

type call struct {
	in     *ir.Body
	instr  ir.Value
	callee *ir.Global
	args   []pointerFacts
}

type pointerFacts struct {
	space    ir.Space // Generic if unknown
	align    uint64
	readOnly bool
}

// calleeOf returns the function that v calls, if it is one whose parameters could be changed.
func calleeOf(f *ir.Body, v ir.Value) *ir.Global {
	g := f.Callee(v)
	if g == nil || !g.IsDefined() || g.Linkage().IsInterposable() || g.Type() != f.Site(v).Type || isKernel(g) {
		return nil
	}
	return g
}

// findCalls counts the calls that kernels can reach, and returns the kernels that make any.
func (s *specializer) findCalls() []*ir.Global {
	isFunction := func(g *ir.Global) bool { return g.Kind() == ir.Function && g.IsDefined() }
	kernels := slices.DeleteFunc(s.Functions(), func(g *ir.Global) bool {
		return !isKernel(g) || !slices.ContainsFunc(g.Body().Globals(), isFunction)
	})
	for queue := slices.Clone(kernels); len(queue) > 0; queue = queue[1:] {
		f := queue[0].Body()
		s.functions[queue[0].Index()].body = f
		for v := range f.InstrsOf(ir.OpCall) {
			if callee := calleeOf(f, v); callee != nil {
				if s.functions[callee.Index()].waiting++; s.functions[callee.Index()].waiting == 1 {
					queue = append(queue, callee)
				}
			}
		}
	}
	return kernels
}

// describeCalls notes what is known of the arguments of each call that fn makes.
func (fn *function) describeCalls(w *pass.Worker) {
	f := fn.body
	for v := range f.InstrsOf(ir.OpCall) {
		if callee := calleeOf(f, v); callee != nil {
			fn.calls = append(fn.calls, call{f, v, callee, make([]pointerFacts, len(f.CallArgs(v)))})
		}
	}
	if !slices.ContainsFunc(fn.calls, call.passesPointer) {
		return
	}
	inferred, aligns, readOnly := pass.State[inference](w), pass.State[analysis.Alignments](w), readOnlyTest{w: w, f: f}
	inferred.w, inferred.f = w, f
	inferred.seed()
	inferred.solve()
	for _, c := range fn.calls {
		for i, arg := range f.CallArgs(c.instr) {
			if c.isOpen(i) {
				alignSlot(w, f, arg)
			}
		}
	}
	aligns.Reset(f, w.Layout, &w.Cache)
	for _, c := range fn.calls {
		for i, arg := range f.CallArgs(c.instr) {
			if space := inferred.spaceOf(arg); c.isOpen(i) && isPassable(space) {
				c.args[i] = pointerFacts{space, aligns.Of(arg, 1).Align(), space == nvptx.Global && readOnly.holds(arg)}
			}
		}
	}
}

// isOpen reports whether argument i is a generic pointer through which the callee may reach memory.
func (c call) isOpen(i int) bool {
	attrs := analysis.ArgAttrs(c.in, c.instr, i)
	return c.in.Type(c.in.Arg(c.instr, i)) == ir.Ptr && !attrs.Has(ir.ByVal) && !attrs.Has(ir.NoRead|ir.NoWrite) &&
		c.callee.Attrs()&(ir.Cold|ir.NoReturn) == 0
}

func (c call) passesPointer() bool { return slices.Contains(c.callee.Type().Params(), ir.Ptr) }

// isPassable reports whether an address in space means the same in a callee.
func isPassable(space ir.Space) bool {
	return space == nvptx.Global || space == nvptx.Shared || space == nvptx.Const || space == nvptx.Local
}

// alignSlot lets a callee use the widest accesses on the stack slot that ptr points into, if any.
func alignSlot(w *pass.Worker, f *ir.Body, ptr ir.Value) {
	const widest = 16
	slot, _ := analysis.BaseOffset(f, ptr)
	if analysis.IsStaticAlloca(f, slot) && w.Layout.Size(f.ElemType(slot)) >= widest {
		f.SetAlign(slot, max(f.Align(slot), widest))
	}
}

// meet narrows what is known of fn's parameters by one call, and reports whether that was the last.
func (fn *function) meet(c call) bool {
	if fn.callers = append(fn.callers, c); len(fn.callers) == 1 {
		fn.params = c.args
	}
	for i, arg := range c.args {
		p := &fn.params[i]
		if p.space != arg.space {
			p.space = nvptx.Generic
		}
		p.align, p.readOnly = min(p.align, arg.align), p.readOnly && arg.readOnly
	}
	fn.waiting--
	return fn.waiting == 0
}

// specialize makes the callers of g call a function whose parameters have what is known of them.
func (s *specializer) specialize(g *ir.Global) {
	fn := &s.functions[g.Index()]
	if !slices.ContainsFunc(fn.params, func(p pointerFacts) bool { return p.space != nvptx.Generic }) {
		return
	}
	g = s.privateVersion(g, len(fn.callers))
	fn.body = g.Body()
	narrowParams(s.Types, g, fn.params)
	for _, c := range fn.callers {
		f, site := c.in, *c.in.Site(c.instr)
		for i, t := range g.Type().Params() {
			f.SetArg(c.instr, i, f.Before(c.instr).Convert(ir.OpAddrSpaceCast, f.Arg(c.instr, i), t))
		}
		site.Type = g.Type()
		f.SetSite(c.instr, &site)
		f.SetArg(c.instr, len(g.Type().Params()), f.Addr(g))
	}
}

// privateVersion returns g if the given number of calls are all its uses, and else a copy.
func (s *specializer) privateVersion(g *ir.Global, calls int) *ir.Global {
	if s.uses == nil {
		s.uses = make([]int, len(s.functions))
		for _, user := range s.Module.Globals() {
			if user.IsDefined() {
				s.countUses(user.Body())
			}
		}
	}
	isDiscardable := (g.Linkage().IsLocal() || g.Linkage() == ir.LinkOnceODR) && !g.Attrs().Has(ir.Used)
	if !isDiscardable || s.uses[g.Index()] != calls {
		original := g
		g = s.Module.Add(ir.Function, original.Name()+"$specialized", original.Type(), original.Space())
		g.CopyFrom(original)
		g.SetAttrs(g.Attrs() &^ ir.Used)
		g.SetBody(original.Body().Clone(g, nil))
		s.countUses(g.Body())
	}
	g.SetLinkage(ir.Internal)
	return g
}

// countUses counts the globals among the operands of f's instructions and constants.
func (s *specializer) countUses(f *ir.Body) {
	count := func(v ir.Value) {
		if f.Op(v) == ir.OpGlobal && f.Global(v).Index() < len(s.uses) {
			s.uses[f.Global(v).Index()]++
		}
	}
	if f.Owner().Kind() != ir.Function {
		count(f.Root())
	}
	for v := range ir.Value(f.NumValues()) {
		if f.BlockOf(v) != ir.NoBlock || f.Op(v) == ir.OpAggregate || f.Owner().Kind() != ir.Function {
			for _, arg := range f.Args(v) {
				count(arg)
			}
		}
	}
}

// narrowParams changes the types of g's parameters, and casts them back for their users, as [Infer] expects.
func narrowParams(owner *ir.TypeOwner, g *ir.Global, facts []pointerFacts) {
	f, types := g.Body(), slices.Clone(g.Type().Params())
	first, casts := f.First(ir.Entry), make([]ir.Value, len(facts))
	for i, known := range facts {
		if known.space == nvptx.Generic {
			continue
		}
		param := g.Param(i)
		if param.Align = max(param.Align, known.align); known.readOnly {
			param.Attrs |= readOnlyParam
		}
		g.SetParam(i, param)
		types[i] = ir.Pointer(known.space)
		f.SetType(f.Param(i), types[i])
		casts[i] = f.Before(first).Convert(ir.OpAddrSpaceCast, f.Param(i), ir.Ptr)
	}
	g.SetType(owner.Func(g.Type().Result(), types, false))
	substituteParams(f, casts)
}

// substituteParams makes the users of each parameter i use with[i] in its place, unless that is None or the user itself.
func substituteParams(f *ir.Body, with []ir.Value) {
	for v := range f.AllInstrs() {
		for j, arg := range f.Args(v) {
			if f.Op(arg) == ir.OpParam && with[f.Index(arg)] != ir.None && with[f.Index(arg)] != v {
				f.SetArg(v, j, with[f.Index(arg)])
			}
		}
	}
}
