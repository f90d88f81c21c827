// Package narrow computes integers of up to 16 bits in words.
//
// A GPU has no narrower arithmetic. Given PTX's 16-bit instructions, ptxas extends most operands afresh, and every
// one that comes through a phi. This pass keeps track of what a word holds above the integer, and extends it only
// where that matters and is not already right.
//
//	%p = phi i8 [%a, ...], [%b, ...]        %p = phi i32 [zext %a, ...], [zext %b, ...]
//	%h = lshr i8 %p, 4                 =>   %h = lshr i32 %p, 4
//	%c = icmp ult i8 %h, 9                  %c = icmp ult i32 %h, 9
package narrow

import (
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// An extension says what lies above a narrow integer in its word. With neither bit that is junk, and with both the
// integer is not negative.
type extension uint8

const (
	zeros extension = 1 << iota
	signs

	junk extension = 0
)

// A word stands for a narrow integer.
type word struct {
	value  ir.Value
	has    extension
	wanted extension // by users; zeros are given if they want both
}

type promoter struct {
	f       *ir.Body
	words   []word // by Value
	pending []ir.Value
	done    []ir.Value // the narrow instructions that words replace
}

func isNarrow(t ir.Type) bool { return t.IsInt() && t.Bits() > 1 && t.Bits() <= 16 }

// Promote is integer promotion: it widens the arithmetic on integers of up to 16 bits to 32. It keeps a lowered
// function legal, and leaves conversions for the simplifier to remove.
func Promote(w *pass.Worker, f *ir.Body) {
	p := pass.State[promoter](w)
	if p.f = f; !p.findWants() {
		return
	}
	p.done = p.done[:0]
	for _, b := range w.CFG(f).Order() {
		for v := range f.Instrs(b) {
			if int(v) < len(p.words) && p.isPromoted(v) {
				p.promote(v)
			}
		}
	}
	for _, v := range p.done {
		if f.Op(v) == ir.OpPhi {
			p.fillPhi(v)
		}
	}
	for _, v := range p.done {
		place := v
		if f.Op(v) == ir.OpPhi {
			place = f.FirstNonPhi(f.BlockOf(v))
		}
		f.Replace(v, f.Before(place).Convert(ir.OpTrunc, p.words[v].value, f.Type(v)))
	}
}

// isPromoted reports whether v computes with narrow integers, and can do so with words.
func (p *promoter) isPromoted(v ir.Value) bool {
	switch f := p.f; f.Op(v) {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem, ir.OpShl, ir.OpLShr, ir.OpAShr,
		ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpSMin, ir.OpSMax, ir.OpUMin, ir.OpUMax, ir.OpAbs, ir.OpSelect, ir.OpPhi:
		return isNarrow(f.Type(v))
	case ir.OpTrunc, ir.OpZExt, ir.OpSExt:
		from, to := f.Type(f.Arg(v, 0)), f.Type(v)
		return (isNarrow(from) || isNarrow(to)) && max(from.Bits(), to.Bits()) <= 64
	case ir.OpICmp:
		return isNarrow(f.Type(f.Arg(v, 0)))
	}
	return false
}

// needs returns what v must find above its narrow operands.
func (p *promoter) needs(v ir.Value) extension {
	switch p.f.Op(v) {
	case ir.OpUDiv, ir.OpURem, ir.OpLShr, ir.OpUMin, ir.OpUMax, ir.OpZExt:
		return zeros
	case ir.OpSDiv, ir.OpSRem, ir.OpAShr, ir.OpSMin, ir.OpSMax, ir.OpAbs, ir.OpSExt:
		return signs
	case ir.OpICmp:
		if p.f.Pred(v).IsSigned() {
			return signs
		}
		return zeros
	}
	return junk
}

// isBitwise reports whether op gives an extended result for operands that are extended alike.
func isBitwise(op ir.Op) bool {
	return op == ir.OpAnd || op == ir.OpOr || op == ir.OpXor || op == ir.OpSelect || op == ir.OpPhi
}

// findWants notes the extension that each narrow integer had best come with, and reports whether there is any work.
func (p *promoter) findWants() bool {
	f, found := p.f, false
	want := func(user ir.Value, e extension) {
		for _, arg := range f.Args(user) {
			if w := &p.words[arg]; isNarrow(f.Type(arg)) && w.wanted&e != e {
				if w.wanted |= e; isBitwise(f.Op(arg)) {
					p.pending = append(p.pending, arg)
				}
			}
		}
	}
	for v := range f.AllInstrs() {
		if p.isPromoted(v) {
			if !found {
				p.words, found = dense.Reset(p.words, f.NumValues()), true
			}
			want(v, p.needs(v))
		}
	}
	for len(p.pending) > 0 {
		v := dense.Pop(&p.pending)
		want(v, p.words[v].wanted)
	}
	return found
}

// given returns the extension to give to a value whose users want e.
func (e extension) given() extension {
	if e&zeros != 0 {
		return zeros
	}
	return e
}

func (e extension) op() ir.Op {
	if e == signs {
		return ir.OpSExt
	}
	return ir.OpZExt
}

// operand returns the word of the narrow integer x with the extension e, and what it has in all.
func (p *promoter) operand(b ir.Builder, x ir.Value, e extension) (ir.Value, extension) {
	f, w := p.f, &p.words[x]
	if f.Op(x) == ir.OpConst || f.Op(x) == ir.OpUndef {
		n, _ := f.Int(x)
		if n >= 0 {
			return f.Const(ir.I32, uint64(n)), zeros | signs
		}
		if e != zeros {
			return f.SignedConst(ir.I32, n), signs
		}
		bits, _ := f.Uint(x)
		return f.Const(ir.I32, bits), zeros
	}
	if w.value == ir.None { // it is extended where it is made, which a load does for nothing
		place := f.Next(x)
		if f.BlockOf(x) == ir.NoBlock {
			place = f.First(ir.Entry)
		}
		w.has = max(w.wanted.given(), zeros)
		w.value = f.Before(place).Convert(w.has.op(), x, ir.I32)
	}
	if w.has&e == e {
		return w.value, w.has
	}
	return b.Convert(e.op(), b.Convert(ir.OpTrunc, w.value, f.Type(x)), ir.I32), e
}

func (p *promoter) promote(v ir.Value) {
	f, b, w := p.f, p.f.Before(v), &p.words[v]
	op, need := f.Op(v), p.needs(v)
	switch {
	case op == ir.OpPhi:
		w.value, w.has = b.Phi(ir.I32, nil, nil), w.wanted.given()
	case op == ir.OpICmp:
		p.compare(b, v, need)
		return
	case !isNarrow(f.Type(v)):
		x, _ := p.operand(b, f.Arg(v, 0), need)
		f.Replace(v, b.Resize(op, x, f.Type(v)))
		return
	case op.IsConversion():
		w.value, w.has = p.convert(b, v, need)
	default:
		w.value, w.has = p.compute(b, v, need)
	}
	p.done = append(p.done, v)
}

func (p *promoter) compare(b ir.Builder, v ir.Value, need extension) {
	f := p.f
	x, y := f.Arg(v, 0), f.Arg(v, 1)
	if p.words[x].has == signs && (f.Op(y) == ir.OpConst || p.words[y].has&signs != 0) {
		need = signs // which keeps the unsigned order too
	}
	x, _ = p.operand(b, x, need)
	y, _ = p.operand(b, y, need)
	f.SetArgs(v, x, y)
}

// convert promotes a conversion to a narrow integer.
func (p *promoter) convert(b ir.Builder, v ir.Value, need extension) (ir.Value, extension) {
	x := p.f.Arg(v, 0)
	if isNarrow(p.f.Type(x)) {
		x, _ = p.operand(b, x, need)
	} else {
		x = b.Resize(need.op(), x, ir.I32)
	}
	if need == zeros {
		return x, zeros | signs
	}
	return x, need
}

func (p *promoter) compute(b ir.Builder, v ir.Value, need extension) (ir.Value, extension) {
	f, op := p.f, p.f.Op(v)
	var args [3]ir.Value
	all, some, hasNonNegative := zeros|signs, junk, false
	n := copy(args[:], f.Args(v))
	for i, x := range args[:n] {
		e := need
		switch {
		case op == ir.OpSelect && i == 0:
			continue
		case op >= ir.OpShl && op <= ir.OpAShr && i == 1:
			args[i], _ = p.operand(b, x, zeros)
			continue
		case isBitwise(op) && f.Op(x) == ir.OpConst:
			e = p.words[v].wanted.given()
		}
		args[i], e = p.operand(b, x, e)
		all, some, hasNonNegative = all&e, some|e, hasNonNegative || e == zeros|signs
	}
	result := b.Op(op, ir.I32, 0, args[:n]...)
	switch {
	case op == ir.OpAnd && !hasNonNegative:
		return result, all | some&zeros
	case (op == ir.OpAnd || op == ir.OpSMax || op == ir.OpUMin) && hasNonNegative:
		return result, zeros | signs
	case isBitwise(op), op >= ir.OpSMin && op <= ir.OpUMax: // which give one of their operands
		return result, all
	case op == ir.OpAbs: // of the least integer it is positive
		return result, zeros
	case need == junk:
		return result, all & keptBy(f.Flags(v))
	}
	return result, need
}

// keptBy returns the extensions that arithmetic keeps if it has the given promises not to wrap.
func keptBy(flags ir.Flags) (e extension) {
	if flags.Has(ir.NUW) {
		e |= zeros
	}
	if flags.Has(ir.NSW) {
		e |= signs
	}
	return e
}

func (p *promoter) fillPhi(phi ir.Value) {
	f, w := p.f, p.words[phi]
	values := p.pending[:0]
	for i, pred := range f.Blocks(phi) {
		x, _ := p.operand(f.Before(f.Last(pred)), f.Arg(phi, i), w.has)
		values = append(values, x)
	}
	f.SetArgs(w.value, values...)
	f.SetBlocks(w.value, f.Blocks(phi)...)
	p.pending = values[:0]
}
