package analysis

import (
	"slices"

	"github.com/ptxc/ptxc/ir"
)

// maxSteps bounds each walk from a value back through what it was computed from.
const maxSteps = 48

// BaseOffset takes the constant steps off a pointer: ptr lies offset bytes after base, which has the same type.
func BaseOffset(f *ir.Body, ptr ir.Value) (base ir.Value, offset int64) {
	for steps := 0; steps < maxSteps && f.Op(ptr) == ir.OpPtrAdd; steps++ {
		step, ok := f.Int(f.Arg(ptr, 1))
		if !ok {
			break
		}
		ptr, offset = f.Arg(ptr, 0), offset+step
	}
	return ptr, offset
}

// derivesPointer reports whether v is a pointer into the same object as its first operand.
func derivesPointer(f *ir.Body, v ir.Value) bool {
	op := f.Op(v)
	return (op == ir.OpPtrAdd || op == ir.OpGEP || op == ir.OpAddrSpaceCast) && f.Type(v).IsPointer()
}

// PointerSources returns the operands of v from which it takes the object that it points into: those of an offset, a
// cast, a phi or a select. Any other value has none.
func PointerSources(f *ir.Body, v ir.Value) []ir.Value {
	switch {
	case derivesPointer(f, v):
		return f.Args(v)[:1]
	case f.Op(v) == ir.OpPhi && f.Type(v).IsPointer():
		return f.Args(v)
	case f.Op(v) == ir.OpSelect && f.Type(v).IsPointer():
		return f.Args(v)[1:]
	}
	return nil
}

// Objects lists where a pointer may come from, looking through offsets, casts, phis and selects: allocas, globals,
// parameters, and values such as loads, of which no more is known.
type Objects struct {
	list  [4]ir.Value
	count uint8
}

// All returns the objects. There are none if the walk gave up, and then the pointer may point anywhere.
func (o *Objects) All() []ir.Value { return o.list[:o.count] }

// ObjectsOf returns where ptr may come from.
func ObjectsOf(f *ir.Body, ptr ir.Value) Objects {
	var found Objects
	seen, steps := append(make([]ir.Value, 0, maxSteps), ptr), 4*maxSteps
	for next := 0; next < len(seen); next++ {
		v := seen[next]
		for ; steps > 0 && derivesPointer(f, v); steps-- {
			v = f.Arg(v, 0)
		}
		if steps == 0 || f.NumArgs(v) > maxSteps {
			return Objects{}
		}
		sources := PointerSources(f, v)
		if len(sources) == 0 && f.Op(v) != ir.OpUndef && !slices.Contains(found.All(), v) {
			if int(found.count) == len(found.list) {
				return Objects{}
			}
			found.list[found.count] = v
			found.count++
		}
		for _, source := range sources {
			if !slices.Contains(seen, source) {
				if len(seen) == maxSteps {
					return Objects{}
				}
				seen = append(seen, source)
			}
		}
	}
	return found
}

// StripConstantOffsets is [BaseOffset], but also sees through one change of address space.
func StripConstantOffsets(f *ir.Body, ptr ir.Value) (ir.Value, int64) {
	base, offset := BaseOffset(f, ptr)
	if f.Op(base) != ir.OpAddrSpaceCast {
		return base, offset
	}
	base, before := BaseOffset(f, f.Arg(base, 0))
	return base, before + offset
}
