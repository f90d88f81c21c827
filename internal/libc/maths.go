package libc

import (
	"slices"
	"strings"

	"github.com/ptxc/ptxc/ir"
)

// A maths is a function of math.h on double, and its twins on float and long double, whose names end in f and l.
type maths struct {
	name      string
	signature string // the result and the parameters: F for the float type, and d, i, l, p for double, int, long, pointer

	// What computes it without libdevice, if anything.
	op        ir.Op
	intrinsic string
}

// mathsTable is sorted by name.
var mathsTable = [...]maths{
	{name: "acos", signature: "FF", intrinsic: "acos"},
	{name: "acosh", signature: "FF"},
	{name: "asin", signature: "FF", intrinsic: "asin"},
	{name: "asinh", signature: "FF"},
	{name: "atan", signature: "FF", intrinsic: "atan"},
	{name: "atan2", signature: "FFF", intrinsic: "atan2"},
	{name: "atanh", signature: "FF"},
	{name: "cbrt", signature: "FF"},
	{name: "ceil", signature: "FF", op: ir.OpCeil},
	{name: "copysign", signature: "FFF", op: ir.OpCopySign},
	{name: "cos", signature: "FF", intrinsic: "cos"},
	{name: "cosh", signature: "FF", intrinsic: "cosh"},
	{name: "cospi", signature: "FF"},
	{name: "erf", signature: "FF"},
	{name: "erfc", signature: "FF"},
	{name: "exp", signature: "FF", intrinsic: "exp"},
	{name: "exp10", signature: "FF", intrinsic: "exp10"},
	{name: "exp2", signature: "FF", intrinsic: "exp2"},
	{name: "expm1", signature: "FF"},
	{name: "fabs", signature: "FF", op: ir.OpFAbs},
	{name: "fdim", signature: "FFF"},
	{name: "floor", signature: "FF", op: ir.OpFloor},
	{name: "fma", signature: "FFFF", op: ir.OpFMA},
	{name: "fmax", signature: "FFF", op: ir.OpMaxNum},
	{name: "fmaximum", signature: "FFF", op: ir.OpMaximum},
	{name: "fmaximum_num", signature: "FFF", op: ir.OpMaximumNum},
	{name: "fmin", signature: "FFF", op: ir.OpMinNum},
	{name: "fminimum", signature: "FFF", op: ir.OpMinimum},
	{name: "fminimum_num", signature: "FFF", op: ir.OpMinimumNum},
	{name: "fmod", signature: "FFF", op: ir.OpFRem},
	{name: "frexp", signature: "FFp"},
	{name: "hypot", signature: "FFF"},
	{name: "ilogb", signature: "iF"},
	{name: "j0", signature: "FF"},
	{name: "j1", signature: "FF"},
	{name: "jn", signature: "FiF"},
	{name: "ldexp", signature: "FFi", intrinsic: "ldexp"},
	{name: "lgamma", signature: "FF"},
	{name: "llrint", signature: "lF"},
	{name: "llround", signature: "lF"},
	{name: "log", signature: "FF", intrinsic: "log"},
	{name: "log10", signature: "FF", intrinsic: "log10"},
	{name: "log1p", signature: "FF"},
	{name: "log2", signature: "FF", intrinsic: "log2"},
	{name: "logb", signature: "FF"},
	{name: "lrint", signature: "lF"},
	{name: "lround", signature: "lF"},
	{name: "modf", signature: "FFp"},
	{name: "nan", signature: "Fp"},
	{name: "nearbyint", signature: "FF", op: ir.OpRint},
	{name: "nextafter", signature: "FFF"},
	{name: "nexttoward", signature: "FFd"},
	{name: "pow", signature: "FFF", intrinsic: "pow"},
	{name: "remainder", signature: "FFF"},
	{name: "remquo", signature: "FFFp"},
	{name: "rint", signature: "FF", op: ir.OpRint},
	{name: "round", signature: "FF", op: ir.OpRound},
	{name: "roundeven", signature: "FF", op: ir.OpRint},
	{name: "rsqrt", signature: "FF"},
	{name: "scalbln", signature: "FFl"},
	{name: "scalbn", signature: "FFi", intrinsic: "ldexp"},
	{name: "sin", signature: "FF", intrinsic: "sin"},
	{name: "sincos", signature: "-Fpp"},
	{name: "sinh", signature: "FF", intrinsic: "sinh"},
	{name: "sinpi", signature: "FF"},
	{name: "sqrt", signature: "FF", op: ir.OpSqrt},
	{name: "tan", signature: "FF", intrinsic: "tan"},
	{name: "tanh", signature: "FF", intrinsic: "tanh"},
	{name: "tgamma", signature: "FF"},
	{name: "trunc", signature: "FF", op: ir.OpFTrunc},
	{name: "y0", signature: "FF"},
	{name: "y1", signature: "FF"},
	{name: "yn", signature: "FiF"},
}

// variants gives the float type for each ending of a name. On a GPU, long double is double.
var variants = [...]struct {
	suffix string
	float  ir.Type
}{{"", ir.Double}, {"f", ir.Float}, {"l", ir.Double}}

// findMaths returns the row for a function, or nil, and the float type that the name stands for.
func findMaths(name string) (*maths, ir.Type) {
	byName := func(row maths, name string) int { return strings.Compare(row.name, name) }
	for _, variant := range variants {
		if stem, ok := strings.CutSuffix(name, variant.suffix); ok {
			if i, found := slices.BinarySearchFunc(mathsTable[:], stem, byName); found {
				return &mathsTable[i], variant.float
			}
		}
	}
	return nil, ir.Void
}

// libdeviceName returns what libdevice calls the function on a float type.
func (row *maths) libdeviceName(float ir.Type) string {
	if float == ir.Float {
		return "__nv_" + row.name + "f"
	}
	return "__nv_" + row.name
}

func (row *maths) prototype(float ir.Type) ir.Type {
	const letters = "Fdilp-"
	meanings := [len(letters)]ir.Type{float, ir.Double, ir.I32, ir.I64, ir.Ptr, ir.Void}
	var types []ir.Type
	for _, letter := range row.signature {
		types = append(types, meanings[strings.IndexRune(letters, letter)])
	}
	return ir.Func(types[0], types[1:], false)
}
