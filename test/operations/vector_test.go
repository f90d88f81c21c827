package operations_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
)

func vectorSuites() []*suite {
	var suites []*suite
	for i, k := range []kind{
		boolean.times(19), integer(3).times(8), i8.times(2), i8.times(4), i8.times(7), i8.times(12), i8.times(32),
		integer(16).times(2), integer(16).times(5), integer(16).times(8), integer(24).times(4), i32.times(3), i32.times(20),
		integer(64).times(4), integer(100).times(3), integer(128).times(2),
	} {
		s := vectorSuite(k, []int{0, 4, 0, 1, 8, 2}[i%6])
		s.addLaneMoves(k)
		s.addBitcasts(k)
		s.addControl(k)
		if k.bits%8 == 0 && k.lanes <= 8 {
			s.addMasked(k)
		}
		suites = append(suites, s)
	}
	return suites
}

// vectorSuite has the vectors x and y, a lane e, a mask m, an index i that is in range, and a condition c.
func vectorSuite(k kind, skew int) *suite {
	s := &suite{name: "lanes of " + k.String(), skew: skew, operands: []operand{
		{"x", k}, {"y", k}, {"e", k.times(0)}, {"m", boolean.times(k.lanes)}, {"i", i8}, {"c", boolean},
	}}
	s.draw = func(random *rand.Rand) row {
		r := s.drawEdges(random)
		r["i"][0] = big.NewInt(int64(random.IntN(k.lanes)))
		return r
	}
	return s
}

func (r row) int(name string) int { return int(r[name][0].Int64()) }

func (v value) with(i int, lane *big.Int) value {
	v = slices.Clone(v)
	v[i] = lane
	return v
}

func (v value) sum() *big.Int {
	sum := new(big.Int)
	for _, lane := range v {
		sum.Add(sum, lane)
	}
	return sum
}

func (s *suite) addLaneMoves(k kind) {
	last := k.lanes - 1
	s.add(k.times(0), func(r row) value { return value{r["x"][r.int("i")]} }, "%%.r = extractelement %v %%x, i8 %%i", k)
	s.add(k, func(r row) value { return r["x"].with(r.int("i"), r["e"][0]) }, "%%.r = insertelement %v %%x, %s %%e, i8 %%i", k, k.scalar)
	// The first insertion is used again after the second, so the second must not change it.
	s.add(k, func(r row) value {
		first := r["x"].with(0, r["e"][0])
		second := first.with(last, r["y"][0])
		return k.generate(func(i int) *big.Int { return new(big.Int).Add(first[i], second[i]) })
	}, `%%.a = insertelement %v %%x, %s %%e, i32 0
		%%.y = extractelement %[1]v %%y, i32 0
		%%.b = insertelement %[1]v %%.a, %s %%.y, i32 %d
		%%.r = add %[1]v %%.a, %%.b`, k, k.scalar, last)
	s.lanewise(k, "m x y", func(x ...*big.Int) *big.Int { return pick(x[0].Sign() != 0, x[1], x[2]) },
		"%%.r = select %v %%m, %v %%x, %[2]v %%y", boolean.times(k.lanes), k)

	for _, n := range []int{1, 4, k.lanes + 2} {
		source, mask := func(i int) int { return (7*i + 1) % (2 * k.lanes) }, make([]string, n)
		for i := range mask {
			mask[i] = fmt.Sprint("i32 ", source(i))
		}
		s.add(k.times(n), func(r row) value {
			return k.times(n).generate(func(i int) *big.Int { return slices.Concat(r["x"], r["y"])[source(i)] })
		}, "%%.r = shufflevector %v %%x, %[1]v %%y, %v <%s>", k, i32.times(n), strings.Join(mask, ", "))
	}
	s.add(k.times(0), func(r row) value { return value{r["x"].sum()} }, "%%.r = %s", call(k.scalar, "vector.reduce.add", k, "%x"))
	s.add(k.times(0), func(r row) value { return value{slices.MaxFunc(r["x"], (*big.Int).Cmp)} },
		"%%.r = %s", call(k.scalar, "vector.reduce.umax", k, "%x"))
}

func (s *suite) addBitcasts(k kind) {
	total := k.lanes * k.bits
	for _, bits := range []int{total, 1, 6, 8, 16, 32, 64, 75} {
		if total%bits != 0 || bits == k.bits || total/bits > 40 {
			continue
		}
		to := integer(bits).times(pick(bits == total, 0, total/bits))
		s.add(k, func(r row) value {
			x, y := to.split(k.join(r["x"])), to.split(k.join(r["y"]))
			return k.split(to.join(to.generate(func(i int) *big.Int { return new(big.Int).Sub(x[i], y[i]) })))
		}, `%%.x = bitcast %v %%x to %v
			%%.y = bitcast %[1]v %%y to %v
			%%.d = sub %[2]v %%.x, %%.y
			%%.r = bitcast %[2]v %%.d to %[1]v`, k, to)
	}
}

// addControl passes values through aggregates, a loop that swaps them, and a switch.
func (s *suite) addControl(k kind) {
	pair := fmt.Sprintf("{ i1, [2 x %v], {} }", k)
	s.add(k, func(r row) value { return r[pick((r.int("i")+r.int("c"))%2 == 0, "x", "y")] }, `%%.a = insertvalue %s zeroinitializer, %v %%x, 1, 0
		%%.b = insertvalue %[1]s %%.a, %v %%y, 1, 1
		br label %%.start
.start:
		br label %%.loop
.loop:
		%%.pair = phi %[1]s [ %%.b, %%.start ], [ %%.swapped, %%.loop ]
		%%.n = phi i8 [ 0, %%.start ], [ %%.next, %%.loop ]
		%%.first = extractvalue %[1]s %%.pair, 1, 0
		%%.second = extractvalue %[1]s %%.pair, 1, 1
		%%.half = insertvalue %[1]s %%.pair, %v %%.second, 1, 0
		%%.swapped = insertvalue %[1]s %%.half, %v %%.first, 1, 1
		%%.next = add i8 %%.n, 1
		%%.done = icmp eq i8 %%.n, %%i
		br i1 %%.done, label %%.exit, label %%.loop
.exit:
		%%.chosen = select i1 %%c, %[1]s %%.swapped, %[1]s %%.pair
		%%.frozen = freeze %[1]s %%.chosen
		%%.r = extractvalue %[1]s %%.frozen, 1, 0`, pair, k)

	lane, least := k.times(0), power(k.bits-1)
	s.lanewise(i8, "e", func(x ...*big.Int) *big.Int {
		return big.NewInt(pick[int64](x[0].Sign() == 0, 5, pick[int64](x[0].Cmp(least) == 0, 6, 7)))
	},
		`switch %v %%e, label %%.other [ %[1]v 0, label %%.zero %[1]v %s, label %%.least ]
.zero:
		br label %%.join
.least:
		br label %%.join
.other:
		br label %%.join
.join:
		%%.r = phi i8 [ 5, %%.zero ], [ 6, %%.least ], [ 7, %%.other ]`, lane, lane.constant(least))
}

func (s *suite) addMasked(k kind) {
	mask := boolean.times(k.lanes)
	blend := func(x ...*big.Int) *big.Int { return pick(x[0].Sign() != 0, x[1], x[2]) }
	s.lanewise(k, "m x y", blend, "%%.r = call %v @llvm.masked.load(ptr align %d %%x.p, %v %%m, %[1]v %%y)", k, alignment(s.skew), mask)
	s.lanewise(k, "m x y", blend, `store %v %%y, ptr %%.p, align 1
		call void @llvm.masked.store(%[1]v %%x, ptr align %d %%.p, %v %%m)`, k, alignment(s.skew), mask)
	s.add(k, func(r row) value {
		next := -1
		return k.generate(func(i int) *big.Int {
			if r["m"][i].Sign() == 0 {
				return r["y"][i]
			}
			next++
			return r["x"][next]
		})
	}, "%%.r = call %v @llvm.masked.expandload(ptr %%x.p, %v %%m, %[1]v %%y)", k, mask)
}
