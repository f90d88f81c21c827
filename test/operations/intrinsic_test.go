package operations_test

import (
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
	types := strings.NewReplacer("$W", words.String(), "$F", floats.String(), "$M", mask.String(), "$P", "<6 x ptr>")
	add := func(result kind, code string) { s.add(result, nil, "%s", types.Replace(code)) }
	calls := func(result kind, calls ...string) {
		for _, call := range calls {
			add(result, "%.r = call "+result.String()+" @llvm."+call)
		}
	}
	for op := range strings.FieldsSeq("mul and or xor smin smax umin") {
		calls(i32, "vector.reduce."+op+"($W %x)", "vp.reduce."+op+"(i32 %a, $W %x, $M %m, i32 %n)")
	}
	calls(float, "vector.reduce.fadd(float 1.0, $F %f)", "vector.reduce.fmul(float 3.0, $F %f)", "vector.reduce.fmin($F %f)", "vector.reduce.fmaximum($F %f)")
	calls(words, "vector.reverse($W %x)", "vector.splice.left($W %x, $W %y, i32 2)", "vector.splice.right($W %x, $W %y, i32 1)",
		"stepvector()", "vp.merge($M %m, $W %x, $W %y, i32 %n)", "vector.insert($W %x, <2 x i32> <i32 7, i32 8>, i64 2)",
		"experimental.vector.compress($W %x, $M %m, $W %y)", "lrint($F %f)", "vp.add($W %x, $W %y, $M splat (i1 true), i32 6)",
		"vp.umax($W %x, $W %y, $M splat (i1 true), i32 6)")
	calls(i32.times(3), "vector.extract($W %x, i64 3)")
	calls(i32.times(12), "vector.interleave2($W %x, $W %y)")
	calls(mask, "get.active.lane.mask(i32 %a, i32 %b)", "get.active.lane.mask(i32 1, i32 %n)")
	calls(i32, "experimental.cttz.elts($M %m, i1 false)",
		"smul.fix(i32 %a, i32 %b, i32 31)", "umul.fix(i32 %a, i32 %b, i32 32)", "sdiv.fix.sat(i32 %a, i32 %b, i32 7)", "udiv.fix.sat(i32 %a, i32 %b, i32 9)")
	const pointers = "%.i = and $W %y, splat (i32 3)\n"
	add(words, pointers+"%.v = getelementptr i32, ptr %x.p, $W %.i\n%.r = call $W @llvm.masked.gather($P align 4 %.v, $M %m, $W %y)")
	add(words, pointers+"%.v = getelementptr i32, ptr %.p, $W %.i\ncall void @llvm.masked.scatter($W %x, $P align 4 %.v, $M %m)")
	add(words, "call void @llvm.masked.compressstore($W %x, ptr %.p, $M %m)")
	add(words, "call void @llvm.vp.store($W %x, ptr align 4 %.p, $M %m, i32 %n)")
	add(words, "%.n = zext i32 %n to i64\ncall void @llvm.experimental.memset.pattern(ptr %.p, i32 %a, i64 %.n, i1 false)")
	add(i32, "%.q = getelementptr i8, ptr %x.p, i32 13\n%.w = call ptr @llvm.ptrmask(ptr %.q, i64 -8)\n%.r = load i32, ptr %.w")
	return s
}

// laneSuite gives models to the intrinsics that lli cannot run.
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
