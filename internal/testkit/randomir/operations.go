package randomir

import "fmt"

func (g *generator) operations() {
	for range 1 + g.IntN(6) {
		g.operation()
	}
}

func (g *generator) operation() {
	g.follow([]rule{
		{10, (*generator).arithmetic},
		{4, (*generator).shift},
		{2, (*generator).divide},
		{5, (*generator).integerIntrinsic},
		{1, (*generator).overflow},
		{6, (*generator).floatArithmetic},
		{3, (*generator).floatIntrinsic},
		{5, (*generator).selection},
		{7, (*generator).conversion},
		{5, (*generator).laneOperation},
		{2, (*generator).fieldOperation},
	})
}

func (g *generator) arithmetic() {
	t := g.typeOf(integers)
	g.offer(g.binary(oneOf(g, "add", "sub", "mul", "and", "or", "xor"), g.variable(t), g.operand(t)))
}

// below returns an integer of type t that is less than limit.
func (g *generator) below(t typ, limit int) value {
	switch {
	case limit == 1 || g.oneIn(2):
		return splat(t, g.IntN(limit))
	case t.bits > 64 || t.lanes > 0 || g.oneIn(2):
		return g.binary("and", g.variable(t), splat(t, limit-1))
	}
	return g.binary("urem", g.variable(t), splat(t, limit))
}

func (g *generator) shift() {
	t := g.typeOf(integers)
	g.offer(g.binary(oneOf(g, "shl", "lshr", "ashr"), g.operand(t), g.below(t, t.bits)))
}

func (g *generator) divide() {
	t := g.typeOf(integers)
	if t.bits < 3 || t.width() > 128 {
		return
	}
	divisor := splat(t, oneOf(g, 1, -1)*(2+g.IntN(1<<min(t.bits-1, oneOf(g, 3, 10, 40))-2)))
	if g.oneIn(2) { // neither 0 nor -1
		divisor = g.binary("or", g.binary("and", g.variable(t), splat(t, -2)), splat(t, 2))
	}
	g.offer(g.binary(oneOf(g, "udiv", "sdiv", "urem", "srem"), g.variable(t), divisor))
}

func (g *generator) integerIntrinsic() {
	t := g.typeOf(integers)
	x := g.variable(t)
	switch name := oneOf(g, "smin", "smax", "umin", "umax", "sadd.sat", "ssub.sat", "uadd.sat", "usub.sat",
		"abs", "ctlz", "cttz", "ctpop", "bitreverse", "bswap", "fshl", "fshr"); name {
	case "abs", "ctlz", "cttz":
		g.offer(g.intrinsic(t, name, x, splat(i1, 0)))
	case "bswap", "ctpop", "bitreverse":
		if name == "bswap" && t.bits%16 != 0 {
			name = "ctpop"
		}
		g.offer(g.intrinsic(t, name, x))
	case "fshl", "fshr":
		g.offer(g.intrinsic(t, name, x, g.operand(t), g.operand(t)))
	default:
		g.offer(g.intrinsic(t, name, x, g.operand(t)))
	}
}

func (g *generator) overflow() {
	t := g.typeOf(integers).lane()
	result := typ{class: aggregates, scalar: fmt.Sprintf("{ %v, i1 }", t), fields: []typ{t, i1}}
	pair := g.intrinsic(result, oneOf(g, "sadd", "uadd", "ssub", "usub", "smul", "umul")+".with.overflow", g.variable(t), g.operand(t))
	for i, field := range pair.fields {
		g.offer(g.let(field, "extractvalue %v, %d", pair, i))
	}
}

func (g *generator) floatArithmetic() {
	t := g.typeOf(floats)
	op := oneOf(g, "fadd", "fadd", "fsub", "fmul", "fmul", "fdiv")
	if g.oneIn(30) {
		op = "frem"
	}
	g.offer(g.binary(op, g.operand(t), g.variable(t)))
}

// halfArithmetic computes on 16-bit floats, some of them by way of float as C does.
func (g *generator) halfArithmetic() {
	t := oneOf(g, half, half, bfloat).times(oneOf(g, 0, 0, 2, 4))
	x, wide := g.variable(t), f32.times(t.lanes)
	for range 1 + g.IntN(4) {
		op, y := oneOf(g, "fadd", "fsub", "fmul", "fdiv"), g.operand(t)
		if g.oneIn(2) {
			x = g.binary(op, x, y)
		} else {
			x = g.cast("fptrunc", g.binary(op, g.cast("fpext", x, wide), oneOf(g, g.cast("fpext", y, wide), g.constant(wide))), t)
		}
	}
	g.offer(x)
}

func (g *generator) floatIntrinsic() {
	t := g.typeOf(floats)
	x := g.variable(t)
	switch name := oneOf(g, "fneg", "fabs", "sqrt", "floor", "ceil", "trunc", "rint", "round", "copysign", "fma",
		"minnum", "maxnum", "minimum", "maximum"); name {
	case "fneg":
		g.offer(g.let(t, "fneg %v", x))
	case "fma":
		g.offer(g.intrinsic(t, name, x, g.operand(t), g.operand(t)))
	case "minnum", "maxnum": // which zero they return is open
		g.offer(g.binary("fadd", g.intrinsic(t, name, g.definite(x), g.definite(g.operand(t))), splat(t, "0.0")))
	case "minimum", "maximum":
		g.offer(g.intrinsic(t, name, x, g.operand(t)))
	case "copysign":
		g.offer(g.intrinsic(t, name, g.operand(t), g.definite(x)))
	default:
		g.offer(g.intrinsic(t, name, x))
	}
}

func (g *generator) comparison(x, y value) value {
	if x.class == floats {
		return g.compare("fcmp "+oneOf(g, "oeq", "one", "olt", "ole", "ogt", "oge", "ord", "ueq", "une", "ult", "ule", "ugt", "uge", "uno"), x, y)
	}
	return g.compare("icmp "+oneOf(g, "eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"), x, y)
}

// condition returns an i1 on which threads are likely to differ.
func (g *generator) condition() value {
	t := g.typeOf(oneOf(g, integers, integers, floats)).lane()
	switch g.IntN(5) {
	case 0:
		return g.variable(i1)
	case 1:
		return g.compare("icmp ne", g.binary("and", g.tid, splat(i32, 1<<g.IntN(3))), splat(i32, 0))
	case 2:
		return g.binary(oneOf(g, "and", "or", "xor"), g.variable(i1), g.comparison(g.variable(t), g.operand(t)))
	}
	return g.comparison(g.variable(t), g.operand(t))
}

func (g *generator) selection() {
	t := g.anyType()
	x, y := g.variable(t), g.operand(t)
	switch {
	case t.isNumber() && g.oneIn(2):
		condition := g.comparison(x, y)
		g.keep(condition)
		g.offer(g.choose(condition, oneOf(g, x, y, g.operand(t)), oneOf(g, x, y)))
	case g.oneIn(6):
		g.offer(g.let(t, "freeze %v", x))
	default:
		g.offer(g.choose(g.condition(), x, y))
	}
}

func (g *generator) conversion() {
	x, _ := g.find(value.isNumber)
	to := oneOf(g, g.typeOf(integers), g.typeOf(integers), g.typeOf(floats), g.scalarType()).times(x.lanes)
	if x.lanes > 0 && to.bits > 64 {
		to = i32.times(x.lanes)
	}
	switch {
	case x.class == integers && to.class == integers:
		x = g.resize(x, to)
	case x.class == integers:
		x = g.cast(oneOf(g, "sitofp", "uitofp"), x, to)
	case to.class == integers:
		x = g.intrinsic(to, oneOf(g, "fptosi.sat", "fptoui.sat"), x)
	case x.bits < to.bits:
		x = g.cast("fpext", x, to)
	case x.bits > to.bits:
		x = g.cast("fptrunc", x, to)
	}
	g.offer(x)
}

func (g *generator) laneOperation() {
	t := g.typeOf(oneOf(g, integers, floats))
	if t.lanes == 0 {
		x, ok := g.find(func(v value) bool { return v.lanes > 0 })
		if !ok {
			return
		}
		t = x.typ
	}
	switch x := g.variable(t); g.IntN(7) {
	case 0, 1:
		g.offer(g.let(t.lane(), "extractelement %v, %v", x, g.below(i32, t.lanes)))
	case 2, 3:
		g.offer(g.let(t, "insertelement %v, %v, %v", x, g.operand(t.lane()), g.below(i32, t.lanes)))
	case 4, 5:
		mask := make([]value, oneOf(g, t.lanes, t.lanes, 1+g.IntN(5)))
		for i := range mask {
			mask[i] = splat(i32, g.IntN(2*t.lanes))
		}
		g.offer(g.let(t.times(len(mask)), "shufflevector %v, %v, <%d x i32> <%s>", x, g.operand(t), len(mask), list(mask)))
	default:
		if t.class == integers {
			x = g.intrinsic(t.lane(), "vector.reduce."+oneOf(g, "add", "mul", "and", "or", "xor", "smin", "umax"), x)
		}
		g.offer(x)
	}
}

func (g *generator) fieldOperation() {
	x := g.variable(g.palette[len(g.palette)-1])
	if i := g.IntN(len(x.fields)); g.oneIn(2) {
		g.offer(g.let(x.fields[i], "extractvalue %v, %d", x, i))
	} else {
		g.offer(g.let(x.typ, "insertvalue %v, %v, %d", x, g.operand(x.fields[i]), i))
	}
}
