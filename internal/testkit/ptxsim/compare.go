package ptxsim

// An order is a set of the ways in which two numbers can relate.
type order uint8

const (
	less order = 1 << iota
	equal
	greater
	unordered
)

var comparisons = map[string]order{
	"eq": equal, "ne": less | greater, "lt": less, "le": less | equal, "gt": greater, "ge": greater | equal,
	"lo": less, "ls": less | equal, "hi": greater, "hs": greater | equal,
	"equ": equal | unordered, "neu": less | greater | unordered, "ltu": less | unordered,
	"leu": less | equal | unordered, "gtu": greater | unordered, "geu": greater | equal | unordered,
	"num": less | equal | greater, "nan": unordered,
}

func relate[T uint64 | float64](a, b T) order {
	switch {
	case a < b:
		return less
	case a > b:
		return greater
	case a == b:
		return equal
	}
	return unordered
}

// comparison takes a comparison, and returns a form that makes it on one lane of t.
func (s *spelling) comparison(t scalar) *form {
	holds, ok := lookUp(s, comparisons)
	s.require(ok && t.bits >= 16)
	if t.format != nil {
		read := s.reader(t.format)
		return computing(func(a, b, _ uint64) uint64 { return truth(relate(read(a), read(b))&holds != 0) }, everywhere)
	}
	s.require(holds&unordered == 0)
	bias := truth(t.signed) << (t.bits - 1)
	compute := func(a, b, _ uint64) uint64 { return truth(relate(a^bias, b^bias)&holds != 0) }
	return computing(compute, func(a, b, _ value) uint64 {
		if holds == equal || holds == less|greater {
			return truth((a.bits^b.bits)&^(a.undefined|b.undefined) == 0)
		}
		// The answer is known if the least and the greatest difference agree on it.
		x, y := a.bits^bias, b.bits^bias
		least, greatest := relate(x&^a.undefined, y|b.undefined), relate(x|a.undefined, y&^b.undefined)
		return truth((least&holds != 0) != (greatest&holds != 0))
	})
}

func setPredicate(s *spelling) *form {
	t := s.scalar()
	f := s.comparison(t.lane())
	combine, combines := lookUp(s, booleanOperations)
	results, lane := int(s.shape[0]), t.lane()
	s.require(results <= 2)
	if f.roles = []role{dst(pred).times(results), src(t), src(t)}; combines {
		f.roles = append(f.roles, src(pred))
	} else if results == 1 {
		return f
	}
	return acting(func(th *thread, in *instr) {
		a, b := th.arg(in, results), th.arg(in, results+1)
		answers := [2]value{f.apply(a.masked(lane.mask()), b.masked(lane.mask()), value{})}
		if answers[1] = xorValues(answers[0], value{bits: 1}); t.lanes > 1 {
			answers[1] = f.apply(a.shiftedDown(lane.bits), b.shiftedDown(lane.bits), value{})
		}
		for i := 0; i < results && combines; i++ {
			answers[i] = combine(answers[i], th.arg(in, results+2))
		}
		for i := range results {
			th.slots[in.args[i]] = answers[i].masked(1)
		}
	}, f.roles...)
}

func (v value) shiftedDown(n uint) value { return value{v.bits >> n, v.undefined >> n} }

// setRegister decodes set, which gives all ones or 1.0 for true.
func setRegister(s *spelling) *form {
	to, from := s.scalar(), s.scalar()
	f, yes := s.comparison(from.lane()), allOnes
	if to.format != nil {
		yes = to.format.round(exactly(1), nearest)
	}
	compute, spread := lanewise(from, func(a, b, _ uint64) uint64 { return f.compute(a, b, 0) * yes })
	return computing(compute, spread, dst(to), src(from), src(from))
}

func choose(s *spelling) *form {
	t := s.scalar()
	s.require(t.bits >= 16)
	compute := func(a, b, condition uint64) uint64 { return a&-condition | b&(condition-1) }
	return computing(compute, func(a, b, condition value) uint64 {
		if condition.undefined != 0 {
			return a.undefined | b.undefined | (a.bits ^ b.bits)
		}
		return compute(a.undefined, b.undefined, condition.bits)
	}, dst(t), src(t), src(t), src(pred))
}

func identity(a, _, _ uint64) uint64 { return a }

// move decodes mov, which may also pack or unpack a vector.
func move(s *spelling) *form {
	t := s.scalar()
	results, sources := int(s.shape[0]), int(s.shape[1])
	if results == 1 && sources == 1 && t.bits <= 64 {
		f := computing(identity, inPlace, uniform(t, 1)...)
		f.fusion.step = copies
		return f
	}
	if min(results, sources) != 1 {
		return nil
	}
	to, from := scalar{bits: t.bits / uint(results), lanes: 1}, scalar{bits: t.bits / uint(sources), lanes: 1}
	outs, ins := results*slotsFor(to.bits), sources*slotsFor(from.bits)
	outBits, inBits := min(to.bits, 64), min(from.bits, 64)
	return acting(func(th *thread, in *instr) {
		var whole [2]value
		for i := range ins {
			v, at := th.arg(in, outs+i), uint(i)*inBits
			whole[at/64].bits |= v.bits << (at % 64)
			whole[at/64].undefined |= v.undefined << (at % 64)
		}
		for i := range outs {
			at := uint(i) * outBits
			th.slots[in.args[i]] = whole[at/64].shiftedDown(at % 64).masked(ones(outBits))
		}
	}, dst(to).times(results), src(from).times(sources))
}
