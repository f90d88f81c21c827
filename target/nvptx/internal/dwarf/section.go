package dwarf

import (
	"encoding/binary"
	"strconv"
)

// A fragment is bytes of a section, among which some words are left for ptxas to fill in.
type fragment struct {
	bytes []byte
	holes []hole
}

// A hole is the address of a label or a variable, or an offset in another section.
type hole struct {
	at, size int
	symbol   string
}

func (f *fragment) byte(bytes ...byte) { f.bytes = append(f.bytes, bytes...) }
func (f *fragment) uint16(n uint16)    { f.bytes = binary.LittleEndian.AppendUint16(f.bytes, n) }
func (f *fragment) uint32(n uint32)    { f.bytes = binary.LittleEndian.AppendUint32(f.bytes, n) }
func (f *fragment) unsigned(n uint64)  { f.bytes = binary.AppendUvarint(f.bytes, n) }
func (f *fragment) zeros(count int)    { f.bytes = append(f.bytes, make([]byte, count)...) }

// signed appends n as LEB128, which unlike the unsigned form is not Go's varint.
func (f *fragment) signed(n int64) {
	for ; n < -0x40 || n >= 0x40; n >>= 7 {
		f.byte(byte(n) | 0x80)
	}
	f.byte(byte(n) & 0x7f)
}

func (f *fragment) symbol(name string, size int) {
	f.holes = append(f.holes, hole{len(f.bytes), size, name})
	f.zeros(size)
}

func (f *fragment) append(other *fragment) {
	for _, h := range other.holes {
		f.holes = append(f.holes, hole{len(f.bytes) + h.at, h.size, h.symbol})
	}
	f.byte(other.bytes...)
}

// truncate takes back all after the first size bytes.
func (f *fragment) truncate(size int) {
	for f.bytes = f.bytes[:size]; len(f.holes) > 0 && f.holes[len(f.holes)-1].at >= size; {
		f.holes = f.holes[:len(f.holes)-1]
	}
}

// appendSection spells f as a section of PTX. All that comes from the input is in numbers, so no name can break out.
func (f *fragment) appendSection(out []byte, name string) []byte {
	if len(f.bytes) == 0 {
		return out
	}
	out = append(append(append(out, ".section\t"...), name...), "\n{\n"...)
	done := 0
	for _, h := range f.holes {
		out = append(appendBytes(out, f.bytes[done:h.at]), ".b"...)
		out = append(append(append(strconv.AppendInt(out, 8*int64(h.size), 10), ' '), h.symbol...), '\n')
		done = h.at + h.size
	}
	return append(appendBytes(out, f.bytes[done:]), "}\n"...)
}

func appendBytes(out, bytes []byte) []byte {
	const perLine = 32
	for ; len(bytes) > 0; bytes = bytes[min(len(bytes), perLine):] {
		out = append(out, ".b8 "...)
		for _, b := range bytes[:min(len(bytes), perLine)] {
			if b >= 100 {
				out = append(out, '0'+b/100)
			}
			if b >= 10 {
				out = append(out, '0'+b/10%10)
			}
			out = append(out, '0'+b%10, ',')
		}
		out[len(out)-1] = '\n'
	}
	return out
}
