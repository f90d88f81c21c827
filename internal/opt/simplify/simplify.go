// Package simplify rewrites single instructions, as LLVM's InstCombine does: it folds constants, applies identities and
// recognises idioms.
//
//	%c = icmp slt i32 %x, %y
//	%m = select i1 %c, i32 %x, i32 %y    =>    %m = smin i32 %x, %y
package simplify

import (
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// simplifier rewrites each instruction once, after its operands. A rule returns the value to use in place of the
// instruction, or None. What a rule emits is simplified in turn, so rules compose without a worklist.
type simplifier struct {
	w      *pass.Worker
	f      *ir.Body
	cfg    *ir.CFG
	b      ir.Builder // ahead of the instruction at hand
	folder fold.Folder
	facts  *analysis.Facts
	legal  bool // the function is lowered, and must stay so

	uses     []int32 // by Value; it guides choices, but no rule is right only because of it
	extended []bool  // by Value: another insertion builds on it
	fuel     int     // how many more emitted instructions may be simplified for the one at hand
	stack    []ir.Value
}

// fuelPerInstr bounds the work for one instruction, whatever the rules make of each other's results.
const fuelPerInstr = 32

// Run folds constants, applies algebraic identities, recognises idioms, and removes what that leaves dead.
func Run(w *pass.Worker, f *ir.Body) { pass.State[simplifier](w).run(w, f, false) }

// RunLegal is [Run] for a function that is lowered. It brings in no operation or type that a GPU lacks.
func RunLegal(w *pass.Worker, f *ir.Body) { pass.State[simplifier](w).run(w, f, true) }

func (s *simplifier) run(w *pass.Worker, f *ir.Body, legal bool) {
	s.w, s.f, s.folder, s.legal = w, f, fold.New(w.Layout, f), legal
	s.facts = &w.Facts
	s.facts.Reset(f)
	s.facts.TrackPointers(w.Layout)
	s.countUses()
	s.cfg = w.CFG(f)
	for _, b := range s.cfg.Order() {
		s.facts.Enter(s.cfg, b)
		for v := range f.Instrs(b) {
			if s.uses[v] > 0 || f.Effects(v)&ir.Stays != 0 {
				s.b, s.fuel = f.Before(v), fuelPerInstr
				s.simplify(v)
			}
		}
	}
	f.ResolveAll()
	edit.RemoveDead(w, f)
}

func (s *simplifier) countUses() {
	f := s.f
	s.uses, s.extended = dense.Reset(s.uses, f.NumValues()), dense.Reset(s.extended, f.NumValues())
	for v := range f.AllInstrs() {
		args := f.Args(v)
		for _, arg := range args {
			s.uses[arg]++
		}
		if op := f.Op(v); op == ir.OpInsertElement || op == ir.OpInsertValue {
			s.extended[args[0]] = true
		}
	}
}

// simplify returns v, or what it replaced v with.
func (s *simplifier) simplify(v ir.Value) ir.Value {
	with := s.rewrite(v)
	if with == ir.None {
		s.facts.Learn(v)
		if with = s.knownConstant(v); with == ir.None {
			return v
		}
	}
	s.uses = dense.Extend(s.uses, s.f.NumValues())
	s.uses[with] += s.uses[v]
	s.release(v, with)
	s.f.Replace(v, with)
	return with
}

func (s *simplifier) knownConstant(v ir.Value) ir.Value {
	if t := s.f.Type(v); analysis.Tracks(t) {
		if k := s.facts.Of(v); k.Min == k.Max && s.f.Effects(v)&ir.Stays == 0 {
			return s.f.SignedConst(t, k.Min)
		}
	}
	return ir.None
}

// release takes back the uses that v makes, and those of the operands that die with it, which kept does not.
func (s *simplifier) release(v, kept ir.Value) {
	f := s.f
	for s.stack = append(s.stack[:0], v); len(s.stack) > 0; {
		for _, arg := range f.Args(dense.Pop(&s.stack)) {
			if s.uses[arg]--; s.uses[arg] == 0 && arg != kept && f.Effects(arg)&ir.Stays == 0 {
				s.stack = append(s.stack, arg)
			}
		}
	}
}

func (s *simplifier) rewrite(v ir.Value) ir.Value {
	f := s.f
	op, args := f.Op(v), f.Args(v)
	if len(args) > 0 && f.Op(args[0]).IsConstant() {
		if c := s.folder.Eval(v, args); c != ir.None {
			return c
		}
		if op.IsCommutative() || op == ir.OpICmp || op == ir.OpFCmp {
			s.constantLast(v, args)
		}
	}
	if len(args) > 0 && f.Op(args[0]) == ir.OpSelect {
		if r := s.intoSelect(v); r != ir.None {
			return r
		}
		args = f.Args(v)
	}
	switch op {
	case ir.OpPhi:
		return s.phi(v)
	case ir.OpSelect:
		return s.choice(v, args[0], args[1], args[2])
	case ir.OpICmp:
		return s.compare(f.Pred(v), args[0], args[1])
	case ir.OpFCmp:
		return s.compareFloats(v, args[0], args[1])
	case ir.OpFreeze:
		return when(analysis.IsNeverPoison(f, args[0]), args[0])
	case ir.OpExtractElement, ir.OpExtractValue:
		return s.extract(v, args[0])
	case ir.OpInsertElement, ir.OpInsertValue:
		return s.insert(v)
	case ir.OpShuffle:
		return s.shuffle(v, args[0], args[1], args[2])
	case ir.OpBuild:
		return s.build(v)
	case ir.OpPtrAdd:
		return s.ptrAdd(v, args[0], args[1])
	case ir.OpLoad:
		s.raiseAlignment(v)
		return s.load(v, args[0])
	case ir.OpStore, ir.OpMemCpy, ir.OpMemMove, ir.OpMemSet:
		s.raiseAlignment(v)
		s.dropIdleWrite(v)
	case ir.OpIntrinsic:
		s.statedFact(v)
	case ir.OpAlloca:
		edit.CanonicalizeAlloca(s.w.Unit, f, v)
		s.uses = dense.Extend(s.uses, f.NumValues())
	case ir.OpCondBr:
		s.branch(v, args[0])
	default:
		switch {
		case op.IsConversion():
			return s.conversion(v, args[0])
		case !op.IsArithmetic():
		case f.Type(v).Scalar().IsFloat():
			return s.float(v)
		default:
			return s.integer(v)
		}
	}
	return ir.None
}

func (s *simplifier) constantLast(v ir.Value, args []ir.Value) {
	if f := s.f; !f.Op(args[1]).IsConstant() {
		x, y := args[1], args[0]
		args[0], args[1] = x, y
		f.SetArgs(v, x, y)
		if !f.Op(v).IsCommutative() {
			f.SetPred(v, f.Pred(v).Swapped())
		}
	}
}

// emit counts and simplifies an instruction that a rule has just made with s.b.
func (s *simplifier) emit(v ir.Value) ir.Value {
	s.count(v)
	if s.fuel--; s.fuel < 0 {
		return v
	}
	return s.simplify(v)
}

func (s *simplifier) count(v ir.Value) {
	s.uses = dense.Extend(s.uses, s.f.NumValues())
	for _, arg := range s.f.Args(v) {
		s.uses[arg]++
	}
}

func (s *simplifier) binary(op ir.Op, flags ir.Flags, x, y ir.Value) ir.Value {
	return s.emit(s.b.Op(op, s.f.Type(x), flags, x, y))
}

func (s *simplifier) withConst(op ir.Op, flags ir.Flags, x ir.Value, n int64) ir.Value {
	return s.binary(op, flags, x, s.f.SignedConst(s.f.Type(x), n))
}

func (s *simplifier) not(x ir.Value) ir.Value { return s.withConst(ir.OpXor, 0, x, -1) }

// forUndef returns x in a form that may stand for undef, which can be any value but poison.
func (s *simplifier) forUndef(x ir.Value) ir.Value { return s.emit(s.b.Unary(ir.OpFreeze, x)) }

func (s *simplifier) negate(x ir.Value) ir.Value {
	return s.binary(ir.OpSub, 0, s.f.Zero(s.f.Type(x)), x)
}

func (s *simplifier) cmp(p ir.Pred, x, y ir.Value) ir.Value { return s.emit(s.b.Cmp(p, x, y)) }

func (s *simplifier) convert(op ir.Op, x ir.Value, t ir.Type) ir.Value {
	if s.f.Type(x) == t {
		return x
	}
	return s.emit(s.b.Convert(op, x, t))
}

// resize truncates x to t, or widens it with extend.
func (s *simplifier) resize(extend ir.Op, x ir.Value, t ir.Type) ir.Value {
	if s.f.Type(x) == t {
		return x
	}
	return s.emit(s.b.Resize(extend, x, t))
}

func when(cond bool, v ir.Value) ir.Value {
	if cond {
		return v
	}
	return ir.None
}

// hasOneUse reports whether v dies with the instruction that is being rewritten.
func (s *simplifier) hasOneUse(v ir.Value) bool { return int(v) < len(s.uses) && s.uses[v] == 1 }

// match returns the operands of v if it is an op of two.
func (s *simplifier) match(v ir.Value, op ir.Op) (x, y ir.Value, ok bool) {
	if s.f.Op(v) != op {
		return ir.None, ir.None, false
	}
	return s.f.Arg(v, 0), s.f.Arg(v, 1), true
}

// matchConst returns the operands of v if it is an op whose second is a constant of at most 64 bits.
func (s *simplifier) matchConst(v ir.Value, op ir.Op) (x ir.Value, n int64, ok bool) {
	if s.f.Op(v) != op {
		return ir.None, 0, false
	}
	n, ok = s.f.Int(s.f.Arg(v, 1))
	return s.f.Arg(v, 0), n, ok
}

// otherOperand returns y if v is op(x, y) or op(y, x).
func (s *simplifier) otherOperand(v ir.Value, op ir.Op, x ir.Value) ir.Value {
	if s.f.Op(v) != op {
		return ir.None
	}
	return analysis.OtherOperand(s.f, v, x)
}

// source returns the operand of v if it is the unary op.
func (s *simplifier) source(v ir.Value, op ir.Op) ir.Value {
	if s.f.Op(v) != op {
		return ir.None
	}
	return s.f.Arg(v, 0)
}

// inverted returns x if v is its complement.
func (s *simplifier) inverted(v ir.Value) ir.Value {
	x, n, ok := s.matchConst(v, ir.OpXor)
	return when(ok && n == -1, x)
}

// negated returns x if v is 0 - x.
func (s *simplifier) negated(v ir.Value) ir.Value {
	zero, x, ok := s.match(v, ir.OpSub)
	return when(ok && s.f.IsZero(zero), x)
}
