package ptxsim

import "math"

// reader takes any .ftz, and returns how the instruction reads an operand.
func (s *spelling) reader(f *format) func(uint64) float64 { return f.reader(s.take("ftz")) }

func (f *format) reader(flushes bool) func(uint64) float64 {
	if flushes {
		return func(x uint64) float64 { return f.decode(f.flush(x)) }
	}
	return f.decode
}

// A finish is what modifiers do to a rounded result.
type finish struct {
	*format
	flushes, saturates, rectifies, staysFinite bool
}

func (s *spelling) finish(f *format) finish {
	return finish{f, s.take("ftz"), s.take("sat"), s.take("relu"), s.take("satfinite")}
}

func (f finish) apply(x uint64) uint64 {
	if f.flushes {
		x = f.flush(x)
	}
	switch sign := x & f.sign(); {
	case f.saturates && (sign != 0 || f.isNaN(x)):
		return 0
	case f.saturates:
		return min(x, uint64(f.bias())<<f.fraction)
	case f.isNaN(x):
		return x
	case f.rectifies && sign != 0:
		return 0
	case f.staysFinite:
		return sign | min(x&^sign, f.largest())
	}
	return x
}

// floatLanes returns the form that applies compute to each lane of n sources.
func floatLanes(t scalar, n int, compute computation) *form {
	compute, s := lanewise(t, compute)
	return computing(compute, s, uniform(t, n)...)
}

var negativeZero = math.Copysign(0, -1)

// floatArithmetic decodes add, sub, mul, fma, mad, div, rcp and sqrt.
func floatArithmetic(s *spelling) *form {
	t := s.scalar()
	mode, isRounded := lookUp(s, roundings)
	if t.format == nil {
		return nil
	}
	f := t.format
	end := s.finish(f)
	read := f.reader(end.flushes)
	fma := func(a, b, c float64) uint64 { return end.apply(f.fma(a, b, c, mode)) }
	var result *form
	switch s.name {
	case "add":
		result = floatLanes(t, 2, func(a, b, _ uint64) uint64 { return fma(read(a), 1, read(b)) })
		result.fusion.step = adds
	case "sub":
		result = floatLanes(t, 2, func(a, b, _ uint64) uint64 { return fma(read(b), -1, read(a)) })
		result.fusion.step = subtracts
	case "mul":
		zero := negativeZero // which changes no product
		if mode == downward {
			zero = 0
		}
		result = floatLanes(t, 2, func(a, b, _ uint64) uint64 { return fma(read(a), read(b), zero) })
		result.fusion.step = multiplies
	case "fma", "mad":
		s.require(isRounded)
		return floatLanes(t, 3, func(a, b, c uint64) uint64 { return fma(read(a), read(b), read(c)) })
	default:
		return divisionOrRoot(s, t, end, mode, isRounded)
	}
	result.fusion.scalar, result.fusion.finish = t, end
	if isRounded || s.name == "mul" && end.saturates {
		result.fusion = fusion{}
	}
	return result
}

func divisionOrRoot(s *spelling, t scalar, end finish, mode rounding, isRounded bool) *form {
	precision := s.oneOf("approx", "full")
	s.require(isRounded == (precision == "") && t.bits >= 32 && t.lanes == 1)
	read, round := t.format.reader(end.flushes), func(r unrounded) uint64 {
		if end.flushes && math.Abs(r.nearest) < t.format.decode(1<<t.format.fraction) { // even if it would round to a normal
			r = exactly(math.Copysign(0, r.nearest))
		}
		return end.apply(t.format.round(r, mode))
	}
	if !isRounded {
		read, round = approximator(t.format, end.flushes)
	}
	switch {
	case s.name == "sqrt":
		return floatLanes(t, 1, func(a, _, _ uint64) uint64 { return round(root(read(a), mode)) })
	case s.name == "rcp":
		return floatLanes(t, 1, func(a, _, _ uint64) uint64 { return round(quotient(1, read(a), mode)) })
	case precision == "approx":
		return floatLanes(t, 2, func(a, b, _ uint64) uint64 {
			divisor := read(b)
			if math.Abs(divisor) > 0x1p126 { // whose reciprocal is flushed
				divisor *= math.Inf(1)
			}
			return round(exactly(read(a) / divisor))
		})
	}
	return floatLanes(t, 2, func(a, b, _ uint64) uint64 { return round(quotient(read(a), read(b), mode)) })
}

// approximator returns how an approximate instruction reads and rounds. It gives either neighbour of the true result.
func approximator(f *format, flushes bool) (read func(uint64) float64, round func(unrounded) uint64) {
	end := finish{format: f, flushes: flushes}
	if f == double && flushes { // these see and give only the upper word
		const upper = allOnes &^ math.MaxUint32
		return func(x uint64) float64 { return f.decode(f.flush(x & upper)) },
			func(r unrounded) uint64 { return end.apply(f.round(r, nearest)) & upper }
	}
	return f.reader(flushes), func(r unrounded) uint64 {
		const coin = 1 << 4
		mode := downward
		if math.Float64bits(r.nearest)&coin != 0 {
			mode = upward
		}
		x := f.round(r, nearest)
		if magnitude := x &^ f.sign(); magnitude != 0 && magnitude < f.largest() && !isPinned(f, x) {
			x = f.round(r, mode)
		}
		return end.apply(x)
	}
}

// isPinned reports whether x is the reciprocal of a significand of all ones, or one particular reciprocal root. Exact
// division and roots of floats, as ptxas and ptxc expand them, rest on the GPU's giving the nearest float for those two.
func isPinned(f *format, x uint64) bool {
	fraction := x & (1<<f.fraction - 1)
	return f.fraction == 23 && (fraction == 1 || fraction == 0x04977F)
}

var approximated = map[string]func(float64) float64{
	"rsqrt": func(x float64) float64 { return 1 / math.Sqrt(x) },
	"sin":   math.Sin, "cos": math.Cos, "lg2": math.Log2, "ex2": math.Exp2, "tanh": math.Tanh,
}

func approximation(s *spelling) *form {
	t, exact := s.scalar(), approximated[s.name]
	if !s.take("approx") || t.format == nil {
		return nil
	}
	read, round := approximator(t.format, s.take("ftz"))
	return floatLanes(t, 1, func(a, _, _ uint64) uint64 { return round(exactly(exact(read(a)))) })
}

// floatSign decodes abs and neg, which do not promise what becomes of a NaN's sign and payload.
func floatSign(s *spelling) *form {
	t, negates := s.scalar(), s.name == "neg"
	f := t.format
	end := finish{format: f, flushes: s.take("ftz")}
	result := floatLanes(t, 1, func(a, _, _ uint64) uint64 {
		switch {
		case f.isNaN(a):
			return f.round(exactly(f.decode(a)), nearest)
		case negates:
			return end.apply(a ^ f.sign())
		}
		return end.apply(a &^ f.sign())
	})
	if negates {
		result.fusion.step = negatesProduct
	}
	return result
}

// extreme orders -0 before +0, and prefers a number to a NaN unless keepsNaN.
func (f *format) extreme(a, b float64, greatest, keepsNaN bool) uint64 {
	switch {
	case a != a && !keepsNaN:
		a = b
	case b != b && !keepsNaN:
	case greatest:
		a = max(a, b)
	default:
		a = min(a, b)
	}
	return f.round(exactly(a), nearest)
}

// floatExtreme decodes min and max.
func floatExtreme(s *spelling) *form {
	t := s.scalar()
	f, greatest := t.format, s.name == "max"
	read, keepsNaN, xorsSigns := s.reader(f), s.take("NaN"), s.take("xorsign")
	s.require(xorsSigns == s.take("abs"))
	return floatLanes(t, 2, func(a, b, _ uint64) uint64 {
		if !xorsSigns {
			return f.extreme(read(a), read(b), greatest, keepsNaN)
		}
		result := f.extreme(read(a&^f.sign()), read(b&^f.sign()), greatest, keepsNaN)
		if f.isNaN(result) {
			return result
		}
		return result | (a^b)&f.sign()
	})
}

// copySign gives its second source the sign of its first.
func copySign(s *spelling) *form {
	t := s.scalar()
	s.require(t == f32 || t == f64)
	sign := uint64(1) << (t.bits - 1)
	compute := func(a, b, _ uint64) uint64 { return a&sign | b&^sign }
	return computing(compute, moved(2, compute), uniform(t, 2)...)
}

var floatTests = map[string]func(f *format, magnitude uint64) bool{
	"finite":     func(f *format, x uint64) bool { return x < f.infinity() },
	"infinite":   func(f *format, x uint64) bool { return x == f.infinity() },
	"number":     func(f *format, x uint64) bool { return x <= f.infinity() },
	"notanumber": func(f *format, x uint64) bool { return x > f.infinity() },
	"normal":     func(f *format, x uint64) bool { return x < f.infinity() && f.flush(x) == x }, // as zero is here
	"subnormal":  func(f *format, x uint64) bool { return f.flush(x) != x },
}

func testFloat(s *spelling) *form {
	t := s.scalar()
	test, ok := lookUp(s, floatTests)
	s.require(ok && t.format != nil)
	return computing(func(a, _, _ uint64) uint64 { return truth(test(t.format, a&^t.format.sign())) },
		everywhere, dst(pred), src(t))
}
