package ir

// Effects says what an instruction does beyond computing its result.
type Effects uint8

// The effects.
const (
	Reads     Effects = 1 << iota // may read memory
	Writes                        // may write memory, or orders other accesses as a barrier does
	Stays                         // must run even if its result is unused
	Converges                     // involves other threads, so control flow around it must not change
)

// Effects returns the effects of v. An instruction without any may still be undefined for some operands, as a
// division or a call is, and allocas and phis are bound to their place.
func (f *Body) Effects(v Value) Effects {
	if f.nodes[v].op < OpLoad { // the usual case, which is small enough to be inlined
		return 0
	}
	return f.effects(v)
}

// effects is kept out of line, or a build with a profile would find Effects too large to inline.
//
//go:noinline
func (f *Body) effects(v Value) Effects {
	switch op := f.Op(v); {
	case op.IsTerminator():
		return Stays
	case op > OpAsm:
		return 0
	case op.HasSite():
		return callEffects(f.CallAttrs(v))
	case op == OpLoad && f.IsPlain(v):
		return Reads
	case (op == OpStore || op == OpMemSet) && f.IsPlain(v):
		return Writes | Stays
	}
	return Reads | Writes | Stays
}

func callEffects(attrs Attr) Effects {
	var effects Effects
	if !attrs.Has(NoRead) {
		effects |= Reads
	}
	if !attrs.Has(NoWrite) {
		effects |= Writes | Stays
	}
	if !attrs.Has(WillReturn) || attrs&(SideEffect|NoReturn) != 0 {
		effects |= Stays
	}
	if attrs&(Convergent|NoDuplicate) != 0 {
		effects |= Converges
	}
	return effects
}
