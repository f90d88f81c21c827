package ir

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/ptxc/ptxc/internal/irmeta"
)

// fact checks a call to an intrinsic, if that is one of those that state a fact.
func (c *Verifier) fact(v Value, site *Site, args []Value) {
	f := c.f
	switch {
	case strings.HasPrefix(site.Name, lifetimePrefix):
		if len(args) != 1 || f.Op(args[0]) != OpAlloca && f.Op(args[0]) != OpUndef {
			c.fail("%s needs an alloca as its one operand", site.Name)
		}
	case site.Name == assumeName:
		if len(args) != 1 || f.Type(args[0]) != I1 {
			c.fail("%s needs a condition as its one operand", site.Name)
		}
	case site.Name == assumePointerName:
		if len(args) != 1 || !f.Type(args[0]).IsPointer() {
			c.fail("an assumption about a pointer needs that as its one operand")
		}
	case site.Name == declareScopeName:
		if meta := f.Meta(v); len(args) != 0 || meta == nil || len(meta.Scopes) != 1 {
			c.fail("%s must declare one scope", site.Name)
		}
	}
}

// meta checks that the metadata of an instruction can apply to it.
func (c *Verifier) meta(v Value, meta *irmeta.Instr) {
	f := c.f
	op, t := f.Op(v), f.Type(v)
	isBroken := func(scope *irmeta.Scope) bool { return scope == nil || scope.Domain == nil }
	switch {
	case len(meta.Scopes)+len(meta.NoAlias) > 0 && !op.HasAccess() && !op.HasSite():
		c.fail("a %s cannot have alias scopes", op)
	case slices.ContainsFunc(meta.Scopes, isBroken) || slices.ContainsFunc(meta.NoAlias, isBroken):
		c.fail("an alias scope needs a domain")
	case meta.Range.IsKnown() && (op != OpLoad && !op.HasSite() || !holds(t, meta.Range)):
		c.fail("a %s of type %s cannot have the range from %d to %d", op, t, meta.Range.Low, meta.Range.High)
	case meta.Pointer != irmeta.Pointer{} && (op != OpLoad || !t.IsPointer()) && !f.calls(v, assumePointerName):
		c.fail("a %s of type %s cannot have the metadata of a pointer", op, t)
	case bits.OnesCount64(meta.Pointer.Align) > 1 || meta.Pointer.Align > maxAlign:
		c.fail("an alignment must be a power of two of at most 2^32, not %d", meta.Pointer.Align)
	case meta.Weights != nil && (op != OpCondBr && op != OpSwitch || len(meta.Weights) != len(f.Blocks(v))):
		c.fail("this %s cannot have %d branch weights", op, len(meta.Weights))
	}
}

// holds reports whether r says something about the integers of type t.
func holds(t Type, r irmeta.Range) bool {
	return r.IsKnown() && hasInts(t) && r.Fits(t.Scalar().Bits())
}
