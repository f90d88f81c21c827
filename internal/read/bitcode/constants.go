package bitcode

import (
	"encoding/binary"
	"math/big"
	"slices"

	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/ir"
)

// The records of a block of constants.
const (
	constSetType         = 1
	constNull            = 2
	constUndef           = 3
	constInt             = 4
	constWideInt         = 5
	constFloat           = 6
	constAggregate       = 7
	constString          = 8
	constCString         = 9
	constBinary          = 10
	constCast            = 11
	constOldGEP          = 12
	constSelect          = 13
	constExtractElement  = 14
	constInsertElement   = 15
	constShuffle         = 16
	constCompare         = 17
	constAsmOfLLVM2      = 18
	constResizingShuffle = 19
	constInBoundsGEP     = 20
	constBlockAddress    = 21
	constData            = 22
	constAsmOfLLVM3      = 23
	constInRangeIndexGEP = 24
	constUnary           = 25
	constPoison          = 26
	constLocalEquivalent = 27
	constAsmOfLLVM13     = 28
	constNoCFI           = 29
	constAsm             = 30
	constInRangeGEP      = 31
	constGEP             = 32
)

// A constantTable holds constants as their records, since each body builds its own copy of those that it uses.
type constantTable struct {
	first   uint64 // the number of the first as a value
	entries []constantEntry
	kept    arena
}

type constantEntry struct {
	code, typeID uint64
	operands
}

func (t *constantTable) end() uint64 { return t.first + uint64(len(t.entries)) }

func (t *constantTable) reset(first uint64) {
	*t = constantTable{first, t.entries[:0], t.kept[:0]}
}

func (t *constantTable) read(f *file, block cursor, r *record) {
	typeID := f.defaultType
	for r := range block.records(r) {
		if r.code == constSetType {
			typeID = r.next()
		} else {
			t.entries = append(t.entries, constantEntry{r.code, typeID, t.kept.keep(r.operands)})
		}
	}
}

// at returns the constant with the given number as a value, or nil.
func (t *constantTable) at(id uint64) *constantEntry {
	if id < t.first || id >= t.end() {
		return nil
	}
	return &t.entries[id-t.first]
}

func (d *decoder) constantEntry(id uint64) *constantEntry {
	if id < d.localConstants.first {
		return d.constants.at(id)
	}
	return d.localConstants.at(id)
}

// constant returns the global or the constant with the given number.
func (d *decoder) constant(id uint64, depth int) ir.Value {
	e := d.constantEntry(id)
	switch {
	case e == nil && id >= uint64(len(d.symbols)):
		panic(damaged("there is no constant number %d", id))
	case d.slots[id].value != ir.None:
		return d.slots[id].value
	case depth > limit.Nesting:
		panic(refuse("a constant contains itself, or is nested more than %d deep", limit.Nesting))
	}
	var s slot
	if e != nil {
		c := constantBuilder{decoder: d, constantEntry: *e, t: d.typ(e.typeID), depth: depth}
		if s = (slot{c.build(), d.pointee(e.typeID)}); d.f.Type(s.value) != c.t {
			panic(damaged("a constant of type %s is said to be a %s", d.f.Type(s.value), c.t))
		}
	} else if g := d.symbols[id].global; g != nil {
		s = slot{d.f.Addr(g), g.Type()}
	} else {
		panic(refuse("the intrinsic @%s can only be called", d.symbols[id].name))
	}
	if d.slots[id] = s; id < d.constants.end() {
		d.touched = append(d.touched, id)
	}
	return s.value
}

// A constantBuilder builds one constant of type t from its record.
type constantBuilder struct {
	*decoder
	constantEntry
	t     ir.Type
	depth int
}

// member takes an operand that is another constant.
func (c *constantBuilder) member() ir.Value { return c.constant(c.next(), c.depth+1) }

// typedMember takes a constant that has its type ahead of it.
func (c *constantBuilder) typedMember() ir.Value {
	c.next()
	return c.member()
}

func (c *constantBuilder) require(ok bool) {
	if !ok {
		panic(damaged("a constant with the code %d and %d operands cannot have type %s", c.code, len(c.operands), c.t))
	}
}

func (c *constantBuilder) charge() {
	switch {
	case c.t.IsVector() && (c.code == constInt || c.code == constWideInt || c.code == constFloat): // it fills all lanes
		c.spend(c.t.Len())
	case c.code == constAggregate || c.f.Owner().Kind() == ir.Function:
		c.spend(len(c.operands))
	default:
		c.spendBytes(len(c.operands))
	}
}

func (c *constantBuilder) build() ir.Value {
	f, t := c.f, c.t
	c.charge()
	switch c.code {
	case constNull:
		return f.Zero(t)
	case constUndef, constPoison:
		return f.Undef(t)
	case constInt:
		c.require(t.Scalar().IsInt())
		return f.SignedConst(t, signed(c.next()))
	case constWideInt:
		c.require(t.Scalar().IsInt())
		return c.wide(func(word uint64) uint64 { return uint64(signed(word)) })
	case constFloat:
		if c.require(t.Scalar().IsFloat()); t.Scalar() == ir.FP128 {
			return c.wide(func(word uint64) uint64 { return word })
		}
		return f.Const(t, c.next())
	case constAggregate:
		return c.aggregate()
	case constString, constCString, constData:
		return c.data()
	case constLocalEquivalent, constNoCFI:
		return c.typedMember()
	case constBlockAddress:
		panic(refuse("blockaddress is not supported on a GPU"))
	case constAsmOfLLVM2, constAsmOfLLVM3, constAsmOfLLVM13, constAsm:
		panic(refuse("inline assembly can only be called"))
	}
	return c.expression(f.ConstExpr())
}

// wide builds a number from its 64-bit words, of which the lowest comes first.
func (c *constantBuilder) wide(decode func(word uint64) uint64) ir.Value {
	c.require(len(c.operands) <= limit.IntBits/64)
	var image []byte
	for _, word := range slices.Backward(c.operands) {
		image = binary.BigEndian.AppendUint64(image, decode(word))
	}
	return c.f.BigConst(c.t, new(big.Int).SetBytes(image))
}

func (c *constantBuilder) aggregate() ir.Value {
	c.require((c.t.IsVector() || c.t.IsAggregate()) && c.t.Len() == len(c.operands))
	members := make([]ir.Value, c.t.Len())
	for i := range members {
		members[i] = c.member()
		c.require(c.f.Type(members[i]) == c.t.Member(i))
	}
	return c.f.Aggregate(c.t, members...)
}

// data builds an array or a vector of numbers.
func (c *constantBuilder) data() ir.Value {
	t, n := c.t, len(c.operands)
	if c.code == constCString {
		n++
	}
	c.require((t.IsVector() || t.Kind() == ir.ArrayKind) && t.Len() == n)
	c.require(0 < t.Elem().Bits() && t.Elem().Bits() <= 64)
	numbers := build.NewAggregate(c.f, t, nil)
	for i := range n {
		numbers.AddBits(c.at(i))
	}
	return must(numbers.Finish())
}

func (c *constantBuilder) expression(b ir.Builder) ir.Value {
	switch c.code {
	case constUnary:
		c.next()
		return b.Op(ir.OpFNeg, c.t, 0, c.member())
	case constBinary:
		op, x, y := binaryOp(c.next(), c.t), c.member(), c.member()
		return b.Op(op, c.t, binaryFlags(op, c.optional()), x, y)
	case constCast:
		return build.Convert(b, castOp(c.next()), 0, c.typedMember(), c.t)
	case constOldGEP, constInBoundsGEP, constInRangeIndexGEP, constInRangeGEP, constGEP:
		return c.gep(b)
	case constSelect:
		return b.Select(c.member(), c.member(), c.member())
	case constExtractElement:
		return b.Op(ir.OpExtractElement, c.t, 0, c.typedMember(), c.typedMember())
	case constInsertElement:
		return b.Op(ir.OpInsertElement, c.t, 0, c.member(), c.member(), c.typedMember())
	case constShuffle:
		return b.Op(ir.OpShuffle, c.t, 0, c.member(), c.member(), c.member())
	case constResizingShuffle:
		return b.Op(ir.OpShuffle, c.t, 0, c.typedMember(), c.member(), c.member())
	case constCompare:
		x, y := c.typedMember(), c.member()
		return b.Cmp(predicate(c.next()), x, y)
	}
	panic(refuse("a constant has the code %d: the bitcode is damaged, or uses what a GPU lacks", c.code))
}

func (c *constantBuilder) gep(b ir.Builder) ir.Value {
	elem, flags := c.typ(c.next()), build.When(c.code == constInBoundsGEP, ir.InBounds)
	switch c.code {
	case constInRangeIndexGEP:
		flags = gepFlags(c.next() & 1)
	case constGEP:
		flags = gepFlags(c.next())
	case constInRangeGEP:
		flags = gepFlags(c.next())
		c.skipRange(c.next())
	}
	args := []ir.Value{c.typedMember()}
	for len(c.operands) > 0 {
		args = append(args, c.typedMember())
	}
	return must(build.GEP(b, elem, flags, args))
}

// isAsm reports whether e, which may be nil, is inline assembly.
func (e *constantEntry) isAsm() bool {
	return e != nil &&
		(e.code == constAsmOfLLVM2 || e.code == constAsmOfLLVM3 || e.code == constAsmOfLLVM13 || e.code == constAsm)
}

// describeAsm copies inline assembly into the site that calls it.
func (e constantEntry) describeAsm(site *ir.Site) {
	const sideEffect = 1
	if e.code == constAsm {
		e.next() // its type, which the call has too
	}
	site.Attrs |= build.When(e.next()&sideEffect != 0, ir.SideEffect)
	site.Name = e.take(e.next()).text()
	site.Constraints = e.take(e.next()).text()
}
