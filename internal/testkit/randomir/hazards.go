package randomir

import (
	"fmt"
	"strings"
)

// Each statement here tempts a compiler to one mistake that random instructions seldom set up.

func (g *generator) hazard() {
	g.follow([]rule{
		{1, (*generator).comparedCopy},
		{1, (*generator).twinSums},
		{1, (*generator).undefBesidePoison},
		{1, (*generator).distance},
		{1, (*generator).narrowParameters},
		{1, (*generator).leastMagnitude},
	})
}

// helper defines a function whose body is given as text, and returns its name.
func (g *generator) helper(result, params, attrs string, lines ...string) string {
	name := g.name("@f")
	body := strings.Join(lines, "\n  ")
	fmt.Fprintf(&g.globals, "\ndefine internal %s %s(%s) %s {\n  %s\n}\n", result, name, params, attrs, body)
	return name
}

func (g *generator) isOdd() value { return g.cast("trunc", g.tid, i1) }

// comparedCopy copies memory to the stack, and asks whether the copy is the original.
func (g *generator) comparedCopy() {
	original := g.toGeneric(oneOf(g, g.pointer(false), g.table()))
	slot := g.alloca(16 * (1 + g.IntN(4)))
	g.emit("call void @llvm.memcpy(ptr align 16 %s, ptr align 16 %s, i32 %d, i1 false)", slot.name, original.name, slot.size)
	g.offer(g.let(i8, "load i8, %v", g.let(slot.typ, "getelementptr i8, %v, %v", slot, g.below(i32, slot.size))))
	switch inlining := g.maybe("noinline"); g.IntN(3) {
	case 0:
		g.offer(g.compare("icmp "+oneOf(g, "eq", "ne"), slot, original))
	case 1:
		callee := g.helper("i1", "ptr %p, ptr %q", inlining, "%same = icmp eq ptr %p, %q", "ret i1 %same")
		g.offer(g.let(i1, "call i1 %s(%v, %v)", callee, slot, original))
	default:
		const copied = "ptr byval([4 x i32]) align 16"
		callee := g.helper("i1", copied+" %p, ptr %q", inlining, "%same = icmp eq ptr %p, %q", "ret i1 %same")
		g.offer(g.let(i1, "call i1 %s(%s %s, %v)", callee, copied, original.name, original))
	}
}

// twinSums adds 1 to an index with and without a flag. In odd threads the sum wraps, and only the twin without the flag
// is used, for an address that another access reaches directly from the index.
func (g *generator) twinSums() {
	t, p := oneOf(g, i8, i16, i32, i32), g.pointer(true)
	flag, extension, greatest := "nsw", "sext", int64(1)<<(t.bits-1)-1
	if g.oneIn(2) {
		flag, extension, greatest = "nuw", "zext", 2*greatest+1
	}
	x := g.binary("xor", g.resize(g.zero, t), g.hidden(t, [2]int64{greatest - 3, greatest}))
	at := func(index value, offset int64) value {
		indexed := g.let(p.typ, "getelementptr i8, %v, %v", p, g.cast(extension, index, i64))
		return g.let(p.typ, "getelementptr i8, %v, i64 %d", indexed, offset)
	}
	const place = 8
	flagged, wrapped := g.binary("add "+flag, x, splat(t, 1)), greatest+1-1<<t.bits
	g.either(g.compare("icmp eq", x, splat(t, wrap(greatest, t.bits))), func() {
		direct := at(x, place-greatest)
		g.emit("store %v, %v", g.operand(i8), direct)
		g.emit("store %v, %v", g.variable(i8), at(g.binary("add", x, splat(t, 1)), place-wrapped))
		g.offer(g.let(i8, "load i8, %v", direct))
	}, func() {
		g.offer(g.let(i8, "load i8, %v", at(flagged, place-greatest)))
	})
}

// undefBesidePoison takes undef in just those threads in which the other choice is poison, and then masks it.
func (g *generator) undefBesidePoison() {
	t, isOdd := oneOf(g, i8, i32, i64), g.isOdd()
	x := g.binary("xor", g.resize(g.zero, t), g.hidden(t, [2]int64{5, -1}))
	risky, undef := g.binary(oneOf(g, "add nuw", "shl nuw", "lshr"), splat(t, 1), x), value{"undef", t}
	var chosen value
	switch g.IntN(3) {
	case 0:
		chosen = g.choose(isOdd, undef, risky)
	case 1:
		chosen = g.merge(isOdd, t, func() value { return undef }, func() value { return risky })
	default: // a slot that only even threads write
		slot := g.alloca(t.room())
		g.either(isOdd, func() {}, func() { g.emit("store %v, %v", risky, slot) })
		chosen = g.let(t, "load %v, %v", t, slot)
	}
	g.offer(g.binary("or", chosen, g.cast("sext", isOdd, t)))
}

// distance reaches memory of any space from the kernel's buffer, by adding the distance between the two.
func (g *generator) distance() {
	target := g.toGeneric(g.pointer(false))
	from := g.cast("ptrtoint", value{"%out", pointer(generic, 0)}, i64)
	gap := g.binary("sub", g.cast("ptrtoint", target, i64), from)
	if g.oneIn(2) {
		slot := g.alloca(8)
		g.emit("store volatile %v, %v", gap, slot)
		gap = g.let(i64, "load volatile i64, %v", slot)
	} else {
		gap = g.let(i64, "call i64 %s(%v)", g.helper("i64", "i64 %x", "noinline", "ret i64 %x"), gap)
	}
	g.scatter(g.cast("inttoptr", g.binary("add", from, gap), target.typ))
}

// narrowParameters compares the narrow parameters of a function with each other and with a negative number.
func (g *generator) narrowParameters() {
	p, n := g.parameter(oneOf(g, i8, i8, i16)), -1-g.Int64N(5)
	callee := g.helper("i1", p.spell("%x")+", "+p.spell("%y"), "noinline",
		fmt.Sprintf("%%ordered = icmp %s %v %%x, %%y", oneOf(g, "sle", "sgt", "ult", "uge"), p.typ),
		fmt.Sprintf("%%special = icmp %s %v %%x, %d", oneOf(g, "eq", "ne", "slt"), p.typ, n),
		fmt.Sprintf("%%both = %s i1 %%ordered, %%special", oneOf(g, "and", "or", "xor")),
		"ret i1 %both")
	x := g.hidden(p.typ, [2]int64{n, g.edge(p.typ)})
	g.offer(g.let(i1, "call i1 %s(%s, %s)", callee, p.spell(x.name), p.spell(g.operand(p.typ).name)))
}

// leastMagnitude takes the magnitude of the least integer, which is negative.
func (g *generator) leastMagnitude() {
	t := oneOf(g, i8, i16, i32, i32, i64)
	x := g.hidden(t, [2]int64{1 << (t.bits - 1), g.edge(t)})
	negated := g.binary("sub", splat(t, 0), x)
	selected := g.choose(g.compare("icmp slt", x, splat(t, 0)), negated, x)
	magnitude := oneOf(g, g.intrinsic(t, "abs", x, splat(i1, 0)), selected, negated)
	g.offer(g.compare("icmp slt", magnitude, splat(t, g.IntN(2))))
	g.offer(g.cast("sext", magnitude, integer(2*t.bits)))
	g.offer(g.binary(oneOf(g, "sdiv", "srem", "ashr"), magnitude, splat(t, 4)))
}

// leaveEarly ends the odd threads in a call. Only those that come back read a pointer as aligned.
func (g *generator) leaveEarly() {
	memory, isOdd := g.pointer(false), g.isOdd()
	callee := g.helper("void", "i1 %leaves", g.maybe("noinline"), "br i1 %leaves, label %leave, label %stay",
		"leave:", "call void @llvm.nvvm.exit()", "unreachable", "stay:", "ret void")
	p := g.let(memory.typ, "getelementptr i8, %v, %v", memory, g.cast("zext", isOdd, i32))
	t := oneOf(g, i32, i64, i32.times(4))
	g.observe(g.digest(g.let(t, "load %v, %v, align 1", t, p)))
	g.emit("call void %s(%v)", callee, isOdd)
	g.observe(g.digest(g.let(t, "load %s%v, %v, align 16", g.maybe("volatile "), t, p)))
}
