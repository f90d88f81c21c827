package ptxsim

import (
	"math"
	"math/bits"
)

func add(a, b, _ uint64) uint64      { return a + b }
func subtract(a, b, _ uint64) uint64 { return a - b }

var addForm = computing(add, upwards)

// integerLanes returns the form that applies compute to each lane of n sources.
func integerLanes(t scalar, n int, compute computation, s spread) *form {
	if t.lanes > 1 {
		compute, s = lanewise(t, compute)
	}
	return computing(compute, s, uniform(t, n)...)
}

func saturate32(x uint64) uint64 { return uint64(min(max(int64(x), math.MinInt32), math.MaxInt32)) }

// integerSum decodes add, sub, addc and subc.
func integerSum(s *spelling) *form {
	t, subtracts := s.scalar(), s.name[:3] == "sub"
	compute := add
	if subtracts {
		compute = subtract
	}
	carryIn, carryOut := s.name[3:] == "c", s.take("cc")
	switch {
	case carryIn || carryOut:
		return acting(func(th *thread, in *instr) {
			th.addWithCarry(in, t, th.arg(in, 1), th.arg(in, 2), subtracts, carryIn, carryOut)
		}, uniform(t, 2)...)
	case s.take("sat"):
		s.require(t == scalars["s32"])
		return integerLanes(t, 2, func(a, b, _ uint64) uint64 {
			return saturate32(compute(t.extend(a), t.extend(b), 0))
		}, everywhere)
	}
	s.require(t.bits >= 16 && (t.lanes == 1 || !subtracts))
	return integerLanes(t, 2, compute, upwards)
}

func (th *thread) addWithCarry(in *instr, t scalar, a, b value, subtracts, carryIn, carryOut bool) {
	var carry value
	if carryIn {
		carry = th.slots[carrySlot]
	}
	step := bits.Add64
	if subtracts {
		step = bits.Sub64
	}
	sum, out := step(a.bits, b.bits, carry.bits)
	if t.bits < 64 {
		out = sum >> t.bits & 1
	}
	undefined := upwards(a, b, carry)
	th.set(in, 0, value{sum, undefined})
	if carryOut {
		th.slots[carrySlot] = value{out, truth(undefined != 0)}
	}
}

func (t scalar) highProduct(a, b uint64) uint64 {
	if t.bits < 64 {
		return t.extend(a) * t.extend(b) >> t.bits
	}
	high, _ := bits.Mul64(a, b)
	if t.signed {
		high -= a>>63*b + b>>63*a
	}
	return high
}

// lowProductSpread knows that the zeros at the bottom of one factor shift the junk of the other.
func lowProductSpread(a, b, c value) uint64 {
	a.undefined, b.undefined =
		a.undefined<<bits.TrailingZeros64(b.bits|b.undefined), b.undefined<<bits.TrailingZeros64(a.bits|a.undefined)
	return upwards(a, b, c)
}

// integerProduct decodes mul, mad and madc.
func integerProduct(s *spelling) *form {
	t, part := s.scalar(), s.oneOf("lo", "hi", "wide")
	s.require(t.bits >= 16 && t.lanes == 1)
	result := t
	var f *form
	switch part {
	case "lo":
		f = computing(func(a, b, c uint64) uint64 { return a*b + c }, lowProductSpread)
	case "hi":
		f = computing(func(a, b, c uint64) uint64 { return t.highProduct(a, b) + c }, everywhere)
	case "wide":
		result.bits *= 2
		f = computing(func(a, b, c uint64) uint64 { return t.extend(a)*t.extend(b) + c }, lowProductSpread)
	default:
		return nil
	}
	if f.roles = []role{dst(result), src(t), src(t)}; s.name == "mul" {
		return f
	}
	f.roles = append(f.roles, src(result))
	carryIn, carryOut := s.name == "madc", s.take("cc")
	if !carryIn && !carryOut {
		return f
	}
	return acting(func(th *thread, in *instr) {
		product := f.apply(th.arg(in, 1), th.arg(in, 2), value{}).masked(t.mask())
		th.addWithCarry(in, t, product, th.arg(in, 3), false, carryIn, carryOut)
	}, f.roles...)
}

// product24 decodes mul24 and mad24.
func product24(s *spelling) *form {
	t, down, sources := s.scalar(), 0, 2
	if s.take("hi") {
		down = 16
	} else {
		s.require(s.take("lo"))
	}
	if s.name == "mad24" {
		sources++
	}
	factor := scalar{bits: 24, signed: t.signed}
	return integerLanes(t, sources, func(a, b, c uint64) uint64 {
		return factor.extend(a)*factor.extend(b)>>down + c
	}, everywhere)
}

// integerQuotient decodes div and rem. Division by zero gives an undefined result.
func integerQuotient(s *spelling) *form {
	t, wantsRemainder := s.scalar(), s.name == "rem"
	return acting(func(th *thread, in *instr) {
		a, b := th.arg(in, 1), th.arg(in, 2)
		if b.bits == 0 {
			th.set(in, 0, value{allOnes, allOnes})
			return
		}
		x, y := t.extend(a.bits), t.extend(b.bits)
		result := x / y
		if t.signed {
			result = uint64(int64(x) / int64(y))
		}
		if wantsRemainder {
			result = x - result*y
		}
		th.set(in, 0, value{result, -truth(a.undefined|b.undefined != 0)})
	}, uniform(t, 2)...)
}

// integerSign decodes abs and neg.
func integerSign(s *spelling) *form {
	t := s.scalar()
	s.require(t.signed && t.lanes == 1)
	if s.name == "neg" {
		return integerLanes(t, 1, func(a, _, _ uint64) uint64 { return -a }, upwards)
	}
	return integerLanes(t, 1, func(a, _, _ uint64) uint64 {
		x := int64(t.extend(a))
		return uint64(max(x, -x))
	}, everywhere)
}

func (t scalar) extreme(a, b uint64, greatest bool) uint64 {
	if t.less(a, b) == greatest {
		return b
	}
	return a
}

// integerExtreme decodes min and max.
func integerExtreme(s *spelling) *form {
	t, greatest, rectifies := s.scalar(), s.name == "max", s.take("relu")
	lane := t.lane()
	return integerLanes(t, 2, func(a, b, _ uint64) uint64 {
		result := lane.extreme(a, b, greatest)
		if rectifies {
			return lane.extreme(result, 0, true)
		}
		return result
	}, everywhere)
}

func absoluteDifference(s *spelling) *form {
	t := s.scalar()
	return integerLanes(t, 3, func(a, b, c uint64) uint64 {
		return t.extreme(a, b, true) - t.extreme(a, b, false) + c
	}, everywhere)
}

// dotProduct decodes dp4a and dp2a.
func dotProduct(s *spelling) *form {
	left, right := s.scalar(), s.scalar()
	left.bits, right.bits = 8, 8
	skipped := 0
	if s.name == "dp2a" {
		left.bits = 16
		if !s.take("lo") {
			s.require(s.take("hi"))
			skipped = 16
		}
	}
	return integerLanes(u32, 3, func(a, b, c uint64) uint64 {
		for i := range 32 / left.bits {
			c += left.extend(a>>(i*left.bits)) * right.extend(b>>skipped>>(8*i))
		}
		return c
	}, everywhere)
}
