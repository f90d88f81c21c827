package libcall

import (
	"slices"

	"github.com/ptxc/ptxc/internal/divide"
	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/internal/routines"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// A rule adds code ahead of an instruction and returns the value that replaces it, or else the instruction itself.
// What it adds is rewritten in turn. Rules add no blocks.
type rule func(*rewriter, ir.Value) ir.Value

// ruleFor returns the rule for v, or for each of its lanes, or nil if v needs none.
func ruleFor(f *ir.Body, v ir.Value) rule {
	switch op := f.Op(v); {
	case intrinsic.Of(f, v).ID == intrinsic.Maths:
		return (*rewriter).maths
	case op == ir.OpFRem:
		return (*rewriter).remainder
	case wideRule(op) != nil && (isWide(f.Type(v)) || isWide(f.Type(f.Arg(v, 0)))):
		return wideRule(op)
	}
	return nil
}

// wideRule returns the rule for an operation that takes or gives a wide value, or nil.
func wideRule(op ir.Op) rule {
	switch op {
	case ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem:
		return (*rewriter).divide
	case ir.OpUIToFP, ir.OpSIToFP:
		return (*rewriter).intToFloat
	case ir.OpFPToUI, ir.OpFPToSI:
		return (*rewriter).floatToInt
	case ir.OpFPExt:
		return (*rewriter).extendToQuad
	case ir.OpFPTrunc:
		return (*rewriter).truncateQuad
	case ir.OpFCmp:
		return (*rewriter).compareQuads
	}
	if quadRoutine(op) != "" {
		return (*rewriter).quadArithmetic
	}
	return nil
}

// isWide reports whether t is fp128, an integer of more than 64 bits, or a vector of either.
func isWide(t ir.Type) bool { return t.Scalar().Bits() > 64 }

func needsRewriting(f *ir.Body) bool {
	for v := range f.AllInstrs() {
		if ruleFor(f, v) != nil {
			return true
		}
	}
	return false
}

// A rewriter applies the rules to one function at a time. Its builder stands ahead of the instruction in hand.
type rewriter struct {
	ir.Builder
	f        *ir.Body
	target   *nvptx.Target
	helpers  *helpers // nil if this function may call none
	requests []request
	divider  divide.Wide
}

func (r *rewriter) run(s *linker, w *pass.Worker, f *ir.Body) []request {
	f.Compact() // so that every block is reachable
	r.f, r.target, r.helpers, r.requests = f, s.target, s.helpers.usableBy(f.Owner()), nil
	r.divider = divide.Wide{CFG: w.CFG(f), Loops: w.Loops(f), Call: r.callAt}
	for _, b := range w.CFG(f).Dominated(ir.Entry) {
		r.rewriteBlock(b)
	}
	return r.requests
}

func (r *rewriter) rewriteBlock(b ir.Block) {
	f := r.f
	for done, v := ir.None, f.First(b); v != ir.None; {
		result := v
		if rule := ruleFor(f, v); rule != nil {
			r.Builder = f.Before(v)
			result = r.apply(rule, v)
		}
		if f.Replace(v, result); result == v {
			done = v
		}
		if v = f.First(b); done != ir.None {
			v = f.Next(done)
		}
	}
}

func (r *rewriter) apply(rule rule, v ir.Value) ir.Value {
	if r.f.Op(v) == ir.OpIntrinsic { // its rule sees to vectors, as the hardware takes some whole
		return rule(r, v)
	}
	if r.f.Type(v).IsVector() {
		return r.byLane(v)
	}
	if call := r.callHelper(v); call != ir.None {
		return call
	}
	return rule(r, v)
}

func (r *rewriter) divide(v ir.Value) ir.Value { return r.divider.Expand(r.Builder, v) }

// call adds a call to a routine of the given file, made for the type t.
func (r *rewriter) call(file string, t ir.Type, name string, result ir.Type, args ...ir.Value) ir.Value {
	return r.callAt(r.Builder, routines.Library{File: file, Type: t}, name, result, args...)
}

func (r *rewriter) callAt(b ir.Builder, from routines.Library, name string, result ir.Type, args ...ir.Value) ir.Value {
	site := &ir.Site{Type: r.signature(result, args), Attrs: ir.Pure}
	call := b.Call(ir.OpCall, site, append(slices.Clip(args), r.f.Undef(ir.Ptr))...)
	r.requests = append(r.requests, request{call, from, name})
	return call
}

func (r *rewriter) signature(result ir.Type, args []ir.Value) ir.Type {
	params := make([]ir.Type, len(args))
	for i, arg := range args {
		params[i] = r.f.Type(arg)
	}
	return ir.Func(result, params, false)
}

// again adds v's operation on other operands, and with another result type.
func (r *rewriter) again(v ir.Value, t ir.Type, args []ir.Value) ir.Value {
	f := r.f
	copied := r.Like(v, t, args...)
	if f.Op(v) == ir.OpIntrinsic {
		// The name's type suffixes are now wrong, but nothing reads them before the copy is rewritten.
		f.SetSite(copied, &ir.Site{Name: f.Site(v).Name, Type: r.signature(t, args), Attrs: f.Site(v).Attrs})
	}
	return copied
}

// mapResults returns the result type t, which may be a pair, with change applied to each value in it.
func mapResults(t ir.Type, change func(ir.Type) ir.Type) ir.Type {
	if t.Kind() == ir.StructKind {
		return ir.Struct(false, change(t.Member(0)), change(t.Member(1)))
	}
	return change(t)
}

// gather returns a result of type t, which may be a pair. For each value in it, build gets the type, and a function
// that picks the matching value from another result.
func (r *rewriter) gather(t ir.Type, build func(t ir.Type, pick func(ir.Value) ir.Value) ir.Value) ir.Value {
	if t.Kind() != ir.StructKind {
		return build(t, func(result ir.Value) ir.Value { return result })
	}
	var members [2]ir.Value
	for i := range members {
		members[i] = build(t.Member(i), func(result ir.Value) ir.Value { return r.Extract(result, i) })
	}
	return r.Build(t, members[:]...)
}

// byLane does v on each lane of its vectors. A scalar operand serves all lanes.
func (r *rewriter) byLane(v ir.Value) ir.Value {
	f := r.f
	results := make([]ir.Value, f.Type(f.Arg(v, 0)).Len())
	args, laneType := make([]ir.Value, f.NumArgs(v)), mapResults(f.Type(v), ir.Type.Scalar)
	for lane := range results {
		for i := range args {
			args[i] = r.lane(f.Arg(v, i), lane)
		}
		results[lane] = r.again(v, laneType, args)
	}
	return r.gather(f.Type(v), func(t ir.Type, pick func(ir.Value) ir.Value) ir.Value {
		lanes := make([]ir.Value, len(results))
		for lane, result := range results {
			lanes[lane] = pick(result)
		}
		return r.Build(t, lanes...)
	})
}

func (r *rewriter) lane(x ir.Value, i int) ir.Value {
	if !r.f.Type(x).IsVector() {
		return x
	}
	if member := r.f.Member(x, i); member != ir.None {
		return member
	}
	return r.Extract(x, i)
}

// inFloat does v, an operation on half or bfloat, in float.
func (r *rewriter) inFloat(v ir.Value) ir.Value {
	f := r.f
	promote := func(t ir.Type) ir.Type {
		if t.IsFloat() {
			return ir.Float
		}
		return t
	}
	args := make([]ir.Value, f.NumArgs(v))
	for i := range args {
		arg := f.Arg(v, i)
		args[i] = r.Convert(ir.OpFPExt, arg, promote(f.Type(arg)))
	}
	result := r.again(v, mapResults(f.Type(v), promote), args)
	return r.gather(f.Type(v), func(t ir.Type, pick func(ir.Value) ir.Value) ir.Value {
		return r.Convert(ir.OpFPTrunc, pick(result), t)
	})
}

// test compares the integer x with a constant.
func (r *rewriter) test(p ir.Pred, x ir.Value, n int) ir.Value {
	return r.Cmp(p, x, r.f.SignedConst(r.f.Type(x), int64(n)))
}
