package fold

import (
	"math/big"
	"slices"
	"sort"

	"github.com/ptxc/ptxc/ir"
)

// bitcast returns the constant of type t that has the bits of the constant x.
func (c Folder) bitcast(x ir.Value, t ir.Type) ir.Value {
	f := c.f
	from := f.Type(x)
	switch word, narrow := f.Uint(x); {
	case f.Op(x) == ir.OpUndef:
		return f.Undef(t)
	case f.IsZero(x):
		return f.Zero(t)
	case from.Scalar().IsPointer() || from.Weight() > maxMembers || t.Weight() > maxMembers:
		return ir.None
	case narrow && t.IsScalar():
		return f.Const(t, word)
	case !from.IsVector():
		return c.fromBits(f.Big(x), t)
	}
	bits := new(big.Int)
	for i := from.Len() - 1; i >= 0; i-- {
		bits.Lsh(bits, uint(from.Elem().Bits()))
		if lane := f.Member(x, i); f.Op(lane) == ir.OpConst {
			bits.Or(bits, f.Big(lane))
		}
	}
	return c.fromBits(bits, t)
}

func (c Folder) fromBits(bits *big.Int, t ir.Type) ir.Value {
	if !t.IsVector() {
		return c.f.BigConst(t, bits)
	}
	return c.collect(t, func(i int) ir.Value {
		return c.f.BigConst(t.Elem(), new(big.Int).Rsh(bits, uint(i*t.Elem().Bits())))
	})
}

// IsFixed reports whether g is a variable that always holds the initialiser that this module gives it.
func IsFixed(g *ir.Global) bool {
	return g.Kind() == ir.Variable && g.Attrs()&(ir.Constant|ir.ExternallyInitialized) == ir.Constant &&
		g.Body() != nil && !g.Linkage().IsInterposable()
}

// Load returns the value of type t that lies offset bytes into g, if g [IsFixed].
func (c Folder) Load(g *ir.Global, offset int64, t ir.Type) ir.Value {
	if !IsFixed(g) || t.Weight() > maxMembers || offset < 0 ||
		uint64(offset)+c.layout.StoreSize(t) > c.layout.Size(g.Type()) {
		return ir.None
	}
	if t.IsAggregate() || t.IsVector() && c.layout.Bits(t.Elem())%8 == 0 {
		return c.collect(t, func(i int) ir.Value { return c.Load(g, offset+int64(c.layout.Offset(t, i)), t.Member(i)) })
	}
	src := g.Body()
	if t.IsPointer() {
		leaf, within := c.leafAt(src, uint64(offset))
		if within == 0 && src.Op(leaf) == ir.OpGlobal && src.Type(leaf) == t {
			return c.f.Addr(src.Global(leaf))
		}
	}
	image := make([]byte, c.layout.StoreSize(t))
	for i := range image {
		var known bool
		if image[i], known = c.byteAt(src, uint64(offset)+uint64(i)); !known {
			return ir.None
		}
	}
	slices.Reverse(image)
	bits := new(big.Int).SetBytes(image)
	switch {
	case bits.Sign() == 0:
		return c.f.Zero(t)
	case t.IsPointer():
		return ir.None
	}
	return c.fromBits(bits, t)
}

// leafAt returns the innermost part of the initialiser src that starts at or before offset, and the offset within it.
// It only reads src, which other goroutines share.
func (c Folder) leafAt(src *ir.Body, offset uint64) (ir.Value, uint64) {
	v := src.Root()
	for src.Op(v) == ir.OpAggregate || src.Op(v) == ir.OpBuild {
		t := src.Type(v)
		if t.IsVector() && c.layout.Bits(t.Elem())%8 != 0 {
			break
		}
		i := sort.Search(t.Len(), func(i int) bool { return c.layout.Offset(t, i) > offset }) - 1
		v, offset = src.Arg(v, i), offset-c.layout.Offset(t, i)
	}
	return v, offset
}

func (c Folder) byteAt(src *ir.Body, offset uint64) (byte, bool) {
	leaf, within := c.leafAt(src, offset)
	switch word, narrow := src.Uint(leaf); {
	case src.IsZero(leaf) || within >= c.layout.StoreSize(src.Type(leaf)):
		return 0, true
	case src.Op(leaf) == ir.OpUndef: // such a variable is zeroed, unless its owner means to fill it in
		return 0, leaf != src.Root()
	case narrow:
		return byte(word >> (8 * within)), true
	case src.Op(leaf) == ir.OpConst:
		bits := src.Big(leaf)
		return byte(bits.And(bits.Rsh(bits, uint(8*within)), big.NewInt(0xFF)).Uint64()), true
	case src.Op(leaf) == ir.OpBytes:
		return src.Image(leaf)[within], true
	}
	return 0, false
}
