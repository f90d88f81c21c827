package read_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/ptxc/ptxc/internal/read"
	"github.com/ptxc/ptxc/internal/testkit/irtest"
	"github.com/ptxc/ptxc/ir"
)

// spellings pairs a text with a plainer one that must give the same module. Those marked typed suit llir too.
var spellings = []struct {
	name, text, plain string
	typed             bool
}{
	{name: "free layout and comments",
		text: `define /* { " */ i32 @f(i32) { %2 = add i32 %0, 1 br label %x x: ; } "
			ret i32 %2 } define void @g() { ret void }`,
		plain: "define i32 @f(i32 %a) {\n%b = add i32 %a, 1\nbr label %x\nx:\nret i32 %b\n}\ndefine void @g() {\nret void\n}"},
	{name: "braces in strings",
		text:  "define void @f() {\n%\"}\" = call {i32, i32} asm \"{\n}\n;}\", \"=r,=r\"()\nret void\n}",
		plain: `define void @f() { call {i32, i32} asm "\7B\0A\7D\0A\3B\7D", "=r,=r"() ret void }`},
	{name: "gaps in numbers",
		text:  `define i8 @f(i8 %7) { 9: br label %4000000000 4000000000: add i8 %7, 1 ret i8 %4000000001 }`,
		plain: `define i8 @f(i8 %a) { br label %b b: %c = add i8 %a, 1 ret i8 %c }`},
	{name: "types ahead of their definitions", typed: true,
		text: `@g = global %a zeroinitializer
			%a = type { %b, { %c }* } %b = type [2 x i8] %c = type { %a, %c* } @h = external global %c`,
		plain: `@g = global { [2 x i8], ptr } zeroinitializer @h = external global { { [2 x i8], ptr }, ptr }`},
	{name: "typed pointers", typed: true,
		text: `define i8 addrspace(1)* @f(i32 addrspace(1)* %p, {i64}* byval %q, i32 (i8*, ...)* %g) {
			%r = bitcast i32 addrspace(1)* %p to i8 addrspace(1)*
			%n = call i32 (i8*, ...) %g(i8* null, i32 1)
			%old = atomicrmw add i32 addrspace(1)* %p, i32 %n monotonic, align 4
			ret i8 addrspace(1)* %r }`,
		plain: `define ptr addrspace(1) @f(ptr addrspace(1) %p, ptr byval({i64}) %q, ptr %g) {
			%n = call i32 (ptr, ...) %g(ptr null, i32 1)
			%old = atomicrmw add ptr addrspace(1) %p, i32 %n monotonic, align 4
			ret ptr addrspace(1) %p }`},
	{name: "blocks out of order, and repeated predecessors", typed: true,
		text: `define i32 @f(i32 %x) { e: br label %a
			c: %p = phi i32 [%y, %a], [%y, %a], [7, %dead] ret i32 %p
			dead: br label %c
			a: %y = add i32 %x, 1 switch i32 %y, label %c [i32 1, label %c] }`,
		plain: `define i32 @f(i32 %x) { br label %a a: %y = add i32 %x, 1 switch i32 %y, label %c [i32 1, label %c]
			c: %p = phi i32 [%y, %a] ret i32 %p }`},
	{name: "paths into aggregates", typed: true,
		text: `define i8 @f({i1, [2 x i8]} %s) { %t = insertvalue {i1, [2 x i8]} %s, i8 3, 1, 0
			%u = extractvalue {i1, [2 x i8]} %t, 1, 1, !note !{} ret i8 %u }`,
		plain: `define i8 @f({i1, [2 x i8]} %s) { %a = extractvalue {i1, [2 x i8]} %s, 1 %b = insertvalue [2 x i8] %a, i8 3, 0
			%t = insertvalue {i1, [2 x i8]} %s, [2 x i8] %b, 1 %c = extractvalue {i1, [2 x i8]} %t, 1
			%u = extractvalue [2 x i8] %c, 1 ret i8 %u }`},
	{name: "exceptions", typed: true,
		text: `declare i32 @g(...) define i32 @f() personality i32 (...)* @g { e: %x = invoke i32 (...) @g() to label %ok unwind label %bad
			ok: ret i32 %x
			bad: %p = phi i32 [1, %e] %l = landingpad {i8*, i32} cleanup catch i8* null resume {i8*, i32} %l }`,
		plain: `declare i32 @g(...) define i32 @f() { %x = call i32 (...) @g() br label %ok ok: ret i32 %x }`},
	{name: "arrays", typed: true,
		text:  `@a = global [2 x i8] [i8 104, i8 -1] @z = global [2 x float] [float 0.0, float 0.0] @u = global [2 x i8] [i8 1, i8 undef]`,
		plain: `@a = global [2 x i8] c"h\FF" @z = global [2 x float] zeroinitializer @u = global [2 x i8] [i8 1, i8 poison]`},
	{name: "integers",
		text:  `@a = global {i128, i16, i16, <2 x i8>} {i128 -1, i16 u0xFF, i16 s0xFE, <2 x i8> splat (i8 3)}`,
		plain: `@a = global {i128, i16, i16, <2 x i8>} {i128 340282366920938463463374607431768211455, i16 255, i16 -2, <2 x i8> <i8 3, i8 3>}`},
	{name: "aliases", typed: true,
		text: `@g = addrspace(1) global i32 0 @a = alias i8, bitcast (i32 addrspace(1)* @g to i8 addrspace(1)*)
			@b = alias i32, getelementptr (i32, i32 addrspace(1)* @g, i64 1)`,
		plain: `@g = addrspace(1) global i32 0 @a = alias i8, ptr addrspace(1) @g
			@b = alias i32, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @g, i64 1)`},
	{name: "constant expressions",
		text: `@g = global i8 0 define i64 @f() {
			ret i64 add nuw (i64 ptrtoaddr (ptr getelementptr inbounds inrange(0, 8) (i8, ptr @g, i64 1) to i64), i64 2) }`,
		plain: `@g = global i8 0 define i64 @f() {
			%p = getelementptr inbounds i8, ptr @g, i64 1 %i = ptrtoint ptr %p to i64 %r = add nuw i64 %i, 2 ret i64 %r }`},
	{name: "what has no bearing",
		text: `source_filename = "a" $c = comdat any ^0 = module: (path: "a", hash: (0, 0)) ^1 = flags: 8
			@v = dso_local global i8 0, section "s", comdat($c), !future !1 #0
			declare !dbg !1 future_cc noalias_soon void @g(ptr future(1, "x") nofpclass(nan)) future(a: b) #9
			define hidden void @f(ptr %p) comdat($c) !future !{} {
			  #dbg_value(ptr %p, !1, !DIExpression(), !1)
			  notail call void @g(ptr future %p) future
			    nounwind [ "bundle"(i32 1) ], !future !1
			  call void @llvm.dbg.value(metadata ptr %p, metadata !1, metadata !DIExpression(DW_OP_deref))
			  ret void
			  uselistorder ptr %p, { 1, 0 }
			}
			uselistorder ptr @g, { 1, 0 }
			attributes #0 = { future=3 } !1 = distinct !Future(a: b | c, d: !{}) !named = !{!1}`,
		plain: `@v = global i8 0 declare void @g(ptr) define void @f(ptr %p) { call void @g(ptr %p) ret void }`},
	{name: "no space before the x of a type",
		text:  `@g = global [2x <4x i8>] zeroinitializer`,
		plain: `@g = global [2 x <4 x i8>] zeroinitializer`},
	{name: "constant offsets of zero",
		text:  `declare void @g() define void @f() { call void getelementptr inbounds (i8, ptr @g, i64 0)() ret void }`,
		plain: `declare void @g() define void @f() { call void @g() ret void }`},
	{name: "odd suffixes",
		text: `define float @f(float %x, ptr %p) { %y = call float @llvm.sqrt.float(float %x)
			%z = call float @llvm.fabs.f64.1(float %y) call void @llvm.memset.any(ptr %p, i8 0, i32 4, i1 false) ret float %z }`,
		plain: `define float @f(float %x, ptr %p) { %y = call float @llvm.sqrt.f32(float %x)
			%z = call float @llvm.fabs.f32(float %y) call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 4, i1 false) ret float %z }`},
	{name: "frames", typed: true,
		text: `declare i8* @llvm.returnaddress(i32) declare i8* @llvm.frameaddress.p0i8(i32) declare void @g(i8*, i8*)
			define void @f() { %r = call i8* @llvm.returnaddress(i32 0) %s = call i8* @llvm.frameaddress.p0i8(i32 1)
			call void @g(i8* %r, i8* %s) ret void }`,
		plain: `declare void @g(ptr, ptr) define void @f() { call void @g(ptr null, ptr null) ret void }`},
	{name: "type tests",
		text: `define {ptr, i1} @f(ptr %p) { %t = call i1 @llvm.type.test(ptr %p, metadata !"A") call void @llvm.assume(i1 %t)
			%u = call i1 @llvm.public.type.test(ptr %p, metadata !{}) call void @llvm.assume(i1 %u)
			%e = call {ptr, i1} @llvm.type.checked.load(ptr %p, i32 8, metadata !"A") ret {ptr, i1} %e }`,
		plain: `define {ptr, i1} @f(ptr %p) { %a = getelementptr i8, ptr %p, i32 8 %e = load ptr, ptr %a
			%r = insertvalue {ptr, i1} undef, ptr %e, 0 %s = insertvalue {ptr, i1} %r, i1 true, 1 ret {ptr, i1} %s }`},
	{name: "convergence tokens",
		text: `declare void @g() define void @f() { %e = call token @llvm.experimental.convergence.entry() br label %l
			l: %t = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %e) ]
			%a = call token @llvm.experimental.convergence.anchor()
			call void @g() convergent [ "convergencectrl"(token %t) ] br label %l }`,
		plain: `declare void @g() define void @f() { br label %l l: call void @g() convergent br label %l }`},
	{name: "indirect operands before elementtype", typed: true,
		text:  `define i8 @f(i32* %p) { %x = call i8 asm "", "=r,r,*m"(i32* %p, i32* %p) ret i8 %x }`,
		plain: `define i8 @f(ptr %p) { %x = call i8 asm "", "=r,r,*m"(ptr %p, ptr elementtype(i32) %p) ret i8 %x }`},
	{name: "a lifetime that may be of any slot",
		text: `define void @f(i1 %c) { %a = alloca i8 %b = alloca i8 call void @llvm.lifetime.end.p0(i64 1, ptr %a)
			%p = select i1 %c, ptr %a, ptr %b call void @llvm.lifetime.start.p0(i64 1, ptr %p) ret void }`,
		plain: `define void @f(i1 %c) { %a = alloca i8 %b = alloca i8 %p = select i1 %c, ptr %a, ptr %b ret void }`},
	{name: "memory effects",
		text: `declare void @a() memory(none) declare void @b(ptr captures(none), ptr captures(address)) memory(argmem: read)
			declare void @c() #0 attributes #0 = { memory(read, inaccessiblemem: write) }`,
		plain: `declare void @a() readnone declare void @b(ptr nocapture, ptr) argmemonly readonly declare void @c()`},
	{name: "annotations", typed: true,
		text: `define void @k(i8* %p) { ret void } !nvvm.annotations = !{!0, !1}
			!0 = !{void (i8*)* @k, !"kernel", i32 1, !"maxnreg", i32 32} !1 = !{null, !"align", i32 8}`,
		plain: `define ptx_kernel void @k(ptr %p) "nvvm.maxnreg"="32" { ret void }`},
}

func printed(t *testing.T, text string, opts read.Options) string {
	t.Helper()
	m, err := read.Module("in.ll", []byte(text), opts)
	if err != nil {
		t.Fatal(err)
	}
	for _, g := range m.Globals() {
		body, err := g.Load()
		if err != nil {
			t.Fatal(err)
		}
		g.SetBody(body)
	}
	return irtest.Print(t, m)
}

func TestSpellings(t *testing.T) {
	for _, c := range spellings {
		t.Run(c.name, func(t *testing.T) {
			native := read.Options{Reader: read.Native}
			want := printed(t, c.plain, native)
			got := map[string]string{
				"native":     printed(t, c.text, native),
				"auto":       printed(t, c.text, read.Options{}),
				"lazy":       printed(t, c.text, read.Options{Lazy: true}),
				"read again": printed(t, want, native),
			}
			if c.typed {
				got["llir"] = printed(t, c.text, read.Options{Reader: read.LLIR})
			}
			for way, text := range got {
				if diff := cmp.Diff(want, text); diff != "" {
					t.Errorf("%s (-want +got):\n%s", way, diff)
				}
			}
		})
	}
}

func TestFloats(t *testing.T) {
	for text, want := range map[string]string{
		"half 0xH3C01":                              "3c01",
		"half 0x3FF0000000000000":                   "3c00",
		"half 1.00048828125":                        "3c00", // a tie goes to even
		"half 1.00048828125000000000000001":         "3c01", // rounding to double first would make this a tie
		"half 6.0e-8":                               "1",
		"half 65519.0":                              "7bff",
		"half -1.0e-99999999999999999999":           "8000",
		"bfloat 0xR7F81":                            "7f81",
		"bfloat 1.00390625000000000000000001":       "3f81",
		"bfloat -inf":                               "ff80",
		"float 0.1":                                 "3dcccccd",
		"float 1.00000005960464477539062500000001":  "3f800001",
		"float f0x3B2AAAAB":                         "3b2aaaab",
		"float 0x36A0000000000000":                  "1",
		"float 0x7FF0000020000000":                  "7f800001",
		"float -0x1.8p+1":                           "c0400000",
		"float +inf":                                "7f800000",
		"float -qnan":                               "ffc00000",
		"float +nan(0x3FFFFF)":                      "7fffffff",
		"float +snan(0x1)":                          "7f800001",
		"double -0.0":                               "8000000000000000",
		"double 4.9e-324":                           "1",
		"fp128 0.1":                                 "3ffb999999999999999999999999999a",
		"fp128 1.0e+4000":                           "73e6a3750647fcab18c21ab905450cc3",
		"fp128 0xL00000000000000013FFF000000000000": "3fff0000000000000000000000000001",
		"fp128 f0x3FFF0000000000000000000000000001": "3fff0000000000000000000000000001",
	} {
		f := irtest.Parse(t, "@g = global "+text).Lookup("g").Body()
		if got := f.Big(f.Root()).Text(16); got != want {
			t.Errorf("%s has the bits %s, want %s", text, got, want)
		}
	}
}

const withMetadata = `
define void @f(i32* %p) !dbg !1 {
e:	br label %loop
loop:
	%x = load i32, i32* %p, !tbaa !5, !invariant.load !{}, !dbg !3
	br label %loop, !llvm.loop !8
}
!llvm.module.flags = !{!10}
!0 = !DIFile(filename: "a.cu", directory: "/src")
!1 = distinct !DISubprogram(name: "f", linkageName: "_Z1f", file: !0, line: 3)
!2 = !DILexicalBlockFile(scope: !1, file: !11, discriminator: 0)
!3 = !DILocation(line: 7, column: 2, scope: !2, inlinedAt: !4)
!4 = !DILocation(line: 4, scope: !1)
!5 = !{!6, !6, i64 0}
!6 = !{!"int", !7, i64 0}
!7 = !{!"root"}
!8 = distinct !{!8, !9}
!9 = !{!"llvm.loop.unroll.count", i32 4}
!10 = !{i32 4, !"nvvm-reflect-ftz", i32 1}
!11 = !DIFile(filename: "b.h", directory: "/src")
`

func TestMetadata(t *testing.T) {
	for _, reader := range []read.Reader{read.Native, read.LLIR} {
		m, err := read.Module("in.ll", []byte(withMetadata), read.Options{Reader: reader})
		if err != nil {
			t.Fatal(err)
		}
		f := m.Lookup("f").Body()
		load := f.First(ir.Entry + 1)
		want := &ir.Loc{
			Scope: &ir.Subprogram{Name: "_Z1f", Directory: "/src", File: "b.h"}, Line: 7, Column: 2,
			InlinedAt: &ir.Loc{Scope: &ir.Subprogram{Name: "_Z1f", Directory: "/src", File: "a.cu"}, Line: 4},
		}
		if diff := cmp.Diff(want, f.Loc(load)); diff != "" {
			t.Errorf("reader %d: line (-want +got):\n%s", reader, diff)
		}
		ftz, _ := m.Flag("nvvm-reflect-ftz")
		type facts struct {
			Class, FTZ string
			Flags      ir.Flags
			Unroll     ir.Unroll
			Line       uint32
			Pos        int
		}
		got := facts{f.AliasClass(load), ftz, f.Flags(load), f.Unroll(f.Next(load)), f.Owner().Loc().Line, int(f.Pos(load))}
		if diff := cmp.Diff(facts{"root\x00int\x00", "1", ir.Invariant, 4, 3, strings.Index(withMetadata, "load") + 1}, got); diff != "" {
			t.Errorf("reader %d (-want +got):\n%s", reader, diff)
		}
	}
}

func TestEncodings(t *testing.T) {
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(withMetadata)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	want := printed(t, withMetadata, read.Options{})
	for name, text := range map[string]string{
		"CRLF":             strings.ReplaceAll(withMetadata, "\n", "\r\n"),
		"CR":               "; a comment\r" + strings.ReplaceAll(withMetadata, "\n", "\r"),
		"tabs":             strings.ReplaceAll(withMetadata, " ", "\t"),
		"no final newline": strings.TrimSpace(withMetadata),
		"BOM":              "\uFEFF" + withMetadata,
		"UTF-16LE":         utf16(unicode.LittleEndian),
		"UTF-16BE":         utf16(unicode.BigEndian),
	} {
		if diff := cmp.Diff(want, printed(t, text, read.Options{})); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestJobsAgree(t *testing.T) {
	text := generate(200, true)
	if printed(t, text, read.Options{Jobs: 1}) != printed(t, text, read.Options{Jobs: 4}) {
		t.Error("the module depends on the number of jobs")
	}
	broken := []byte(strings.ReplaceAll(text, "fadd", "fad"))
	_, want := read.Module("in.ll", broken, read.Options{Jobs: 1})
	_, got := read.Module("in.ll", broken, read.Options{Jobs: 4})
	if want == nil || got == nil || got.Error() != want.Error() {
		t.Errorf("four jobs report %v, and one reports %v", got, want)
	}
}
