package libcall

import (
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/tli"
)

// helpers holds the standard runtime helpers that a module defines, such as __umodti3. They take the place of routines.
type helpers struct {
	byName  map[string]*ir.Global
	reached []bool // by Global.Index: some helper may call it
}

// findHelpers returns nil if the module defines none.
func findHelpers(u *pass.Unit) *helpers {
	var stack []*ir.Global
	for _, g := range u.Module.Globals() {
		if g.IsDefined() && g.Linkage() != ir.AvailableExternally && !g.Attrs().Has(ir.Kernel) &&
			tli.Identify(g, u.Layout).IsHelper() {
			stack = append(stack, g)
		}
	}
	if stack == nil {
		return nil
	}
	h := &helpers{map[string]*ir.Global{}, make([]bool, u.Module.NumIndices())}
	for _, g := range stack {
		h.byName[g.Name()] = g
	}
	for len(stack) > 0 {
		if g := dense.Pop(&stack); !h.reached[g.Index()] && g.Body() != nil {
			h.reached[g.Index()] = true
			stack = append(stack, g.Body().Globals()...)
		}
	}
	return h
}

// usableBy returns h if the function g may call helpers, and else nil. What any helper reaches may not, as two
// helpers that each use the other's operation would call each other for ever.
func (h *helpers) usableBy(g *ir.Global) *helpers {
	if h == nil || h.reached[g.Index()] {
		return nil
	}
	return h
}

// callHelper does the scalar operation v by calling a helper, or returns None if there is none for it.
func (r *rewriter) callHelper(v ir.Value) ir.Value {
	f := r.f
	if r.helpers == nil {
		return ir.None
	}
	helper := r.helpers.byName[helperName(f, v)]
	if helper == nil {
		return ir.None
	}
	extend := ir.OpZExt
	if op := f.Op(v); op == ir.OpSDiv || op == ir.OpSRem || op == ir.OpSIToFP {
		extend = ir.OpSExt
	}
	var operands []ir.Value
	for i, t := range helper.Type().Params() {
		operands = append(operands, r.Convert(extend, f.Arg(v, i), t))
	}
	result := r.Call(ir.OpCall, &ir.Site{Type: helper.Type()}, append(operands, f.Addr(helper))...)
	if f.Op(v) == ir.OpFCmp {
		return r.test(comparisonHelpers[f.Pred(v)].holds, result, 0)
	}
	return r.Convert(ir.OpTrunc, result, f.Type(v))
}

// comparisonHelpers gives the helper for a predicate on fp128, and how its result compares with zero if that holds.
var comparisonHelpers = [ir.FTrue + 1]struct {
	name  string
	holds ir.Pred
}{
	ir.FOEQ: {"__eqtf2", ir.EQ}, ir.FUNE: {"__netf2", ir.NE},
	ir.FOLT: {"__lttf2", ir.SLT}, ir.FUGE: {"__lttf2", ir.SGE},
	ir.FOLE: {"__letf2", ir.SLE}, ir.FUGT: {"__letf2", ir.SGT},
	ir.FOGT: {"__gttf2", ir.SGT}, ir.FULE: {"__gttf2", ir.SLE},
	ir.FOGE: {"__getf2", ir.SGE}, ir.FULT: {"__getf2", ir.SLT},
	ir.FUNO: {"__unordtf2", ir.NE}, ir.FORD: {"__unordtf2", ir.EQ},
}

var helperStems = [...]string{
	ir.OpUDiv: "__udiv", ir.OpSDiv: "__div", ir.OpURem: "__umod", ir.OpSRem: "__mod",
	ir.OpFAdd: "__add", ir.OpFSub: "__sub", ir.OpFMul: "__mul", ir.OpFDiv: "__div",
	ir.OpFPTrunc: "__trunc", ir.OpFPExt: "__extend",
	ir.OpFPToUI: "__fixuns", ir.OpFPToSI: "__fix", ir.OpUIToFP: "__floatun", ir.OpSIToFP: "__float",
}

// helperName returns the name that a helper for v would have.
func helperName(f *ir.Body, v ir.Value) string {
	switch op, from, to := f.Op(v), mode(f.Type(f.Arg(v, 0))), mode(f.Type(v)); {
	case op == ir.OpFCmp:
		return comparisonHelpers[f.Pred(v)].name
	case int(op) >= len(helperStems):
		return ""
	case op == ir.OpFPTrunc || op == ir.OpFPExt:
		return helperStems[op] + from + to + "2"
	case op.IsConversion():
		return helperStems[op] + from + to
	default:
		return helperStems[op] + to + "3"
	}
}

// mode returns how the names of helpers spell t, or the narrowest integer type that holds it.
func mode(t ir.Type) string {
	switch {
	case t.IsFloat():
		return [...]string{
			ir.HalfKind: "hf", ir.BFloatKind: "bf", ir.FloatKind: "sf", ir.DoubleKind: "df", ir.FP128Kind: "tf",
		}[t.Kind()]
	case t.Bits() <= 32:
		return "si"
	case t.Bits() <= 64:
		return "di"
	case t.Bits() <= 128:
		return "ti"
	}
	return "oi"
}
