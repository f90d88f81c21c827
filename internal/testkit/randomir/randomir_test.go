package randomir_test

import (
	"cmp"
	"flag"
	"fmt"
	"testing"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/internal/testkit/irtest"
	"github.com/ptxc/ptxc/internal/testkit/ptxsim"
	"github.com/ptxc/ptxc/internal/testkit/randomir"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
	"github.com/ptxc/ptxc/internal/testkit/trial"
	"github.com/ptxc/ptxc/ir"
)

var (
	first = flag.Uint64("first", 1, "the first seed")
	seeds = flag.Uint64("seeds", 0, "how many programs to try, if not as many as each test chooses")
)

var levels = []ptxc.Level{ptxc.O0, ptxc.O2, ptxc.O3}

func eachProgram(t *testing.T, count uint64, test func(*testing.T, randomir.Program)) {
	for seed := *first; seed < *first+cmp.Or(*seeds, count); seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			test(t, randomir.Generate(seed))
		})
	}
}

// targets take turns, so that the expansions for each GPU are reached.
var targets = []ptxc.Options{{CPU: "sm_80"}, {CPU: "sm_90"}, {CPU: "sm_75", ShortPointers: true}, {CPU: "sm_90"}, {CPU: "sm_52"}}

// compile runs the verifier after every pass.
func compile(t *testing.T, p randomir.Program, level ptxc.Level, emitLLVM bool) []byte {
	t.Helper()
	options := targets[p.Seed%uint64(len(targets))]
	options.Level, options.EmitLLVM, options.Verify = level, emitLLVM, true
	options.ShortPointers = options.ShortPointers && !emitLLVM // which the interpreter of IR does not have
	result, err := ptxc.Compile(t.Context(), options, ptxc.Source("random.ll", []byte(p.IR)))
	if err != nil {
		t.Fatalf("-O%d: %v", level-ptxc.O0, err)
	}
	return result.Code
}

func TestSeedDecides(t *testing.T) {
	if p := randomir.Generate(1); p != randomir.Generate(1) || p == randomir.Generate(2) {
		t.Error("a program must depend on its seed, and on nothing else")
	}
}

func TestCompare(t *testing.T) {
	want := make([]byte, 12)
	if err := randomir.Compare(make([]byte, 16), want); err != nil {
		t.Error(err)
	}
	if err := randomir.Compare([]byte{1, 1, 0, 0, 0, 0, 0, 0}, want); fmt.Sprint(err) != "wrong words [0 2]" {
		t.Errorf("got %v", err)
	}
}

func TestPrintAndReadAgain(t *testing.T) {
	eachProgram(t, 10, func(t *testing.T, p randomir.Program) {
		for _, level := range levels {
			printed := p
			printed.IR = string(compile(t, p, level, true))
			compile(t, printed, ptxc.O0, false)
		}
	})
}

// TestReducible checks what no value can show: every branch back is to a block that dominates it.
func TestReducible(t *testing.T) {
	eachProgram(t, 40, func(t *testing.T, p randomir.Program) {
		for _, g := range irtest.Parse(t, string(compile(t, p, ptxc.O0, true))).Globals() {
			if g.Kind() != ir.Function || !g.IsDefined() {
				continue
			}
			var cfg ir.CFG
			cfg.Compute(g.Body())
			for _, b := range cfg.Order() {
				for _, pred := range cfg.Preds(b) {
					if cfg.Rank(pred) > cfg.Rank(b) && !cfg.Dominates(b, pred) {
						t.Fatalf("@%s has a cycle with several entries", g.Name())
					}
				}
			}
		}
	})
}

func TestAssemble(t *testing.T) {
	eachProgram(t, 5, func(t *testing.T, p randomir.Program) {
		for _, level := range levels {
			testtool.Assemble(t, compile(t, p, level, false))
		}
	})
}

// TestResults compares each program with its PTX at each level, and with the IR that leaves the last pass. Only that
// shows a value that has become poison.
func TestResults(t *testing.T) {
	eachProgram(t, 40, func(t *testing.T, p randomir.Program) {
		want, err := p.Result(0)
		if err != nil {
			t.Fatal(err)
		}
		for _, level := range levels {
			buffer := &ptxsim.Buffer{Data: make([]byte, randomir.BufferSize)}
			config := ptxsim.Config{Block: [3]int{p.Threads}, MaxSteps: 1e8}
			if err := trial.Interpreter(compile(t, p, level, false), "test", config, buffer); err != nil {
				t.Errorf("-O%d: %v", level-ptxc.O0, err)
			} else if err := randomir.Compare(buffer.Data, want); err != nil {
				t.Errorf("-O%d: %v", level-ptxc.O0, err)
			} else if err := randomir.Compare(buffer.Undefined, make([]byte, len(want))); err != nil {
				t.Errorf("-O%d: undefined bits in the %v", level-ptxc.O0, err)
			}
		}
		p.IR = string(compile(t, p, ptxc.O3, true))
		got, err := p.Result(0xA5)
		if err = cmp.Or(err, randomir.Compare(got, want)); err != nil {
			t.Errorf("the lowered IR: %v", err)
		}
	})
}
