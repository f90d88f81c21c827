package upgrade

import (
	"math/bits"
	"slices"

	"github.com/ptxc/ptxc/ir"
)

// bulkMemory upgrades memcpy, memmove and memset.
func (c *call) bulkMemory(op ir.Op) (ir.Value, bool) {
	volatile, ok := c.dropFlag()
	access := ir.Access{Align: max(c.site.Param(0).Align, 1), SourceAlign: max(c.site.Param(1).Align, 1)}
	if ok && len(c.args) == 4 { // before LLVM 7, one operand gave both alignments
		access.Align, ok = c.alignment(3)
		access.SourceAlign, c.args = access.Align, c.args[:3]
	}
	if !ok || c.result != ir.Void || len(c.args) != 3 || !c.argType(0).IsPointer() || !c.argType(2).IsInt() {
		return ir.None, false
	}
	if op == ir.OpMemSet {
		access.SourceAlign, ok = 0, c.argType(1) == ir.I8
	} else {
		ok = c.argType(1).IsPointer()
	}
	if !ok {
		return ir.None, false
	}
	var flags ir.Flags
	if volatile {
		flags = ir.Volatile
	}
	return c.Memory(op, ir.Void, access, flags, c.args...), true
}

// alignment reads argument i as a power of two, where 0 stands for 1.
func (c *call) alignment(i int) (uint64, bool) {
	align, ok := c.f.Uint(c.args[i])
	return max(align, 1), ok && c.argType(i) == ir.I32 && bits.OnesCount64(align) <= 1
}

// masked moves the alignment operand of a masked access to the attributes of its pointer, where LLVM 22 has it.
func (c *call) masked(pointer, alignment int) (ir.Value, bool) {
	if len(c.args) == 4 {
		align, ok := c.alignment(alignment)
		if !ok || len(c.site.Type.Params()) != 4 {
			return ir.None, false
		}
		site := *c.site
		site.Type = ir.Func(c.result, slices.Delete(slices.Clone(site.Type.Params()), alignment, alignment+1), false)
		site.Params = make([]ir.Param, pointer+1)
		site.Params[pointer].Align = align
		c.site, c.args = &site, slices.Delete(slices.Clone(c.args), alignment, alignment+1)
	}
	return c.keep(opaqueName(c.site.Name), 0)
}
