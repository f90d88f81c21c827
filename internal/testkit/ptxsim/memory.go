package ptxsim

import (
	"encoding/binary"
	"slices"
)

// A space is a state space.
type space uint8

const (
	generic space = iota
	global
	shared
	constant
	param
	local
)

var spaces = map[string]space{
	"global": global, "shared": shared, "shared::cta": shared, "shared::cluster": shared, "const": constant,
	"param": param, "param::entry": param, "param::func": param, "local": local,
}

func (s space) String() string {
	return [...]string{"generic", "global", "shared", "constant", "parameter", "local"}[s]
}

// No address is valid in two spaces, so one that is used in the wrong space is out of bounds. A global address is also
// generic, and each other space has a window among the generic addresses.
const (
	sharedBase        = 0x400
	dynamicSharedBase = 0x40_0000
	constBase         = 0x80_0000
	paramBase         = 0xC0_0000
	localBase         = 0x100_0000
	functionBase      = 0x5000_0000_0000
	windowBase        = 0x6000_0000_0000
	windowSize        = 1 << 32
	globalBase        = 0x7000_0000_0000
	globalStride      = 1 << 34

	functionAlign = 16
	bufferAlign   = 256
	redZone       = 32 // bytes between variables
)

func (s space) window() uint64 {
	if s <= global {
		return 0
	}
	return windowBase + uint64(s)*windowSize
}

// spaceOf returns the space that a generic address lies in.
func spaceOf(address uint64) space {
	if n := (address - windowBase) / windowSize; n > uint64(global) && n <= uint64(local) {
		return space(n)
	}
	return global
}

func functionAddress(index int) uint64 { return functionBase + uint64(index)*functionAlign }

type byteState uint8

const (
	unmapped byteState = iota
	mapped
	written // by the running kernel
)

// A region is a run of memory, with holes between its variables.
type region struct {
	base            uint64
	data, undefined []byte
	state           []byteState
	align           uint64 // the most that its variables ask for
}

func alignUp(n, align uint64) uint64 { return (n + align - 1) &^ (align - 1) }

// newGlobal returns an empty region. It starts just below a multiple of 2^32, where a lost carry shows.
func (m *Module) newGlobal(align int) *region {
	r := &region{base: globalBase + uint64(len(m.globals))*globalStride + 1<<32 - uint64(align)}
	m.globals = append(m.globals, r)
	return r
}

func (r *region) end() uint64 { return r.base + uint64(len(r.data)) }

// resize cuts the region, or adds unmapped bytes.
func (r *region) resize(size int) {
	const mostBytes = 1 << 30
	if size < 0 || size > mostBytes {
		failf("%d bytes are more than the interpreter gives", size)
	}
	old := min(len(r.data), size)
	r.data = slices.Grow(r.data[:old], size-old)[:size]
	r.undefined = slices.Grow(r.undefined[:old], size-old)[:size]
	r.state = slices.Grow(r.state[:old], size-old)[:size]
	clear(r.state[old:])
}

// allocate adds an undefined variable, at an odd multiple of its alignment.
func (r *region) allocate(size, alignment int) uint64 {
	align := uint64(alignment)
	address := alignUp(r.end()+redZone, align) | align
	r.align = max(r.align, align)
	at := int(address - r.base)
	r.resize(at + size)
	fill(r.state[at:], mapped)
	r.forget(at, size)
	return address
}

func fill[T any](s []T, x T) {
	for i := range s {
		s[i] = x
	}
}

func (r *region) forget(at, size int) {
	fill(r.data[at:at+size], junk&0xFF)
	fill(r.undefined[at:at+size], 0xFF)
}

// initialise gives a variable its image, and zeros after that.
func (r *region) initialise(address uint64, size int, image []byte) {
	at := int(address - r.base)
	if at+size > len(r.data) {
		failf("a variable is larger than it was first declared")
	}
	fill(r.state[at:at+size], mapped)
	clear(r.undefined[at : at+size])
	clear(r.data[at : at+size])
	copy(r.data[at:], image)
}

// assign makes r's bytes from at on a copy of another region.
func (r *region) assign(at int, from *region) {
	r.resize(at)
	r.data = append(r.data, from.data...)
	r.undefined = append(r.undefined, from.undefined...)
	r.state = append(r.state, from.state...)
}

func (r *region) copy(to int, source *region, from, size int) {
	copy(r.data[to:to+size], source.data[from:])
	copy(r.undefined[to:to+size], source.undefined[from:])
}

// has reports whether the byte at an offset belongs to a variable.
func (r *region) has(at int) bool { return uint(at) < uint(len(r.state)) && r.state[at] != unmapped }

// read returns up to 8 bytes. Those past the end of their variable are undefined.
func (r *region) read(at, size int) (v value) {
	if at+8 <= len(r.data) && r.state[at+size-1] != unmapped {
		v = value{binary.LittleEndian.Uint64(r.data[at:]), binary.LittleEndian.Uint64(r.undefined[at:])}
		return v.masked(ones(uint(8 * size)))
	}
	for i := at + size - 1; i >= at; i-- {
		if v = (value{v.bits << 8, v.undefined << 8}); r.has(i) {
			v.bits, v.undefined = v.bits|uint64(r.data[i]), v.undefined|uint64(r.undefined[i])
		} else {
			v.bits, v.undefined = v.bits|junk&0xFF, v.undefined|0xFF
		}
	}
	return v
}

// write stores up to 8 bytes, which must all be mapped.
func (r *region) write(at, size int, v value) {
	data, undefined, state := r.data[at:at+size], r.undefined[at:at+size], r.state[at:at+size]
	for i := range data {
		data[i], undefined[i], state[i] = byte(v.bits), byte(v.undefined), written
		v = v.shiftedDown(8)
	}
}

// A location is where an access lands.
type location struct {
	*region
	at    int
	space space
}

// locate finds an address that is aligned to size, and whose first byte belongs to a variable.
func (th *thread) locate(where space, address uint64, size int) location {
	l, given := th.launch, address
	found := location{space: where}
	if where == generic || where == global && spaceOf(address) == param { // kernel parameters lie in the global window
		found.space = spaceOf(address)
		address -= found.space.window()
	}
	switch found.space {
	case global:
		if i := (address - globalBase) / globalStride; i < uint64(len(l.globals)) {
			found.region = l.globals[i]
		}
	case shared:
		if found.region = &l.blockShared; address >= dynamicSharedBase {
			found.region = &l.dynamicShared
		}
	case constant:
		found.region = &l.constants
	case param:
		if found.region = &l.params; address >= localBase && where == param { // of a function
			found.region, found.space = &th.stack, local
		}
	case local:
		found.region = &th.stack
	}
	if found.region != nil {
		found.at = int(address - found.base)
	}
	switch {
	case found.region == nil || !found.has(found.at):
		failf("the %v address %#x is out of bounds, or of another space", where, given)
	case address&uint64(size-1) != 0:
		failf("the %v address %#x is not aligned to %d bytes", where, given, size)
	}
	return found
}

// mustAllowStore checks a store of size bytes.
func (l location) mustAllowStore(size int) {
	switch {
	case l.space == constant || l.space == param:
		failf("%v memory cannot be written", l.space)
	case !l.has(l.at + size - 1):
		failf("the store ends out of bounds")
	}
}

// address returns the value of the memory operand that is argument i.
func (th *thread) address(in *instr, i int) uint64 {
	address := th.need(th.arg(in, i), "the address") + in.offset
	if in.narrow {
		return address & u32.mask()
	}
	return address
}
