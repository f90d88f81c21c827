package simplify

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/irmeta"
	"github.com/ptxc/ptxc/ir"
)

// phi finds the one value that a phi merges. Undefined operands may take that value too, if it is there in time and
// is no poison.
func (s *simplifier) phi(v ir.Value) ir.Value {
	f := s.f
	if x := analysis.SoleIncoming(f, v, ir.None); x != ir.None {
		return x
	}
	x := analysis.SoleIncoming(f, v, f.Undef(f.Type(v)))
	home, here := f.BlockOf(x), f.BlockOf(v)
	isReady := home == ir.NoBlock || home != here && s.cfg.IsReachable(home) && s.cfg.Dominates(home, here)
	return when(isReady && analysis.IsNeverPoison(f, x), x)
}

func (s *simplifier) branch(v, cond ir.Value) {
	if x := s.inverted(cond); x != ir.None {
		s.uses[x]++
		s.release(v, ir.None)
		s.f.SetArg(v, 0, x)
		targets := s.f.Blocks(v)
		targets[0], targets[1] = targets[1], targets[0]
		if meta := s.f.Meta(v); meta != nil && meta.Weights != nil {
			s.f.SetMeta(v, &irmeta.Instr{Weights: []uint32{meta.Weights[1], meta.Weights[0]}})
		}
	}
}

func (s *simplifier) pick(v, cond, then, otherwise ir.Value) ir.Value {
	return s.emit(s.b.Op(ir.OpSelect, s.f.Type(then), s.f.Flags(v), cond, then, otherwise))
}

func (s *simplifier) choice(v, cond, then, otherwise ir.Value) ir.Value {
	f, t := s.f, s.f.Type(v)
	switch known := s.folder.Select(cond, then, otherwise); {
	case known != ir.None:
		return known
	case f.Op(otherwise) == ir.OpUndef:
		return s.forUndef(then)
	case f.Op(then) == ir.OpUndef:
		return s.forUndef(otherwise)
	case s.inverted(cond) != ir.None:
		return s.pick(v, s.inverted(cond), otherwise, then)
	case s.source(then, ir.OpSelect) == cond:
		return s.pick(v, cond, f.Arg(then, 1), otherwise)
	case s.source(otherwise, ir.OpSelect) == cond:
		return s.pick(v, cond, then, f.Arg(otherwise, 2))
	case t != ir.I1 && s.sharesArm(then, cond, otherwise):
		return s.pick(v, s.emit(s.b.Select(cond, f.Arg(then, 0), f.Bool(false))), f.Arg(then, 1), otherwise)
	case t != ir.I1 && s.sharesArm(otherwise, cond, then):
		return s.pick(v, s.emit(s.b.Select(cond, f.Bool(false), f.Arg(otherwise, 0))), f.Arg(otherwise, 1), then)
	case t == ir.I1:
		return s.booleanChoice(cond, then, otherwise)
	case t.Scalar().IsFloat() && !s.legal:
		return s.floatChoice(v, cond, then, otherwise)
	case !analysis.Tracks(either(s.legal, t, t.Scalar())):
		return ir.None
	}
	if n, _ := f.Uint(then); n == 1 && f.IsZero(otherwise) {
		return s.convert(ir.OpZExt, cond, t)
	}
	x, y, ok := s.match(cond, ir.OpICmp)
	if !ok {
		return ir.None
	}
	if f.Type(x) != t { // C widens what it compares, but not what it chooses
		then, otherwise = s.widerOf(then, x, y), s.widerOf(otherwise, x, y)
		if then == ir.None || otherwise == ir.None || !analysis.Tracks(f.Type(x)) {
			return ir.None
		}
	}
	r := s.extremum(f.Pred(cond), x, y, then, otherwise)
	if r == ir.None {
		r = s.extremum(f.Pred(cond).Swapped(), y, x, then, otherwise)
	}
	if r == ir.None {
		return ir.None
	}
	return s.convert(ir.OpTrunc, r, t)
}

// sharesArm reports whether inner is a select that falls back on arm, and can join its condition to the scalar cond.
func (s *simplifier) sharesArm(inner, cond, arm ir.Value) bool {
	f := s.f
	return f.Op(inner) == ir.OpSelect && s.hasOneUse(inner) && f.Arg(inner, 2) == arm &&
		f.Type(cond) == ir.I1 && f.Type(f.Arg(inner, 0)) == ir.I1
}

// widerOf returns the one of x and y whose truncation is narrow.
func (s *simplifier) widerOf(narrow, x, y ir.Value) ir.Value {
	f, t := s.f, s.f.Type(narrow)
	for _, wide := range [...]ir.Value{x, y} {
		n, isConst := f.Uint(wide)
		if s.source(narrow, ir.OpTrunc) == wide || s.source(wide, ir.OpZExt) == narrow || s.source(wide, ir.OpSExt) == narrow ||
			isConst && t.IsInt() && t.Bits() < f.Type(wide).Bits() && f.Const(t, n) == narrow {
			return wide
		}
	}
	return ir.None
}

// booleanChoice makes logic of a select with a constant arm. Unlike logic, a select hides poison in the arm that it
// does not take. Nothing after lowering draws conclusions from poison, so until then the select stays.
func (s *simplifier) booleanChoice(cond, then, otherwise ir.Value) ir.Value {
	f := s.f
	yes, no := f.Bool(true), f.Bool(false)
	then, otherwise = either(then == cond, yes, then), either(otherwise == cond, no, otherwise)
	switch {
	case then == yes && otherwise == no:
		return cond
	case then == no && otherwise == yes:
		return s.not(cond)
	case !s.legal:
	case otherwise == no:
		return s.binary(ir.OpAnd, 0, cond, then)
	case then == yes:
		return s.binary(ir.OpOr, 0, cond, otherwise)
	case then == no:
		return s.binary(ir.OpAnd, 0, s.not(cond), otherwise)
	case otherwise == yes:
		return s.binary(ir.OpOr, 0, s.not(cond), then)
	}
	return ir.None
}

// intoSelect folds v into both constant arms of the select that is its first operand.
func (s *simplifier) intoSelect(v ir.Value) ir.Value {
	f := s.f
	choice, t := f.Arg(v, 0), f.Type(v)
	if f.NumArgs(v) > 2 || !t.IsScalar() || t.Bits() > 64 || f.Type(f.Arg(choice, 0)) != ir.I1 ||
		t != ir.I1 && !s.hasOneUse(choice) {
		return ir.None
	}
	var arms, args [2]ir.Value
	n := copy(args[:], f.Args(v))
	for i := range arms {
		args[0] = f.Arg(choice, i+1)
		if arms[i] = s.folder.Eval(v, args[:n]); arms[i] == ir.None {
			return ir.None
		}
	}
	return s.emit(s.b.Select(f.Arg(choice, 0), arms[0], arms[1]))
}
