package analysis_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/ir"
)

// flowGraph returns a function of n blocks, each of which branches to the two that targets gives.
func flowGraph(n int, targets func(b ir.Block) (ir.Block, ir.Block)) *ir.Body {
	f := ir.NewBody(new(ir.Module).Add(ir.Function, "f", ir.Func(ir.Void, []ir.Type{ir.I1}, false), 0))
	for range n {
		b := f.NewBlock()
		then, otherwise := targets(b)
		f.AtEnd(b).CondBr(f.Param(0), then, otherwise)
	}
	return f
}

// naturalLoop follows the definition, slowly.
func naturalLoop(cfg *ir.CFG, header ir.Block) (blocks []ir.Block) {
	for _, pred := range cfg.Preds(header) {
		if cfg.Dominates(header, pred) {
			blocks = append(blocks, header, pred)
		}
	}
	for i := 0; i < len(blocks); i++ {
		for _, pred := range cfg.Preds(blocks[i]) {
			if blocks[i] != header && !slices.Contains(blocks, pred) {
				blocks = append(blocks, pred)
			}
		}
	}
	slices.Sort(blocks)
	return slices.Compact(blocks)
}

func TestLoopsOfRandomGraphs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var cfg ir.CFG
	var loops analysis.Loops
	for range 2000 {
		n := 2 + random.IntN(14)
		f := flowGraph(n, func(b ir.Block) (ir.Block, ir.Block) {
			return min(b+1, ir.Block(n)), ir.Block(2 + random.IntN(n-1))
		})
		cfg.Compute(f)
		loops.Compute(f, &cfg)
		depths := make([]int, f.NumBlocks())
		for _, header := range cfg.Order() {
			want, loop := naturalLoop(&cfg, header), loops.Of(header)
			if isHeader := loop != nil && loop.Header == header; isHeader != (want != nil) {
				t.Fatalf("block %d: header %t, but its loop is %v", header, isHeader, want)
			}
			if want != nil && (loop.Blocks[0] != header || !slices.Equal(slices.Sorted(slices.Values(loop.Blocks)), want)) {
				t.Fatalf("the loop at %d is %v, want %v", header, loop.Blocks, want)
			}
			for b := range f.AllBlocks() {
				if slices.Contains(want, b) {
					depths[b]++
				}
				if want != nil && loops.Contains(loop, b) != slices.Contains(want, b) {
					t.Fatalf("Contains is wrong for block %d and loop %v", b, want)
				}
			}
		}
		for i, b := range loops.Order() {
			if loops.Depth(b) != depths[b] || i > 0 && !slices.Contains(loops.Order()[:i], cfg.Idom(b)) {
				t.Fatalf("block %d in order %v has depth %d, want %d", b, loops.Order(), loops.Depth(b), depths[b])
			}
		}
	}
}

func BenchmarkLoopsDeepNest(b *testing.B) {
	const depth = 50_000
	f := flowGraph(2*depth+1, func(b ir.Block) (ir.Block, ir.Block) {
		if b <= depth+1 {
			return b + 1, b + 1
		}
		return min(b+1, 2*depth+1), 2*depth + 3 - b
	})
	var cfg ir.CFG
	var loops analysis.Loops
	cfg.Compute(f)
	for b.Loop() {
		loops.Compute(f, &cfg)
	}
}
