package analysis

import (
	"cmp"
	"slices"

	"github.com/ptxc/ptxc/datalayout"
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

// An Address is a pointer taken apart as a base, plus multiples of a few integers, plus a constant.
// The arithmetic wraps at the width of the pointer. It sees through canonical code only.
type Address struct {
	Sum
	Offset int64
	bits   uint8
}

// A Sum is the variable part of an [Address]. Two addresses with equal sums lie a constant distance apart.
type Sum struct {
	Base  ir.Value
	terms [6]term // by falling value, so the unused ones come last
}

// A term is scale times value, and times factor unless that is None. Both are first widened with extend unless that
// is OpInvalid.
type term struct {
	value  ir.Value
	extend ir.Op
	scale  int64
	factor ir.Value
}

func (t term) isLike(u term) bool {
	return t.value == u.value && t.extend == u.extend && t.factor == u.factor
}

// AddressOf takes ptr apart. It stops at a cast between address spaces whose pointers differ in width.
func AddressOf(f *ir.Body, layout *datalayout.Layout, ptr ir.Value) Address {
	return addressOf(f, layout, ptr, 64)
}

// SmallAddressOf is [AddressOf] for a pointer into less than 2 GiB. There the low 32 bits tell the distance between
// two addresses, so it does not matter whether a 32-bit index wraps.
func SmallAddressOf(f *ir.Body, layout *datalayout.Layout, ptr ir.Value) Address {
	return addressOf(f, layout, ptr, 32)
}

// Modulo stands for the extension of a 32-bit value where only the low 32 bits of the result count.
const Modulo = ir.OpTrunc

func addressOf(f *ir.Body, layout *datalayout.Layout, ptr ir.Value, significant int) Address {
	bits := layout.Bits(f.Type(ptr))
	d := decomposer{f: f, Address: Address{bits: uint8(min(bits, significant))}, steps: maxSteps}
	for ; d.steps > 0 && bits <= 64; ptr = f.Arg(ptr, 0) {
		d.steps--
		if f.Op(ptr) == ir.OpAddrSpaceCast && layout.Bits(f.Type(f.Arg(ptr, 0))) == bits {
			continue
		}
		before := d.Address
		if f.Op(ptr) != ir.OpPtrAdd || !d.add(term{f.Arg(ptr, 1), ir.OpInvalid, 1, ir.None}) {
			d.Address = before
			break
		}
	}
	d.Base, d.Offset = ptr, d.wrap(d.Offset)
	slices.SortFunc(d.terms[:], func(a, b term) int {
		return cmp.Or(cmp.Compare(b.value, a.value), cmp.Compare(a.extend, b.extend), cmp.Compare(a.factor, b.factor))
	})
	return d.Address
}

// Hash returns a number that is the same for equal addresses.
func (a *Address) Hash() uint32 {
	const golden = 0x9E3779B97F4A7C15
	h := uint64(a.Base)<<32 + uint64(a.Offset)
	for i := 0; i < len(a.terms) && a.terms[i].value != ir.None; i++ {
		h = h*golden + uint64(a.terms[i].value)<<32 + uint64(a.terms[i].scale)
	}
	return uint32((h ^ h>>32) * golden >> 32)
}

// anyValue reports whether the test holds for the base of a, or for a value in one of its terms.
func (a *Address) anyValue(test func(ir.Value) bool) bool {
	for i := 0; i < len(a.terms) && a.terms[i].value != ir.None; i++ {
		if test(a.terms[i].value) || test(a.terms[i].factor) {
			return true
		}
	}
	return test(a.Base)
}

func (a *Address) wrap(n int64) int64 { return n << (64 - a.bits) >> (64 - a.bits) }

// HasProduct reports whether a term of a multiplies two variables.
func (a *Address) HasProduct() bool {
	return slices.ContainsFunc(a.terms[:], func(t term) bool { return t.factor != ir.None })
}

// StepFrom returns the one term by which the sum of a exceeds that of b: scale times value, widened with extend.
// The value is None if they differ in any other way.
func (a *Address) StepFrom(b *Address) (value ir.Value, extend ir.Op, scale int64) {
	d := decomposer{Address: *a}
	for _, t := range b.terms {
		if t.scale = -t.scale; a.Base != b.Base || t.value != ir.None && !d.addLeaf(t) {
			return ir.None, ir.OpInvalid, 0
		}
	}
	left := slices.DeleteFunc(d.terms[:], func(t term) bool { return t.value == ir.None })
	if len(left) != 1 || left[0].factor != ir.None || left[0].extend == Modulo {
		return ir.None, ir.OpInvalid, 0
	}
	return left[0].value, left[0].extend, left[0].scale
}

// Stride returns a power of two that divides every term of a, or 0 if it has none.
func (a *Address) Stride() uint64 { return a.period(a) }

// period returns a power of two that divides the difference between the terms of a and b, or 0 if there is none.
func (a *Address) period(b *Address) uint64 {
	var scales int64
	for i := range a.terms {
		scales |= a.terms[i].scale | b.terms[i].scale
	}
	return uint64(scales & -scales)
}

type decomposer struct {
	Address
	f     *ir.Body
	steps int
}

// add adds t to the address, and reports whether there was room for it.
func (d *decomposer) add(t term) bool {
	f, v := d.f, t.value
	if n, ok := d.constant(v, t.extend); ok {
		d.Offset += n * t.scale
		return true
	}
	if d.steps--; d.steps <= 0 {
		return d.addLeaf(t)
	}
	op, flags := f.Op(v), f.Flags(v)
	operand := func(i int, factor int64) term { return term{f.Arg(v, i), t.extend, t.scale * factor, ir.None} }
	exact := KeepsWhenWidened(f, v, t.extend)
	switch {
	case (op == ir.OpAdd || op == ir.OpOr) && exact:
		return d.add(operand(0, 1)) && d.add(operand(1, 1))
	case op == ir.OpSub && exact:
		return d.add(operand(0, 1)) && d.add(operand(1, -1))
	case op == ir.OpMul && exact:
		if n, ok := d.constant(f.Arg(v, 1), t.extend); ok {
			return d.add(operand(0, n))
		}
		return d.addProduct(t)
	case op == ir.OpShl && exact:
		if n, ok := f.Uint(f.Arg(v, 1)); ok {
			return d.add(operand(0, 1<<n))
		}
	case (op == ir.OpZExt || op == ir.OpSExt) && d.bits == 32 && f.Type(f.Arg(v, 0)) == ir.I32:
		return d.add(term{f.Arg(v, 0), Modulo, t.scale, ir.None})
	case op == ir.OpZExt, op == ir.OpSExt && t.extend != ir.OpZExt:
		// A value that is not negative may be widened either way. Follow the one that its arithmetic allows.
		if flags.Has(ir.NonNeg) && f.Flags(f.Arg(v, 0))&(ir.NSW|ir.NUW) != ir.NUW {
			op = ir.OpSExt
		}
		return d.add(term{f.Arg(v, 0), op, t.scale, ir.None})
	}
	return d.addLeaf(t)
}

// KeepsWhenWidened reports whether the arithmetic v gives the same on operands that were widened with extend, which
// is so if it does not wrap. An or counts only as an addition.
func KeepsWhenWidened(f *ir.Body, v ir.Value, extend ir.Op) bool {
	flags := f.Flags(v)
	if f.Op(v) == ir.OpOr {
		return flags.Has(ir.Disjoint)
	}
	return extend == ir.OpInvalid || extend == Modulo || extend == ir.OpSExt && flags.Has(ir.NSW) || extend == ir.OpZExt && flags.Has(ir.NUW)
}

// addProduct adds a product of two variables. It takes (x+n)*y as x*y + n*y, so that rows differ by one term.
func (d *decomposer) addProduct(t term) bool {
	f, factors := d.f, [2]ir.Value(d.f.Args(t.value))
	for i, x := range factors {
		if op := f.Op(x); op != ir.OpAdd && op != ir.OpOr || !KeepsWhenWidened(f, x, t.extend) {
			continue
		}
		if n, ok := d.constant(f.Arg(x, 1), t.extend); ok {
			if factors[i] = f.Arg(x, 0); !d.addLeaf(term{factors[1-i], t.extend, t.scale * n, ir.None}) {
				return false
			}
		}
	}
	return d.addLeaf(term{max(factors[0], factors[1]), t.extend, t.scale, min(factors[0], factors[1])})
}

func (d *decomposer) constant(v ir.Value, extend ir.Op) (int64, bool) {
	if extend == ir.OpZExt {
		n, ok := d.f.Uint(v)
		return int64(n), ok
	}
	return d.f.Int(v)
}

func (d *decomposer) addLeaf(t term) bool {
	i := slices.IndexFunc(d.terms[:], t.isLike)
	if i < 0 {
		if i = slices.Index(d.terms[:], term{}); i < 0 {
			return false
		}
	}
	if t.scale = d.wrap(t.scale + d.terms[i].scale); t.scale == 0 {
		t = term{}
	}
	d.terms[i] = t
	return true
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
