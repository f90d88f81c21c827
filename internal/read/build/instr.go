package build

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ptxc/ptxc/internal/read/upgrade"
	"github.com/ptxc/ptxc/ir"
)

// Flag returns the flags that a keyword sets. Those that ptxc has no use for set none.
func Flag(keyword string) (ir.Flags, bool) {
	switch keyword {
	case "nuw":
		return ir.NUW, true
	case "nsw":
		return ir.NSW, true
	case "exact":
		return ir.Exact, true
	case "disjoint":
		return ir.Disjoint, true
	case "nneg":
		return ir.NonNeg, true
	case "inbounds":
		return ir.InBounds, true
	case "nnan":
		return ir.NoNaNs, true
	case "ninf":
		return ir.NoInfs, true
	case "nsz":
		return ir.NoSignedZeros, true
	case "arcp":
		return ir.AllowReciprocal, true
	case "contract":
		return ir.AllowContract, true
	case "afn":
		return ir.ApproxFunc, true
	case "reassoc":
		return ir.AllowReassoc, true
	case "fast":
		return ir.FastMath, true
	case "nusw", "samesign":
		return 0, true
	}
	return 0, false
}

// Convert adds a conversion. A bitcast that changes nothing, as between typed pointers, gives its operand.
func Convert(b ir.Builder, op ir.Op, flags ir.Flags, x ir.Value, t ir.Type) ir.Value {
	if op == ir.OpBitcast && b.Body().Type(x) == t && !t.IsAggregate() {
		return x
	}
	return b.Op(op, t, flags, x)
}

// Shuffle adds a shufflevector.
func Shuffle(b ir.Builder, x, y, mask ir.Value) (ir.Value, error) {
	from, lanes := b.Body().Type(x), b.Body().Type(mask)
	if !from.IsVector() || !lanes.IsVector() {
		return ir.None, errors.New("shufflevector needs two vectors and a mask that is a vector")
	}
	return b.Op(ir.OpShuffle, lanes.WithScalar(from.Elem()), 0, x, y, mask), nil
}

// GEP adds a getelementptr.
func GEP(b ir.Builder, elem ir.Type, flags ir.Flags, operands []ir.Value) (ir.Value, error) {
	if t := b.Body().Type(operands[0]); !t.Scalar().IsPointer() {
		return ir.None, fmt.Errorf("getelementptr needs a pointer, not %s", t)
	}
	return b.GEP(elem, flags, operands...), nil
}

// memberAt returns the type at the end of a path into an aggregate.
func memberAt(t ir.Type, path []uint64) (ir.Type, error) {
	if len(path) == 0 {
		return t, errors.New("an index is missing")
	}
	for _, i := range path {
		if !t.IsAggregate() {
			return t, fmt.Errorf("only a struct or an array has members, not %s", t)
		}
		if i >= uint64(t.Len()) {
			return t, fmt.Errorf("%s has no member %d", t, i)
		}
		t = t.Member(int(i))
	}
	return t, nil
}

// ExtractValue adds an extractvalue for each step of the path.
func ExtractValue(b ir.Builder, x ir.Value, path []uint64) (ir.Value, error) {
	if _, err := memberAt(b.Body().Type(x), path); err != nil {
		return ir.None, err
	}
	for _, i := range path {
		x = b.Extract(x, int(i))
	}
	return x, nil
}

// InsertValue takes x apart along the path, and puts it together again round the new member.
func InsertValue(b ir.Builder, x, member ir.Value, path []uint64) (ir.Value, error) {
	if _, err := memberAt(b.Body().Type(x), path); err != nil {
		return ir.None, err
	}
	if len(path) > 1 && b.Block() == ir.NoBlock { // x would be copied for each step
		return ir.None, errors.New("a constant insertvalue can have only one index")
	}
	return insertValue(b, x, member, path), nil
}

func insertValue(b ir.Builder, x, member ir.Value, path []uint64) ir.Value {
	if len(path) > 1 {
		member = insertValue(b, b.Extract(x, int(path[0])), member, path[1:])
	}
	return b.Insert(x, member, int(path[0]))
}

// Call adds a call of any kind, and returns what stands for its result. Only an OpCall has a callee.
// It may append to args.
func Call(b ir.Builder, op ir.Op, site *ir.Site, flags ir.Flags, args []ir.Value, callee ir.Value) (ir.Value, error) {
	if op == ir.OpIntrinsic {
		// The call may leave nothing for the verifier to see.
		params := site.Type.Params()
		matches := func(t ir.Type, arg ir.Value) bool { return b.Body().Type(arg) == t }
		if len(args) < len(params) || len(args) > len(params) && !site.Type.IsVariadic() ||
			!slices.EqualFunc(params, args[:len(params)], matches) {
			return ir.None, fmt.Errorf("the arguments do not fit the type of the call, %s", site.Type)
		}
		return upgrade.Call(b, site, flags, args)
	}
	if op == ir.OpCall {
		args = append(args, callee)
	}
	v := b.Call(op, site, args...)
	b.Body().SetFlags(v, flags)
	return v, nil
}

// LandingPad returns what stands for a landingpad. No call on a GPU unwinds, so nothing branches to its block, and
// the phis ahead of it go.
func LandingPad(b ir.Builder, t ir.Type) ir.Value {
	f := b.Body()
	for phi := range f.Phis(b.Block()) {
		f.Replace(phi, f.Undef(f.Type(phi)))
	}
	return f.Undef(t)
}

// TrimParams drops the empty attributes at the end, and gives nil if all are empty.
func TrimParams(params []ir.Param) []ir.Param {
	for n := len(params); n > 0; n-- {
		if params[n-1] != (ir.Param{}) {
			return params[:n]
		}
	}
	return nil
}

// SameSite reports whether two sites say the same.
func SameSite(x, y *ir.Site) bool {
	return x.Type == y.Type && x.Attrs == y.Attrs && x.Name == y.Name && x.Constraints == y.Constraints &&
		x.Result == y.Result && x.Bound == y.Bound && x.Metadata == y.Metadata && slices.Equal(x.Params, y.Params)
}
