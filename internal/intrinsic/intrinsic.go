// Package intrinsic knows LLVM's target-independent intrinsics: their names, their signatures and what they become.
//
// A reader looks each declaration up once, checks every call against its row, and notes the row in the call's site.
// Passes then switch on an ID, and can rely on the signature:
//
//	switch in := intrinsic.Of(f, v); in.ID {
//	case intrinsic.StackSave:
//	case intrinsic.Reduce: // in.Op combines the lanes
//	}
//
// NVIDIA's intrinsics all have the ID [NVVM], and the target has their table.
package intrinsic

import (
	"slices"
	"strings"

	"github.com/ptxc/ptxc/ir"
)

// Prefix starts the name of every intrinsic.
const Prefix = "llvm."

// An Info is one row of the table. It never changes.
type Info struct {
	Name      string // without the prefix, and without the suffixes that spell types
	ID        ID
	Signature Signature
	Op        ir.Op   // what an Operation is; otherwise it tells apart the rows that share an ID
	Attrs     ir.Attr // what every call has, whatever the declaration says
}

// A Number names a row, in the form that [ir.Site] holds.
type Number = uint16

// The rows that come ahead of the sorted ones.
const (
	noRow Number = iota
	unknownRow
	nvvmRow
	firstSortedRow
)

// IsName reports whether a function of this name is an intrinsic, and so no global.
func IsName(name string) bool { return strings.HasPrefix(name, Prefix) }

// Lookup returns the row with the longest name that a full name starts with. As in LLVM the suffixes mean nothing:
// the types of the call decide.
func Lookup(name string) Number {
	name = strings.TrimPrefix(name, Prefix)
	if strings.HasPrefix(name, "nvvm.") {
		return nvvmRow
	}
	byName := func(row Info, name string) int { return strings.Compare(row.Name, name) }
	for {
		if i, found := slices.BinarySearchFunc(table[firstSortedRow:], name, byName); found {
			return firstSortedRow + Number(i)
		}
		dot := strings.LastIndexByte(name, '.')
		if dot < 0 {
			return unknownRow
		}
		name = name[:dot]
	}
}

// Describe notes in a new site the row that its name has, and gives it that row's attributes.
func Describe(site *ir.Site, row Number) {
	site.Intrinsic, site.Attrs = row, site.Attrs|table[row].Attrs
}

// Of returns the row of the intrinsic that v calls. For any other value that has the ID [None].
func Of(f *ir.Body, v ir.Value) *Info {
	if f.Op(v) != ir.OpIntrinsic {
		return &table[noRow]
	}
	return OfSite(f.Site(v))
}

// OfSite returns the row of the intrinsic that site calls.
func OfSite(site *ir.Site) *Info { return &table[numberOf(site)] }

func numberOf(site *ir.Site) Number {
	if site.Intrinsic == noRow { // a pass made the call from a name
		return Lookup(site.Name)
	}
	return site.Intrinsic
}

// Call adds the Op that a call to an intrinsic stands for, or else the call itself. It reports false if the operands
// or the result do not fit. It never changes site, may keep it, and does not keep args.
func Call(b ir.Builder, site *ir.Site, flags ir.Flags, args []ir.Value) (ir.Value, bool) {
	f, number, result := b.Body(), numberOf(site), site.Type.Result()
	row := &table[number]
	if !row.Signature.Accepts(f, result, args) {
		return ir.None, false
	}
	if row.ID == Operation {
		return operation(b, row.Op, result, flags, args)
	}
	if site.Intrinsic != number || !site.Attrs.Has(row.Attrs) {
		site = new(*site)
		Describe(site, number)
	}
	v := b.Call(ir.OpIntrinsic, site, args...)
	f.SetFlags(v, flags)
	return v, true
}

// operation adds op, which has no use for the flag that some intrinsics take as a last operand.
func operation(b ir.Builder, op ir.Op, result ir.Type, flags ir.Flags, args []ir.Value) (ir.Value, bool) {
	switch {
	case op == ir.OpBSwap && result.Scalar().Bits()%16 != 0:
		return ir.None, false
	case (op == ir.OpCtlz || op == ir.OpCttz) && !b.Body().IsZero(args[1]):
		flags |= ir.ZeroPoison
	case !op.IsArithmetic():
		flags = 0
	}
	return b.Op(op, result, flags, args[:op.Arity()]...), true
}
