package opt_test

import (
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
	var m ir.Module
	g := m.Add(ir.Function, "f", f.Owner().Type(), 0)
	g.SetBody(f.Clone(g, nil))
	var text strings.Builder
	if err := ir.Print(&text, &m); err != nil {
		return err.Error()
	}
	return text.String()
}

func (g *generator) arguments() []*big.Int {
	args := make([]*big.Int, g.f.NumParams())
	for i := range args {
		args[i] = g.number(g.f.Type(g.f.Param(i)).Bits())
	}
	return args
}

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
		args := g.arguments()
		want, defined := interpret(w.Layout, original, args, nil)
		if !defined {
			continue
		}
		if got, defined := interpret(w.Layout, f, args, nil); !defined || got != want {
			t.Fatalf("on %v: got %q (defined: %t), want %q\n%s\nbecame\n%s", args, got, defined, want, listing(original), listing(f))
		}
		compared++
	}
	return compared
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
			interpret(w.Layout, f, args, func(v ir.Value, n *big.Int) {
				if !analysis.Tracks(f.Type(v)) {
					return
				}
				k := facts.Of(v)
				if u, s := n.Uint64(), signed(n, k.Width()).Int64(); u&k.Zero() != 0 || ^u&k.One() != 0 || s < k.Min || s > k.Max || u < k.UMin() || u > k.UMax() {
					t.Fatalf("on %v: a %s gives %d, against %+v\n%s", args, f.Op(v), s, k, listing(f))
				}
			})
		}
	}
}
