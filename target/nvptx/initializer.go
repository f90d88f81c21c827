package nvptx

import (
	"encoding/binary"
	"slices"
	"strconv"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/ir"
)

// An image is the initial contents of a variable.
type image struct {
	size        uint64
	unit        uint64 // the size of the elements in which it is written
	scalar      bool   // one element, and not an array
	bytes       []byte // without the zeros at the end
	relocations []relocation

	budget uint64 // the bytes that earlier variables have left of the module's limit
	f      *ir.Body
	layout *datalayout.Layout
}

// A relocation puts the low bytes of an address at an offset.
type relocation struct {
	linkAddress
	offset, size uint64
}

// collectImages lays out every initialiser before any is written, as the text takes several times the room.
func (m *moduleWriter) collectImages(variables []*ir.Global) {
	budget := uint64(limit.ImageSize)
	for _, g := range variables {
		if !isHandle(g) {
			im := m.imageOf(g, budget)
			m.symbols[g.Index()].image, budget = im, budget-uint64(len(im.bytes))
		}
	}
}

func (m *moduleWriter) imageOf(g *ir.Global, budget uint64) *image {
	t := g.Type()
	im := &image{unit: 1, budget: budget, f: g.Body(), layout: m.layout}
	if t.IsSized() {
		im.size = m.layout.Size(t)
	}
	if im.size > limit.ObjectSize {
		panic(diag.AtGlobal(g, "@%s is past the limit of %d bytes for an object", g.Name(), uint64(limit.ObjectSize)))
	}
	if g.IsDefined() {
		m.fillImage(im, g)
	}
	word := m.layout.Size(ir.Ptr)
	splitsAddress := slices.ContainsFunc(im.relocations, func(r relocation) bool { return r.size != word || r.offset%word != 0 })
	switch {
	case splitsAddress || len(im.relocations) > 0 && (im.size%word != 0 || g.Align() != 0 && g.Align() < word):
		m.requireFor(g, "an address that is not a whole, aligned word of an initialiser", 0, 71)
	case t.IsScalar() && FitsRegister(t):
		im.unit, im.scalar = im.size, true
	case len(im.relocations) > 0:
		im.unit = word
	}
	return im
}

func (m *moduleWriter) fillImage(im *image, g *ir.Global) {
	root := im.f.Root()
	im.put(root, 0)
	switch {
	case g.Space() == Global || g.Space() == Const || im.f.Op(root) == ir.OpUndef:
	case len(im.bytes) == 0:
		m.unit.Warn(diag.AtGlobal(g, "@%s will not start as zero: PTX cannot initialise shared memory", g.Name()).
			WithHint("initialise it with undef, and clear it in the kernel"))
	default:
		panic(diag.AtGlobal(g, "PTX cannot initialise @%s, which is in shared memory", g.Name()).
			WithHint("initialise it with undef, and fill it in the kernel"))
	}
}

// room returns n bytes of the image from offset on.
func (im *image) room(offset, n uint64) []byte {
	if g := im.f.Owner(); offset+n > im.budget {
		panic(diag.AtGlobal(g, "the initialiser of @%s is past the limit of %d bytes for all those of a module", g.Name(), limit.ImageSize))
	}
	if missing := int(offset+n) - len(im.bytes); missing > 0 {
		im.bytes = append(im.bytes, make([]byte, missing)...)
	}
	return im.bytes[offset:][:n]
}

func (im *image) put(v ir.Value, offset uint64) {
	f, t := im.f, im.f.Type(v)
	switch op := f.Op(v); {
	case op == ir.OpUndef || f.IsZero(v):
	case op == ir.OpBytes:
		copy(im.room(offset, uint64(len(f.Image(v)))), f.Image(v))
	case op == ir.OpConst:
		im.putBits(v, 8*offset)
	case op == ir.OpAggregate || op == ir.OpBuild:
		for i, member := range f.Args(v) {
			if t.IsVector() && f.Op(member) == ir.OpConst {
				im.putBits(member, 8*offset+uint64(i*im.layout.Bits(t.Elem())))
			} else {
				im.put(member, offset+im.layout.Offset(t, i))
			}
		}
	case widensAddress(f, im.layout, v):
		im.put(f.Arg(v, 0), offset)
	case !t.IsScalar() || !FitsRegister(t):
		number := foldOperation(f, im.layout, v)
		if number == ir.None {
			panic(unknowable(f, v))
		}
		im.put(number, offset)
	default:
		address, size := evaluate(f, im.layout, v), im.layout.StoreSize(t)
		if room := im.room(offset, size); address.global == nil {
			copy(room, binary.LittleEndian.AppendUint64(nil, uint64(address.offset)))
		} else {
			im.relocations = append(im.relocations, relocation{address, offset, size})
		}
	}
}

// putBits places a number at any bit, as the lanes of a vector are packed.
func (im *image) putBits(v ir.Value, at uint64) {
	if bits, small := im.f.Uint(v); small && at%8 == 0 {
		for offset := at / 8; bits != 0; offset, bits = offset+1, bits>>8 {
			im.room(offset, 1)[0] = byte(bits)
		}
		return
	}
	n := im.f.Big(v)
	bytes := n.Lsh(n, uint(at%8)).Bytes()
	room := im.room(at/8, uint64(len(bytes)))
	for i := range room {
		room[i] |= bytes[len(bytes)-1-i]
	}
}

func (im *image) elementType(t ir.Type) string {
	switch {
	case im.scalar && (t == ir.Float || t == ir.Double):
		return floatType(t)
	case im.scalar && t.IsFloat() || im.unit == 1 && !im.scalar && len(im.relocations) == 0:
		return memoryType(im.unit, false)
	}
	return kernelIntTypes[im.unit]
}

func (m *moduleWriter) appendInitializer(out []byte, g *ir.Global, im *image) []byte {
	if len(im.bytes) == 0 {
		return out
	}
	if out = append(out, " = "...); !im.scalar {
		out = append(out, '{')
	}
	out = slices.Grow(out, 4*len(im.bytes))
	pending := im.relocations
	for at := uint64(0); at < uint64(len(im.bytes)); at += im.unit {
		if at > 0 {
			out = append(out, ", "...)
		}
		if len(pending) == 0 || at < pending[0].offset {
			out = im.appendElement(out, at, g.Type())
			continue
		}
		r := pending[0]
		if r.size == im.unit && r.size == m.layout.Size(ir.Ptr) {
			out = m.appendLinkAddress(out, r.linkAddress)
		} else { // a mask picks one byte of the address
			out = appendHex(append(out, "0xFF"...), 0, 2*int(at-r.offset))
			out = append(m.appendLinkAddress(append(out, '('), r.linkAddress), ')')
		}
		if at+im.unit == r.offset+r.size {
			pending = pending[1:]
		}
	}
	if !im.scalar {
		out = append(out, '}')
	}
	return out
}

func (im *image) appendElement(out []byte, at uint64, t ir.Type) []byte {
	if im.unit == 1 {
		return appendInt(out, int64(im.bytes[at]))
	}
	var word [8]byte
	copy(word[:im.unit], im.bytes[at:])
	switch bits := binary.LittleEndian.Uint64(word[:]); t {
	case ir.Float:
		return appendHex(append(out, "0f"...), bits, 8)
	case ir.Double:
		return appendHex(append(out, "0d"...), bits, 16)
	default:
		return strconv.AppendUint(out, bits, 10)
	}
}

func (m *moduleWriter) appendLinkAddress(out []byte, a linkAddress) []byte {
	if name := m.symbols[a.global.Index()].name; a.generic {
		out = appendAll(out, "generic(", name, ")")
	} else {
		out = append(out, name...)
	}
	if a.offset != 0 {
		out = appendInt(append(out, '+'), a.offset)
	}
	return out
}
