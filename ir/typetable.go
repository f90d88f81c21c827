package ir

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/ptxc/ptxc/internal/dense"
)

// A TypeOwner makes array, struct and function types that last until it is released, so that a program which compiles
// one module after another gets their memory back. Equal types have equal handles whoever made them, and a type stays
// valid while any owner has it. Those from [Array], [Struct] and [Func], or from a nil owner, stay valid for good.
//
// The zero value is ready, and is safe for concurrent use.
type TypeOwner struct {
	mutex sync.RWMutex
	types map[string]Type // by key
}

// permanentTypes is never released.
var permanentTypes TypeOwner

// Array is like the function [Array].
func (o *TypeOwner) Array(n uint64, elem Type) Type {
	return o.intern(ArrayKind, n, false, []Type{elem})
}

// Struct is like the function [Struct].
func (o *TypeOwner) Struct(packed bool, fields ...Type) Type {
	return o.intern(StructKind, uint64(len(fields)), packed, fields)
}

// Func is like the function [Func].
func (o *TypeOwner) Func(result Type, params []Type, variadic bool) Type {
	var buf [16]Type
	return o.intern(FuncKind, 0, variadic, append(append(buf[:0], result), params...))
}

// Release gives up the types that o has made. Nothing may use one afterwards, unless it has another owner.
func (o *TypeOwner) Release() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	typeTable.Lock()
	defer typeTable.Unlock()
	for _, t := range o.types {
		releaseType(t)
	}
	o.types = nil
}

func (o *TypeOwner) intern(kind Kind, length uint64, marked bool, members []Type) Type {
	if o == nil {
		o = &permanentTypes
	}
	var buf [96]byte
	key := append(buf[:0], byte(kind), 0)
	if marked {
		key[1] = 1
	}
	key = binary.AppendUvarint(key, length)
	for _, member := range members {
		key = binary.LittleEndian.AppendUint32(key, uint32(member))
	}

	o.mutex.RLock()
	t, known := o.types[string(key)]
	o.mutex.RUnlock()
	if known {
		return t
	}

	o.mutex.Lock()
	defer o.mutex.Unlock()
	if t, known := o.types[string(key)]; known {
		return t
	}
	if o.types == nil {
		o.types = map[string]Type{}
	}
	text := string(key)
	t = acquireType(text, kind, describe(kind, length, marked, members))
	o.types[text] = t
	return t
}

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
// it agree on handles. An entry does not change while it has an owner, so readers take no lock.
var typeTable struct {
	entries atomic.Pointer[[]composite]

	sync.Mutex
	handles map[string]Type
	counts  []typeCount // by index, as entries
	free    []uint32
}

// A typeCount counts the owners of a type, and the types that have it as a member.
type typeCount struct {
	key  string
	uses int
}

func (t Type) composite() *composite { return &(*typeTable.entries.Load())[t>>kindBits] }

// count returns the count of t, or nil if t is all in its handle.
func (t Type) count() *typeCount {
	if t.IsAggregate() || t.Kind() == FuncKind || t.IsVector() && t&inlineVector == 0 {
		return &typeTable.counts[t>>kindBits]
	}
	return nil
}

// acquireType counts a use of the type with the given key, which it adds as c if need be.
func acquireType(key string, kind Kind, c composite) Type {
	typeTable.Lock()
	defer typeTable.Unlock()
	if t, known := typeTable.handles[key]; known {
		t.count().uses++
		return t
	}
	if len(typeTable.free) == 0 {
		growTypeTable()
	}
	t := Type(kind) | Type(dense.Pop(&typeTable.free))<<kindBits
	*t.composite(), *t.count(), typeTable.handles[key] = c, typeCount{key, 1}, t
	for _, member := range c.members {
		if count := member.count(); count != nil {
			count.uses++
		}
	}
	return t
}

func growTypeTable() {
	var entries []composite
	if typeTable.handles == nil {
		typeTable.handles = map[string]Type{}
	} else {
		entries = *typeTable.entries.Load()
	}
	typeTable.free = append(typeTable.free, uint32(len(entries)))
	entries, typeTable.counts = append(entries, composite{}), append(typeTable.counts, typeCount{})
	typeTable.entries.Store(&entries)
}

// releaseType takes back a use of t, and frees its entry after the last. The caller has the lock.
func releaseType(t Type) {
	for pending := []Type{t}; len(pending) > 0; {
		t := dense.Pop(&pending)
		count := t.count()
		if count == nil {
			continue
		}
		if count.uses--; count.uses == 0 {
			pending = append(pending, t.composite().members...)
			delete(typeTable.handles, count.key)
			*t.composite(), *count = composite{}, typeCount{}
			typeTable.free = append(typeTable.free, uint32(t>>kindBits))
		}
	}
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
