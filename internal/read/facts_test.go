package read_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/irmeta"
	"github.com/ptxc/ptxc/internal/link"
	"github.com/ptxc/ptxc/internal/read"
	"github.com/ptxc/ptxc/internal/testkit/filecheck"
	"github.com/ptxc/ptxc/internal/testkit/irtest"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
	"github.com/ptxc/ptxc/ir"
)

// withFacts is in the dialect of LLVM 14, which all three readers take.
const withFacts = `
; CHECK: [[SLOT:%[0-9]+]] = alloca [4 x i8]
; CHECK: call void @llvm.lifetime.start.p0(ptr captures(none) [[SLOT]])
; CHECK-NEXT: call void @llvm.assume(i1 %2)
; CHECK-NEXT: call void @llvm.assume(i1 true) [ "align"(ptr %0, i64 16) ]
; CHECK-NEXT: call void @llvm.assume(i1 true) [ "align"(ptr %1, i64 8) ]
; CHECK-NEXT: call void @llvm.assume(i1 true) [ "nonnull"(ptr %0) ]
; CHECK-NEXT: call void @llvm.assume(i1 true) [ "dereferenceable"(ptr %0, i64 12) ]
; CHECK-NEXT: call void @llvm.experimental.noalias.scope.decl(metadata [[A:![0-9]+]])
; CHECK-NEXT: load i32, ptr %0, align 4, !range [[RANGE:![0-9]+]], !alias.scope [[A]], !noalias [[B:![0-9]+]]
; CHECK-NEXT: store {{.*}}, !alias.scope [[B]], !noalias [[A]]
; CHECK-NEXT: load ptr, ptr %1, align 8, !nonnull {{.*}}, !dereferenceable [[BYTES:![0-9]+]], !align [[BYTES]]
; CHECK-NEXT: call void asm sideeffect "", "=*m,r"(ptr elementtype(i32) %0, ptr %0)
; CHECK-NEXT: call void @llvm.lifetime.end.p0(ptr captures(none) [[SLOT]])
; CHECK-NEXT: br i1 %2, {{.*}}, !prof [[WEIGHTS:![0-9]+]]
; CHECK-DAG: [[RANGE]] = !{i32 -2, i32 9}
; CHECK-DAG: [[BYTES]] = !{i64 32}
; CHECK-DAG: [[WEIGHTS]] = !{!"branch_weights", i32 2000, i32 1}
define void @f(i32* %p, i8** %q, i1 %c) {
  %slot = alloca [4 x i8], align 1
  %start = getelementptr [4 x i8], [4 x i8]* %slot, i32 0, i32 0
  call void @llvm.lifetime.start.p0i8(i64 4, i8* %start)
  call void @llvm.assume(i1 %c)
  call void @llvm.assume(i1 true) [ "align"(i32* %p, i64 16), "align"(i8** %q, i64 64, i64 24), "cold"() ]
  call void @llvm.assume(i1 true) [ "nonnull"(i32* %p), "dereferenceable"(i32* %p, i64 12) ]
  call void @llvm.experimental.noalias.scope.decl(metadata !3)
  %x = load i32, i32* %p, align 4, !range !5, !alias.scope !3, !noalias !4
  store i32 %x, i32* %p, align 4, !alias.scope !4, !noalias !3
  %r = load i8*, i8** %q, align 8, !align !6, !nonnull !{}, !dereferenceable !6
  call void asm sideeffect "", "=*m,r"(i32* elementtype(i32) %p, i32* %p)
  %again = bitcast [4 x i8]* %slot to i8*
  call void @llvm.lifetime.end.p0i8(i64 -1, i8* %again)
  br i1 %c, label %yes, label %no, !prof !7
yes:
  ret void
no:
  ret void
}
declare void @llvm.lifetime.start.p0i8(i64, i8*)
declare void @llvm.lifetime.end.p0i8(i64, i8*)
declare void @llvm.assume(i1)
declare void @llvm.experimental.noalias.scope.decl(metadata)
!0 = distinct !{!0, !"f"}
!1 = distinct !{!1, !0, !"f: p"}
!2 = distinct !{!2, !0}
!3 = !{!1}
!4 = !{!2}
!5 = !{i32 -2, i32 0, i32 4, i32 9}
!6 = !{i64 32}
!7 = !{!"branch_weights", i32 2000, i32 1}
`

func check(t *testing.T, checks, output string) {
	t.Helper()
	if err := filecheck.Check(checks, output, "CHECK"); err != nil {
		t.Error(err)
	}
}

func TestFacts(t *testing.T) {
	want := printed(t, withFacts, read.Options{Reader: read.Native})
	check(t, withFacts, want)
	linked, err := link.Modules(nil, irtest.Parse(t, withFacts), irtest.Parse(t, "; nothing"))
	if err != nil {
		t.Fatal(err)
	}
	for way, got := range map[string]string{
		"llir":       printed(t, withFacts, read.Options{Reader: read.LLIR}),
		"read again": printed(t, want, read.Options{}),
		"linked":     irtest.Print(t, linked),
	} {
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", way, diff)
		}
	}
	t.Run("through LLVM", func(t *testing.T) {
		bitcode := testtool.Run(t, []byte(want), "opt-22", "-passes=verify")
		check(t, withFacts, printed(t, string(bitcode), read.Options{}))
	})
}

func TestScopesSeparateAccesses(t *testing.T) {
	f := irtest.Parse(t, withFacts).Lookup("f").Body()
	for v := range f.AllInstrs() {
		if intrinsic.Of(f, v).ID != intrinsic.DeclareScope {
			continue
		}
		load := f.Next(v)
		if store := f.Next(load); irmeta.MayAlias(f.Meta(load), f.Meta(store)) {
			t.Error("the load and the store may alias")
		}
		if f.Meta(v).Scopes[0] != f.Meta(load).Scopes[0] {
			t.Error("the load is not in the scope that is declared")
		}
		return
	}
	t.Error("no scope is declared")
}

func TestRangeAttributes(t *testing.T) {
	const text = `
; CHECK: define range(i8 -3, 5) i8 @f(i32 range(i32 1, -2147483648) %0, i128 %1)
; CHECK: call i32 @llvm.nvvm.read.ptx.sreg.tid.x(){{.*}}, !range [[R:![0-9]+]]
; CHECK: [[R]] = !{i32 0, i32 1024}
define range(i8 -3, 5) i8 @f(i32 range(i32 1, -2147483648) %x, i128 range(i128 0, 18446744073709551617) %y) {
  %id = call range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  ret i8 0
}`
	check(t, text, printed(t, text, read.Options{}))
	t.Run("bitcode", func(t *testing.T) {
		check(t, text, printed(t, string(testtool.Run(t, []byte(text), "llvm-as-22")), read.Options{}))
	})
}

// Metadata of the wrong shape, or on the wrong instruction, must promise nothing.
func TestMalformedFactsAreDropped(t *testing.T) {
	got := printed(t, `define void @f(ptr %p, i1 %c) {
		%x = load i32, ptr %p, !range !{i32 1}, !align !{i64 8}, !alias.scope !{!1, !2}, !noalias !{i32 0}
		%y = add i32 %x, 1, !range !{i32 0, i32 2}, !alias.scope !{!1}
		%z = load ptr, ptr %p, !align !{i64 3}, !range !{i64 0, i64 2}
		call void @llvm.experimental.noalias.scope.decl(metadata !{})
		call void @llvm.assume(i1 true) [ "align"(ptr %p, i32 %x), "align"(ptr %p, i32 6), "nonnull"(i32 %x) ]
		br i1 %c, label %a, label %a, !prof !{!"branch_weights", i32 1}
		a: ret void }
		!0 = distinct !{!0} !1 = distinct !{!1, !0} !2 = distinct !{!2}`, read.Options{})
	if strings.ContainsAny(got, "![") {
		t.Errorf("something is left:\n%s", got)
	}
}

func TestChangedInstructionsLoseTheirFacts(t *testing.T) {
	f := irtest.Parse(t, `define i32 @f(ptr %p) { %x = load i32, ptr %p, !range !{i32 0, i32 999} ret i32 %x }`).
		Lookup("f").Body()
	load := f.First(ir.Entry)
	meta := f.Meta(load)
	if f.Meta(f.CopyInstr(f, load)) != meta || f.Meta(f.Before(load).Like(load, ir.I8, f.Param(0))) != nil {
		t.Error("a whole copy must keep the range, and a narrower load must not")
	}
	narrow := f.Before(load).Load(ir.I8, f.Param(0), 1)
	if f.SetMeta(narrow, meta); new(ir.Verifier).Check(f) == nil {
		t.Error("the verifier accepts a range that is wider than its load")
	}
	if f.SetType(narrow, ir.I16); f.Meta(narrow) != nil {
		t.Error("a load of another type keeps its range")
	}
}
