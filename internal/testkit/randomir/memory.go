package randomir

import (
	"fmt"
	"slices"
	"strings"
)

// alignment returns that of an offset from a pointer in scope.
func alignment(offset int64) int64 { return (offset | 16) & -(offset | 16) }

func (g *generator) alloca(size int) value {
	v := value{g.name("%v"), pointer(generic, size)}
	g.allocas = append(g.allocas, fmt.Sprintf("  %s = alloca [%d x i8], align 16", v.name, size))
	return v
}

// slice returns a thread's part of an array.
func (g *generator) slice(all, thread value) value {
	return g.let(all.typ, "getelementptr inbounds [%d x i8], %v, %v", span, all, thread)
}

func (g *generator) offset(p value, bytes int) value {
	return g.let(p.typ, "getelementptr %si8, %v, i32 %d", g.maybe("inbounds "), p, bytes)
}

func (g *generator) toGeneric(p value) value {
	t := pointer(generic, p.size)
	t.readOnly = p.readOnly
	return g.cast("addrspacecast", p, t)
}

// pointer returns a pointer in scope to a whole span.
func (g *generator) pointer(toWrite bool) value {
	return oneOf(g, slices.DeleteFunc(slices.Clone(g.scope), func(v value) bool { return v.size != span || toWrite && v.readOnly })...)
}

// table defines random bytes that nothing writes, and returns their address.
func (g *generator) table() value {
	var bytes strings.Builder
	for range span + 16 {
		fmt.Fprintf(&bytes, `\%02X`, g.IntN(256))
	}
	p := value{g.name("@table"), pointer(oneOf(g, global, constant), span)}
	p.readOnly = true
	fmt.Fprintf(&g.globals, "%s = internal addrspace(%d) %s [%d x i8] c\"%s\", align 16\n", p.name, p.space, oneOf(g, "constant", "global"), span+16, &bytes)
	return p
}

// initialised loads from a variable whose initial value has numbers and addresses.
func (g *generator) initialised() {
	name, data, table, s := g.name("@data"), g.constant(g.anyType()), g.table(), oneOf(g, global, constant)
	loaded := pointer(generic, span)
	loaded.readOnly = true
	address := func(offset int) string {
		return fmt.Sprintf("ptr addrspacecast (%v getelementptr (i8, %v, i32 %d) to ptr)", table.typ, table, offset)
	}
	layout := fmt.Sprintf("{ i8, %v, [2 x ptr] }", data.typ)
	fmt.Fprintf(&g.globals, "%s = %saddrspace(%d) global %s { i8 1, %v, [2 x ptr] [%s, %s] }\n", name, g.maybe("internal "), s, layout, data, address(16), address(0))
	t := pointer(s, 0)
	g.offer(g.let(data.typ, "load %v, %v", data.typ, g.let(t, "getelementptr %s, %v %s, i32 0, i32 1", layout, t, name)))
	p := g.let(loaded, "load ptr, %v", g.let(t, "getelementptr %s, %v %s, i32 0, i32 2, %v", layout, t, name, g.below(i32, 2)))
	g.keep(p)
	g.offer(g.let(i32, "load i32, %v", p))
}

// choosePointer makes a pointer whose address space is not evident.
func (g *generator) choosePointer() {
	p := g.toGeneric(g.pointer(false))
	switch g.IntN(5) {
	case 0:
		p = g.cast("inttoptr", g.cast("ptrtoint", p, i64), p.typ)
	case 1:
		slot := g.alloca(8)
		g.emit("store %s%v, %v", g.maybe("volatile "), p, slot)
		p = g.let(p.typ, "load ptr, %v", slot)
	default:
		other := g.toGeneric(g.pointer(!p.readOnly))
		p = g.choose(g.condition(), p, other)
		g.offer(g.compare("icmp eq", p, other))
	}
	g.keep(p)
	g.scatter(p)
}

// access loads or stores a value at p, which is aligned to no more than align.
func (g *generator) access(t typ, p value, align int64, isStore bool) {
	volatile := ""
	if g.oneIn(25) {
		volatile = "volatile "
	}
	if align = min(align, oneOf[int64](g, 16, 16, 16, 16, 4, 1)); isStore && !p.readOnly {
		g.emit("store %s%v, %v, align %d", volatile, g.definite(g.operand(t)), p, align)
	} else {
		g.offer(g.let(t, "load %s%v, %v, align %d", volatile, t, p, align))
	}
}

// scatter makes a few accesses of any types, which overlap, at the start of p.
func (g *generator) scatter(p value) {
	for range 1 + g.IntN(4) {
		if t := g.plainType(); t.width()/8 <= p.size {
			at := g.IntN(min(p.size-t.width()/8, 24)+1) &^ oneOf(g, 0, 3, t.room()-1)
			g.access(t, g.offset(p, at), alignment(int64(at)), g.oneIn(2))
		}
	}
}

func (g *generator) neighbours() {
	t, once := g.indexType(), [2]int{1, 1}
	x := g.steady(t, g.pair(g.edge(t), 4), once)
	if g.oneIn(3) {
		g.assume(x)
		g.emit(`call void @llvm.assume(i1 true) [ "align"(%v, i64 16) ]`, g.pointer(false))
	}
	g.accesses(x, g.invariants(t, once), true)
}

// accesses goes through memory at indices that are made from x.
func (g *generator) accesses(x series, invariants []series, mayStore bool) {
	p := g.pointer(false)
	for range 1 + g.IntN(2) {
		p = oneOf(g, p, g.pointer(false))
		for tries := 0; tries < 8; tries++ {
			lines, scope, budget := len(g.lines), len(g.scope), g.budget
			if g.row(p, g.scramble(x, invariants), mayStore) {
				break
			}
			g.lines, g.scope, g.budget = g.lines[:lines], g.scope[:scope], budget
		}
	}
}

// row accesses the elements next to an index, unless they lie too far apart for the memory behind p.
func (g *generator) row(p value, x series, mayStore bool) bool {
	t, withZeros, isNarrow := g.plainType(), g.oneIn(2), g.oneIn(2)
	size, op := int64(t.room()), oneOf(g, "add", "add", "add", "or")
	if !isNarrow {
		x = g.convert(x, i64, withZeros)
	}
	var indices []series
	var all []int64
	for _, k := range g.Perm(oneOf(g, 1, 1, 2, 2, 3, 4, 4, 8)) {
		index := x
		if k > 0 {
			index = g.compute(op, x, x.literal(int64(k)))
		}
		if withZeros || g.oneIn(2) {
			index = g.convert(index, i64, withZeros)
		}
		indices, all = append(indices, index), append(all, index.samples...)
	}
	low, high := slices.Min(all), slices.Max(all)
	if low < -1<<40 || high > 1<<40 || (high-low+1)*size > span-16 {
		return false
	}
	base, shift, flags := p, oneOf(g, 0, 0, 0, g.Int64N(16)), g.maybe("inbounds ")
	if low < 0 || (high+1)*size > span-16 {
		shift, flags = shift-low*size, ""
	}
	if shift != 0 {
		base = g.let(p.typ, "getelementptr i8, %v, i64 %d", p, shift)
	}
	isStore := mayStore && g.oneIn(2)
	for _, index := range indices {
		align := int64(16)
		for _, n := range index.samples {
			align = min(align, alignment(shift+n*size))
		}
		g.access(t, g.let(p.typ, "getelementptr %s[%d x i8], %v, %v", flags, size, base, index.value), align, isStore)
		if mayStore && g.oneIn(8) {
			g.scatter(oneOf(g, p, g.pointer(false)))
		}
	}
	return true
}

// stackSlot uses a small alloca, which the compiler can take apart.
func (g *generator) stackSlot() {
	slot := g.alloca(oneOf(g, 4, 8, 16, 1+g.IntN(40)))
	if g.oneIn(2) {
		g.emit("call void @llvm.memset(%v, %v, i32 %d, i1 false)", slot, g.operand(i8), slot.size)
	} else {
		g.emit("call void @llvm.memcpy(%v, %v, i32 %d, i1 false)", slot, g.pointer(false), slot.size)
	}
	g.scatter(slot)
	if g.oneIn(2) {
		g.statement()
	}
	g.access(i8, g.let(slot.typ, "getelementptr i8, %v, %v", slot, g.below(i32, slot.size)), 1, g.oneIn(2))
	g.scatter(slot)
	g.emit("call void @llvm.memcpy(%v, %v, i32 %d, i1 false)", g.pointer(true), slot, slot.size)
}

// roundTrip stores and loads a value of any type, and then overwrites the padding that it left undefined.
func (g *generator) roundTrip() {
	t, at := g.anyType(), oneOf(g, 0, 0, g.IntN(16))
	if t.room() > span/2 {
		return
	}
	p, align := g.offset(g.pointer(true), at), alignment(int64(at))
	g.emit("store %v, %v, align %d", g.operand(t), p, align)
	g.offer(g.let(t, "load %s%v, %v, align %d", g.maybe("volatile "), t, p, align))
	g.emit("call void @llvm.memset(%v, %v, i32 %d, i1 false)", p, g.variable(i8), t.room())
}

func (g *generator) transfer() {
	place := func(p value, from int) string {
		at := from + g.IntN(32)&^oneOf(g, 0, 3, 15)
		return fmt.Sprintf("%v align %d %s", p.typ, alignment(int64(at)), g.offset(p, at).name)
	}
	p, length := g.pointer(true), g.below(oneOf(g, i32, i64), oneOf(g, 20, 70, 200))
	switch g.IntN(3) {
	case 0:
		g.emit("call void @llvm.memset(%s, %v, %v, i1 false)", place(p, 0), g.operand(i8), length)
	case 1:
		g.emit("call void @llvm.memmove(%s, %s, %v, i1 false)", place(p, 0), place(oneOf(g, p, g.toGeneric(p), g.pointer(false)), 0), length)
	default:
		g.emit("call void @llvm.memcpy(%s, %s, %v, i1 false)", place(p, 0), place(g.pointer(false), span/2), length)
	}
}

// atomic changes memory that no other thread touches, so that the old value is certain.
func (g *generator) atomic() {
	t := oneOf(g, i8, i16, i32, i32, i64)
	p, order := g.offset(g.pointer(true), t.bits/8*g.IntN(6)), oneOf(g, "monotonic", "monotonic", "acquire", "seq_cst")
	if g.oneIn(4) {
		expected := g.choose(g.condition(), g.let(t, "load atomic %v, %v %s, align %d", t, p, order, t.bits/8), g.operand(t))
		pair := typ{class: aggregates, scalar: fmt.Sprintf("{ %v, i1 }", t), fields: []typ{t, i1}}
		g.offer(g.let(pair, "cmpxchg %v, %v, %v %s monotonic", p, expected, g.operand(t), order))
		return
	}
	op := oneOf(g, "xchg", "add", "sub", "and", "nand", "or", "xor", "min", "max", "umin", "umax", "uinc_wrap", "udec_wrap")
	g.offer(g.let(t, "atomicrmw %s %v, %v %s", op, p, g.operand(t), order))
}
