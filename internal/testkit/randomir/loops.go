package randomir

import (
	"fmt"
	"slices"
)

// merge branches on a condition, and returns the phi of what the two sides give.
func (g *generator) merge(condition value, t typ, sides ...func() value) value {
	labels, join, result := []string{g.name("b"), g.name("b")}, g.name("b"), g.newPhi(t)
	scope, wasUniform := g.scope, g.isUniform
	g.emit("br %v, label %%%s, label %%%s", condition, labels[0], labels[1])
	for i, side := range sides {
		g.scope, g.isUniform = slices.Clone(scope), false
		g.start(labels[i])
		g.enter(result, side())
		g.emit("br label %%%s", join)
	}
	g.scope, g.isUniform = scope, wasUniform
	g.start(join)
	g.place(result)
	g.settle(result)
	return result.value
}

// either is like merge, for sides that offer values. It offers their digest.
func (g *generator) either(condition value, then, otherwise func()) {
	digested := func(side func()) func() value {
		return func() value {
			outer := len(g.scope)
			side()
			return g.mix(append(g.digestUnused(outer), splat(i64, 1)))
		}
	}
	g.offer(g.merge(condition, i64, digested(then), digested(otherwise)))
}

// unrollHint returns nothing, or the metadata for the branch that closes a loop.
func (g *generator) unrollHint() string {
	if !g.oneIn(3) {
		return ""
	}
	id := g.name("!")
	hint := oneOf(g, `full"`, `enable"`, `disable"`, fmt.Sprint(`count", i32 `, 2+g.IntN(4)))
	fmt.Fprintf(&g.globals, "%s = distinct !{%[1]s, !{!\"llvm.loop.unroll.%s}}\n", id, hint)
	return ", !llvm.loop " + id
}

// loop runs body for each i from 0 up to but without count, which may be 0, and offers a digest of what it offers.
func (g *generator) loop(count value, body func(i value)) {
	t, head, work, exit := count.typ, g.name("loop"), g.name("b"), g.name("b")
	i, sum, result := g.newPhi(t), g.newPhi(i64), g.newPhi(i64)
	scope, wasUniform, testsFirst := g.scope, g.isUniform, g.oneIn(3)
	g.scope, g.isUniform = slices.Clone(scope), false
	g.enter(i, splat(t, 0))
	g.enter(sum, splat(i64, 0))
	if testsFirst {
		g.emit("br label %%%s", head)
	} else {
		g.enter(result, splat(i64, 0))
		g.emit("br %v, label %%%s, label %%%s", g.compare("icmp sgt", count, splat(t, 0)), head, exit)
	}
	goesOn := func(i value) value { return g.compare("icmp "+oneOf(g, "slt", "ult", "ne"), i, count) }

	g.start(head)
	g.place(i, sum)
	if testsFirst {
		g.enter(result, sum.value)
		g.emit("br %v, label %%%s, label %%%s", goesOn(i.value), work, exit)
		g.start(work)
	}
	body(i.value)
	total := g.mix(append([]value{sum.value}, g.digestUnused(len(scope))...))
	next := g.binary("add"+g.maybe(" nuw")+g.maybe(" nsw"), i.value, splat(t, 1))
	g.enter(i, next)
	if g.enter(sum, total); testsFirst {
		g.emit("br label %%%s%s", head, g.unrollHint())
	} else {
		g.enter(result, total)
		g.emit("br %v, label %%%s, label %%%s%s", goesOn(next), head, exit, g.unrollHint())
	}

	g.scope, g.isUniform = scope, wasUniform
	g.start(exit)
	g.place(result)
	g.settle(i, sum, result)
	g.offer(result.value)
}

// tripCount returns a number from 0 to most, which the compiler knows or not.
func (g *generator) tripCount(most int) value {
	t := oneOf(g, i32, i32, i64, i16)
	return g.hidden(t, [2]int64{int64(most), oneOf(g, int64(most), g.Int64N(int64(most)+1))})
}

// element returns the address of p[scale*i + offset], whose arithmetic does not wrap and may say so.
func (g *generator) element(t typ, p, i value, scale, offset int) value {
	flags := oneOf(g, " nsw", " nsw", " nuw nsw", "")
	if scale != 1 {
		i = g.binary("mul"+flags, i, splat(i.typ, scale))
	}
	if offset != 0 {
		i = g.binary("add"+flags, i, splat(i.typ, offset))
	}
	return g.let(p.typ, "getelementptr %s%v, %v, %v", g.maybe("inbounds "), t, p, g.resize(i, oneOf(g, i.typ, i64)))
}

func (g *generator) elementType() typ { return oneOf(g, i8, i16, i32, i32, i64, f32, half) }

func (g *generator) combine(x, y value) value {
	if x.class == floats {
		return g.definite(g.binary(oneOf(g, "fadd", "fsub", "fmul"), x, y))
	}
	return g.binary(oneOf(g, "add", "sub", "xor", "mul"), x, y)
}

// stencil combines neighbouring elements of one array into those of another, which may be the same.
func (g *generator) stencil() { g.sweep(g.pointer(false), g.pointer(true), "", "") }

// sweep reads and writes less than half a span, with the given metadata.
func (g *generator) sweep(from, to value, onLoads, onStores string) {
	t, stride, width := g.elementType(), oneOf(g, 1, 1, 2, 3), 1+g.IntN(3)
	g.loop(g.tripCount(1+g.IntN(8)), func(i value) {
		total := g.let(t, "load %v, %v%s", t, oneOf(g, from, g.element(t, from, i, stride, 0)), onLoads)
		for k := 1; k <= width; k++ {
			total = g.combine(total, g.let(t, "load %v, %v%s", t, g.element(t, from, i, stride, k), onLoads))
		}
		g.emit("store %v, %v%s", total, oneOf(g, to, g.element(t, to, i, oneOf(g, 1, stride), g.IntN(3))), onStores)
		g.offer(g.let(t, "load %v, %v%s", t, g.element(t, from, i, stride, 1), onLoads))
	})
}

// halves returns the two halves of some memory, in an order that changes with i.
func (g *generator) halves(memory, i value) (first, second value) {
	start := g.binary("mul", g.binary("and", i, splat(i.typ, 1)), splat(i.typ, span/2))
	at := func(offset value) value {
		return g.let(memory.typ, "getelementptr inbounds i8, %v, %v", memory, offset)
	}
	return at(start), at(g.binary("sub", splat(i.typ, span/2), start))
}

// restricted promises, afresh in each round of a loop, that two pointers do not alias. They swap between rounds.
func (g *generator) restricted() {
	memory := g.pointer(true)
	g.loop(g.tripCount(2+g.IntN(2)), func(i value) {
		from, to := g.halves(memory, i)
		if g.oneIn(2) {
			domain, scope, scopes := g.name("!"), g.name("!"), g.name("!")
			const nodes = "%[1]s = distinct !{%[1]s}\n%[2]s = distinct !{%[2]s, %[1]s}\n%[3]s = !{%[2]s}\n"
			fmt.Fprintf(&g.globals, nodes, domain, scope, scopes)
			g.emit("call void @llvm.experimental.noalias.scope.decl(metadata %s)", scopes)
			g.sweep(from, to, ", !alias.scope "+scopes, ", !noalias "+scopes)
			return
		}
		caller, name := g.function, g.name("@f")
		g.begin(caller.depth)
		g.sweep(value{"%from", from.typ}, value{"%to", to.typ}, "", "")
		g.emit("ret %v", g.mix(g.digestUnused(0)))
		g.finish(fmt.Sprintf("internal i64 %s(ptr %%out, %v noalias readonly %%from, %[2]v noalias %%to)", name, from.typ))
		g.function = caller
		g.offer(g.let(i64, "call i64 %s(ptr %%out, %v, %v)", name, from, to))
	})
}

// stackArrays fills two small arrays in loops, and then indexes them, or a choice of them, at run time.
func (g *generator) stackArrays() {
	t, length, hasLifetimes := g.elementType(), 2+g.IntN(7), g.oneIn(2)
	source, arrays := g.pointer(false), []value{g.alloca(length * t.room()), g.alloca(length * t.room())}
	for _, array := range arrays {
		if hasLifetimes {
			g.emit("call void @llvm.lifetime.start(%v)", array)
		}
		g.loop(splat(i32, length), func(i value) {
			x := g.combine(g.let(t, "load %v, %v", t, g.element(t, source, i, 1, 0)), g.operand(t))
			g.emit("store %v, %v", x, g.element(t, array, i, 1, 0))
		})
	}
	someElement := func() value {
		array := arrays[0]
		switch g.IntN(3) {
		case 0:
			array = g.choose(g.condition(), arrays[0], arrays[1])
		case 1:
			array = g.merge(g.condition(), array.typ, func() value { return arrays[1] }, func() value { return arrays[0] })
		}
		return g.element(t, array, g.below(i32, length), 1, 0)
	}
	for range g.IntN(3) {
		g.emit("store %v, %v", g.definite(g.operand(t)), someElement())
		g.offer(g.let(t, "load %v, %v", t, someElement()))
	}
	for _, array := range arrays {
		g.loop(oneOf(g, splat(i32, length), g.tripCount(length)), func(i value) {
			g.offer(g.let(t, "load %v, %v", t, g.element(t, array, i, 1, 0)))
		})
		if hasLifetimes {
			g.emit("call void @llvm.lifetime.end(%v)", array)
		}
	}
}

// repetition is a loop round any statement, which may stand under a condition that the loop does not change.
func (g *generator) repetition() {
	invariant := g.condition()
	g.loop(g.tripCount(1+g.IntN(5)), func(i value) {
		if g.keep(i); g.oneIn(2) {
			g.either(invariant, g.statement, g.operation)
		} else {
			g.statement()
		}
	})
}

// assume states a true bound on a series.
func (g *generator) assume(s series) {
	predicate, bound := "sge", slices.Min(s.samples)
	if g.oneIn(2) {
		predicate, bound = "sle", slices.Max(s.samples)
	}
	g.emit("call void @llvm.assume(%v)", g.compare("icmp "+predicate, s.value, splat(s.typ, bound)))
}
