package operations_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/internal/testkit/ptxsim"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
	"github.com/ptxc/ptxc/internal/testkit/trial"
)

// A batch is some suites that make one module.
type batch struct {
	name   string
	sm     int
	level  ptxc.Level
	suites []*suite
}

// batches returns the suites for a GPU of the given SM, and for the older ones on which they are expanded differently.
func batches(sm int) []batch {
	var all []batch
	add := func(name string, sm int, level ptxc.Level, suites ...*suite) {
		all = append(all, batch{fmt.Sprintf("%s/sm_%d/O%d", name, sm, level-ptxc.O0), sm, level, suites})
	}
	for part := range slices.Chunk(integerSuites(), 7) {
		add("integers", sm, ptxc.O2, part...)
	}
	add("vectors", sm, ptxc.O2, vectorSuites()...)
	add("unoptimised", sm, ptxc.O0, vectorSuites()[3], vectorSuites()[9], vectorSuites()[14], integerSuites()[4], integerSuites()[10])
	add("lanes", sm, ptxc.O2, laneSuite(), intrinsicSuite())
	add("floats", sm, ptxc.O2, floatSuites()...)
	add("floats", 50, ptxc.O0, floatSuites()[:2]...)
	add("floats", min(sm, 80), ptxc.O2, floatSuites()[1], floatSuites()[6], conversionSuite())
	add("floats", 60, ptxc.O2, floatSuites()[0], floatSuites()[5], conversionSuite())
	add("memory", 60, ptxc.O0, atomicSuites(60)...)
	add("memory", sm, ptxc.O2, append(atomicSuites(sm), transferSuite())...)
	return all
}

// kernel returns a kernel in which each thread takes one row.
func (s *suite) kernel(name string) []byte {
	in, out := s.strides()
	return fmt.Appendf(nil, `define ptx_kernel void @%s(ptr %%ins, ptr %%outs) {
		%%row = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
		%%stack = alloca i128, align 16
		%%in = getelementptr [%d x i8], ptr %%ins, i32 %%row
		%%out = getelementptr [%d x i8], ptr %%outs, i32 %%row
		%s}
		`, name, in, out, s.body())
}

func (b batch) compile(t *testing.T, source []byte) []byte {
	options := ptxc.Options{CPU: fmt.Sprint("sm_", b.sm), Level: b.level, Verify: true}
	result, err := ptxc.Compile(t.Context(), options, ptxc.Source("operations.ll", source))
	if err != nil {
		t.Fatal(err)
	}
	return result.Code
}

func each(t *testing.T, all []batch, test func(*testing.T, batch)) {
	for _, b := range all {
		t.Run(b.name, func(t *testing.T) {
			t.Parallel()
			test(t, b)
		})
	}
}

func TestResults(t *testing.T) {
	trial.OnBoth(t, func(t *testing.T, machine trial.Machine, sm int) {
		each(t, batches(sm), func(t *testing.T, b batch) {
			for _, s := range b.suites {
				_, in, out := s.data()
				results := &ptxsim.Buffer{Data: out}
				err := machine(b.compile(t, s.kernel("k")), "k", ptxsim.Config{Block: [3]int{rows}}, &ptxsim.Buffer{Data: in}, results)
				if err != nil {
					t.Fatalf("%s: %v", s.name, err)
				}
				s.compare(t, results)
			}
		})
	})
}

func TestAssemble(t *testing.T) {
	testtool.Path(t, "ptxas")
	each(t, batches(90), func(t *testing.T, b batch) {
		var source []byte
		for i, s := range b.suites {
			source = append(source, s.kernel(fmt.Sprint("k", i))...)
		}
		testtool.Assemble(t, b.compile(t, source))
	})
}
