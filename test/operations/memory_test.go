package operations_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
)

// transferSuite has a buffer x, a byte e, and a length n that fits in the buffer from any of the offsets used.
func transferSuite() *suite {
	const size, longest = 208, 170
	buffer := i8.times(size)
	s := &suite{name: "transfers", operands: []operand{{"x", buffer}, {"e", i8}, {"n", i32}}}
	s.draw = func(r *rand.Rand) row {
		return row{"x": buffer.split(randomBits(r, 8*size)), "e": i8.edges(r), "n": {big.NewInt(r.Int64N(pick[int64](r.IntN(2) == 0, 20, longest)))}}
	}
	const fill = "call void @llvm.memcpy(ptr align 16 %%.p, ptr align 16 %%x.p, i64 208, i1 false)\n%%.to = getelementptr i8, ptr %%.p, i32 %d\n"
	for _, move := range []struct{ to, from, length int }{
		{16, 0, -1}, {0, 16, -1}, {3, 0, -1}, {4, 8, -1}, {1, 2, -1}, {16, 0, 161}, {4, 12, 150}, {8, 0, 63}, {1, 16, 21}, {2, 2, 0},
	} {
		length, count := "%n", func(r row) int { return r.int("n") }
		if move.length >= 0 {
			length, count = fmt.Sprint(move.length), func(row) int { return move.length }
		}
		moved := func(r row) value {
			x := slices.Clone(r["x"])
			copy(x[move.to:], r["x"][move.from:][:count(r)])
			return x
		}
		const transfer = "%%.from = getelementptr i8, ptr %s, i32 %d\ncall void @llvm.%s(ptr align %d %%.to, ptr align %d %%.from, i32 %s, i1 false)"
		s.add(buffer, moved, fill+transfer, move.to, "%.p", move.from, "memmove", alignment(move.to), alignment(move.from), length)
		s.add(buffer, moved, fill+transfer, move.to, "%x.p", move.from, "memcpy", alignment(move.to), alignment(move.from), length)
		s.add(buffer, func(r row) value {
			x := slices.Clone(r["x"])
			copy(x[move.to:], slices.Repeat(r["e"], count(r)))
			return x
		}, fill+"call void @llvm.memset(ptr align %d %%.to, i8 %%e, i32 %s, i1 false)", move.to, alignment(move.to), length)
	}
	// An aggregate is a value: a write to its source between the load and the store must not show.
	s.add(buffer, func(r row) value { return r["x"] }, fill+`%%.v = load [104 x i16], ptr %%.p
		store [104 x i16] zeroinitializer, ptr %%.p
		store volatile i8 %%e, ptr %%.to
		store [104 x i16] %%.v, ptr %%.p`, 5)
	return s
}

func atomicSuites(sm int) []*suite {
	var suites []*suite
	for _, k := range []kind{i8, integer(16), i32, integer(64), integer(128), half, bfloat, float, double, half.times(2), float.times(2)} {
		if k.bits == 128 && sm < 90 {
			continue
		}
		s := &suite{name: "atomics on " + k.String(), operands: []operand{{"x", k}, {"y", k}, {"z", k}}}
		s.draw = s.drawEdges
		if k.fraction == 0 {
			s.addIntegerAtomics(k)
		} else {
			s.addFloatAtomics(k)
		}
		suites = append(suites, s)
	}
	return suites
}

// addAtomic checks what an atomic operation on x, which defines %.old, leaves in memory and gives. One runs on the
// output, at the next place in its word, and one on a stack slot that is only known to be one at run time.
func (s *suite) addAtomic(k kind, want func(x ...*big.Int) *big.Int, code string) {
	s.lanewise(k, "x y z", want, "%%.at = getelementptr i8, ptr %%.p, i32 0\nstore %v %%x, ptr %%.at\n%s", k, code)
	s.checks[len(s.checks)-1].offset = len(s.checks) / 2 * k.size() % 16
	s.lanewise(k, "x", func(x ...*big.Int) *big.Int { return x[0] }, `%%.slot = getelementptr i8, ptr %%stack, i32 0
		%%.odd = icmp ult i32 %%row, %d
		%%.at = select i1 %%.odd, ptr %%.slot, ptr %%.p
		store %v %%x, ptr %%.at
		%s
		%%.r = freeze %[2]v %%.old`, rows/2, k, code)
}

func (s *suite) addRMW(k kind, name string, want func(x ...*big.Int) *big.Int) {
	order := []string{"monotonic", "acquire", `syncscope("block") release`, "acq_rel", "seq_cst"}[len(s.checks)/2%5]
	s.addAtomic(k, want, fmt.Sprintf("%%.old = atomicrmw %s ptr %%.at, %v %%y %s", name, k, order))
}

func (s *suite) addIntegerAtomics(k kind) {
	below := func(x, y *big.Int, signed bool) bool { return k.reader(signed)(x).Cmp(k.reader(signed)(y)) < 0 }
	for _, op := range []struct {
		name string
		f    binary
	}{
		{"add", (*big.Int).Add}, {"sub", (*big.Int).Sub}, {"and", (*big.Int).And}, {"or", (*big.Int).Or}, {"xor", (*big.Int).Xor},
		{"xchg", func(_, _, y *big.Int) *big.Int { return y }},
		{"nand", func(z, x, y *big.Int) *big.Int { return z.Not(z.And(x, y)) }},
		{"min", func(_, x, y *big.Int) *big.Int { return pick(below(x, y, true), x, y) }},
		{"max", func(_, x, y *big.Int) *big.Int { return pick(below(x, y, true), y, x) }},
		{"umin", func(_, x, y *big.Int) *big.Int { return pick(below(x, y, false), x, y) }},
		{"umax", func(_, x, y *big.Int) *big.Int { return pick(below(x, y, false), y, x) }},
		{"uinc_wrap", func(z, x, y *big.Int) *big.Int { return pick(below(x, y, false), z.Add(x, one), zero) }},
		{"udec_wrap", func(z, x, y *big.Int) *big.Int { return pick(x.Sign() == 0 || below(y, x, false), y, z.Sub(x, one)) }},
		{"usub_cond", func(z, x, y *big.Int) *big.Int { return pick(below(x, y, false), x, z.Sub(x, y)) }},
		{"usub_sat", func(z, x, y *big.Int) *big.Int { return pick(below(x, y, false), zero, z.Sub(x, y)) }},
	} {
		s.addRMW(k, op.name, op.f.lanes)
	}
	for i, expected := range []string{"%x", "%y"} {
		s.addAtomic(k, func(x ...*big.Int) *big.Int { return pick(x[0].Cmp(x[i]) == 0, x[2], x[0]) }, fmt.Sprintf(
			"%%.pair = cmpxchg ptr %%.at, %v %s, %[1]v %%z seq_cst acquire\n%%.old = extractvalue { %[1]v, i1 } %%.pair, 0", k, expected))
	}
	s.addAtomic(k, func(x ...*big.Int) *big.Int { return x[1] }, fmt.Sprintf(
		"%%.old = load atomic %v, ptr %%.at acquire, align %d\nstore atomic %[1]v %%y, ptr %%.at release, align %d", k, k.size()))
}

func (s *suite) addFloatAtomics(k kind) {
	onTwo := func(f func(z, x, y number) number) func(...*big.Int) *big.Int {
		return func(x ...*big.Int) *big.Int {
			return k.compute(func(x ...number) number { return f(newNumber(), x[0], x[1]) })(x[:2]...)
		}
	}
	s.addRMW(k, "fadd", onTwo((*big.Float).Add))
	s.addRMW(k, "fsub", onTwo((*big.Float).Sub))
	less := func(x, y number) bool { return x.Cmp(y) < 0 || x.Cmp(y) == 0 && x.Signbit() }
	s.addRMW(k, "fmaximum", onTwo(func(_, x, y number) number { return pick(less(x, y), y, x) }))
	s.addRMW(k, "fminimum", onTwo(func(_, x, y number) number { return pick(less(x, y), x, y) }))
	if k.lanes == 0 {
		s.addRMW(k, "xchg", func(x ...*big.Int) *big.Int { return x[1] })
	}
}
