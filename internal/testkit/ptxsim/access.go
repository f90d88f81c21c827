package ptxsim

import (
	"slices"
	"strings"
)

var vectorLengths = map[string]int{"v2": 2, "v4": 4, "v8": 8}

// An access is what the modifiers say of a load, a store or an atomic operation.
type access struct {
	scalar
	space     space
	lanes     int
	isStrong  bool // other threads may be racing with it
	hasPolicy bool // its last operand is a cache policy
}

func (s *spelling) access() access {
	a := access{scalar: s.scalar(), hasPolicy: s.take("L2::cache_hint")}
	a.space, _ = lookUp(s, spaces)
	a.lanes, _ = lookUp(s, vectorLengths)
	a.lanes = max(a.lanes, 1)
	s.take("mmio")
	a.isStrong = s.oneOf("volatile", "relaxed", "acquire", "release", "acq_rel") != ""
	s.oneOf("cta", "cluster", "gpu", "sys")
	s.oneOf("weak", "ca", "cg", "cs", "lu", "cv", "wb", "wt")
	s.modifiers = slices.DeleteFunc(s.modifiers, func(m string) bool {
		return strings.HasPrefix(m, "L1::") || strings.HasPrefix(m, "L2::")
	})
	s.require(a.scalar != pred)
	return a
}

// words returns how many slots the data takes, and how many bytes each stands for.
func (a access) words() (count, size int) { return a.lanes * slotsFor(a.bits), min(a.size(), 8) }

func (a access) form(act func(*thread, *instr), roles ...role) *form {
	if a.hasPolicy {
		roles = append(roles, src(u64))
	}
	return &form{act: act, roles: roles, accessSize: a.lanes * a.size()}
}

func load(s *spelling) *form {
	a, isCached := s.access(), s.take("nc") || s.name == "ldu"
	count, size := a.words()
	return a.form(func(th *thread, in *instr) {
		if a.isStrong && th.givesWay() {
			return
		}
		from := th.locate(a.space, th.address(in, count), count*size)
		for i := range count {
			at := from.at + i*size
			v := from.read(at, size)
			if isCached && from.has(at) && from.state[at] == written { // the cache may be stale
				v.undefined = a.mask()
			}
			if a.signed {
				v = value{a.extend(v.bits), a.extend(v.undefined)}
			}
			th.set(in, i, v)
		}
	}, dst(a.scalar).orWider().times(a.lanes), pointer(a.space))
}

func store(s *spelling) *form {
	a := s.access()
	count, size := a.words()
	return a.form(func(th *thread, in *instr) {
		if a.isStrong && th.givesWay() {
			return
		}
		to := th.locate(a.space, th.address(in, 0), count*size)
		to.mustAllowStore(count * size)
		for i := range count {
			to.write(to.at+i*size, size, th.arg(in, 1+i))
		}
	}, pointer(a.space), src(a.scalar).orWider().times(a.lanes))
}

// update returns the form that gives the new value of an atomic operation from the old one and the operand.
func (s *spelling) update(t scalar) *form {
	switch name := s.oneOf("add", "min", "max", "and", "or", "xor", "inc", "dec", "exch"); {
	case name == "":
		return nil
	case name == "exch":
		return computing(func(_, b, _ uint64) uint64 { return b }, func(_, b, _ value) uint64 { return b.undefined })
	case name == "inc":
		return computing(func(a, b, _ uint64) uint64 { return truth(a < b) * (a + 1) }, everywhere)
	case name == "dec":
		return computing(func(a, b, _ uint64) uint64 { return min(a-1, b) }, everywhere)
	case t.format != nil:
		s.require(name == "add" && s.take("noftz") == (t.lane().bits == 16))
		return t.atomicSum(false)
	case name == "add":
		return addForm
	case name == "min" || name == "max":
		return computing(func(a, b, _ uint64) uint64 { return t.extreme(a, b, name == "max") }, everywhere)
	default:
		return logic(&spelling{name: name, modifiers: []string{"b64"}})
	}
}

func (t scalar) atomicSum(flushes bool) *form {
	read, end := t.format.reader(flushes), finish{format: t.format, flushes: flushes}
	return floatLanes(t, 2, func(a, b, _ uint64) uint64 { return end.apply(t.format.fma(read(a), 1, read(b), nearest)) })
}

// atomic decodes atom, and red, which has no result.
func atomic(s *spelling) *form {
	a := s.access()
	count, size := a.words()
	roles, results := []role{pointer(a.space), src(a.scalar).times(a.lanes)}, 0
	if s.name == "atom" {
		roles, results = slices.Insert(roles, 0, dst(a.scalar).times(a.lanes)), count
	}
	if s.take("cas") {
		return a.form(a.compareAndSwap, append(roles, src(a.scalar))...)
	}
	update := s.update(a.scalar)
	s.require(update != nil)
	inGlobal := update
	if a.scalar == f32 { // global memory flushes subnormal sums, and shared memory does not
		inGlobal = a.atomicSum(true)
	}
	return a.form(func(th *thread, in *instr) {
		if th.givesWay() {
			return
		}
		to, change := th.locateAtomic(a, in, results), update
		if to.space == global {
			change = inGlobal
		}
		var old [8]value
		for i := range count {
			old[i] = to.read(to.at+i*size, size)
			to.replace(to.at+i*size, size, old[i], change.apply(old[i], th.arg(in, results+1+i), value{}))
		}
		for i := range results {
			th.set(in, i, old[i])
		}
	}, roles...)
}

func (th *thread) locateAtomic(a access, in *instr, i int) location {
	l := th.locate(a.space, th.address(in, i), in.accessSize)
	if l.space != global && l.space != shared {
		failf("%v memory has no atomic operations", l.space)
	}
	return l
}

// replace writes an atomic's result. A word may reach past the end of a narrow variable if it changes nothing there.
func (r *region) replace(at, size int, old, v value) {
	for !r.has(at + size - 1) {
		if size--; byte((old.bits^v.bits)>>(8*size)) != 0 {
			failf("the atomic operation changes a byte that is out of bounds")
		}
	}
	r.write(at, size, v)
}

// compareAndSwap takes junk for the bits that it is, both in memory and in what is expected. A loop that changes one
// byte of a word compares the others too, whatever they hold.
func (a access) compareAndSwap(th *thread, in *instr) {
	if th.givesWay() {
		return
	}
	count, size := a.words()
	to, same := th.locateAtomic(a, in, count), true
	var old [2]value
	for i := range count {
		expected := &th.slots[in.args[count+1+i]]
		old[i], expected.undefined = to.read(to.at+i*size, size), 0
		same = same && old[i].bits == expected.bits
	}
	for i := 0; i < count && same; i++ {
		to.replace(to.at+i*size, size, old[i], th.arg(in, 2*count+1+i))
	}
	for i := range count {
		th.set(in, i, value{bits: old[i].bits})
	}
}

// convertAddress decodes cvta. An address of another space gives one that no access can use.
func convertAddress(s *spelling) *form {
	where, ok := lookUp(s, spaces)
	s.require(ok && s.scalar() == u64)
	distance := where.window()
	if s.take("to") {
		distance = -distance
	}
	return computing(func(a, _, _ uint64) uint64 { return a + distance }, upwards, uniform(u64, 1)...)
}

func testSpace(s *spelling) *form {
	where, ok := lookUp(s, spaces)
	s.require(ok)
	return computing(func(a, _, _ uint64) uint64 {
		return truth(spaceOf(a) == where || spaceOf(a) == param && where == global)
	}, everywhere, dst(pred), src(u64))
}

// mapAddress decodes mapa and getctarank, for clusters of one block.
func mapAddress(s *spelling) *form {
	s.take("shared::cluster")
	t := s.scalar()
	if s.name == "getctarank" {
		return computing(func(_, _, _ uint64) uint64 { return 0 }, everywhere, dst(u32), src(t))
	}
	return computing(func(a, rank, _ uint64) uint64 { return a | -truth(rank != 0) }, everywhere, dst(t), src(t), src(u32))
}

// hint decodes the instructions that change no value where threads take turns.
func hint(*spelling) *form { return ignored }

// ignored is the form of an instruction that is dropped, whatever its operands.
var ignored = &form{act: func(*thread, *instr) {}}

func cachePolicy(s *spelling) *form {
	s.modifiers = nil
	return computing(func(_, _, _ uint64) uint64 { return 0 }, everywhere, []role{dst(u64), src(f32)}[:min(s.operands(), 2)]...)
}
