package upgrade

import (
	"math/bits"
	"slices"

	"github.com/ptxc/ptxc/ir"
)

// bulkMemory upgrades memcpy, memmove and memset.
func (c *call) bulkMemory(op ir.Op) (ir.Value, bool) {
	access := ir.Access{Align: max(c.site.Param(0).Align, 1)}
	if op != ir.OpMemSet {
		access.SourceAlign = max(c.site.Param(1).Align, 1)
	} else if c.argType(1) != ir.I8 {
		return ir.None, false
	}
	var flags ir.Flags
	if !c.f.IsZero(c.args[3]) {
		flags = ir.Volatile
	}
	return c.Memory(op, ir.Void, access, flags, c.args[:3]...), true
}

// alignment reads argument i as a power of two, where 0 stands for 1.
func (c *call) alignment(i int) (uint64, bool) {
	align, ok := c.f.Uint(c.args[i])
	return max(align, 1), ok && c.argType(i) == ir.I32 && bits.OnesCount64(align) <= 1
}

// moveAlignment turns an operand that is an alignment into an attribute of the given pointers, which come before it.
func (c *call) moveAlignment(operand int, pointers ...int) bool {
	align, ok := c.alignment(operand)
	if !ok || len(c.site.Type.Params()) != len(c.args) {
		return false
	}
	site := *c.site
	site.Type = ir.Func(c.result, slices.Delete(slices.Clone(site.Type.Params()), operand, operand+1), false)
	site.Params = make([]ir.Param, slices.Max(pointers)+1)
	for _, i := range pointers {
		site.Params[i].Align = align
	}
	c.site, c.args = &site, slices.Delete(slices.Clone(c.args), operand, operand+1)
	return true
}
