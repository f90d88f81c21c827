package randomir

import "fmt"

// A parameter is a type with the attributes that both sides of a call must spell.
type parameter struct {
	typ
	attrs string
}

func (p parameter) spell(name string) string { return fmt.Sprintf("%v %s%s", p.typ, p.attrs, name) }

func (g *generator) parameter(t typ) parameter {
	if t.class == integers && t.lanes == 0 && t.bits <= 32 {
		return parameter{t, oneOf(g, "", "signext ", "zeroext ")}
	}
	return parameter{typ: t}
}

// byValue returns a parameter that is a copy of the start of some memory.
func (g *generator) byValue() parameter {
	count := 1 + g.IntN(9)
	if g.oneIn(2) {
		return parameter{pointer(generic, 4*count), fmt.Sprintf("byval([%d x i32]) align 16 ", count)}
	}
	return parameter{pointer(generic, count+10), fmt.Sprintf("byval(<{ [%d x i8], i64, i16 }>) align 16 ", count)}
}

// call calls a new function, or one of two through a pointer.
func (g *generator) call() {
	memory := g.pointer(true)
	params, args := []parameter{{typ: memory.typ}}, []string{"ptr %out", memory.String()}
	for range g.IntN(5) {
		p := g.parameter(oneOf(g, g.anyType(), g.anyType(), g.numberType()))
		if g.oneIn(4) {
			p = g.byValue()
			args = append(args, p.spell(g.toGeneric(g.pointer(true)).name))
		} else {
			args = append(args, p.spell(g.operand(p.typ).name))
		}
		params = append(params, p)
	}
	result := g.parameter(oneOf(g, g.anyType(), g.anyType(), g.anyType(), memory.typ))
	callee := g.define(result, params)
	if g.oneIn(4) {
		callee = g.choose(g.condition(), callee, g.define(result, params))
	}
	g.offer(g.let(result.typ, "call %s%v %s(%s)", result.attrs, result.typ, callee.name, list(args)))
}

func (g *generator) define(result parameter, params []parameter) value {
	caller, name, spelt := g.function, g.name("@f"), []string{"ptr %out"}
	g.begin(caller.depth)
	for _, p := range params {
		v := value{g.name("%v"), p.typ}
		spelt = append(spelt, p.spell(v.name))
		if p.class == pointers && p.size < span {
			v.readOnly = g.oneIn(2)
			g.scatter(v)
			g.access(i8, g.let(v.typ, "getelementptr i8, %v, %v", v, g.below(i32, p.size)), 1, false)
		} else {
			g.offer(v)
		}
	}
	g.statement()
	returned := g.variable(result.typ)
	g.observeUnused()
	g.emit("ret %v", returned)
	g.finish(fmt.Sprintf("%s%s%v %s(%s)%s", oneOf(g, "internal ", "internal ", ""), result.attrs, result.typ, name, list(spelt), g.maybe(" noinline")))
	g.function = caller
	return value{name, pointer(generic, 0)}
}

func (g *generator) variadicCall() {
	params, args := make([]parameter, 1+g.IntN(5)), []string{"ptr %out"}
	for i := range params {
		if params[i] = (parameter{typ: oneOf(g, i32, i64, f64)}); g.oneIn(4) {
			params[i] = g.byValue()
			args = append(args, params[i].spell(g.toGeneric(g.pointer(false)).name))
		} else {
			args = append(args, g.operand(params[i].typ).String())
		}
	}
	caller, name := g.function, g.name("@f")
	g.begin(0)
	cursor := g.alloca(32)
	g.emit("call void @llvm.va_start(%v)", cursor)
	for _, p := range params {
		if p.class != pointers {
			g.offer(g.let(p.typ, "va_arg %v, %v", cursor, p.typ))
			continue
		}
		// A struct lies in the list itself, at the alignment that byval gives it.
		start := g.let(p.typ, "getelementptr i8, %v, i32 15", g.let(p.typ, "load ptr, %v", cursor))
		start = g.intrinsic(p.typ, "ptrmask", start, splat(i64, -16))
		g.offer(g.let(i32, "load i32, %v, align 16", start))
		g.emit("store %v, %v", g.let(p.typ, "getelementptr i8, %v, i32 %d", start, p.size), cursor)
	}
	g.emit("call void @llvm.va_end(%v)", cursor)
	g.emit("ret %v", g.mix(g.digestUnused(0)))
	g.finish(fmt.Sprintf("internal i64 %s(ptr %%out, ...)", name))
	g.function = caller
	g.offer(g.let(i64, "call i64 (ptr, ...) %s(%s)", name, list(args)))
}
