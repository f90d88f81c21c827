package operations_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
)

// intrinsicSuite has integer vectors x and y, a vector f of small whole floats, a mask m and a count n of its lanes.
func intrinsicSuite() *suite {
	words, floats, mask := i32.times(6), float.times(6), boolean.times(6)
	s := &suite{name: "intrinsics", operands: []operand{{"x", words}, {"y", words}, {"f", floats}, {"m", mask}, {"n", i32}, {"a", i32}, {"b", i32}}}
	s.draw = func(random *rand.Rand) row {
		r := s.drawEdges(random)
		r["n"][0] = big.NewInt(random.Int64N(7))
		r["b"][0].SetBit(r["b"][0], 0, 1).SetBit(r["b"][0], 1, 0) // a safe divisor
		r["f"] = floats.generate(func(int) *big.Int { return float.encode(big.NewFloat(float64(random.IntN(19)-9)+0.5), 0) })
		return r
	}
	s.addReductions()
	s.addLaneIntrinsics()
	s.addMaskedAccesses()
	s.addFixedPoint()
	return s
}

// An operands is a row of intrinsicSuite as Go's numbers.
type operands struct {
	x, y    []int32
	f       []float32
	m       []int32
	n, a, b int32
}

func int32s(v value) (all []int32) {
	for _, lane := range v {
		all = append(all, int32(lane.Uint64()))
	}
	return all
}

// kept returns the lanes of x before the given one whose mask is set.
func (o operands) kept(before int32) (lanes []int32) {
	for i, x := range o.x[:before] {
		if o.m[i] != 0 {
			lanes = append(lanes, x)
		}
	}
	return lanes
}

func lanes(lane func(i int32) int32) []int32 {
	return []int32{lane(0), lane(1), lane(2), lane(3), lane(4), lane(5)}
}

var spellTypes = strings.NewReplacer("$W", "<6 x i32>", "$F", "<6 x float>", "$M", "<6 x i1>", "$P", "<6 x ptr>").Replace

func (s *suite) addModelled(result kind, code string, model func(o operands) []int32) {
	s.add(result, func(r row) value {
		o := operands{x: int32s(r["x"]), y: int32s(r["y"]), m: int32s(r["m"])}
		o.n, o.a, o.b = int32s(r["n"])[0], int32s(r["a"])[0], int32s(r["b"])[0]
		for _, bits := range int32s(r["f"]) {
			o.f = append(o.f, math.Float32frombits(uint32(bits)))
		}
		want := model(o)
		return result.generate(func(i int) *big.Int { return big.NewInt(int64(uint32(want[i]))) })
	}, "%s", spellTypes(code))
}

func (s *suite) addCall(result kind, call string, model func(o operands) []int32) {
	s.addModelled(result, "%.r = call "+result.String()+" @llvm."+call, model)
}

func reduce[T int32 | float32](total T, rest []T, combine func(a, b T) T) T {
	for _, x := range rest {
		total = combine(total, x)
	}
	return total
}

func (s *suite) addReductions() {
	for _, op := range []struct {
		name    string
		combine func(a, b int32) int32
	}{
		{"mul", func(a, b int32) int32 { return a * b }},
		{"and", func(a, b int32) int32 { return a & b }},
		{"or", func(a, b int32) int32 { return a | b }},
		{"xor", func(a, b int32) int32 { return a ^ b }},
		{"smin", func(a, b int32) int32 { return min(a, b) }},
		{"smax", func(a, b int32) int32 { return max(a, b) }},
		{"umin", func(a, b int32) int32 { return int32(min(uint32(a), uint32(b))) }},
	} {
		s.addCall(i32, "vector.reduce."+op.name+"($W %x)", func(o operands) []int32 {
			return []int32{reduce(o.x[0], o.x[1:], op.combine)}
		})
		s.addCall(i32, "vp.reduce."+op.name+"(i32 %a, $W %x, $M %m, i32 %n)", func(o operands) []int32 {
			return []int32{reduce(o.a, o.kept(o.n), op.combine)}
		})
	}
	ofFloats := func(call string, model func(f []float32) float32) {
		s.addCall(float, "vector.reduce."+call, func(o operands) []int32 { return []int32{int32(math.Float32bits(model(o.f)))} })
	}
	ofFloats("fadd(float 1.0, $F %f)", func(f []float32) float32 { return reduce(1, f, func(a, b float32) float32 { return a + b }) })
	ofFloats("fmul(float 3.0, $F %f)", func(f []float32) float32 { return reduce(3, f, func(a, b float32) float32 { return a * b }) })
	ofFloats("fmin($F %f)", slices.Min)
	ofFloats("fmaximum($F %f)", slices.Max)
	s.addCall(i32, "experimental.cttz.elts($M %m, i1 false)", func(o operands) []int32 {
		return []int32{int32(slices.Index(append(o.m, 1), 1))}
	})
}

func (s *suite) addLaneIntrinsics() {
	words := i32.times(6)
	byLane := func(result kind, call string, lane func(o operands, i int32) int32) {
		s.addCall(result, call, func(o operands) []int32 { return lanes(func(i int32) int32 { return lane(o, i) }) })
	}
	byLane(words, "vector.reverse($W %x)", func(o operands, i int32) int32 { return o.x[5-i] })
	byLane(words, "stepvector()", func(_ operands, i int32) int32 { return i })
	byLane(words, "vp.merge($M %m, $W %x, $W %y, i32 %n)", func(o operands, i int32) int32 {
		return pick(o.m[i] != 0 && i < o.n, o.x[i], o.y[i])
	})
	byLane(words, "lrint($F %f)", func(o operands, i int32) int32 { return int32(math.RoundToEven(float64(o.f[i]))) })
	byLane(words, "vp.add($W %x, $W %y, $M splat (i1 true), i32 6)", func(o operands, i int32) int32 { return o.x[i] + o.y[i] })
	byLane(words, "vp.umax($W %x, $W %y, $M splat (i1 true), i32 6)", func(o operands, i int32) int32 {
		return int32(max(uint32(o.x[i]), uint32(o.y[i])))
	})
	byLane(boolean.times(6), "get.active.lane.mask(i32 %a, i32 %b)", func(o operands, i int32) int32 {
		return pick[int32](int64(uint32(o.a))+int64(i) < int64(uint32(o.b)), 1, 0)
	})
	byLane(boolean.times(6), "get.active.lane.mask(i32 1, i32 %n)", func(o operands, i int32) int32 { return pick[int32](1+i < o.n, 1, 0) })
	s.addCall(words, "vector.splice.left($W %x, $W %y, i32 2)", func(o operands) []int32 { return slices.Concat(o.x[2:], o.y) })
	s.addCall(words, "vector.splice.right($W %x, $W %y, i32 1)", func(o operands) []int32 { return slices.Concat(o.x[5:], o.y) })
	s.addCall(words, "vector.insert($W %x, <2 x i32> <i32 7, i32 8>, i64 2)", func(o operands) []int32 { return slices.Replace(o.x, 2, 4, 7, 8) })
	s.addCall(i32.times(3), "vector.extract($W %x, i64 3)", func(o operands) []int32 { return o.x[3:] })
	s.addCall(words, "experimental.vector.compress($W %x, $M %m, $W %y)", func(o operands) []int32 {
		copy(o.y, o.kept(6))
		return o.y
	})
	s.addCall(i32.times(12), "vector.interleave2($W %x, $W %y)", func(o operands) (both []int32) {
		for i := range o.x {
			both = append(both, o.x[i], o.y[i])
		}
		return both
	})
}

func (s *suite) addMaskedAccesses() {
	const indices = "%.i = and $W %y, splat (i32 3)\n"
	words := i32.times(6)
	stores := func(code string, write func(o operands, memory []int32)) {
		s.addModelled(words, code, func(o operands) []int32 {
			memory := slices.Repeat(int32s(value{big.NewInt(unused * 0x01010101)}), 6)
			write(o, memory)
			return memory
		})
	}
	s.addModelled(words, indices+"%.v = getelementptr i32, ptr %x.p, $W %.i\n%.r = call $W @llvm.masked.gather($P align 4 %.v, $M %m, $W %y)",
		func(o operands) []int32 {
			return lanes(func(i int32) int32 { return pick(o.m[i] != 0, o.x[o.y[i]&3], o.y[i]) })
		})
	stores(indices+"%.v = getelementptr i32, ptr %.p, $W %.i\ncall void @llvm.masked.scatter($W %x, $P align 4 %.v, $M %m)",
		func(o operands, memory []int32) {
			for i, y := range o.y {
				memory[y&3] = pick(o.m[i] != 0, o.x[i], memory[y&3])
			}
		})
	stores("call void @llvm.masked.compressstore($W %x, ptr %.p, $M %m)", func(o operands, memory []int32) { copy(memory, o.kept(6)) })
	stores("call void @llvm.vp.store($W %x, ptr align 4 %.p, $M %m, i32 %n)", func(o operands, memory []int32) {
		for i := range o.n {
			memory[i] = pick(o.m[i] != 0, o.x[i], memory[i])
		}
	})
	stores("%.n = zext i32 %n to i64\ncall void @llvm.experimental.memset.pattern(ptr %.p, i32 %a, i64 %.n, i1 false)",
		func(o operands, memory []int32) { copy(memory, slices.Repeat([]int32{o.a}, int(o.n))) })
	s.addModelled(i32, "%.q = getelementptr i8, ptr %x.p, i32 13\n%.w = call ptr @llvm.ptrmask(ptr %.q, i64 -8)\n%.r = load i32, ptr %.w",
		func(o operands) []int32 { return o.x[2:] })
}

// addFixedPoint expects the rounding down that LLVM's own expansion has.
func (s *suite) addFixedPoint() {
	fixed := func(call string, model func(a, b int64) int64) {
		s.addCall(i32, call, func(o operands) []int32 { return []int32{int32(model(int64(o.a), int64(o.b)))} })
	}
	const low = math.MaxUint32
	fixed("smul.fix(i32 %a, i32 %b, i32 31)", func(a, b int64) int64 { return a * b >> 31 })
	fixed("umul.fix(i32 %a, i32 %b, i32 32)", func(a, b int64) int64 { return (a & low) * (b & low) >> 32 })
	fixed("udiv.fix.sat(i32 %a, i32 %b, i32 9)", func(a, b int64) int64 { return min(a&low<<9/(b&low), low) })
	fixed("sdiv.fix.sat(i32 %a, i32 %b, i32 7)", func(a, b int64) int64 {
		quotient := a<<7/b - pick[int64](a<<7%b != 0 && (a < 0) != (b < 0), 1, 0)
		return min(max(quotient, math.MinInt32), math.MaxInt32)
	})
}

// laneSuite has the intrinsics that regroup lanes.
func laneSuite() *suite {
	s := &suite{name: "lanes", operands: []operand{{"x", i32.times(6)}, {"y", i32.times(6)}, {"m", boolean.times(6)}}}
	s.draw = s.drawEdges
	const thirds = "{ <2 x i32>, <2 x i32>, <2 x i32> }"
	choose := func(lanes ...int) func(row) value {
		return func(r row) value {
			return i32.times(len(lanes)).generate(func(i int) *big.Int { return r["x"][lanes[i]] })
		}
	}
	s.add(i32.times(2), choose(1, 4), "%%.t = call %s @llvm.vector.deinterleave3(<6 x i32> %%x)\n%%.r = extractvalue %[1]s %%.t, 1", thirds)
	s.add(i32.times(6), choose(0, 2, 4, 1, 3, 5), "%%.r = call <6 x i32> @llvm.matrix.transpose(<6 x i32> %%x, i32 2, i32 3)")
	s.add(i32.times(4), func(r row) value {
		return i32.times(4).generate(func(i int) *big.Int {
			sum := new(big.Int)
			for k := range 3 {
				sum.Add(sum, new(big.Int).Mul(r["x"][2*k+i%2], r["y"][i/2*3+k]))
			}
			return sum
		})
	}, "%%.r = call <4 x i32> @llvm.matrix.multiply(<6 x i32> %%x, <6 x i32> %%y, i32 2, i32 3, i32 2)")
	s.add(i32, func(r row) value { return value{slices.Concat(value{one}, r["x"])[boolean.join(r["m"]).BitLen()]} },
		"%%.r = call i32 @llvm.experimental.vector.extract.last.active(<6 x i32> %%x, <6 x i1> %%m, i32 1)")
	s.add(i32, func(r row) value { return value{r["x"].sum()} },
		`%%.part = call <2 x i32> @llvm.vector.partial.reduce.add(<2 x i32> zeroinitializer, <6 x i32> %%x)
		%%.r = call i32 @llvm.vector.reduce.add(<2 x i32> %%.part)`)
	return s
}
