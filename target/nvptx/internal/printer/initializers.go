package printer

import (
	"encoding/binary"
	"slices"
	"strconv"

	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/data"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

func elementType(im *data.Image, t ir.Type) ptx.Word {
	switch {
	case im.Scalar && (t == ir.Float || t == ir.Double):
		return ptx.FloatType(t)
	case im.Scalar && t.IsFloat() || im.Unit == 1 && !im.Scalar && len(im.Relocations) == 0:
		return ptx.Untyped(im.Unit)
	}
	return ptx.Unsigned(im.Unit)
}

func (m *Printer) appendInitializer(out []byte, g *ir.Global, im *data.Image) []byte {
	if len(im.Bytes) == 0 {
		return out
	}
	if out = append(out, " = "...); !im.Scalar {
		out = append(out, '{')
	}
	out = slices.Grow(out, 4*len(im.Bytes))
	pending := im.Relocations
	for at := uint64(0); at < uint64(len(im.Bytes)); at += im.Unit {
		if at > 0 {
			out = append(out, ", "...)
		}
		if len(pending) == 0 || at < pending[0].At {
			out = appendElement(out, im, at, g.Type())
			continue
		}
		r := pending[0]
		if r.Size == im.Unit && r.Size == m.Layout.Size(ir.Ptr) {
			out = m.appendAddress(out, r.Address)
		} else { // a mask picks one byte of the address
			out = appendHex(append(out, "0xFF"...), 0, 2*int(at-r.At))
			out = append(m.appendAddress(append(out, '('), r.Address), ')')
		}
		if at+im.Unit == r.At+r.Size {
			pending = pending[1:]
		}
	}
	if !im.Scalar {
		out = append(out, '}')
	}
	return out
}

func appendElement(out []byte, im *data.Image, at uint64, t ir.Type) []byte {
	if im.Unit == 1 {
		return appendInt(out, int64(im.Bytes[at]))
	}
	var word [8]byte
	copy(word[:im.Unit], im.Bytes[at:])
	switch bits := binary.LittleEndian.Uint64(word[:]); t {
	case ir.Float:
		return appendHex(append(out, "0f"...), bits, 8)
	case ir.Double:
		return appendHex(append(out, "0d"...), bits, 16)
	default:
		return strconv.AppendUint(out, bits, 10)
	}
}

func (m *Printer) appendAddress(out []byte, a data.Address) []byte {
	if name := m.Symbol(a.Global).Name; a.Generic {
		out = appendAll(out, "generic(", name, ")")
	} else {
		out = append(out, name...)
	}
	if a.Offset != 0 {
		out = appendInt(append(out, '+'), a.Offset)
	}
	return out
}
