package operations_test

import (
	"math/big"
	"math/rand/v2"
)

// A number is an exact real, an infinity, or nil for NaN.
type number = *big.Float

// precision is enough that a result which is not exact cannot be mistaken for a tie.
const precision = 640

func newNumber() number { return new(big.Float).SetPrec(precision) }

func (k kind) topExponent() int { return 1<<(k.bits-1-k.fraction) - 1 }

func (k kind) pack(negative bool, exponent int, fraction *big.Int) *big.Int {
	x := new(big.Int).Lsh(big.NewInt(int64(exponent)), uint(k.fraction))
	return x.Add(x, fraction).Add(x, pick(negative, power(k.bits-1), zero))
}

func (k kind) floatEdge(r *rand.Rand) *big.Int {
	top, bias := k.topExponent(), k.topExponent()/2
	exponents := []int{0, 0, 1, top, top - 1, bias, bias - 1, bias - 2, bias + r.IntN(12), bias + r.IntN(12), bias - r.IntN(15),
		min(bias+[]int{7, 15, 16, 31, 32, 63, 64, 127}[r.IntN(8)], top), r.IntN(top)}
	exponent, fractions := exponents[r.IntN(len(exponents))], integer(k.fraction)
	fraction := fractions.edge(r)
	if tie := k.fraction - []int{8, 11, 24}[r.IntN(3)]; tie > 0 && r.IntN(3) == 0 {
		fraction = fractions.wrap(new(big.Int).Add(power(tie), big.NewInt(r.Int64N(3)-1)))
	}
	if exponent == top && fraction.Sign() != 0 { // what a signalling NaN does is not fixed
		fraction.SetBit(fraction, k.fraction-1, 1)
	}
	return k.pack(r.IntN(2) == 0, exponent, fraction)
}

func (k kind) decode(bits *big.Int) number {
	fraction := integer(k.fraction).wrap(bits)
	exponent := int(new(big.Int).Rsh(bits, uint(k.fraction)).Int64()) & k.topExponent()
	x := newNumber()
	switch {
	case exponent < k.topExponent():
		x.SetInt(new(big.Int).Add(fraction, pick(exponent > 0, power(k.fraction), zero)))
		x.SetMantExp(x, max(exponent, 1)-k.topExponent()/2-k.fraction)
	case fraction.Sign() == 0:
		x.SetInf(false)
	default:
		return nil
	}
	if bits.Bit(k.bits-1) != 0 {
		x.Neg(x)
	}
	return x
}

// toInteger rounds the size of the finite x, as mode says for x itself.
func toInteger(x number, mode big.RoundingMode) *big.Int {
	size := new(big.Float).Abs(x)
	whole, _ := size.Int(nil)
	rest := size.Sub(size, newNumber().SetInt(whole))
	past := rest.Cmp(big.NewFloat(0.5))
	var up bool
	switch mode {
	case big.ToNearestEven:
		up = past > 0 || past == 0 && whole.Bit(0) != 0
	case big.ToNearestAway:
		up = past >= 0
	case big.ToNegativeInf, big.ToPositiveInf:
		up = rest.Sign() != 0 && x.Signbit() == (mode == big.ToNegativeInf)
	}
	return whole.Add(whole, truth(up))
}

func (k kind) encode(x number, mode big.RoundingMode) *big.Int {
	top := k.topExponent()
	switch {
	case x == nil:
		return k.pack(false, top, power(k.fraction-1))
	case x.IsInf():
		return k.pack(x.Signbit(), top, zero)
	case x.Sign() == 0:
		return k.pack(x.Signbit(), 0, zero)
	}
	exponent := max(x.MantExp(nil)-1+top/2, 1)
	units := newNumber().SetMantExp(x, k.fraction+top/2-exponent)
	if exponent >= top { // more than half a unit above the largest
		exponent = top - 1
		units.Sub(newNumber().SetInt(power(k.fraction+1)), big.NewFloat(0.25)).Mul(units, big.NewFloat(float64(x.Sign())))
	}
	return k.pack(x.Signbit(), exponent-1, toInteger(units, mode)) // the leading one adds to the exponent
}

// compute lifts f, which is not given NaN and may panic with big.ErrNaN, to bits.
func (k kind) compute(f func(x ...number) number) func(...*big.Int) *big.Int {
	return func(lanes ...*big.Int) (result *big.Int) {
		result = k.encode(nil, 0)
		defer func() {
			if raised := recover(); raised != nil {
				_ = raised.(big.ErrNaN)
			}
		}()
		var x []number
		for _, lane := range lanes {
			if x = append(x, k.decode(lane)); x[len(x)-1] == nil {
				return result
			}
		}
		return k.encode(f(x...), big.ToNearestEven)
	}
}

func floatSuites() []*suite {
	var suites []*suite
	for _, k := range []kind{half, bfloat, float, double, half.times(2), half.times(3), bfloat.times(4), float.times(4)} {
		s := floatSuite(k)
		s.addFloatArithmetic(k)
		s.addFloatOrder(k)
		s.addFloatBits(k)
		if k.lanes != 3 {
			s.addFloatConversions(k)
		}
		suites = append(suites, s)
	}
	wide := floatSuite(fp128)
	wide.addFloatBits(fp128)
	return append(suites, wide, conversionSuite())
}

func floatSuite(k kind) *suite {
	return &suite{name: k.String(), operands: []operand{{"x", k}, {"y", k}, {"z", k}}, draw: func(r *rand.Rand) row {
		x, y, z := k.edges(r), k.edges(r), k.edges(r)
		switch r.IntN(8) {
		case 0: // equal, or opposite
			y[0] = new(big.Int).SetBit(x[0], k.bits-1, r.UintN(2))
		case 1: // a product that is a tie, which only the least addend can break
			x[0], y[0] = k.pack(false, k.topExponent()/2, power(k.fraction-1)), k.pack(false, k.topExponent()/2, big.NewInt(1+2*r.Int64N(8)))
			z[0] = k.pack(r.IntN(2) == 0, 0, one)
		}
		return row{"x": x, "y": y, "z": z}
	}}
}

func (s *suite) addFloatArithmetic(k kind) {
	for i, f := range []func(z, x, y number) number{(*big.Float).Add, (*big.Float).Sub, (*big.Float).Mul, (*big.Float).Quo} {
		s.lanewise(k, "x y", k.compute(func(x ...number) number { return f(newNumber(), x[0], x[1]) }),
			"%%.r = %s %v %%x, %%y", []string{"fadd", "fsub", "fmul", "fdiv"}[i], k)
	}
	s.lanewise(k, "x", k.compute(func(x ...number) number { return newNumber().Sqrt(x[0]) }), "%%.r = %s", call(k, "sqrt", k, "%x"))
	s.lanewise(k, "x", k.compute(func(x ...number) number { return x[0] }), "%%.r = %s", call(k, "canonicalize", k, "%x"))
	s.lanewise(k, "x y z", k.compute(func(x ...number) number {
		return new(big.Float).SetPrec(8*precision).Add(newNumber().Mul(x[0], x[1]), x[2])
	}), "%%.r = %s", call(k, "fma", k, "%x", "%y", "%z"))
	for _, op := range []struct {
		name string
		mode big.RoundingMode
	}{{"floor", big.ToNegativeInf}, {"ceil", big.ToPositiveInf}, {"trunc", big.ToZero}, {"rint", big.ToNearestEven}, {"round", big.ToNearestAway}} {
		s.lanewise(k, "x", k.compute(func(x ...number) number {
			if x[0].IsInf() {
				return x[0]
			}
			size := newNumber().SetInt(toInteger(x[0], op.mode))
			return pick(x[0].Signbit(), newNumber().Neg(size), size)
		}), "%%.r = %s", call(k, op.name, k, "%x"))
	}
}

func (s *suite) addFloatOrder(k kind) {
	for _, name := range []string{"minimum", "maximum"} {
		extreme := k.compute(func(x ...number) number {
			less := x[0].Cmp(x[1]) < 0 || x[0].Cmp(x[1]) == 0 && x[0].Signbit()
			return pick(less == (name == "minimum"), x[0], x[1])
		})
		s.lanewise(k, "x y", extreme, "%%.r = %s", call(k, name, k, "%x", "%y"))
		s.lanewise(k, "x y", func(x ...*big.Int) *big.Int {
			return pick(k.decode(x[0]) == nil, x[1], pick(k.decode(x[1]) == nil, x[0], extreme(x...)))
		}, "%%.r = %s", call(k, name+"num", k, "%x", "%y"))
	}
	for _, p := range []struct{ name, outcomes string }{{"olt", "1000"}, {"uge", "0111"}, {"one", "1010"}, {"ueq", "0101"}} {
		s.lanewise(boolean.times(k.lanes), "x y", func(x ...*big.Int) *big.Int {
			outcome := 3 // after less, equal and greater
			if a, b := k.decode(x[0]), k.decode(x[1]); a != nil && b != nil {
				outcome = a.Cmp(b) + 1
			}
			return truth(p.outcomes[outcome] == '1')
		}, "%%.r = fcmp %s %v %%x, %%y", p.name, k)
	}
}

func (s *suite) addFloatBits(k kind) {
	bits := integer(k.bits).times(k.lanes)
	setSign := func(code string, sign func(x, y uint) uint) {
		s.lanewise(bits, "x y", func(x ...*big.Int) *big.Int {
			return new(big.Int).SetBit(x[0], k.bits-1, sign(x[0].Bit(k.bits-1), x[1].Bit(k.bits-1)))
		}, "%%.f = %s\n%%.r = bitcast %v %%.f to %v", code, k, bits)
	}
	setSign("fneg "+k.String()+" %x", func(x, _ uint) uint { return 1 - x })
	setSign(call(k, "fabs", k, "%x"), func(_, _ uint) uint { return 0 })
	setSign(call(k, "copysign", k, "%x", "%y"), func(_, y uint) uint { return y })
	for _, mask := range []int{0x003, 0x001, 0x204, 0x1F8, 0x090, 0x3C2, 0x02C} {
		s.lanewise(boolean.times(k.lanes), "x", func(x ...*big.Int) *big.Int { return truth(mask>>k.class(x[0])&1 != 0) },
			"%%.r = call %v @llvm.is.fpclass(%v %%x, i32 %d)", boolean.times(k.lanes), k, mask)
	}
}

// class returns the bit of is.fpclass's mask that stands for a float.
func (k kind) class(bits *big.Int) int {
	x := k.decode(bits)
	if x == nil {
		return int(bits.Bit(k.fraction - 1))
	}
	magnitude := pick(x.IsInf(), 3, pick(x.Sign() == 0, 0, pick(integer(k.bits-1).wrap(bits).BitLen() > k.fraction, 2, 1)))
	return pick(x.Signbit(), 5-magnitude, 6+magnitude)
}

func (s *suite) addFloatConversions(k kind) {
	for _, to := range []kind{half, bfloat, float, double} {
		convert := func(mode big.RoundingMode) func(...*big.Int) *big.Int {
			return func(x ...*big.Int) *big.Int { return to.encode(k.decode(x[0]), mode) }
		}
		if to = to.times(k.lanes); to.bits != k.bits {
			s.lanewise(to, "x", convert(big.ToNearestEven), "%%.r = %s %v %%x to %v", pick(to.bits < k.bits, "fptrunc", "fpext"), k, to)
		}
		if to.bits < k.bits && k.lanes == 0 {
			for i, mode := range []big.RoundingMode{big.ToZero, big.ToNegativeInf, big.ToPositiveInf, big.ToNearestAway} {
				s.lanewise(to, "x", convert(mode), `%%.r = call %v @llvm.fptrunc.round(%v %%x, metadata !"round.%s")`,
					to, k, []string{"towardzero", "downward", "upward", "tonearestaway"}[i])
			}
		}
	}
	for _, bits := range pick(k.lanes == 0, []int{1, 8, 16, 24, 32, 40, 64, 100, 128}, []int{8, 32}) {
		s.addToInteger(k, integer(bits).times(k.lanes), false)
		s.addToInteger(k, integer(bits).times(k.lanes), true)
	}
}

func (s *suite) addToInteger(k, to kind, signed bool) {
	truncate := func(bits *big.Int) *big.Int {
		x := k.decode(bits)
		if x.IsInf() {
			return new(big.Int).Lsh(big.NewInt(int64(x.Sign())), uint(to.bits+1))
		}
		whole, _ := x.Int(nil)
		return whole
	}
	name := pick(signed, "fptosi", "fptoui")
	s.lanewise(to, "x", func(x ...*big.Int) *big.Int {
		if k.decode(x[0]) == nil {
			return zero
		}
		return to.clamp(truncate(x[0]), signed)
	}, "%%.r = %s", call(to, name+".sat", k, "%x"))
	s.lanewise(to, "x", func(x ...*big.Int) *big.Int {
		if k.decode(x[0]) == nil || to.clamp(truncate(x[0]), signed).Cmp(truncate(x[0])) != 0 {
			return nil
		}
		return truncate(x[0])
	}, "%%.r = %s %v %%x to %v", name, k, to)
}

// conversionSuite turns integers into floats.
func conversionSuite() *suite {
	s := &suite{name: "integers to floats"}
	for _, bits := range []int{1, 8, 24, 32, 53, 60, 64, 100} {
		from := integer(bits)
		s.operands = append(s.operands, operand{from.scalar, from})
		for _, to := range []kind{half, bfloat, float, double} {
			for _, signed := range []bool{false, true} {
				s.lanewise(to, from.scalar, func(x ...*big.Int) *big.Int {
					return to.encode(newNumber().SetInt(from.reader(signed)(x[0])), big.ToNearestEven)
				}, "%%.r = %s %v %%%[2]v to %v", pick(signed, "sitofp", "uitofp"), from, to)
			}
		}
	}
	s.draw = s.drawEdges
	return s
}

func (s *suite) drawEdges(random *rand.Rand) row {
	r := row{}
	for _, o := range s.operands {
		r[o.name] = o.kind.edges(random)
	}
	return r
}
