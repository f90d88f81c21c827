package read_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ptxc/ptxc/internal/read"
)

// generate returns a module of loops such as clang writes, about 2 KB a function, with typed pointers.
func generate(functions int, named bool) string {
	var s strings.Builder
	next := 0
	fresh := func(stem string) string {
		if next++; named {
			return fmt.Sprintf("%%%s.%d", stem, next)
		}
		return fmt.Sprintf("%%%d", next-1)
	}
	for i := range functions {
		next = 0
		p, n := fresh("data"), fresh("count")
		fmt.Fprintf(&s, "define dso_local void @kernel%d(float* nocapture noundef %s, i64 noundef %s) #0 {\n", i, p, n)
		s.WriteString("entry:\n  br label %loop\n\nloop:                ; preds = %loop, %entry\n  %i = phi i64 [ 0, %entry ], [ %next, %loop ]\n")
		for k := range 6 {
			index, address, x, root, sum := fresh("index"), fresh("address"), fresh("x"), fresh("root"), fresh("sum")
			fmt.Fprintf(&s, "  %s = add nuw nsw i64 %%i, %d\n", index, k)
			fmt.Fprintf(&s, "  %s = getelementptr inbounds float, float* %s, i64 %s\n", address, p, index)
			fmt.Fprintf(&s, "  %s = load float, float* %s, align 4, !tbaa !0\n", x, address)
			fmt.Fprintf(&s, "  %s = tail call contract float @llvm.sqrt.f32(float %s) #1\n", root, x)
			fmt.Fprintf(&s, "  %s = fadd contract float %s, 1.500000e+00\n", sum, root)
			fmt.Fprintf(&s, "  store float %s, float* %s, align 4, !tbaa !0\n", sum, address)
		}
		fmt.Fprintf(&s, "  %%next = add i64 %%i, 6\n  %%more = icmp slt i64 %%next, %s\n", n)
		s.WriteString("  br i1 %more, label %loop, label %exit\n\nexit:\n  ret void\n}\n\n")
	}
	s.WriteString(`declare float @llvm.sqrt.f32(float) #1
attributes #0 = { convergent nounwind "target-cpu"="sm_80" }
attributes #1 = { nounwind readnone }
!0 = !{!1, !1, i64 0}
!1 = !{!"float", !2, i64 0}
!2 = !{!"root"}
`)
	return s.String()
}

func BenchmarkText(b *testing.B) {
	native := read.Options{Reader: read.Native, Jobs: 1}
	for _, c := range []struct {
		name, text string
		opts       read.Options
	}{
		{"small", generate(1, false), native},
		{"numbered", generate(1000, false), native},
		{"named", generate(1000, true), native},
		{"parallel", generate(1000, false), read.Options{Reader: read.Native}},
		{"array", "@g = global [100001 x i32] [" + repeat(100000, "i32 %d%d, ") + "i32 0]", native},
		{"lazy", generate(50, false), read.Options{Lazy: true}},
		{"llir", generate(5, false), read.Options{Reader: read.LLIR}},
	} {
		b.Run(c.name, func(b *testing.B) {
			data := []byte(c.text)
			b.SetBytes(int64(len(data)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := read.Module("in.ll", data, c.opts); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
