package build

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/irmeta"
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

// When returns set if the condition holds, and else the empty set.
func When[Set ir.Attr | ir.Flags](condition bool, set Set) Set {
	if condition {
		return set
	}
	return 0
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

// GEP adds a getelementptr. A constant one with offsets of zero, as Zig puts round every address, gives its pointer.
func GEP(b ir.Builder, elem ir.Type, flags ir.Flags, operands []ir.Value) (ir.Value, error) {
	if t := b.Body().Type(operands[0]); !t.Scalar().IsPointer() {
		return ir.None, fmt.Errorf("getelementptr needs a pointer, not %s", t)
	}
	moves := func(index ir.Value) bool { return !b.Body().IsZero(index) || !b.Body().Type(index).IsInt() }
	if b.Block() == ir.NoBlock && !slices.ContainsFunc(operands[1:], moves) {
		return operands[0], nil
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

// A Call is a call of any kind as the input has it.
type Call struct {
	Op    ir.Op
	Site  *ir.Site // without the range of the result
	Range irmeta.Range
	Flags ir.Flags
	Args  []ir.Value // for an OpCall, the last is the callee
}

// Call adds a call, and returns what stands for its result.
func (s *Body) Call(b ir.Builder, c *Call) (v ir.Value, err error) {
	f, first := &s.f, ir.Value(s.f.NumValues())
	if c.Op == ir.OpIntrinsic {
		v, err = s.callIntrinsic(b, c)
	} else {
		v = b.Call(c.Op, c.Site, c.Args...)
		f.SetFlags(v, c.Flags)
	}
	if c.Range.IsKnown() && v >= first && f.Op(v).HasSite() {
		f.SetMeta(v, &irmeta.Instr{Range: c.Range})
	}
	return v, err
}

func (s *Body) callIntrinsic(b ir.Builder, c *Call) (ir.Value, error) {
	// The call may leave nothing for the verifier to see.
	f, params := &s.f, c.Site.Type.Params()
	matches := func(t ir.Type, arg ir.Value) bool { return f.Type(arg) == t }
	if len(c.Args) < len(params) || len(c.Args) > len(params) && !c.Site.Type.IsVariadic() ||
		!slices.EqualFunc(params, c.Args[:len(params)], matches) {
		return ir.None, fmt.Errorf("the arguments do not fit the type of the call, %s", c.Site.Type)
	}
	v, err := upgrade.Call(b, c.Site, c.Flags, c.Args)
	if id := intrinsic.OfSite(c.Site).ID; id == intrinsic.LifetimeStart || id == intrinsic.LifetimeEnd {
		s.lifetimes = append(s.lifetimes, f.Last(b.Block()))
	}
	return v, err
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

// IsIndirect reports whether argument i of inline assembly is the address of an operand.
func IsIndirect(site *ir.Site, i int) bool {
	for constraint := range strings.SplitSeq(site.Constraints, ",") {
		isIndirect := strings.Contains(constraint, "*")
		if strings.HasPrefix(constraint, "=") && !isIndirect { // a result
			continue
		}
		if i--; i < 0 {
			return isIndirect
		}
	}
	return false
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
