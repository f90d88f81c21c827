package irsim

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/ir"
)

// The address spaces of NVPTX.
const (
	generic  ir.Space = 0
	global   ir.Space = 1
	shared   ir.Space = 3
	constant ir.Space = 4
	local    ir.Space = 5
	param    ir.Space = 101
)

// Each object has a stretch of addresses to itself, and lies near the middle of it.
const stretch = 1 << 36

// An object is a variable, a stack slot or a function. Once it is dead it has no bytes.
type object struct {
	base       uint64
	data       []byte
	poison     []byte // a mask for each byte, or nil for none
	space      ir.Space
	isReadOnly bool
	isDormant  bool // its lifetime has ended
	function   *ir.Global
}

// allocate returns an object of junk that is aligned no better than it asks. The junk also moves it.
func (m *Machine) allocate(size, align uint64, space ir.Space) *object {
	if size > 1<<20 {
		unsupported("objects of more than a mebibyte")
	}
	m.objects = append(m.objects, &object{data: slices.Repeat([]byte{m.Junk}, int(size)), space: space})
	o := m.objects[len(m.objects)-1]
	o.base = uint64(len(m.objects))*stretch + stretch/2 + align*(1+0x202*uint64(m.Junk))
	if m.UndefIsPoison {
		o.poison = slices.Repeat([]byte{0xFF}, int(size))
	}
	return o
}

func (m *Machine) objectAt(address uint64) *object {
	if i := address/stretch - 1; i < uint64(len(m.objects)) {
		return m.objects[i]
	}
	return nil
}

func (fr *frame) addressOf(g *ir.Global) uint64 {
	if address, ok := fr.addresses[g]; ok {
		return address
	}
	if fr.addresses == nil {
		fr.addresses = map[*ir.Global]uint64{}
	}
	if g.Kind() == ir.Function {
		o := fr.allocate(0, 1, generic)
		o.function, fr.addresses[g] = g, o.base
		return o.base
	}
	body, err := g.Load()
	if err != nil || body == nil {
		unsupported("the contents of @" + g.Name())
	}
	definition := &frame{thread: fr.thread, f: body, values: make([]Value, body.NumValues())}
	if g.Kind() == ir.Alias {
		return definition.value(body.Root()).Bits.Uint64()
	}
	o := fr.allocate(fr.Layout.Size(g.Type()), analysis.VariableAlign(fr.Layout, g), cmp.Or(g.Space(), global))
	fr.addresses[g] = o.base
	switch body.Op(body.Root()) {
	case ir.OpUndef:
	case ir.OpZero:
		o.data, o.poison = make([]byte, len(o.data)), nil
	default:
		o.data, o.poison = make([]byte, len(o.data)), nil
		fr.write(o, 0, g.Type(), definition.value(body.Root()))
	}
	o.isReadOnly = g.Attrs().Has(ir.Constant)
	return o.base
}

func (o *object) hasPoison(at, size uint64) bool {
	return o.poison != nil && slices.ContainsFunc(o.poison[at:at+size], func(mask byte) bool { return mask != 0 })
}

func (o *object) poisonMask() []byte {
	if o.poison == nil {
		o.poison = make([]byte, len(o.data))
	}
	return o.poison
}

func littleEndian(bytes []byte) *big.Int {
	bytes = append(make([]byte, 0, 16), bytes...)
	slices.Reverse(bytes)
	return newInt().SetBytes(bytes)
}

func (m *Machine) read(o *object, at uint64, t ir.Type) Value {
	if t.IsAggregate() {
		return generate(t, func(i int) Value { return m.read(o, at+m.Layout.Offset(t, i), t.Member(i)) })
	}
	size, poisoned := m.Layout.StoreSize(t), zero
	if o.hasPoison(at, size) {
		poisoned = littleEndian(o.poison[at : at+size])
	}
	return m.unflatten(t, littleEndian(o.data[at:at+size]), poisoned)
}

func (m *Machine) write(o *object, at uint64, t ir.Type, v Value) {
	if t.IsAggregate() {
		for i, member := range v.Members {
			m.write(o, at+m.Layout.Offset(t, i), t.Member(i), member)
		}
		return
	}
	size := m.Layout.StoreSize(t)
	bits, poisoned := m.flatten(t, v)
	slices.Reverse(bits.FillBytes(o.data[at : at+size]))
	if poisoned.Sign() != 0 || o.poison != nil {
		slices.Reverse(poisoned.FillBytes(o.poisonMask()[at : at+size]))
	}
}

// find returns the object that holds some bytes, and where in it they start.
func (m *Machine) find(pointer Value, size uint64) (o *object, at uint64) {
	address := pointer.defined("the address").Uint64()
	o = m.objectAt(address)
	if o == nil || address < o.base || size > uint64(len(o.data)) || address-o.base > uint64(len(o.data))-size {
		undefined("%d bytes at %#x are out of bounds", size, address)
	}
	return o, address - o.base
}

// check holds operand i of an access to its alignment and its address space.
func (fr *frame) check(v ir.Value, i int, size, align uint64, writes bool) (*object, uint64) {
	o, at := fr.find(fr.arg(v, i), size)
	switch space := fr.f.Type(fr.f.Arg(v, i)).Space(); {
	case (o.base+at)%max(align, 1) != 0:
		undefined("%#x is not aligned to %d bytes", o.base+at, align)
	case space != generic && space != o.space && (space != param || o.space != local): // byval is on the stack
		undefined("an object of address space %d is accessed in %d", o.space, space)
	case writes && (o.isReadOnly || o.isDormant):
		undefined("a constant or a dead stack slot is written")
	}
	return o, at
}

func (m *Machine) move(destination, source Value, size uint64) {
	to, toAt := m.find(destination, size)
	from, fromAt := m.find(source, size)
	copy(to.data[toAt:toAt+size], from.data[fromAt:])
	if to.poison != nil || from.poison != nil {
		copy(to.poisonMask()[toAt:toAt+size], from.poisonMask()[fromAt:])
	}
}

func (fr *frame) access(v ir.Value, args []Value) Value {
	f, t := fr.f, fr.f.Type(v)
	switch op := f.Op(v); op {
	case ir.OpFence:
		return Value{}
	case ir.OpAlloca:
		size := fr.Layout.Size(f.ElemType(v)) * args[0].defined("the count").Uint64()
		return Uint(fr.onStack(size, cmp.Or(f.Align(v), fr.Layout.Align(f.ElemType(v)))).base)
	case ir.OpVAArg:
		return fr.nextVariadic(args[0], t)
	case ir.OpMemCpy, ir.OpMemMove, ir.OpMemSet:
		fr.transfer(v, args)
		return Value{}
	case ir.OpLoad:
		return fr.loadAligned(v)
	}
	t = f.Type(f.Arg(v, 1))
	o, at := fr.check(v, 0, fr.Layout.StoreSize(t), cmp.Or(f.Align(v), fr.Layout.Align(t)), true)
	if f.Op(v) == ir.OpStore {
		fr.write(o, at, t, args[1])
		return Value{}
	}
	old := fr.read(o, at, t)
	if f.Op(v) == ir.OpAtomicRMW {
		fr.write(o, at, t, lanewise(t, []Value{old, args[1]}, func(x []Value) Value { return update(f.RMW(v), t.Scalar(), x) }))
		return old
	}
	matches := old.defined("the old value").Cmp(args[1].defined("the expected value")) == 0
	if matches {
		fr.write(o, at, t, args[2])
	}
	return Value{Members: []Value{old, truth(matches)}}
}

// loadAligned lets a load that is aligned to its size find junk past the end of its object, as lowering relies on.
func (fr *frame) loadAligned(v ir.Value) Value {
	t := fr.f.Type(v)
	size, align := fr.Layout.StoreSize(t), cmp.Or(fr.f.Align(v), fr.Layout.Align(t))
	needed := size
	if size <= align {
		needed = min(size, 1)
	}
	o, at := fr.check(v, 0, needed, align, false)
	if at+size <= uint64(len(o.data)) {
		return fr.read(o, at, t)
	}
	padded := &object{data: slices.Repeat([]byte{fr.Junk}, int(size))}
	copy(padded.data, o.data[at:])
	copy(padded.poisonMask(), o.poisonMask()[at:])
	return fr.read(padded, 0, t)
}

func (fr *frame) transfer(v ir.Value, args []Value) {
	size, access := args[2].defined("the length").Uint64(), fr.f.Access(v)
	if size == 0 {
		return
	}
	to, toAt := fr.check(v, 0, size, access.Align, true)
	if fr.f.Op(v) == ir.OpMemSet {
		for i := range size {
			fr.write(to, toAt+i, ir.I8, args[1])
		}
		return
	}
	from, fromAt := fr.check(v, 1, size, access.SourceAlign, false)
	if distance := max(toAt, fromAt) - min(toAt, fromAt); fr.f.Op(v) == ir.OpMemCpy && to == from && 0 < distance && distance < size {
		undefined("the operands of memcpy overlap")
	}
	fr.move(args[0], args[1], size)
}

var updates = map[ir.RMW]ir.Op{
	ir.RMWAdd: ir.OpAdd, ir.RMWSub: ir.OpSub, ir.RMWAnd: ir.OpAnd, ir.RMWOr: ir.OpOr, ir.RMWXor: ir.OpXor,
	ir.RMWMax: ir.OpSMax, ir.RMWMin: ir.OpSMin, ir.RMWUMax: ir.OpUMax, ir.RMWUMin: ir.OpUMin, ir.RMWUSubSat: ir.OpUSubSat,
	ir.RMWFAdd: ir.OpFAdd, ir.RMWFSub: ir.OpFSub, ir.RMWFMax: ir.OpMaxNum, ir.RMWFMin: ir.OpMinNum,
	ir.RMWFMaximum: ir.OpMaximum, ir.RMWFMinimum: ir.OpMinimum,
}

// update returns what an atomicrmw stores, given the old value and the operand.
func update(rmw ir.RMW, t ir.Type, args []Value) Value {
	switch {
	case rmw == ir.RMWXchg:
		return args[1]
	case slices.ContainsFunc(args, Value.isPoison):
		return Value{}
	case t.IsFloat():
		return formats[t].encode(arithmetic(updates[rmw], formats[t].decodeAll(args)))
	}
	z, old, x := new(big.Int), args[0].Bits, args[1].Bits
	switch order := old.Cmp(x); {
	case rmw == ir.RMWNand:
		z.Not(z.And(old, x))
	case rmw == ir.RMWUIncWrap && order < 0:
		z.Add(old, one)
	case rmw == ir.RMWUIncWrap:
	case rmw == ir.RMWUDecWrap && (old.Sign() == 0 || order > 0):
		z = x
	case rmw == ir.RMWUDecWrap:
		z.Sub(old, one)
	case rmw == ir.RMWUSubCond && order < 0:
		z = old
	case rmw == ir.RMWUSubCond:
		z.Sub(old, x)
	default:
		z = exact(updates[rmw], t.Bits(), args, integerRules[updates[rmw]].signed)
	}
	return number(z, t.Bits())
}

// offset computes a getelementptr or a ptradd.
func (fr *frame) offset(v ir.Value, args []Value) Value {
	if slices.ContainsFunc(args, Value.isPoison) {
		return Value{}
	}
	f, t, base := fr.f, ir.I8, args[0].Bits.Uint64()
	if f.Op(v) == ir.OpGEP {
		t = f.ElemType(v)
	}
	address := base
	for i, arg := range args[1:] {
		index := wrap(signed(arg.Bits, f.Type(f.Arg(v, i+1)).Scalar().Bits()), 64).Uint64()
		switch {
		case i == 0:
			address += index * fr.Layout.Size(t)
		case t.Kind() == ir.StructKind:
			address, t = address+fr.Layout.Offset(t, int(index)), t.Member(int(index))
		default:
			address, t = address+index*fr.Layout.Size(t.Elem()), t.Elem()
		}
	}
	if o := fr.objectAt(base); f.Flags(v).Has(ir.InBounds) && address != base && o != nil &&
		max(base-o.base, address-o.base) > uint64(len(o.data)) {
		return Value{}
	}
	return Uint(address)
}

// packVariadic lays out the further arguments of a call as NVPTX does, each at its own alignment.
func (fr *frame) packVariadic(v ir.Value, fixed int, args []Value) uint64 {
	const mostAlign = 256
	site, buffer := fr.f.Site(v), fr.onStack(0, mostAlign)
	for i := fixed; i < len(args); i++ {
		t, p := fr.f.Type(fr.f.Arg(v, i)), site.Param(i)
		align := fr.Layout.Align(t)
		if p.Attrs.Has(ir.ByVal) {
			t, align = p.Pointee, cmp.Or(p.Align, fr.Layout.Align(p.Pointee))
		}
		at, size := datalayout.AlignUp(uint64(len(buffer.data)), align), fr.Layout.Size(t)
		more := make([]byte, at+size-uint64(len(buffer.data)))
		buffer.poison, buffer.data = append(buffer.poisonMask(), more...), append(buffer.data, more...)
		if p.Attrs.Has(ir.ByVal) {
			fr.move(Uint(buffer.base+at), args[i], size)
		} else {
			fr.write(buffer, at, t, args[i])
		}
	}
	return buffer.base
}

func (m *Machine) load(pointer Value, t ir.Type) Value {
	o, at := m.find(pointer, m.Layout.StoreSize(t))
	return m.read(o, at, t)
}

func (m *Machine) store(pointer Value, t ir.Type, v Value) {
	o, at := m.find(pointer, m.Layout.StoreSize(t))
	m.write(o, at, t, v)
}

func (m *Machine) nextVariadic(list Value, t ir.Type) Value {
	address := datalayout.AlignUp(m.load(list, ir.Ptr).defined("the list").Uint64(), m.Layout.Align(t))
	m.store(list, ir.Ptr, Uint(address+m.Layout.Size(t)))
	return m.load(Uint(address), t)
}
