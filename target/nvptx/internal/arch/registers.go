package arch

import "github.com/ptxc/ptxc/ir"

// Parts says how registers hold a scalar or a vector: as count values of type part. See nvptx.Parts.
func Parts(t ir.Type) (part ir.Type, count int) {
	if !t.IsVector() {
		if t.Bits() > 64 {
			return ir.I64, (t.Bits() + 63) / 64
		}
		return t, 1
	}
	if bits := t.Elem().Bits(); (bits == 8 || bits == 16) && t.Len()%(32/bits) == 0 {
		return ir.Vector(32/bits, t.Elem()), t.Len() / (32 / bits)
	}
	return t.Elem(), t.Len()
}

// FitsRegister reports whether one register holds a value of type t.
func FitsRegister(t ir.Type) bool {
	if t.IsVector() {
		return t.Len() > 1 && t.Len()*t.Elem().Bits() == 32 && t.Len() <= 4
	}
	return t.IsScalar() && t.Bits() <= 64
}

// RegisterType returns the type of each register that holds a scalar or a vector.
func RegisterType(t ir.Type) ir.Type {
	for !FitsRegister(t) {
		t, _ = Parts(t)
	}
	return t
}
