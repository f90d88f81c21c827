package ptxsim

import (
	"math"
	"math/bits"
)

var integerRoundings = map[string]func(float64) float64{
	"rni": math.RoundToEven, "rzi": math.Trunc, "rmi": math.Floor, "rpi": math.Ceil,
}

// convert decodes cvt. Its registers may be wider than its types: the source is cut, and the result extended.
func convert(s *spelling) *form {
	to, from := s.scalar(), s.scalar()
	f := computing(nil, func(a, _, _ value) uint64 { return -truth(a.undefined&from.mask() != 0) },
		dst(to).orWider(), src(from).orWider())
	switch {
	case to.format == nil && from.format == nil && s.take("sat"):
		f.compute = func(a, _, _ uint64) uint64 { return to.clamp(from.extend(a), from.less(a&from.mask(), 0)) }
	case to.format == nil && from.format == nil:
		f.compute = func(a, _, _ uint64) uint64 { return to.extend(from.extend(a)) }
		f.spread = moved(1, f.compute)
	case to.format == nil:
		f.compute = floatToInteger(s, to, from)
	case from.format == nil:
		f.compute = integerToFloat(s, to, from)
	default:
		f.compute = floatToFloat(s, to.format, from.format)
		convertPairs(s, f, to, from)
	}
	return f
}

// limits returns the least and the greatest integer of the type, extended.
func (t scalar) limits() (least, greatest uint64) {
	if t.signed {
		return ^ones(t.bits - 1), ones(t.bits - 1)
	}
	return 0, t.mask()
}

func (t scalar) clamp(x uint64, negative bool) uint64 {
	least, greatest := t.limits()
	if negative {
		return uint64(max(int64(x), int64(least)))
	}
	return min(x, greatest)
}

func floatToInteger(s *spelling, to, from scalar) computation {
	round, ok := lookUp(s, integerRoundings)
	s.require(ok)
	s.take("sat") // which it always does
	read := s.reader(from.format)
	least, greatest := to.limits()
	return func(a, _, _ uint64) uint64 {
		switch x := round(read(a & from.mask())); {
		case x != x && (from == f64 || to.bits == 64):
			return to.extend(1 << (to.bits - 1))
		case x != x:
			return 0
		case x <= float64(int64(least)):
			return least
		case x >= float64(greatest):
			return greatest
		case x < 0:
			return uint64(int64(x))
		default:
			return uint64(x)
		}
	}
}

func integerToFloat(s *spelling, to, from scalar) computation {
	mode, ok := lookUp(s, roundings)
	s.require(ok)
	end := s.finish(to.format)
	return func(a, _, _ uint64) uint64 {
		magnitude, sign := from.extend(a), 1.0
		if from.less(a&from.mask(), 0) {
			magnitude, sign = -magnitude, -1
		}
		// Each half is exact as a double, so their sum and its error are those of the whole.
		high, low := float64(magnitude&^math.MaxUint32), float64(magnitude&math.MaxUint32)
		if bits.Len64(magnitude) <= int(double.fraction) {
			return end.apply(to.format.round(exactly(sign*(high+low)), mode))
		}
		return end.apply(to.format.round(narrowFMA(sign, high, sign*low), mode))
	}
}

func floatToFloat(s *spelling, to, from *format) computation {
	toWhole, isWhole := lookUp(s, integerRoundings)
	mode, isRounded := lookUp(s, roundings)
	s.require(isRounded || to.fraction >= from.fraction || to.bits() == from.bits())
	end := s.finish(to)
	read := from.reader(end.flushes && from == single)
	end.flushes = end.flushes && to == single
	return func(a, _, _ uint64) uint64 {
		x := read(a & ones(from.bits()))
		if isWhole {
			x = toWhole(x)
		}
		if end.staysFinite && x == x { // before rounding, as a format without infinities would overflow to NaN
			limit := to.decode(to.largest())
			x = min(max(x, -limit), limit)
		}
		return end.apply(to.round(exactly(x), mode)) << to.padding
	}
}

// convertPairs adapts the conversion of one lane to a packed result. Of two sources, the first gives the upper lane.
func convertPairs(s *spelling, f *form, to, from scalar) {
	one, width := f.compute, to.lane().bits
	switch {
	case to.lanes == 1:
		s.require(from.lanes == 1)
	case from.lanes == 1:
		f.roles = append(f.roles, src(from))
		f.compute = func(a, b, _ uint64) uint64 { return one(a, 0, 0)<<width | one(b, 0, 0) }
		f.spread = func(a, b, _ value) uint64 {
			return -truth(a.undefined != 0)<<width | truth(b.undefined != 0)*ones(width)
		}
	default:
		f.compute = func(a, _, _ uint64) uint64 { return one(a>>from.lane().bits, 0, 0)<<width | one(a, 0, 0) }
	}
}
