package floats

import (
	"encoding/binary"

	"github.com/ptxc/ptxc/internal/cost"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// PoolConstants returns a pass that loads double constants from constant memory. An instruction has room for only the
// upper word of one. For sm_90, ptxas builds any other with two moves at each use, where a load is one instruction.
// For older GPUs it keeps such a pool itself.
//
//	fma(%x, %y, 0.1)   =>   fma(%x, %y, load @pool)
func PoolConstants(target *nvptx.Target) func(*pass.Unit) {
	return func(u *pass.Unit) {
		if target.SM != 90 {
			return
		}
		var p pool
		for _, g := range u.Functions() {
			p.collect(g.Body())
		}
		if len(p.uses) > 0 && constantBytes(u)+uint64(len(p.image)) <= cost.PoolLimit {
			p.load(u)
		}
	}
}

type pool struct {
	uses    []operand
	image   []byte
	offsets map[uint64]int64 // by the bits of a constant
}

type operand struct {
	f     *ir.Body
	user  ir.Value
	index int
}

func (o operand) bits() uint64 {
	bits, _ := o.f.Uint(o.f.Arg(o.user, o.index))
	return bits
}

func (p *pool) collect(f *ir.Body) {
	start := len(p.uses)
	for v := range f.InstrsOf(ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFMA, ir.OpFCmp, ir.OpIntrinsic) {
		for i, x := range f.Args(v) {
			if use := (operand{f, v, i}); f.Type(x) == ir.Double && uint32(use.bits()) != 0 {
				p.uses = append(p.uses, use)
			}
		}
	}
	if len(p.uses)-start < cost.PoolUses {
		p.uses = p.uses[:start]
	}
	for _, use := range p.uses[start:] {
		if _, isKnown := p.offsets[use.bits()]; !isKnown && len(p.image) < cost.PoolBytes {
			if p.offsets == nil {
				p.offsets = map[uint64]int64{}
			}
			p.offsets[use.bits()] = int64(len(p.image))
			p.image = binary.LittleEndian.AppendUint64(p.image, use.bits())
		}
	}
}

func (p *pool) load(u *pass.Unit) {
	const align = 8
	t := u.Types.Array(uint64(len(p.offsets)), ir.Double)
	g := u.Module.Add(ir.Variable, "ptxc$doubles", t, nvptx.Const)
	g.SetLinkage(ir.Internal)
	g.SetAttrs(ir.Constant)
	g.SetAlign(align)
	g.SetBody(ir.NewBody(g))
	g.Body().SetRoot(g.Body().Bytes(t, string(p.image)))
	for _, use := range p.uses {
		if offset, fits := p.offsets[use.bits()]; fits {
			b := use.f.Before(use.user)
			use.f.SetArg(use.user, use.index, b.Load(ir.Double, u.Offset(b, use.f.Addr(g), offset), align))
		}
	}
}

// constantBytes returns how much constant memory the variables of the module take.
func constantBytes(u *pass.Unit) (total uint64) {
	for _, g := range u.Module.Globals() {
		if g.Kind() == ir.Variable && g.Space() == nvptx.Const && g.Type().IsSized() {
			total += u.Layout.Size(g.Type())
		}
	}
	return total
}
