package build

import (
	"errors"
	"fmt"
	"math/bits"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/ir"
)

// TooDeep returns the error for nesting past the limit.
func TooDeep() error {
	return fmt.Errorf("this is nested more deeply than the limit of %d levels", limit.Nesting)
}

// CheckWidth checks the width of an integer type.
func CheckWidth(bits uint64) error {
	if bits == 0 {
		return errors.New("an integer type needs at least one bit")
	}
	if bits > limit.IntBits {
		return fmt.Errorf("this integer type is wider than the limit of %d bits", limit.IntBits)
	}
	return nil
}

// CheckMembers checks the number of members that a named type has when it is spelled out.
func CheckMembers(members int) error {
	if members > limit.TypeMembers {
		return fmt.Errorf("spelled out, this type has more members than the limit of %d", limit.TypeMembers)
	}
	return nil
}

const maxAlign = 1 << 32

// CheckAlign checks an alignment that the input gives.
func CheckAlign(align uint64) error {
	if bits.OnesCount64(align) != 1 || align > maxAlign {
		return fmt.Errorf("an alignment must be a power of two of at most 2^32, not %d", align)
	}
	return nil
}

// Space checks the number of an address space.
func Space(n uint64) (ir.Space, error) {
	if n >= 1<<24 {
		return 0, errors.New("the number of an address space must fit in 24 bits")
	}
	return ir.Space(n), nil
}

// VectorType checks and returns a vector type.
func VectorType(n uint64, elem ir.Type) (ir.Type, error) {
	switch {
	case !elem.IsScalar():
		return ir.Void, fmt.Errorf("the lanes of a vector must be integers, floats or pointers, not %s", elem)
	case n == 0:
		return ir.Void, errors.New("a vector needs at least one lane")
	case n > limit.VectorLanes:
		return ir.Void, fmt.Errorf("this vector is longer than the limit of %d lanes", limit.VectorLanes)
	}
	return ir.Vector(int(n), elem), nil
}

// ArrayType checks and returns an array type.
func ArrayType(owner *ir.TypeOwner, n uint64, elem ir.Type) (ir.Type, error) {
	if err := checkMember(elem); err != nil {
		return ir.Void, err
	}
	if n > limit.ObjectSize {
		return ir.Void, tooLarge()
	}
	return checkSize(owner.Array(n, elem))
}

// StructType checks and returns a struct type.
func StructType(owner *ir.TypeOwner, packed bool, fields []ir.Type) (ir.Type, error) {
	for _, field := range fields {
		if err := checkMember(field); err != nil {
			return ir.Void, err
		}
	}
	return checkSize(owner.Struct(packed, fields...))
}

func checkMember(t ir.Type) error {
	if !t.IsScalar() && !t.IsVector() && !t.IsAggregate() && t != ir.Opaque {
		return fmt.Errorf("an array or a struct cannot hold %s", t)
	}
	return nil
}

func tooLarge() error {
	return fmt.Errorf("this type is larger than the limit of %d bytes", uint64(limit.ObjectSize))
}

func checkSize(t ir.Type) (ir.Type, error) {
	const mostPerScalar = 4 * limit.IntBits / 8 // bytes, with padding
	switch weight := t.Weight(); {
	case t.Depth() > limit.Nesting:
		return ir.Void, TooDeep()
	case weight > limit.ObjectSize:
		return ir.Void, tooLarge()
	case weight > limit.ObjectSize/mostPerScalar && t.IsSized():
		layout, err := datalayout.Parse("") // the target is not chosen yet, and none has larger types
		if err == nil && layout.Size(t) > limit.ObjectSize {
			err = tooLarge()
		}
		return t, err
	}
	return t, nil
}

// FuncType checks and returns a function type.
func FuncType(owner *ir.TypeOwner, result ir.Type, params []ir.Type, variadic bool) (ir.Type, error) {
	if result.Kind() == ir.FuncKind || result == ir.Label || result == ir.Metadata {
		return ir.Void, fmt.Errorf("a function cannot return %s", result)
	}
	heaviest := result.Weight()
	for _, t := range params {
		if t == ir.Void || t.Kind() == ir.FuncKind {
			return ir.Void, fmt.Errorf("a parameter cannot have type %s", t)
		}
		heaviest = max(heaviest, t.Weight())
	}
	if heaviest > limit.ValueScalars {
		return ir.Void, fmt.Errorf("a parameter or a result holds more scalars than the limit of %d", limit.ValueScalars)
	}
	return owner.Func(result, params, variadic), nil
}
