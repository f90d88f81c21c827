// Package data works out the initial contents of variables: bytes, and the addresses that the loader fills in.
package data

import (
	"encoding/binary"
	"slices"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/abi"
	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
)

// An Image is the initial contents of a variable.
type Image struct {
	Size        uint64
	Unit        uint64 // the size of the elements in which it is written
	Scalar      bool   // one element, and not an array
	Bytes       []byte // without the zeros at the end
	Relocations []Relocation
}

// A Relocation puts the low bytes of an address at an offset.
type Relocation struct {
	Address  Address
	At, Size uint64
}

// NeedsMasks reports whether the bytes of some address must be picked out one by one.
func (im *Image) NeedsMasks() bool { return len(im.Relocations) > 0 && im.Unit == 1 }

// LayOut returns the image of each variable, by Global.Index. All are made before any is printed, as their text takes
// several times the room.
func LayOut(u *pass.Unit, m *abi.Module) []*Image {
	images, budget := make([]*Image, m.IR.NumIndices()), uint64(limit.ImageSize)
	for _, g := range m.Variables {
		if abi.VariableHandleKind(g) == "" {
			im := &builder{Image: Image{Unit: 1}, f: g.Body(), layout: m.Layout, budget: budget}
			im.build(u, g)
			images[g.Index()], budget = &im.Image, budget-uint64(len(im.Bytes))
		}
	}
	return images
}

// A builder makes one image.
type builder struct {
	Image
	f      *ir.Body
	layout *datalayout.Layout
	budget uint64 // the bytes that earlier variables have left of the module's limit
}

func (im *builder) build(u *pass.Unit, g *ir.Global) {
	t := g.Type()
	if t.IsSized() {
		im.Size = im.layout.Size(t)
	}
	if im.Size > limit.ObjectSize {
		panic(diag.AtGlobal(g, "@%s is past the limit of %d bytes for an object", g.Name(), uint64(limit.ObjectSize)))
	}
	if g.IsDefined() {
		im.fill(u, g)
	}
	word := im.layout.Size(ir.Ptr)
	splitsAddress := slices.ContainsFunc(im.Relocations,
		func(r Relocation) bool { return r.Size != word || r.At%word != 0 })
	switch {
	case splitsAddress || len(im.Relocations) > 0 && (im.Size%word != 0 || g.Align() != 0 && g.Align() < word):
		// Only bytes can hold it.
	case t.IsScalar() && arch.FitsRegister(t):
		im.Unit, im.Scalar = im.Size, true
	case len(im.Relocations) > 0:
		im.Unit = word
	}
}

func (im *builder) fill(u *pass.Unit, g *ir.Global) {
	root := im.f.Root()
	im.put(root, 0)
	switch {
	case g.Space() == arch.Global || g.Space() == arch.Const || im.f.Op(root) == ir.OpUndef:
	case len(im.Bytes) == 0:
		u.Warn(diag.AtGlobal(g, "@%s will not start as zero: PTX cannot initialise shared memory", g.Name()).
			WithHint("initialise it with undef, and clear it in the kernel"))
	default:
		panic(diag.AtGlobal(g, "PTX cannot initialise @%s, which is in shared memory", g.Name()).
			WithHint("initialise it with undef, and fill it in the kernel"))
	}
}

// room returns n bytes of the image from offset on.
func (im *builder) room(offset, n uint64) []byte {
	if g := im.f.Owner(); offset+n > im.budget {
		panic(diag.AtGlobal(g, "the initialiser of @%s is past the limit of %d bytes for all those of a module",
			g.Name(), limit.ImageSize))
	}
	if missing := int(offset+n) - len(im.Bytes); missing > 0 {
		im.Bytes = append(im.Bytes, make([]byte, missing)...)
	}
	return im.Bytes[offset:][:n]
}

func (im *builder) put(v ir.Value, offset uint64) {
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
	case !t.IsScalar() || !arch.FitsRegister(t):
		number := foldOperation(f, im.layout, v)
		if number == ir.None {
			panic(unknowable(f, v))
		}
		im.put(number, offset)
	default:
		address, size := evaluate(f, im.layout, v), im.layout.StoreSize(t)
		if room := im.room(offset, size); address.Global == nil {
			copy(room, binary.LittleEndian.AppendUint64(nil, uint64(address.Offset)))
		} else {
			im.Relocations = append(im.Relocations, Relocation{address, offset, size})
		}
	}
}

// putBits places a number at any bit, as the lanes of a vector are packed.
func (im *builder) putBits(v ir.Value, at uint64) {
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
