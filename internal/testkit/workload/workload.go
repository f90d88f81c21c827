// Package workload makes LLVM IR of any size for benchmarks, each kind large in one way.
package workload

import (
	"bytes"
	"fmt"
	"strings"
)

// A Shape makes a module whose length is in proportion to n.
type Shape struct {
	Name  string
	write func(w *writer, n int)
}

// Shapes lists the ways in which an input can be large.
var Shapes = []Shape{
	{"functions", manyFunctions},
	{"huge-block", hugeBlock},
	{"stencil", stencil},
	{"blocks", manyBlocks},
	{"loop-nest", loopNest},
	{"wide-phi", widePhi},
	{"wide-switch", wideSwitch},
	{"early-exits", earlyExits},
	{"wide-vector", wideVector},
	{"initializer", largeInitializer},
}

// Make returns a module of about n instructions.
func (s Shape) Make(n int) []byte {
	w := new(writer)
	w.line(`target triple = "nvptx64-nvidia-cuda"`)
	w.line("declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()")
	s.write(w, n)
	return w.Bytes()
}

type writer struct{ bytes.Buffer }

func (w *writer) line(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

// step writes text with # replaced by i, and ^ and ~ by the numbers before and after it.
func (w *writer) step(i int, text string) {
	strings.NewReplacer("#", fmt.Sprint(i), "^", fmt.Sprint(i-1), "~", fmt.Sprint(i+1)).WriteString(w, text+"\n")
}

func (w *writer) kernel() {
	w.line("define ptx_kernel void @k(ptr %%in, ptr %%out, i32 %%n) {\nentry:")
	w.line("  %%x0 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()")
}

func (w *writer) finish(result string) {
	w.line("  store i32 %s, ptr %%out\n  ret void\n}", result)
}

func manyFunctions(w *writer, n int) {
	for i := range n / 20 {
		w.step(i, `define ptx_kernel void @dot#(ptr noalias %a, ptr noalias %b, ptr %out, i32 %n) {
entry:
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %row = mul nsw i32 %tid, %n
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ #.0, %entry ], [ %more, %loop ]
  %at = add nsw i32 %row, %i
  %p = getelementptr inbounds float, ptr %a, i32 %at
  %q = getelementptr inbounds float, ptr %b, i32 %i
  %x = load float, ptr %p
  %y = load float, ptr %q
  %product = fmul contract float %x, %y
  %more = fadd contract float %sum, %product
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  %r = getelementptr inbounds float, ptr %out, i32 %tid
  store float %more, ptr %r
  ret void
}`)
	}
}

func hugeBlock(w *writer, n int) {
	w.kernel()
	for i := 1; i <= n/6; i++ {
		w.step(i, `  %p# = getelementptr i32, ptr %in, i64 #
  %v# = load i32, ptr %p#
  %m# = mul i32 %x^, %v#
  %x# = xor i32 %m#, #
  %q# = getelementptr i32, ptr %out, i64 #
  store i32 %x#, ptr %q#`)
	}
	w.finish("0")
}

// stencil is a loop as clang leaves it: many related addresses, float arithmetic and metadata.
func stencil(w *writer, n int) {
	points := max(n/24, 1)
	w.kernel()
	w.step(0, `  %scale = sitofp i32 %n to float
  br label %loop
loop:
  %row = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s0 = uitofp nneg i32 %row to float`)
	for i := 1; i <= points; i++ {
		w.step(i, `  %y# = add nsw i32 %row, #
  %start# = mul nsw i32 %y#, %n
  %at# = add nsw i32 %start#, %x0
  %index# = sext i32 %at# to i64
  %p# = getelementptr inbounds float, ptr %in, i64 %index#
  %q# = getelementptr inbounds nuw i8, ptr %p#, i64 4
  %a# = load float, ptr %p#, align 4, !tbaa !0
  %b# = load float, ptr %q#, align 4, !tbaa !0
  %d# = fsub contract float %a#, %b#
  %w# = fmul contract float %d#, 0x3FD5555560000000
  %t# = fadd contract float %s^, %w#
  %u# = tail call contract float @llvm.fma.f32(float %t#, float %a#, float %d#)
  %m# = fmul contract float %u#, %t#
  %e# = fsub contract float %m#, %w#
  %c# = fcmp contract olt float %e#, 1.000000e+00
  %s# = select i1 %c#, float %e#, float %t#
  %shifted# = shl nuw nsw i32 %y#, 2
  %mixed# = xor i32 %shifted#, %x0
  %masked# = and i32 %mixed#, 1023
  %slot# = zext nneg i32 %masked# to i64
  %r# = getelementptr inbounds nuw [4 x float], ptr %out, i64 %slot#, i64 1`)
		if i%8 == 0 {
			w.step(i, "  %z# = fdiv contract float %s#, %scale\n  store float %z#, ptr %r#, align 4, !tbaa !0")
		}
	}
	w.step(points, `  store float %s#, ptr %r#, align 4, !tbaa !0
  %next = add nuw nsw i32 %row, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:`)
	w.finish("0")
	w.line(`declare float @llvm.fma.f32(float, float, float)
!0 = !{!1, !1, i64 0}
!1 = !{!"float", !2, i64 0}
!2 = !{!"types"}`)
}

func manyBlocks(w *writer, n int) {
	w.kernel()
	w.line("  br label %%b0\nb0:")
	for i := 1; i <= n/7; i++ {
		w.step(i, `  %c# = icmp ugt i32 %x^, #
  br i1 %c#, label %t#, label %b#
t#:
  %v# = load volatile i32, ptr %in
  %s# = add i32 %x^, %v#
  %m# = mul i32 %s#, %n
  br label %b#
b#:
  %x# = phi i32 [ %x^, %b^ ], [ %m#, %t# ]`)
	}
	w.finish(fmt.Sprintf("%%x%d", n/7))
}

func loopNest(w *writer, n int) {
	depth := n / 7
	w.kernel()
	w.line("  br label %%h0\nh0:\n  br label %%h1")
	for i := 1; i <= depth; i++ {
		w.step(i, `h#:
  %i# = phi i32 [ 0, %h^ ], [ %next#, %l# ]
  %x# = add i32 %x^, %i#
  br label %h~`)
	}
	w.step(depth, "h~:\n  store volatile i32 %x#, ptr %out\n  br label %l#")
	for i := depth; i >= 1; i-- {
		w.step(i, `l#:
  %next# = add i32 %i#, 1
  %again# = icmp ult i32 %next#, %n
  br i1 %again#, label %h#, label %l^`)
	}
	w.line("l0:")
	w.finish("0")
}

func widePhi(w *writer, n int) {
	width := n / 4
	w.kernel()
	w.line("  br label %%b1")
	for i := 1; i <= width; i++ {
		w.step(i, `b#:
  %x# = load volatile i32, ptr %in
  %c# = icmp eq i32 %x#, %x^
  br i1 %c#, label %join, label %b~`)
	}
	w.step(width, "b~:\n  br label %join\njoin:\n  %r = phi i32 [ 0, %b~ ]")
	for i := 1; i <= width; i++ {
		w.step(i, "    , [ %x#, %b# ]")
	}
	w.finish("%r")
}

func wideSwitch(w *writer, n int) {
	width := n / 4
	w.kernel()
	w.line("  switch i32 %%n, label %%join [")
	for i := 1; i <= width; i++ {
		w.line("    i32 %d, label %%b%d", 3*i+i%3, i)
	}
	w.line("  ]")
	for i := 1; i <= width; i++ {
		w.step(i, "b#:\n  %x# = mul i32 %x0, #\n  br label %join")
	}
	w.line("join:\n  %%r = phi i32 [ 0, %%entry ]")
	for i := 1; i <= width; i++ {
		w.step(i, "    , [ %x#, %b# ]")
	}
	w.finish("%r")
}

// earlyExits has as many variables as exits, and reads them all where the exits meet.
func earlyExits(w *writer, n int) {
	count := n / 8
	w.kernel()
	for i := 1; i <= count; i++ {
		w.step(i, "  %v# = alloca i32\n  store i32 0, ptr %v#")
	}
	w.line("  br label %%b1")
	for i := 1; i <= count; i++ {
		w.step(i, `b#:
  %y# = load volatile i32, ptr %in
  store i32 %y#, ptr %v#
  %c# = icmp eq i32 %y#, #
  br i1 %c#, label %exit, label %b~`)
	}
	w.step(count, "b~:\n  br label %exit\nexit:")
	for i := 1; i <= count; i++ {
		w.step(i, "  %z# = load i32, ptr %v#\n  %x# = xor i32 %x^, %z#")
	}
	w.finish(fmt.Sprintf("%%x%d", count))
}

func wideVector(w *writer, n int) {
	lanes := max(n/4, 1)
	w.step(lanes, "declare i32 @llvm.vector.reduce.xor.v#i32(<# x i32>)")
	w.kernel()
	w.step(lanes, `  %v = load <# x i32>, ptr %in, align 16
  %squares = mul <# x i32> %v, %v
  store <# x i32> %squares, ptr %in, align 16
  %r = call i32 @llvm.vector.reduce.xor.v#i32(<# x i32> %squares)`)
	w.finish("%r")
}

func largeInitializer(w *writer, n int) {
	w.line("@target = global i32 0\n@table = global [%d x { i32, i16, ptr }] [", n+1)
	for i := range n {
		w.line("  { i32, i16, ptr } { i32 %d, i16 %d, ptr @target },", i*7919, i%30000)
	}
	w.line("  { i32, i16, ptr } zeroinitializer ]")
}
