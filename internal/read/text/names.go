package text

import (
	"hash/maphash"
	"math/bits"

	"github.com/ptxc/ptxc/internal/dense"
)

// A nameTable maps names to entries, which it keeps in the order of their arrival. Unlike a map it is emptied in
// time proportional to its next use. The zero value is empty.
type nameTable[T any] struct {
	entries []named[T]
	slots   []nameSlot // open-addressed, at most half full
	expect  int        // how many names to make room for at first
	seed    maphash.Seed
}

type named[T any] struct {
	name  string
	entry T
}

type nameSlot struct {
	hash   uint32
	number uint32 // of the entry, from 1
}

func (t *nameTable[T]) reset(expect int) {
	t.entries, t.slots, t.expect = t.entries[:0], t.slots[:0], expect
}

// find returns the entry for name, or nil. It is safe for concurrent use.
func (t *nameTable[T]) find(name string) *T {
	if len(t.slots) == 0 {
		return nil
	}
	if slot, _ := t.probe(name); slot.number != 0 {
		return &t.entries[slot.number-1].entry
	}
	return nil
}

// enter returns the entry for name, which is zero if it is new. The pointer holds until another name is entered.
func (t *nameTable[T]) enter(name string) *T {
	if 2*len(t.entries) >= len(t.slots) {
		t.grow()
	}
	slot, hash := t.probe(name)
	if slot.number == 0 {
		t.entries = append(t.entries, named[T]{name: name})
		*slot = nameSlot{hash, uint32(len(t.entries))}
	}
	return &t.entries[slot.number-1].entry
}

func (t *nameTable[T]) probe(name string) (*nameSlot, uint32) {
	hash := uint32(maphash.String(t.seed, name))
	for i, mask := hash, uint32(len(t.slots)-1); ; i++ {
		slot := &t.slots[i&mask]
		if slot.number == 0 || slot.hash == hash && t.entries[slot.number-1].name == name {
			return slot, hash
		}
	}
}

func (t *nameTable[T]) grow() {
	if len(t.slots) == 0 {
		t.seed = maphash.MakeSeed()
		t.slots = dense.Reset(t.slots, 2<<bits.Len(uint(max(t.expect, 15))))
		return
	}
	old := t.slots
	t.slots = make([]nameSlot, 4*len(old))
	mask := uint32(len(t.slots) - 1)
	for _, slot := range old {
		if slot.number == 0 {
			continue
		}
		i := slot.hash & mask
		for t.slots[i].number != 0 {
			i = (i + 1) & mask
		}
		t.slots[i] = slot
	}
}

// A numberTable maps numbers to entries. Numbers are nearly always dense, but a stray large one must cost no memory.
type numberTable[T any] struct {
	low   []T
	high  map[uint64]*T
	bound uint64 // numbers from here up go to the map
}

func (t *numberTable[T]) reset(bound int) { t.low, t.high, t.bound = t.low[:0], nil, uint64(bound) }

// find returns the entry for n. If n was never entered that is nil or zero. It is safe for concurrent use.
func (t *numberTable[T]) find(n uint64) *T {
	if n < uint64(len(t.low)) {
		return &t.low[n]
	}
	return t.high[n]
}

// enter returns the entry for n, which is zero if it is new. The pointer holds until another number is entered.
func (t *numberTable[T]) enter(n uint64) *T {
	if n < uint64(len(t.low)) {
		return &t.low[n]
	}
	return t.add(n)
}

func (t *numberTable[T]) add(n uint64) *T {
	if n < t.bound {
		t.low = dense.Extend(t.low, int(min(n+64, t.bound)))
		return &t.low[n]
	}
	if t.high == nil {
		t.high = map[uint64]*T{}
	}
	if t.high[n] == nil {
		t.high[n] = new(T)
	}
	return t.high[n]
}
