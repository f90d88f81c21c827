package bitcode

import (
	"encoding/binary"
	"iter"
	"slices"
)

// A cursor reads one block of a bitstream. A copy reads on independently, so a block can be put aside for later.
type cursor struct {
	data []byte
	extent
	block   uint64
	abbrevs []abbrev
	info    *blockInfo
}

// An extent is what tells the cursors of two blocks of one kind apart.
type extent struct {
	pos, end uint64 // in bits
	width    uint64 // of an abbreviation's number
}

// blockInfo holds the abbreviations with which each kind of block starts.
type blockInfo [blockKinds][]abbrev

// An abbrev says how the code and the operands of a record are packed.
type abbrev []field

type field struct {
	encoding encoding
	value    uint64 // a literal, or a width
}

type encoding uint8

const (
	literal encoding = iota
	fixed
	variable
	array // of the field that follows
	char6
	blob
)

// The abbreviation numbers that every block has.
const (
	endBlock = iota
	enterBlock
	defineAbbrev
	unabbreviated
	firstAbbrev
)

const (
	widestField = 32
	char6Set    = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"
)

func (c *cursor) left() uint64 { return c.end - c.pos }

// peekBits is how many bits peek gives at least.
const peekBits = 56

// peek returns the bits from pos on. Those past the end of the data are zero.
func (c *cursor) peek(pos uint64) uint64 {
	if start := pos / 8; start+8 <= uint64(len(c.data)) {
		return binary.LittleEndian.Uint64(c.data[start:]) >> (pos % 8)
	}
	var word [8]byte
	copy(word[:], c.data[min(pos/8, uint64(len(c.data))):])
	return binary.LittleEndian.Uint64(word[:]) >> (pos % 8)
}

const (
	errOverrun    fault = "damaged bitcode: a record runs past the end of its block"
	errLongNumber fault = "damaged bitcode: a number has more than 64 bits"
)

func (c *cursor) skip(bits uint64) {
	if bits > c.left() {
		panic(errOverrun)
	}
	c.pos += bits
}

func (c *cursor) fixed(width uint64) uint64 {
	bits := c.peek(c.pos) & (1<<(width&63) - 1)
	c.skip(width)
	return bits
}

// variable reads a number in chunks, whose top bit says that more follow.
func (c *cursor) variable(width uint64) uint64 {
	more := uint64(1) << ((width - 1) & 63)
	var n uint64
	for shift := uint64(0); shift < 64; shift += width - 1 {
		chunk := c.peek(c.pos)
		c.skip(width)
		if n |= chunk & (more - 1) << shift; chunk&more == 0 {
			return n
		}
	}
	panic(errLongNumber)
}

func (c *cursor) alignToWord() { c.skip(-c.pos % 32) }

// count reads the length of a list whose entries take at least the given number of bits.
func (c *cursor) count(bitsEach uint64) uint64 {
	n := c.variable(6)
	if n > c.left() || n*bitsEach > c.left() {
		panic(errOverrun)
	}
	return n
}

// enter returns a cursor for the block that starts here, and moves c past it.
func (c *cursor) enter() cursor {
	inner := cursor{data: c.data, info: c.info, block: c.variable(8)}
	inner.width = c.variable(4)
	c.alignToWord()
	size := 32 * c.fixed(32)
	switch {
	case inner.width < 2 || inner.width > widestField:
		panic(damaged("a block has codes of %d bits", inner.width))
	case size > c.left():
		panic(refuse("truncated or damaged bitcode: a block at byte %d needs %d bytes, but only %d follow",
			c.pos/8, size/8, c.left()/8))
	case inner.block < blockKinds:
		inner.abbrevs = slices.Clip(c.info[inner.block])
	}
	inner.pos, inner.end, c.pos = c.pos, c.pos+size, c.pos+size
	return inner
}

// An entry is what a block holds next.
type entry uint8

const (
	atEnd entry = iota
	atBlock
	atRecord
)

// next reads a record into r, or stops at the end of the block or ahead of an inner one, which the caller must enter.
func (c *cursor) next(r *record) entry {
	for {
		switch id := c.fixed(c.width); id {
		case endBlock:
			return atEnd
		case enterBlock:
			return atBlock
		case defineAbbrev:
			c.abbrevs = append(slices.Grow(c.abbrevs, 1), c.abbrev())
		case unabbreviated:
			c.plainRecord(r)
			return atRecord
		default:
			c.packedRecord(r, *element(c.abbrevs, id-firstAbbrev, "abbreviation"))
			return atRecord
		}
	}
}

// records yields the records of the block in r, and skips inner blocks.
func (c cursor) records(r *record) iter.Seq[*record] {
	return func(yield func(*record) bool) {
		for c.data != nil { // a block that the file lacks is empty
			switch c.next(r) {
			case atEnd:
				return
			case atBlock:
				c.enter()
			default:
				if !yield(r) {
					return
				}
			}
		}
	}
}

func (c *cursor) abbrev() abbrev {
	const mostFields = 64 // literals take no room in a record, so a long list of them would cost time for nothing
	n := c.variable(5)
	if n == 0 || n > mostFields {
		panic(damaged("an abbreviation has %d fields", n))
	}
	fields := make(abbrev, n)
	for i := range fields {
		fields[i] = c.field()
	}
	for i, f := range fields {
		last := len(fields) - 1
		if f.encoding == blob && (i == 0 || i != last) ||
			f.encoding == array && (i == 0 || i != last-1 || fields[last].bits() == 0) {
			return nil // it is an error only to use it, and Zig defines one that it does not use
		}
	}
	return fields
}

func (c *cursor) field() field {
	if c.fixed(1) == 1 {
		return field{literal, c.variable(8)}
	}
	switch e := encoding(c.fixed(3)); e {
	case array, char6, blob:
		return field{encoding: e}
	case fixed, variable:
		width := c.variable(5)
		if width == 0 {
			return field{literal, 0}
		}
		if width <= widestField && (e == fixed || width > 1) {
			return field{e, width}
		}
	}
	panic(damaged("an abbreviation has a field of an unknown kind or width"))
}

// bits returns the least room that a scalar field takes, and 0 for any other.
func (f field) bits() uint64 {
	switch f.encoding {
	case fixed, variable:
		return f.value
	case char6:
		return 6
	}
	return 0
}

func (c *cursor) scalar(f field) uint64 {
	switch f.encoding {
	case fixed:
		return c.fixed(f.value)
	case variable:
		return c.variable(f.value)
	case char6:
		return uint64(char6Set[c.fixed(6)])
	}
	return f.value
}

// appendList reads a count and that many fields. Most of a file is such lists, so it takes many chunks from one peek.
func (c *cursor) appendList(ops []uint64, f field) []uint64 {
	width, more := f.bits()&63, uint64(0)
	if f.encoding == variable {
		more = 1 << (width - 1)
	}
	start, n := len(ops), int(c.count(width))
	ops = slices.Grow(ops, n)[:start+n]
	pos, word, have := c.pos, uint64(0), uint64(0)
	for i := start; i < len(ops); i++ {
		value := uint64(0)
		for shift := uint64(0); ; shift += width - 1 {
			if shift >= 64 {
				panic(errLongNumber)
			}
			if have < width {
				word, have = c.peek(pos), peekBits
			}
			chunk := word & (1<<width - 1)
			word, have, pos = word>>width, have-width, pos+width
			if value |= chunk &^ more << shift; chunk&more == 0 {
				break
			}
		}
		if f.encoding == char6 {
			value = uint64(char6Set[value])
		}
		ops[i] = value
	}
	c.skip(pos - c.pos)
	return ops
}

func (c *cursor) plainRecord(r *record) {
	r.code, r.blob = c.variable(6), nil
	r.storage = c.appendList(r.storage[:0], field{variable, 6})
	r.operands = r.storage
}

func (c *cursor) packedRecord(r *record, fields abbrev) {
	if fields == nil {
		panic(damaged("an abbreviation has a list in the wrong place"))
	}
	r.code, r.blob = c.scalar(fields[0]), nil
	ops := r.storage[:0]
	for i := 1; i < len(fields); i++ {
		switch f := fields[i]; f.encoding {
		case array:
			i++
			ops = c.appendList(ops, fields[i])
		case blob:
			n := c.count(8)
			c.alignToWord()
			start := c.pos / 8
			c.skip(8 * n)
			c.alignToWord()
			r.blob = c.data[start : start+n]
		default:
			ops = append(ops, c.scalar(f))
		}
	}
	r.operands, r.storage = ops, ops
}

// readBlockInfo reads the block that gives other blocks their abbreviations.
func (c cursor) readBlockInfo() {
	const setBlock = 1
	var r record
	target := uint64(blockKinds)
	for {
		switch c.fixed(c.width) {
		case endBlock:
			return
		case defineAbbrev:
			if a := c.abbrev(); target < blockKinds {
				c.info[target] = append(c.info[target], a)
			}
		case unabbreviated:
			if c.plainRecord(&r); r.code == setBlock {
				target = r.next()
			}
		default:
			panic(damaged("the table of abbreviations holds something else"))
		}
	}
}
