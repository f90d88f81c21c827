package analysis

import (
	"cmp"
	"slices"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/ir"
)

// Evolution is scalar evolution: it tells how integers and pointers change from one iteration of a loop to the next.
// An extension distributes over arithmetic only where nsw or nuw says that it does not wrap.
//
// It keeps nothing but the loops, and each answer takes bounded time, so instructions may change between questions.
type Evolution struct {
	f      *ir.Body
	layout *datalayout.Layout
	loops  *Loops
}

// NewEvolution returns the scalar evolution of f.
func NewEvolution(f *ir.Body, layout *datalayout.Layout, loops *Loops) Evolution {
	return Evolution{f, layout, loops}
}

// stepOperand returns y if next is the arithmetic "phi op y", and else None.
func stepOperand(f *ir.Body, next, phi ir.Value) ir.Value {
	if op := f.Op(next); !op.IsArithmetic() || op.Arity() != 2 || f.Arg(next, 0) != phi && !op.IsCommutative() {
		return ir.None
	}
	return OtherOperand(f, next, phi)
}

// IsInvariant reports whether v is computed outside loop.
func (e Evolution) IsInvariant(loop *Loop, v ir.Value) bool {
	return !e.loops.Contains(loop, e.f.BlockOf(v))
}

// IsFixed reports whether all that p names is invariant in loop.
func (e Evolution) IsFixed(loop *Loop, p *Polynomial) bool {
	return !p.anyValue(func(v ir.Value) bool { return !e.IsInvariant(loop, v) })
}

// inductionStep returns how much a phi of the header of loop grows in each iteration, if that is invariant.
func (e Evolution) inductionStep(loop *Loop, atom Atom, bits int) (step Polynomial, ok bool) {
	f, phi := e.f, atom.Value()
	if f.Op(phi) != ir.OpPhi || f.BlockOf(phi) != loop.Header || loop.Latch == ir.NoBlock {
		return step, false
	}
	step = e.widened(f.Incoming(phi, loop.Latch), atom.Extend(), bits, loop)
	if f.Type(phi).IsPointer() {
		ok, step.Base = step.Base == phi, ir.None
	} else {
		ok = step.Add(Term{-1, [maxDegree]Atom{atom}})
	}
	return step, ok && e.IsFixed(loop, &step)
}

// IsInduction reports whether v is a phi of the header of loop that grows by the same amount in every iteration.
func (e Evolution) IsInduction(loop *Loop, v ir.Value) bool {
	t := e.f.Type(v)
	if !Tracks(t) && !t.IsPointer() {
		return false
	}
	_, ok := e.inductionStep(loop, NewAtom(v, ir.OpInvalid), e.layout.Bits(t))
	return ok
}

// Step returns how much p grows in each iteration of loop, if that is invariant.
func (e Evolution) Step(loop *Loop, p *Polynomial) (step Polynomial, ok bool) {
	step, ok = p.Zero(), true
	if !e.IsInvariant(loop, p.Base) {
		step, ok = e.inductionStep(loop, NewAtom(p.Base, ir.OpInvalid), p.Bits())
	}
	for _, t := range p.Terms() {
		moving := 0
		for i, atom := range t.Factors[:t.Degree()] {
			if ok && !e.IsInvariant(loop, atom.Value()) {
				var inner Polynomial
				inner, ok = e.inductionStep(loop, atom, p.Bits())
				moving++
				ok = ok && moving == 1 && step.AddProduct(&inner, t.Without(i))
			}
		}
	}
	return step, ok
}

// Start returns what p is in the first iteration of loop. It must have a [Evolution.Step].
func (e Evolution) Start(loop *Loop, p *Polynomial) Polynomial {
	f, start := e.f, p.Zero()
	if start.Base, start.Offset = p.Base, p.Offset; !e.IsInvariant(loop, p.Base) {
		start.Base = f.Incoming(p.Base, loop.Entry)
	}
	for _, t := range p.Terms() {
		moving := slices.IndexFunc(t.Factors[:], func(atom Atom) bool { return !e.IsInvariant(loop, atom.Value()) })
		if moving < 0 {
			start.Add(t)
			continue
		}
		atom := t.Factors[moving]
		first := e.widened(f.Incoming(atom.Value(), loop.Entry), atom.Extend(), p.Bits(), loop)
		start.AddProduct(&first, t.Without(moving)) // first is one atom or a constant, so there is room
	}
	return start
}

// A Counter is the test by which a block leaves its loop once an induction variable reaches an invariant bound.
type Counter struct {
	Phi    ir.Value // the induction variable
	Tested ir.Value // what is compared: the phi plus something invariant
	Bound  ir.Value
	GoesOn ir.Pred    // the loop goes on while Tested is so to Bound
	Step   Polynomial // of both Phi and Tested
	Exit   ir.Block
}

// Counter returns the counter of the block b of loop, if it has one.
func (e Evolution) Counter(loop *Loop, b ir.Block) (c Counter, ok bool) {
	f, branch := e.f, e.f.Last(b)
	if f.Op(branch) != ir.OpCondBr || f.Op(f.Arg(branch, 0)) != ir.OpICmp {
		return c, false
	}
	test, targets := f.Arg(branch, 0), f.Blocks(branch)
	c.Tested, c.Bound, c.GoesOn, c.Exit = f.Arg(test, 0), f.Arg(test, 1), f.Pred(test), targets[1]
	if e.loops.Contains(loop, c.Exit) {
		c.GoesOn, c.Exit = c.GoesOn.Negated(), targets[0]
	}
	if !e.IsInvariant(loop, c.Bound) {
		c.Tested, c.Bound, c.GoesOn = c.Bound, c.Tested, c.GoesOn.Swapped()
	}
	t := f.Type(c.Tested)
	if e.loops.Contains(loop, c.Exit) || !e.IsInvariant(loop, c.Bound) || !t.IsScalar() || e.layout.Bits(t) > 64 {
		return c, false
	}
	tested := e.Polynomial(c.Tested, e.layout.Bits(t), loop)
	if !e.IsInvariant(loop, tested.Base) {
		c.Phi = tested.Base
	}
	for _, term := range tested.Terms() {
		if !slices.ContainsFunc(term.Factors[:], func(atom Atom) bool { return !e.IsInvariant(loop, atom.Value()) }) {
			continue
		}
		if c.Phi != ir.None || term.Scale != 1 || term.Degree() != 1 {
			return c, false
		}
		c.Phi = term.Factors[0].Value()
	}
	if f.Type(c.Phi) != t {
		return c, false
	}
	c.Step, ok = e.Step(loop, &tested)
	return c, ok
}

// MayWrap reports whether the counter may pass the end of its type, in the signed sense for OpSExt and else in the
// unsigned one, without becoming poison.
func (e Evolution) MayWrap(loop *Loop, c *Counter, extend ir.Op) bool {
	if !e.f.Type(c.Phi).IsInt() {
		return true
	}
	tested := e.widened(c.Tested, extend, 64, loop)
	_, isAffine := e.Step(loop, &tested)
	return !isAffine
}

// Trips returns how often the test of c runs, the last time to leave, if that is a constant no greater than most.
// The first value and the bound need only lie a constant distance apart, as in "for (i = x; i < x + 4; i++)".
func (e Evolution) Trips(loop *Loop, c *Counter, most int) (trips int, ok bool) {
	extend, bits := ir.OpZExt, 64
	switch {
	case !c.Step.IsConstant():
		return 0, false
	case c.GoesOn == ir.NE || c.GoesOn == ir.EQ:
		extend, bits = ir.OpInvalid, c.Step.Bits()
	case e.f.Type(c.Phi).IsPointer():
		extend, bits = ir.OpInvalid, c.Step.Bits()
		if c.GoesOn.IsSigned() || !e.staysInBounds(append([]ir.Value{c.Tested, c.Bound}, e.f.Args(c.Phi)...)...) {
			return 0, false
		}
	case c.GoesOn.IsSigned():
		extend = ir.OpSExt
	}
	tested := e.widened(c.Tested, extend, bits, loop)
	step, ok := e.Step(loop, &tested)
	if !ok {
		return 0, false
	}
	first, bound := e.Start(loop, &tested), e.widened(c.Bound, extend, bits, nil)
	ok = e.open(&first)
	gap, related := first.Minus(&bound)
	const far = 1 << 31 // keeps the sums below exact
	if !ok || !related || !gap.IsConstant() || max(gap.Offset, step.Offset) > far || min(gap.Offset, step.Offset) < -far {
		return 0, false
	}
	if extend != ir.OpInvalid && c.Step.Bits() > 62 && (bound.count == 0 || max(bound.Offset, -bound.Offset) > far) {
		return 0, false // 64 bits cannot tell a small gap from one of nearly 2^64
	}
	for trips = 1; trips <= most; trips++ {
		if !fold.Holds(c.GoesOn, cmp.Compare(gap.Offset, 0)) {
			return trips, true
		}
		gap.Add(Term{Scale: step.Offset})
	}
	return 0, false
}

// open takes apart the base and the lone atoms of p, and reports whether there was room.
func (e Evolution) open(p *Polynomial) bool {
	opened, d := p.Zero(), decomposer{Evolution: e, steps: maxSteps}
	if p.Base != ir.None {
		opened = e.Polynomial(p.Base, p.Bits(), nil)
	}
	ok := opened.Add(Term{Scale: p.Offset})
	for _, t := range p.Terms() {
		if atom := t.Factors[0]; t.Degree() == 1 {
			ok = ok && d.add(&opened, atom.Value(), atom.Extend(), t.Scale)
		} else {
			ok = ok && opened.Add(t)
		}
	}
	*p = opened
	return ok
}

// staysInBounds reports whether no pointer is an offset that may leave its object.
func (e Evolution) staysInBounds(pointers ...ir.Value) bool {
	return !slices.ContainsFunc(pointers, func(v ir.Value) bool {
		return e.f.Op(v) == ir.OpPtrAdd && !e.f.Flags(v).Has(ir.InBounds)
	})
}
