package randomir

import (
	"fmt"
	"slices"
	"strings"
)

// A value is an operand. It prints with its type.
type value struct {
	name string
	typ
}

func (v value) String() string { return v.typ.String() + " " + v.name }

// A function is a body that is being written.
type function struct {
	allocas, lines []string
	label          string
	scope          []value         // what dominates this place, and is free for any use
	unused         map[string]bool // by name: values that would be dead unless something observed them
	depth          int
	isUniform      bool  // all threads come here together
	tid, zero      value // zero is one that the compiler cannot know
}

func (g *generator) begin(depth int) {
	g.function = &function{label: "entry", unused: map[string]bool{}, depth: depth}
	g.tid = g.let(i32, "call i32 @llvm.nvvm.read.ptx.sreg.tid.x()")
	g.zero = g.let(i64, "load i64, %v", g.let(pointer(generic, 0), "getelementptr i8, ptr %%out, i32 %d", ResultSize))
	g.keep(g.tid)
}

func (g *generator) finish(header string) {
	fmt.Fprintf(&g.globals, "\ndefine %s {\nentry:\n%s\n}\n\n", header, strings.Join(slices.Concat(g.allocas, g.lines), "\n"))
}

func (g *generator) emit(format string, args ...any) {
	g.budget--
	g.lines = append(g.lines, "  "+fmt.Sprintf(format, args...))
}

// let emits an instruction and returns its result.
func (g *generator) let(t typ, format string, args ...any) value {
	v := value{g.name("%v"), t}
	g.emit("%s = %s", v.name, fmt.Sprintf(format, args...))
	return v
}

func (g *generator) binary(op string, x, y value) value {
	return g.let(x.typ, "%s %v, %s", op, x, y.name)
}

func (g *generator) cast(op string, x value, t typ) value {
	if x.equals(t) {
		return x
	}
	return g.let(t, "%s %v to %v", op, x, t)
}

func (g *generator) compare(op string, x, y value) value {
	return g.let(i1.times(x.lanes), "%s %v, %s", op, x, y.name)
}

func (g *generator) choose(condition, x, y value) value {
	return g.let(x.typ, "select %v, %v, %v", condition, x, y)
}

func (g *generator) intrinsic(t typ, name string, args ...value) value {
	return g.let(t, "call %v @llvm.%s(%s)", t, name, list(args))
}

func list[T any](items []T) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = fmt.Sprint(item)
	}
	return strings.Join(texts, ", ")
}

func (g *generator) start(label string) {
	g.label, g.lines = label, append(g.lines, label+":")
}

// keep lets later code use v.
func (g *generator) keep(v value) { g.scope = append(g.scope, v) }

// offer lets later code use v, which is observed if none does.
func (g *generator) offer(v value) {
	g.keep(v)
	g.unused[v.name] = true
}

// find returns a value in scope that fits. It prefers the latest, and those that nothing uses yet.
func (g *generator) find(fits func(value) bool) (found value, ok bool) {
	for _, v := range slices.Backward(g.scope) {
		if fits(v) {
			if found, ok = v, true; g.oneIn(4) || g.unused[v.name] && !g.oneIn(4) {
				break
			}
		}
	}
	delete(g.unused, found.name)
	return found, ok
}

// operand returns a value of type t, now and then a constant.
func (g *generator) operand(t typ) value {
	if t.class != pointers && g.oneIn(4) {
		return g.constant(t)
	}
	return g.variable(t)
}

// variable returns a value of type t, which it makes from others if it must.
func (g *generator) variable(t typ) value {
	if v, ok := g.find(func(v value) bool { return v.equals(t) }); ok && (t.class == pointers || !g.oneIn(8)) {
		return v
	}
	v := g.derive(t)
	g.keep(v)
	return v
}

func (g *generator) derive(t typ) value {
	if t.class == aggregates {
		v := g.constant(t)
		for i, field := range t.fields {
			if i == 0 || g.oneIn(2) {
				v = g.let(t, "insertvalue %v, %v, %d", v, g.variable(field), i)
			}
		}
		return v
	}
	source, _ := g.find(value.isNumber)
	switch bits := g.bitsOf(source); {
	case t.class == floats && t.lanes == 0 && !g.oneIn(4): // random bits are seldom numbers of like size
		return g.cast("sitofp", g.resize(bits, oneOf(g, i8, i16)), t)
	case bits.bits < t.width() && (t.lanes > 0 || g.oneIn(2)):
		bits = g.resize(bits, integer(t.width()))
		return g.cast("bitcast", g.binary("mul", bits, value{strings.Repeat("7", t.width()*3/10+1)[1:] + "1", bits.typ}), t)
	default:
		return g.cast("bitcast", g.resize(bits, integer(t.width())), t)
	}
}

func (g *generator) resize(x value, t typ) value {
	if x.bits > t.bits {
		return g.cast("trunc", x, t)
	}
	return g.cast(oneOf(g, "sext", "zext"), x, t)
}

// definite replaces NaNs, whose bits are not specified.
func (g *generator) definite(x value) value {
	if x.class != floats {
		return x
	}
	return g.choose(g.compare("fcmp uno", x, x), splat(x.typ, "7.0"), x)
}

func (g *generator) bitsOf(x value) value {
	return g.cast("bitcast", g.definite(x), integer(x.width()))
}

// digest returns an i64 that depends on every bit of x.
func (g *generator) digest(x value) value {
	var parts []value
	if x.class == aggregates {
		for i, field := range x.fields {
			parts = append(parts, g.digest(g.let(field, "extractvalue %v, %d", x, i)))
		}
		return g.mix(parts)
	}
	x = g.bitsOf(x)
	parts = append(parts, g.resize(x, i64))
	for shift := 64; shift < x.bits; shift += 64 {
		parts = append(parts, g.resize(g.binary("lshr", x, splat(x.typ, shift)), i64))
	}
	return g.mix(parts)
}

func (g *generator) mix(parts []value) value {
	sum := parts[0]
	for _, part := range parts[1:] {
		sum = g.binary("add", g.binary("mul", sum, splat(i64, 31)), part)
	}
	return sum
}

// digestUnused returns the digests of the values in scope, from the given place on, that nothing uses.
func (g *generator) digestUnused(from int) (parts []value) {
	for _, v := range g.scope[from:] {
		if g.unused[v.name] && v.class != pointers {
			delete(g.unused, v.name)
			parts = append(parts, g.digest(v))
		}
	}
	return parts
}

func (g *generator) observeUnused() {
	if parts := g.digestUnused(0); len(parts) > 0 {
		g.observe(g.mix(parts))
	}
}

func (g *generator) observe(digest value) {
	g.emit("call void @observe(ptr %%out, i32 %d, %v)", g.observations%slots, digest)
	g.observations++
}
