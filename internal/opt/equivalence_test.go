package opt_test

import (
	"errors"
	"flag"
	"math/big"
	"strings"
	"testing"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/divide"
	"github.com/ptxc/ptxc/internal/opt/flow"
	"github.com/ptxc/ptxc/internal/opt/simplify"
	"github.com/ptxc/ptxc/internal/opt/sroa"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/internal/testkit/irsim"
	"github.com/ptxc/ptxc/ir"
)

var effort = flag.Uint64("effort", 1, "multiplies the number of random functions")

type funcPass = func(*pass.Worker, *ir.Body)

func ifConvert(w *pass.Worker, f *ir.Body) { flow.IfConvert(w, f) }

func scalarWorker(t testing.TB) *pass.Worker {
	layout, err := datalayout.Parse("e-i64:64-i128:128-v16:16-v32:32-n16:32:64")
	if err != nil {
		t.Fatal(err)
	}
	return &pass.Worker{Unit: &pass.Unit{Context: t.Context(), Layout: layout, Level: 3}}
}

func listing(f *ir.Body) string {
	var text strings.Builder
	if err := ir.Print(&text, pass.Excerpt(f)); err != nil {
		return err.Error()
	}
	return text.String()
}

func (g *generator) arguments() []irsim.Value {
	args := make([]irsim.Value, g.f.NumParams())
	for i := range args {
		width := g.f.Type(g.f.Param(i)).Bits()
		args[i].Bits = new(big.Int).Mod(g.number(width), power(width))
	}
	return args
}

func power(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

// interpret returns what f reports as one value, and false if the run is undefined or does not end.
func interpret(t *testing.T, m irsim.Machine, f *ir.Body, args []irsim.Value) (reports irsim.Value, defined bool) {
	m.External = func(_ string, args []irsim.Value) irsim.Value {
		reports.Members = append(reports.Members, args...)
		return irsim.Value{}
	}
	_, err := m.Call(f, args...)
	if err != nil && !errors.Is(err, irsim.ErrUndefined) && !errors.Is(err, irsim.ErrEndless) {
		t.Fatalf("%v\n%s", err, listing(f))
	}
	return reports, err == nil
}

const steps = 4000

// TestPassesKeepBehaviour runs random functions before and after the passes, on inputs at the edges of their types.
func TestPassesKeepBehaviour(t *testing.T) {
	tests := []struct {
		name     string
		count    uint64
		generate func(*generator) *ir.Body
		passes   []funcPass
	}{
		{"simplify", 5000, (*generator).expressions, []funcPass{simplify.Run}},
		{"simplify legal", 2000, (*generator).expressions, []funcPass{simplify.Run, simplify.RunLegal}},
		{"division", 1500, (*generator).divisions, []funcPass{divide.ByConstants}},
		{"propagate", 200, (*generator).branches, []funcPass{flow.SCCP}},
		{"control flow", 1000, (*generator).branches, []funcPass{
			sroa.Run, flow.Simplify, flow.SCCP, simplify.Run, ifConvert, simplify.Run,
		}},
		{"slots", 300, (*generator).accesses, []funcPass{sroa.Run, simplify.Run}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			w, compared := scalarWorker(t), uint64(0)
			for seed := range test.count * *effort {
				g := newGenerator(seed, w.Layout)
				compared += compareRuns(t, w, g, test.generate(g), test.passes)
			}
			if compared < test.count {
				t.Errorf("only %d runs were defined", compared)
			}
		})
	}
}

func compareRuns(t *testing.T, w *pass.Worker, g *generator, f *ir.Body, passes []funcPass) (compared uint64) {
	const inputs = 6
	original := f.Clone(f.Owner(), nil)
	var verifier ir.Verifier
	for i, run := range passes {
		run(w, f)
		if err := verifier.Check(f); err != nil {
			t.Fatalf("pass %d: %v\n%s", i, err, listing(original))
		}
	}
	for range inputs {
		if compareRun(t, w, original, f, g.arguments()) {
			compared++
		}
	}
	return compared
}

// compareRun fails unless f reports what original does. It returns false if that is not defined for args.
func compareRun(t *testing.T, w *pass.Worker, original, f *ir.Body, args []irsim.Value) bool {
	want, defined := interpret(t, irsim.Machine{Layout: w.Layout, Steps: steps}, original, args)
	if !defined {
		return false
	}
	got, defined := interpret(t, irsim.Machine{Layout: w.Layout, Steps: 10 * steps}, f, args)
	if !defined || len(got.Members) != len(want.Members) || want.Members != nil && !got.Refines(want) {
		t.Fatalf("on %v: got %v (defined: %t), want %v\n%s\nbecame\n%s", args, got, defined, want, listing(original), listing(f))
	}
	return true
}

func TestFactsHold(t *testing.T) {
	w := scalarWorker(t)
	var facts analysis.Facts
	for seed := range 3000 * *effort {
		g := newGenerator(seed, w.Layout)
		f := oneOf(g, g.expressions, g.expressions, g.branches, g.loop)()
		sroa.Run(w, f)
		f.Compact()
		facts.Reset(f)
		for v := range f.AllInstrs() {
			facts.Learn(v)
		}
		for range 4 {
			args := g.arguments()
			observe := func(_ *ir.Body, v ir.Value, result irsim.Value) {
				if !analysis.Tracks(f.Type(v)) || result.Bits == nil {
					return
				}
				k := facts.Of(v)
				u, spare := result.Bits.Uint64(), 64-k.Width()
				if s := int64(u<<spare) >> spare; u&k.Zero() != 0 || ^u&k.One() != 0 || s < k.Min || s > k.Max || u < k.UMin() || u > k.UMax() {
					t.Fatalf("on %v: a %s gives %d, against %+v\n%s", args, f.Op(v), s, k, listing(f))
				}
			}
			interpret(t, irsim.Machine{Layout: w.Layout, Steps: steps, Observe: observe}, f, args)
		}
	}
}
