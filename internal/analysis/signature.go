package analysis

import (
	"slices"

	"github.com/ptxc/ptxc/ir"
)

// DiffersByVoid reports whether the function types s and t are the same, except that just one has a result.
// Numba declares libdevice's sincos so.
func DiffersByVoid(s, t ir.Type) bool {
	return s != t && t.Kind() == ir.FuncKind && (s.Result() == ir.Void) != (t.Result() == ir.Void) &&
		s.IsVariadic() == t.IsVariadic() && slices.Equal(s.Params(), t.Params())
}
