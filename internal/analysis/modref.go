package analysis

import "github.com/ptxc/ptxc/ir"

// MayWrite reports whether the bytes at loc may differ after the instruction v. A barrier, a fence, a volatile access
// and an ordered atomic operation count as writing all that another thread can reach.
func (a *Alias) MayWrite(v ir.Value, loc Location) bool {
	return a.f.Effects(v)&ir.Writes != 0 && a.touches(v, loc, ir.NoWrite) && !a.IsConstant(loc.Ptr)
}

// MayRead reports whether the instruction v may observe the bytes at loc, or let another thread do so.
func (a *Alias) MayRead(v ir.Value, loc Location) bool {
	return a.f.Effects(v)&ir.Reads != 0 && a.touches(v, loc, ir.NoRead)
}

// touches reports whether v may access loc in the way that the attribute spared, NoRead or NoWrite, would rule out.
func (a *Alias) touches(v ir.Value, loc Location, spared ir.Attr) bool {
	f := a.f
	if ReachesAnywhere(f, v) && !a.IsPrivate(loc.Ptr) {
		return true
	}
	switch op := f.Op(v); {
	case op == ir.OpFence:
		return false
	case op == ir.OpMemCpy, op == ir.OpMemMove:
		if spared == ir.NoRead {
			return a.MayOverlap(a.Source(v), loc)
		}
		return a.MayOverlap(a.Location(v), loc)
	case op.HasAccess():
		return a.MayOverlap(a.Location(v), loc)
	case op.HasSite():
		for i, arg := range f.CallArgs(v) {
			reached := Location{Ptr: arg, Size: AnySize, Scopes: a.scopesOf(v)}
			if f.Type(arg).IsPointer() && !ArgAttrs(f, v, i).Has(spared) && a.MayOverlap(reached, loc) {
				return true
			}
		}
		return false
	}
	return true
}

// ReachesAnywhere reports whether an instruction with an effect on memory may have it beyond what its operands name.
func ReachesAnywhere(f *ir.Body, v ir.Value) bool {
	op := f.Op(v)
	if !op.HasSite() {
		return !op.HasAccess() || op == ir.OpFence || f.Flags(v).Has(ir.Volatile) ||
			f.Access(v).Order > ir.Monotonic || f.Access(v).FailOrder > ir.Monotonic
	}
	for _, arg := range f.CallArgs(v) {
		if t := f.Type(arg); t.IsVector() && t.Elem().IsPointer() {
			return true
		}
	}
	// A convergent call that writes may hold a barrier, whatever memory it names.
	attrs := f.CallAttrs(v)
	return !attrs.Has(ir.ArgMemOnly) || attrs&(ir.Convergent|ir.NoWrite) == ir.Convergent
}

// ArgAttrs returns what the call v, of any kind, promises about its argument i.
func ArgAttrs(f *ir.Body, v ir.Value, i int) ir.Attr {
	site := f.Site(v)
	attrs := site.Param(i).Attrs
	if callee := f.Callee(v); callee != nil && callee.Type() == site.Type {
		attrs |= callee.Param(i).Attrs
	}
	if attrs.Has(ir.ByVal) { // the call reads it to make a copy, and the callee sees only that
		return attrs&^ir.NoRead | ir.NoWrite | ir.NoCapture
	}
	return attrs | f.CallAttrs(v)&(ir.NoRead|ir.NoWrite)
}
