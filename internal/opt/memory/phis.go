package memory

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// A phiPartition takes all phis to be equal, and splits its classes until none is known to differ.
type phiPartition struct {
	f       *ir.Body
	phis    []ir.Value
	leaders []ir.Value // by Value: the first phi of its class, or None for any other value
	next    []ir.Value // the same, once this round is over
	slots   []ir.Value // open-addressed
}

// MergePhis merges phis that carry the same values round a loop. CSE cannot, as each is equal only if the next one is.
// They arise when an array becomes registers after its loads have been forwarded.
//
//	x = phi(0, x1); y = phi(0, y1)          x = phi(0, x1)
//	x1 = phi(x, k); y1 = phi(y, k)    =>    x1 = phi(x, k)
func MergePhis(w *pass.Worker, f *ir.Body) (changed bool) {
	const maxOperands, maxRounds = 8, 48
	if len(w.Loops(f).All()) == 0 {
		return false
	}
	p := pass.State[phiPartition](w)
	p.f, p.phis = f, p.phis[:0]
	p.leaders, p.next = dense.Reset(p.leaders, f.NumValues()), dense.Reset(p.next, f.NumValues())
	for _, b := range w.CFG(f).Order() {
		for phi := range f.Phis(b) {
			if f.NumArgs(phi) <= maxOperands && f.Flags(phi) == 0 {
				p.phis = append(p.phis, phi)
				p.leaders[phi] = p.phis[0]
			}
		}
	}
	for round := 0; p.split(); round++ {
		if round == maxRounds {
			return false
		}
	}
	for _, phi := range p.phis {
		if p.leaders[phi] != phi {
			f.Replace(phi, p.leaders[phi])
			changed = true
		}
	}
	return changed
}

// split parts the phis whose operands are in different classes, and reports whether there were any.
func (p *phiPartition) split() (changed bool) {
	p.slots = dense.Reset(p.slots, 2<<bits.Len(uint(len(p.phis))))
	for _, phi := range p.phis {
		p.next[phi] = p.firstCongruent(phi)
		changed = changed || p.next[phi] != p.leaders[phi]
	}
	p.leaders, p.next = p.next, p.leaders
	return changed
}

func (p *phiPartition) class(v ir.Value) ir.Value { return cmp.Or(p.leaders[v], v) }

func (p *phiPartition) firstCongruent(phi ir.Value) ir.Value {
	const golden = 0x9E3779B1
	f, hash := p.f, uint32(p.f.BlockOf(phi))
	for i, arg := range f.Args(phi) {
		hash += bits.RotateLeft32(uint32(p.class(arg))*golden, int(f.Blocks(phi)[i]))
	}
	for i := int(hash * golden >> 8); ; i++ {
		slot := &p.slots[i&(len(p.slots)-1)]
		if *slot == ir.None {
			*slot = phi
		}
		if *slot == phi || p.isCongruent(*slot, phi) {
			return *slot
		}
	}
}

func (p *phiPartition) isCongruent(x, y ir.Value) bool {
	f := p.f
	return p.leaders[x] == p.leaders[y] && f.BlockOf(x) == f.BlockOf(y) && f.Type(x) == f.Type(y) &&
		!slices.ContainsFunc(f.Blocks(x), func(pred ir.Block) bool {
			return p.class(f.Incoming(x, pred)) != p.class(f.Incoming(y, pred))
		})
}
