package ir

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
)

// composite describes a type that does not fit in its handle.
type composite struct {
	members []Type
	length  uint64
	weight  uint64
	depth   int
	marked  bool // a packed struct, or a variadic function
	sized   bool
}

// typeTable holds each distinct composite once for the whole process, so that a library and the modules that link
// it agree on handles. Entries never change, and readers take no lock.
var typeTable struct {
	entries atomic.Pointer[[]composite]
	sync.RWMutex
	handles map[string]Type
}

func (t Type) composite() *composite { return &(*typeTable.entries.Load())[t>>kindBits] }

func intern(kind Kind, length uint64, marked bool, members []Type) Type {
	var buf [96]byte
	key := append(buf[:0], byte(kind), 0)
	if marked {
		key[1] = 1
	}
	key = binary.AppendUvarint(key, length)
	for _, member := range members {
		key = binary.LittleEndian.AppendUint32(key, uint32(member))
	}

	typeTable.RLock()
	t, known := typeTable.handles[string(key)]
	typeTable.RUnlock()
	if known {
		return t
	}

	typeTable.Lock()
	defer typeTable.Unlock()
	if t, known := typeTable.handles[string(key)]; known {
		return t
	}
	var entries []composite
	if typeTable.handles == nil {
		typeTable.handles = map[string]Type{}
	} else {
		entries = *typeTable.entries.Load()
	}
	t = Type(kind) | Type(len(entries))<<kindBits
	entries = append(entries, describe(kind, length, marked, members))
	typeTable.entries.Store(&entries)
	typeTable.handles[string(key)] = t
	return t
}

func describe(kind Kind, length uint64, marked bool, members []Type) composite {
	const heaviest = 1 << 62
	c := composite{members: slices.Clone(members), length: length, marked: marked, depth: 1, sized: true}
	for _, member := range members {
		c.depth = max(c.depth, member.Depth()+1)
		c.sized = c.sized && member.IsSized()
		c.weight = min(c.weight+member.Weight(), heaviest)
	}
	if kind == ArrayKind {
		overflow, product := bits.Mul64(c.weight, length)
		if c.weight = min(product, heaviest); overflow != 0 {
			c.weight = heaviest
		}
	}
	c.weight = max(c.weight, 1)
	return c
}
