package analysis_test

import (
	"testing"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/ir"
)

// TestDecide compares all ranges of three bits. An outcome must hold for each pair of members, and an order that holds
// for each pair must be found.
func TestDecide(t *testing.T) {
	const width, least, most = 3, -4, 3
	var ranges []analysis.Fact
	for low := int64(least); low <= most; low++ {
		for high := low; high <= most; high++ {
			k := analysis.Unknown(width)
			k.Min, k.Max = low, high
			ranges = append(ranges, k)
		}
	}
	for p, holds := range map[ir.Pred]func(a, b int64) bool{
		ir.EQ:  func(a, b int64) bool { return a == b },
		ir.NE:  func(a, b int64) bool { return a != b },
		ir.SLT: func(a, b int64) bool { return a < b },
		ir.SLE: func(a, b int64) bool { return a <= b },
		ir.SGT: func(a, b int64) bool { return a > b },
		ir.SGE: func(a, b int64) bool { return a >= b },
		ir.ULT: func(a, b int64) bool { return uint64(a) < uint64(b) },
		ir.ULE: func(a, b int64) bool { return uint64(a) <= uint64(b) },
		ir.UGT: func(a, b int64) bool { return uint64(a) > uint64(b) },
		ir.UGE: func(a, b int64) bool { return uint64(a) >= uint64(b) },
	} {
		for _, x := range ranges {
			for _, y := range ranges {
				occurs := map[bool]bool{}
				for a := x.Min; a <= x.Max; a++ {
					for b := y.Min; b <= y.Max; b++ {
						occurs[holds(a, b)] = true
					}
				}
				if outcome, known := analysis.Decide(p, x, y); known != (len(occurs) == 1) || known && !occurs[outcome] {
					t.Errorf("%d..%d %v %d..%d: got %t (known: %t)", x.Min, x.Max, p, y.Min, y.Max, outcome, known)
				}
			}
		}
	}
}
