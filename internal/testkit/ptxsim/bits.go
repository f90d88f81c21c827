package ptxsim

import "math/bits"

func andValues(a, b value) value {
	return value{a.bits & b.bits, (a.undefined | b.undefined) & (a.bits | a.undefined) & (b.bits | b.undefined)}
}

func orValues(a, b value) value {
	return value{a.bits | b.bits, (a.undefined | b.undefined) & (^a.bits | a.undefined) & (^b.bits | b.undefined)}
}

func xorValues(a, b value) value { return value{a.bits ^ b.bits, a.undefined | b.undefined} }

var booleanOperations = map[string]func(a, b value) value{"and": andValues, "or": orValues, "xor": xorValues}

var notForm = computing(func(a, _, _ uint64) uint64 { return ^a }, inPlace)

// logic decodes and, or, xor, not and cnot.
func logic(s *spelling) *form {
	t := s.scalar()
	s.require(t.bits != 8 && !t.signed && t.format == nil)
	switch s.name {
	case "and":
		return integerLanes(t, 2, func(a, b, _ uint64) uint64 { return a & b },
			func(a, b, _ value) uint64 { return andValues(a, b).undefined })
	case "or":
		return integerLanes(t, 2, func(a, b, _ uint64) uint64 { return a | b },
			func(a, b, _ value) uint64 { return orValues(a, b).undefined })
	case "xor":
		return integerLanes(t, 2, func(a, b, _ uint64) uint64 { return a ^ b }, inPlace)
	case "not":
		return integerLanes(t, 1, notForm.compute, inPlace)
	}
	return integerLanes(t, 1, func(a, _, _ uint64) uint64 { return truth(a == 0) }, everywhere)
}

// lookUpLogic decodes lop3, whose last operand is a truth table.
func lookUpLogic(s *spelling) *form {
	return acting(func(th *thread, in *instr) {
		var result value
		for row, table := 0, th.need(th.arg(in, 4), "the table"); table != 0; row, table = row+1, table>>1 {
			term := value{bits: -(table & 1)}
			for i := range 3 {
				term = andValues(term, xorValues(th.arg(in, 3-i), value{bits: uint64(row>>i&1) - 1}))
			}
			result = orValues(result, term)
		}
		th.set(in, 0, result)
	}, uniform(s.scalar(), 4)...)
}

// shift decodes shl and shr, which clamp the amount.
func shift(s *spelling) *form {
	t := s.scalar()
	s.require(t.bits >= 16 && t.lanes == 1)
	var compute computation
	switch {
	case s.name == "shl":
		compute = func(a, n, _ uint64) uint64 { return a << n }
	case t.signed:
		compute = func(a, n, _ uint64) uint64 { return uint64(int64(t.extend(a)) >> n) }
	default:
		compute = func(a, n, _ uint64) uint64 { return a >> n }
	}
	return computing(compute, moved(1, compute), dst(t), src(t), src(u32))
}

// limiter takes .clamp or .wrap, and returns what it does to a count of bits.
func (s *spelling) limiter() func(uint64) uint64 {
	if s.take("clamp") {
		return func(n uint64) uint64 { return min(n, 32) }
	}
	s.require(s.take("wrap"))
	return func(n uint64) uint64 { return n % 32 }
}

func funnelShift(s *spelling) *form {
	limit, direction := s.limiter(), s.oneOf("l", "r")
	s.require(s.scalar() == u32 && direction != "")
	compute := func(low, high, n uint64) uint64 { return (high<<32 | low) >> limit(n) }
	if direction == "l" {
		compute = func(low, high, n uint64) uint64 { return (high<<32 | low) << limit(n) >> 32 }
	}
	return computing(compute, func(low, high, n value) uint64 {
		n.undefined = limit(n.undefined) // the bits that it wraps away do not matter
		return moved(2, compute)(low, high, n)
	}, uniform(u32, 3)...)
}

// permutations gives, for each mode of prmt, the selectors that the two low bits of its last operand stand for.
var permutations = map[string][4]uint64{
	"f4e":  {0x3210, 0x4321, 0x5432, 0x6543},
	"b4e":  {0x5670, 0x6701, 0x7012, 0x0123},
	"rc8":  {0x0000, 0x1111, 0x2222, 0x3333},
	"ecl":  {0x3210, 0x3211, 0x3222, 0x3333},
	"ecr":  {0x0000, 0x1110, 0x2210, 0x3210},
	"rc16": {0x1010, 0x3232, 0x1010, 0x3232},
}

func permute(s *spelling) *form {
	s.require(s.scalar() == u32)
	selectors, hasMode := lookUp(s, permutations)
	compute := func(a, b, selector uint64) (result uint64) {
		const index, replicatesSign = 7, 8
		if hasMode {
			selector = selectors[selector%4]
		}
		for i := range 4 {
			nibble := selector >> (4 * i)
			chosen := int8((b<<32 | a) >> (nibble & index * 8))
			if nibble&replicatesSign != 0 {
				chosen >>= 7
			}
			result |= uint64(uint8(chosen)) << (8 * i)
		}
		return result
	}
	return computing(compute, moved(2, compute), uniform(u32, 3)...)
}

func reverseBits(s *spelling) *form {
	t := s.scalar()
	s.require(t.bits >= 32)
	compute := func(a, _, _ uint64) uint64 { return bits.Reverse64(a) >> (64 - t.bits) }
	return computing(compute, moved(1, compute), uniform(t, 1)...)
}

// countBits decodes popc and clz.
func countBits(s *spelling) *form {
	t := s.scalar()
	s.require(t.bits >= 32)
	if s.name == "popc" {
		return computing(func(a, _, _ uint64) uint64 { return uint64(bits.OnesCount64(a)) }, everywhere, dst(u32), src(t))
	}
	return computing(func(a, _, _ uint64) uint64 { return uint64(int(t.bits) - bits.Len64(a)) },
		func(a, _, _ value) uint64 { return -truth(a.undefined > a.bits&^a.undefined) }, dst(u32), src(t))
}

func findBit(s *spelling) *form {
	t, wantsShift := s.scalar(), s.take("shiftamt")
	return computing(func(a, _, _ uint64) uint64 {
		if t.less(a, 0) {
			a = ^a & t.mask()
		}
		if wantsShift && a != 0 {
			return uint64(int(t.bits) - bits.Len64(a))
		}
		return uint64(bits.Len64(a) - 1)
	}, everywhere, dst(u32), src(t))
}

func findNthBit(s *spelling) *form {
	return integerLanes(s.scalar(), 3, func(mask, base, offset uint64) uint64 {
		count, step := int64(int32(offset)), uint64(1)
		if count < 0 {
			count, step = -count, allOnes
		}
		for at := base; at < 32 && (count > 0 || at == base); at += step {
			if mask>>at&1 != 0 {
				if count--; count <= 0 {
					return at
				}
			}
		}
		return allOnes
	}, everywhere)
}

func extractField(s *spelling) *form {
	t := s.scalar()
	s.require(t.bits >= 32)
	compute := func(a, start, length uint64) uint64 {
		start, length = start&0xFF, min(length&0xFF, 64)
		switch {
		case length == 0:
			return 0
		case t.signed:
			return signExtend(uint64(int64(t.extend(a))>>start), uint(length))
		}
		return a >> start & ones(uint(length))
	}
	return computing(compute, moved(1, compute), dst(t), src(t), src(u32), src(u32))
}

func insertField(s *spelling) *form {
	t := s.scalar()
	s.require(t.bits >= 32)
	return acting(func(th *thread, in *instr) {
		field, into := th.arg(in, 1), th.arg(in, 2)
		start, length := th.arg(in, 3).masked(0xFF), th.arg(in, 4).masked(0xFF)
		mask := ones(uint(length.bits)) << start.bits
		th.set(in, 0, value{
			into.bits&^mask | field.bits<<start.bits&mask,
			into.undefined&^mask | field.undefined<<start.bits&mask | -truth(start.undefined|length.undefined != 0),
		})
	}, dst(t), src(t), src(t), src(u32), src(u32))
}

func makeMask(s *spelling) *form {
	limit := s.limiter()
	return integerLanes(s.scalar(), 2, func(start, length, _ uint64) uint64 {
		return ones(uint(limit(length))) << limit(start)
	}, everywhere)
}

func extendField(s *spelling) *form {
	t, limit := s.scalar(), s.limiter()
	compute := func(a, length, _ uint64) uint64 { return scalar{bits: uint(limit(length)), signed: t.signed}.extend(a) }
	return integerLanes(t, 2, compute, moved(1, compute))
}
