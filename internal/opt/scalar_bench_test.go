package opt_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/ptxc/ptxc/internal/divide"
	"github.com/ptxc/ptxc/internal/edit"
	"github.com/ptxc/ptxc/internal/opt/flow"
	"github.com/ptxc/ptxc/internal/opt/simplify"
	"github.com/ptxc/ptxc/internal/opt/sroa"
	"github.com/ptxc/ptxc/internal/testkit/irtest"
)

// repeat writes pattern for each i from 1 to n, with # for i and ~ for i - 1.
func repeat(n int, pattern string) string {
	var text strings.Builder
	for i := 1; i <= n; i++ {
		text.WriteString(strings.ReplaceAll(strings.ReplaceAll(pattern, "#", strconv.Itoa(i)), "~", strconv.Itoa(i-1)))
	}
	return text.String()
}

// shapes are function bodies that grow in one direction each. In them, $ stands for the size.
var shapes = []struct{ name, head, each, middle, again, tail string }{
	{
		name: "long block",
		head: "%v0 = add i32 %x, 1\n",
		each: "%s# = alloca [2 x i32]\n %p# = getelementptr i32, ptr %s#, i32 1\n store i32 %v~, ptr %p#\n %l# = load i32, ptr %p#\n" +
			"%d# = udiv i32 %l#, 7\n %v# = xor i32 %d#, %x\n",
		tail: "ret i32 %v$\n",
	},
	{
		name: "diamonds",
		head: "%s = alloca i32\n store i32 0, ptr %s\n",
		each: "%c# = icmp eq i32 %x, #\n br i1 %c#, label %t#, label %j#\n t#: store i32 #, ptr %s\n br label %j#\n j#:\n",
		tail: "%r = load i32, ptr %s\n ret i32 %r\n",
	},
	{
		name:   "wide switch",
		head:   "%s = alloca i32\n store i32 0, ptr %s\n switch i32 %x, label %join [\n",
		each:   "i32 #, label %a#\n",
		middle: "]\n",
		again:  "a#: store i32 #, ptr %s\n br label %b#\n b#: br label %join\n",
		tail:   "join: %r = load i32, ptr %s\n ret i32 %r\n",
	},
	{
		name:   "loop nest",
		head:   "%s = alloca i32\n store i32 0, ptr %s\n",
		each:   "br label %h#\n h#: %v# = load i32, ptr %s\n %w# = add i32 %v#, 1\n store i32 %w#, ptr %s\n",
		middle: "br label %e$\n e0: ret i32 %w$\n",
		again:  "e#: %c# = icmp eq i32 %w#, %x\n br i1 %c#, label %h#, label %e~\n",
	},
	{
		name: "long run of accesses",
		head: "%p0 = inttoptr i32 %x to ptr\n",
		each: "%p# = getelementptr i32, ptr %p~, i32 %x\n %v# = load i32, ptr %p0\n store i32 %v#, ptr %p#\n",
		tail: "ret i32 0\n",
	},
	{
		name: "loops in a row",
		head: "%p = inttoptr i32 %x to ptr\n br label %e0\n",
		each: "e~: br label %h#\n h#: %i# = phi i32 [0, %e~], [%j#, %b#]\n %c# = icmp slt i32 %i#, %x\n br i1 %c#, label %b#, label %e#\n" +
			"b#: store volatile i32 %i#, ptr %p\n %j# = add i32 %i#, 1\n br label %h#\n",
		tail: "e$: ret i32 0\n",
	},
	{
		name:   "loops with one exit",
		head:   "%s = alloca i32\n %p = inttoptr i32 %x to ptr\n switch i32 %x, label %join [\n",
		each:   "i32 #, label %h#\n",
		middle: "]\n",
		again: "h#: %i# = load i32, ptr %s\n %j# = add i32 %i#, #\n store i32 %j#, ptr %s\n %v# = load i32, ptr %p\n %w# = xor i32 %v#, %j#\n" +
			"store i32 %w#, ptr %p\n %c# = icmp slt i32 %j#, %x\n br i1 %c#, label %h#, label %join\n",
		tail: "join: %r = load i32, ptr %s\n ret i32 %r\n",
	},
	{
		name:   "switch in a loop",
		head:   "%s = alloca i32\n store i32 %x, ptr %s\n br label %h\n h: %v = load i32, ptr %s\n switch i32 %v, label %end [\n",
		each:   "i32 #, label %a#\n",
		middle: "]\n",
		again:  "a#: %w# = mul i32 %x, #\n store i32 %w#, ptr %s\n br label %h\n",
		tail:   "end: ret i32 %v\n",
	},
	{
		name: "wide vector",
		head: "%v0 = freeze <$ x i32> zeroinitializer\n",
		each: "%i# = add i32 %x, #\n %v# = insertelement <$ x i32> %v~, i32 %i#, i32 ~\n",
		tail: "%r = extractelement <$ x i32> %v$, i32 %x\n ret i32 %r\n",
	},
}

// BenchmarkScalarPasses times each pass on what the ones before it leave. In a linear pass, the time for a value
// does not grow with the size.
func BenchmarkScalarPasses(b *testing.B) {
	passes := []struct {
		name string
		run  funcPass
	}{
		{"canonicalize", simplify.Canonicalize}, {"sroa", sroa.Run}, {"sccp", flow.SCCP},
		{"simplify", simplify.Run}, {"simplify-cfg", flow.Simplify}, {"if-convert", ifConvert},
		{"divide", divide.ByConstants}, {"dead-code", edit.RemoveDead},
	}
	for _, shape := range shapes {
		for _, size := range []int{2000, 20000} {
			body := shape.head + repeat(size, shape.each) + shape.middle + repeat(size, shape.again) + shape.tail
			g := irtest.Parse(b, "define i32 @f(i32 %x) {\n"+strings.ReplaceAll(body, "$", strconv.Itoa(size))+"}").Lookup("f")
			w, f := scalarWorker(b), g.Body()
			for _, p := range passes {
				b.Run(fmt.Sprintf("%s/%s/%d", shape.name, p.name, size), func(b *testing.B) {
					b.ReportAllocs()
					for b.Loop() {
						b.StopTimer()
						fresh := f.Clone(g, nil)
						b.StartTimer()
						p.run(w, fresh)
					}
					b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*f.NumValues()), "ns/value")
				})
				p.run(w, f)
				f.Compact()
			}
		}
	}
}
