package randomir

import (
	"math/big"
	"slices"
)

// A series is an integer whose every value is known here but not to the compiler. That tells which flags its
// arithmetic may carry, and where an address that is made from it points.
type series struct {
	value
	samples []int64 // sign-extended: for the even threads in each round, and then for the odd ones
}

func wrap(n int64, bits int) int64 { return n << (64 - bits) >> (64 - bits) }

func unsigned(n int64, bits int) *big.Int {
	return new(big.Int).SetUint64(uint64(n) << (64 - bits) >> (64 - bits))
}

// literal returns the constant n in the shape of s.
func (s series) literal(n int64) series {
	n = wrap(n, s.bits)
	return series{splat(s.typ, n), slices.Repeat([]int64{n}, len(s.samples))}
}

// hidden returns a value that is n[0] in even threads and n[1] in odd ones.
func (g *generator) hidden(t typ, n [2]int64) value {
	even, odd := splat(t, wrap(n[0], t.bits)), splat(t, wrap(n[1], t.bits))
	if n[0] != n[1] {
		even = g.choose(g.cast("trunc", g.tid, i1), odd, even)
	}
	if g.oneIn(3) {
		return even
	}
	return g.binary("xor", g.resize(g.zero, t), even)
}

// edge returns a small number, or one near where a type wraps.
func (g *generator) edge(t typ) int64 {
	return wrap(oneOf[int64](g, 0, 0, 0, 0, 1<<(t.bits-1), 1<<31)+oneOf(g, 0, 4*g.Int64N(4), g.Int64N(17)-8), t.bits)
}

// pair returns a number for even and one for odd threads, which are often the same.
func (g *generator) pair(first, distance int64) [2]int64 {
	return [2]int64{first, first + oneOf(g, 0, distance)}
}

// steady returns a series that is the same in all rounds.
func (g *generator) steady(t typ, n [2]int64, rounds [2]int) series {
	s := series{value: g.hidden(t, n)}
	for side, count := range rounds {
		s.samples = append(s.samples, slices.Repeat([]int64{wrap(n[side], t.bits)}, count)...)
	}
	return s
}

var exactly = map[string]func(z, x, y *big.Int) *big.Int{
	"add": (*big.Int).Add,
	"sub": (*big.Int).Sub,
	"mul": (*big.Int).Mul,
	"or":  (*big.Int).Or,
	"and": (*big.Int).And,
	"shl": func(z, x, y *big.Int) *big.Int { return z.Lsh(x, uint(y.Uint64())) },
}

// compute emits x op y, with most of the flags that hold.
func (g *generator) compute(op string, x, y series) series {
	mayWrap := op != "or" && op != "and"
	nsw, nuw, disjoint, samples := mayWrap, mayWrap, op == "or", make([]int64, len(x.samples))
	for i, a := range x.samples {
		b := y.samples[i]
		signed := exactly[op](new(big.Int), big.NewInt(a), big.NewInt(b))
		samples[i] = wrap(int64(new(big.Int).And(signed, unsigned(-1, 64)).Uint64()), x.bits)
		nsw = nsw && signed.Cmp(big.NewInt(samples[i])) == 0
		nuw = nuw && exactly[op](new(big.Int), unsigned(a, x.bits), unsigned(b, x.bits)).Cmp(unsigned(samples[i], x.bits)) == 0
		disjoint = disjoint && a&b == 0
	}
	return series{g.binary(op+g.flag(nuw, " nuw")+g.flag(nsw, " nsw")+g.flag(disjoint, " disjoint"), x.value, y.value), samples}
}

func (g *generator) flag(holds bool, text string) string {
	if holds && !g.oneIn(4) {
		return text
	}
	return ""
}

// convert emits a change of width, which extends with zeros or with the sign.
func (g *generator) convert(x series, t typ, withZeros bool) series {
	op, samples := "sext", slices.Clone(x.samples)
	switch {
	case t.bits <= x.bits:
		op = "trunc"
	case withZeros:
		op = "zext" + g.flag(slices.Min(samples) >= 0, " nneg")
	}
	for i, n := range samples {
		if withZeros {
			n = int64(unsigned(n, x.bits).Uint64())
		}
		samples[i] = wrap(n, t.bits)
	}
	return series{g.cast(op, x.value, t), samples}
}

// scramble returns an index that is made from x.
func (g *generator) scramble(x series, invariants []series) series {
	for range g.IntN(4) {
		switch other := oneOf(g, invariants...); g.IntN(9) {
		case 0, 1:
			x = g.compute(oneOf(g, "add", "add", "sub"), x, x.literal(g.edge(x.typ)))
		case 2, 3:
			x = g.compute(oneOf(g, "add", "add", "sub", "mul"), x, g.convert(other, x.typ, false))
		case 4:
			x = g.compute(oneOf(g, "sub", "mul"), g.convert(other, x.typ, false), x)
		case 5:
			x = g.compute("mul", x, x.literal(oneOf[int64](g, 2, 3, 4, -1, -4)))
		case 6:
			x = g.compute("shl", x, x.literal(1+g.Int64N(3)))
		case 7:
			x = g.compute("or", x, x.literal(1+g.Int64N(3)))
		default:
			x = g.convert(x, oneOf(g, i8, i16, i32, i64, i64), g.oneIn(2))
		}
	}
	return x
}

func (g *generator) indexType() typ { return oneOf(g, i8, i16, i32, i32, i32, i32, i64, i64) }

func (g *generator) invariants(t typ, rounds [2]int) []series {
	return []series{g.steady(t, g.pair(1+g.Int64N(4), 1), rounds), g.steady(t, g.pair(g.edge(t), 4), rounds)}
}

// A counter is the variable that ends a loop.
type counter struct {
	series
	phi        *phi
	step, end  series
	rounds     [2]int
	invariants []series
}

// newCounter emits what a loop's counter needs ahead of the loop.
func (g *generator) newCounter() *counter {
	t, count := g.indexType(), 1+g.IntN(oneOf(g, 4, 9, 9, 20))
	c := &counter{phi: g.newPhi(t), rounds: [2]int{count, oneOf(g, count, 1+g.IntN(9))}}
	first, step := g.pair(g.edge(t), 4), g.pair(oneOf[int64](g, 1, 1, 1, 2, 4, -1, -4), oneOf[int64](g, 0, 2))
	var end [2]int64
	for side, rounds := range c.rounds {
		for round := range int64(rounds) {
			c.samples = append(c.samples, wrap(first[side]+round*step[side], t.bits))
		}
		end[side] = first[side] + int64(rounds)*step[side]
	}
	c.value, c.step, c.end = c.phi.value, g.steady(t, step, c.rounds), g.steady(t, end, c.rounds)
	c.invariants = g.invariants(t, c.rounds)
	g.enter(c.phi, g.hidden(t, first))
	return c
}

// advance steps the counter, and returns whether there is another round.
func (g *generator) advance(c *counter) value {
	next := g.compute("add", c.series, c.step)
	g.enter(c.phi, next.value)
	predicate := oneOf(g, "slt", "sgt", "ult", "ugt")
	for i, n := range next.samples {
		x, y := big.NewInt(n), big.NewInt(c.end.samples[i])
		if predicate[0] == 'u' {
			x, y = unsigned(n, c.bits), unsigned(c.end.samples[i], c.bits)
		}
		if order := x.Cmp(y); order != 0 && order < 0 != (predicate[1] == 'l') {
			return g.compare("icmp ne", next.value, c.end.value)
		}
	}
	return g.compare("icmp "+predicate, next.value, c.end.value)
}
