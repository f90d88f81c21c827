package dwarf

import (
	"encoding/binary"
	"math"
	"strings"
)

// An entry is a node of DWARF's tree, with its attributes already encoded.
type entry struct {
	tag    tag
	shape  []byte // the name and the form of each attribute, as its abbreviation lists them
	values fragment
	refs   []reference

	parent, first, last, next *entry
	offset                    int // in its unit, once that is written
}

// A reference is a place that is to hold the offset of an entry.
type reference struct {
	at     int
	target *entry
}

// child adds an entry after the other children of e.
func (e *entry) child(t tag) *entry {
	const usualShape, usualValues = 16, 32
	storage := make([]byte, usualShape+usualValues)
	c := &entry{tag: t, parent: e, shape: storage[:0:usualShape], values: fragment{bytes: storage[usualShape:usualShape]}}
	if e.first == nil {
		e.first = c
	} else {
		e.last.next = c
	}
	e.last = c
	return c
}

// add starts an attribute, and returns where its value goes.
func (e *entry) add(attr attribute, f form) *fragment {
	e.shape = append(binary.AppendUvarint(e.shape, uint64(attr)), byte(f))
	return &e.values
}

// text adds a string, unless it is empty. A zero byte would end it early, and what follows would be taken for attributes.
func (e *entry) text(attr attribute, s string) {
	if s != "" {
		value := e.add(attr, formString)
		value.bytes = append(append(value.bytes, strings.ReplaceAll(s, "\x00", `\0`)...), 0)
	}
}

func (e *entry) number(attr attribute, n uint64) {
	if n <= math.MaxInt8 {
		e.add(attr, formData1).byte(byte(n))
	} else {
		e.add(attr, formUData).unsigned(n)
	}
}

// nonzero adds a number, unless it is zero.
func (e *entry) nonzero(attr attribute, n uint64) {
	if n != 0 {
		e.number(attr, n)
	}
}

// constant adds a value of the user's program.
func (e *entry) constant(attr attribute, bits uint64, isSigned bool) {
	if isSigned {
		e.add(attr, formSData).signed(int64(bits))
	} else {
		e.add(attr, formUData).unsigned(bits)
	}
}

// flag adds a flag, if it is set.
func (e *entry) flag(attr attribute, isSet bool) {
	if isSet {
		e.add(attr, formFlag).byte(1)
	}
}

// ref adds a reference, unless target is nil.
func (e *entry) ref(attr attribute, target *entry) {
	if target != nil {
		e.refs = append(e.refs, reference{len(e.values.bytes), target})
		e.add(attr, formRef4).uint32(0)
	}
}

// block adds an expression of at most maxExpression bytes.
func (e *entry) block(attr attribute, expression *fragment) {
	if size := len(expression.bytes); size <= math.MaxUint8 {
		e.add(attr, formBlock1).byte(byte(size))
	} else {
		e.add(attr, formBlock2).uint16(uint16(size))
	}
	e.values.append(expression)
}

// An encoder writes trees of entries into .debug_info, and their abbreviations into .debug_abbrev.
type encoder struct {
	info, abbrev fragment
	codes        map[string]uint64
	key          []byte
}

// unit writes a compile unit. It uses no recursion, as scopes may be nested as deeply as the input is long.
func (c *encoder) unit(root *entry, addressSize int) {
	start := len(c.info.bytes)
	c.info.uint32(0)
	c.info.uint16(version)
	c.info.symbol(".debug_abbrev", 4)
	c.info.byte(byte(addressSize))
	var refs []reference
	for e := root; e != nil; {
		e.offset = len(c.info.bytes) - start
		c.info.unsigned(c.abbreviation(e))
		for _, ref := range e.refs {
			refs = append(refs, reference{len(c.info.bytes) + ref.at, ref.target})
		}
		if c.info.append(&e.values); e.first != nil {
			e = e.first
			continue
		}
		for ; e.next == nil && e.parent != nil; e = e.parent {
			c.info.byte(0)
		}
		e = e.next
	}
	for _, ref := range refs {
		binary.LittleEndian.PutUint32(c.info.bytes[ref.at:], uint32(ref.target.offset))
	}
	binary.LittleEndian.PutUint32(c.info.bytes[start:], uint32(len(c.info.bytes)-start-4))
}

func (c *encoder) abbreviation(e *entry) uint64 {
	hasChildren := byte(0)
	if e.first != nil {
		hasChildren = 1
	}
	c.key = append(append(binary.AppendUvarint(c.key[:0], uint64(e.tag)), hasChildren), e.shape...)
	code := c.codes[string(c.key)]
	if code == 0 {
		code = uint64(len(c.codes) + 1)
		c.codes[string(c.key)] = code
		c.abbrev.unsigned(code)
		c.abbrev.byte(c.key...)
		c.abbrev.byte(0, 0)
	}
	return code
}
