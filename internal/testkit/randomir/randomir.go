// Package randomir makes random programs in LLVM IR that have exactly one right result, and finds it by interpretation.
//
// A program is a kernel @test, for one block of threads, that takes a zeroed buffer. Each place that observes a value
// adds a hash of it to one word at the start of the buffer, so a wrong word says where to look. Of the compiler the
// package uses only the reader and the data layout, and so it shares none of the passes' mistakes.
package randomir

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

const (
	maxThreads = 64
	span       = 512 // bytes that a thread has to itself in each address space
	slots      = 64  // words that take observations

	// ResultSize is how many bytes at the start of the buffer make the result.
	ResultSize = 4 * slots
	// BufferSize is the size of the kernel's buffer, whose rest is scratch memory.
	BufferSize = ResultSize + (maxThreads+1)*span
)

// A Program is a module, and the number of threads that run its kernel.
type Program struct {
	IR      string
	Threads int
	Seed    uint64
}

// A generator is the state of one module.
type generator struct {
	*rand.Rand
	*function // the one being written

	threads      int
	palette      []typ // most values have one of these types, so that they feed each other
	globals      strings.Builder
	names        int
	observations int
	budget       int // instructions left before no more statements are begun
}

// Generate returns the program for a seed.
func Generate(seed uint64) Program {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), budget: 600}
	g.threads = oneOf(g, 5, 7, 12, 5, 7, 12, 40, maxThreads) // few are enough for most faults, and are quicker
	g.palette = []typ{i32, g.scalarType(), g.numberType(), g.numberType(), g.numberType()}
	g.palette = append(g.palette, g.aggregateType(1))
	g.kernel()
	return Program{fmt.Sprintf(prelude, span, maxThreads, oneOf(g, "noinline", "noinline", "nounwind")) + g.globals.String(), g.threads, seed}
}

const prelude = `target triple = "nvptx64-nvidia-cuda"

@shared = internal addrspace(3) global [%[2]d x [%[1]d x i8]] undef, align 16
@global = internal addrspace(1) global [%[2]d x [%[1]d x i8]] zeroinitializer, align 16

define internal void @observe(ptr %%out, i32 %%slot, i64 %%x) %[3]s {
  %%tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %%wide = zext i32 %%tid to i64
  %%upper = lshr i64 %%x, 29
  %%folded = xor i64 %%x, %%upper
  %%salted = add i64 %%folded, %%wide
  %%product = mul i64 %%salted, -7046029254386353131
  %%high = lshr i64 %%product, 32
  %%mixed = xor i64 %%high, %%product
  %%hash = trunc i64 %%mixed to i32
  %%word = getelementptr i32, ptr %%out, i32 %%slot
  atomicrmw add ptr %%word, i32 %%hash monotonic
  ret void
}

; Returns a hash of a thread's memory, and fills it anew.
define internal i64 @refill(ptr %%memory, i32 %%seed) noinline {
entry:
  %%first = zext i32 %%seed to i64
  br label %%loop
loop:
  %%at = phi i32 [ 0, %%entry ], [ %%next, %%loop ]
  %%state = phi i64 [ %%first, %%entry ], [ %%new, %%loop ]
  %%hash = phi i64 [ 0, %%entry ], [ %%sum, %%loop ]
  %%word = getelementptr i8, ptr %%memory, i32 %%at
  %%old = load i64, ptr %%word
  %%scaled = mul i64 %%hash, 1099511628211
  %%sum = add i64 %%scaled, %%old
  %%product = mul i64 %%state, 6364136223846793005
  %%new = add i64 %%product, 1442695040888963407
  store i64 %%new, ptr %%word
  %%next = add i32 %%at, 8
  %%done = icmp eq i32 %%next, %[1]d
  br i1 %%done, label %%exit, label %%loop, !llvm.loop !0
exit:
  ret i64 %%sum
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}

`

func (g *generator) kernel() {
	g.begin(0)
	g.isUniform = true
	scratch := g.let(pointer(generic, span), "getelementptr inbounds i8, ptr %%out, i32 %d", ResultSize+span)
	memories := []value{
		g.slice(value{name: "@shared", typ: pointer(shared, span)}, g.tid),
		g.slice(value{name: "@global", typ: pointer(global, span)}, g.tid),
		g.slice(scratch, g.tid),
		g.alloca(span),
	}
	refill := func(memory value) value {
		return g.let(i64, "call i64 @refill(%v, %v)", g.toGeneric(memory), g.let(i32, "add %v, %d", g.tid, g.Int32()))
	}
	for _, memory := range memories {
		refill(memory)
		g.keep(memory)
		g.keep(g.toGeneric(memory))
	}
	g.keep(g.table())
	g.offer(g.let(i64, "load i64, %v", oneOf(g, memories...)))
	for g.budget > 0 {
		g.statement()
		g.observeUnused()
	}
	for _, memory := range memories {
		g.observe(refill(memory))
	}
	if g.oneIn(3) {
		g.leaveEarly()
	}
	g.emit("ret void")
	g.finish(fmt.Sprintf("ptx_kernel void @test(ptr %s%%out)", oneOf(g, "", "noalias ", "align 16 ")))
}

// A rule is one way to continue a program, and how often it is taken.
type rule struct {
	weight int
	apply  func(*generator)
}

func (g *generator) follow(rules []rule) {
	total := 0
	for _, r := range rules {
		total += r.weight
	}
	n := g.IntN(total)
	for _, r := range rules {
		if n -= r.weight; n < 0 {
			r.apply(g)
			return
		}
	}
}

func (g *generator) statement() {
	const maxDepth = 3
	if g.depth == maxDepth || g.budget <= 0 {
		g.operation()
		return
	}
	g.depth++
	g.follow([]rule{
		{10, (*generator).operations},
		{5, (*generator).tangle},
		{5, (*generator).walk},
		{4, (*generator).neighbours},
		{2, (*generator).stackSlot},
		{2, (*generator).roundTrip},
		{2, (*generator).transfer},
		{2, (*generator).atomic},
		{2, (*generator).choosePointer},
		{2, (*generator).initialised},
		{4, (*generator).call},
		{1, (*generator).variadicCall},
		{3, (*generator).exchange},
		{3, (*generator).repetition},
		{2, (*generator).stencil},
		{2, (*generator).restricted},
		{2, (*generator).stackArrays},
		{1, (*generator).halfArithmetic},
		{6, (*generator).hazard},
	})
	g.depth--
}

func oneOf[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

// maybe returns text half of the time.
func (g *generator) maybe(text string) string { return oneOf(g, text, "") }

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}
