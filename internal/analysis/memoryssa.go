package analysis

import (
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/ir"
)

// A Version names the contents of all memory at some place in a function. IDs start at 1, and a version is greater
// than those that dominate it.
type Version int32

// LiveOnEntry is the version that a function starts with.
const LiveOnEntry Version = 1

// MemorySSA treats all of memory as one variable in SSA form. Each instruction that may write defines a new
// [Version], and a phi defines one where different versions meet:
//
//	entry:  store p     2 = def(1)
//	then:   store q     3 = def(2)
//	join:               4 = phi(2, 3)
//	        load p      reads 4; its clobber is 2, if q is not p
//
// It is a snapshot. It stays true while a pass removes instructions, or adds and moves those that do not write.
type MemorySSA struct {
	f     *ir.Body
	cfg   *ir.CFG
	alias *Alias

	versions []version
	seen     []Version  // by Value: the version just after it
	atStart  []Version  // by Block
	atEnd    []Version  // by Block
	writing  []ir.Block // the blocks that have a definition

	steps    int // what is left of the walker's budget
	searches int32
	pending  []Version
}

type version struct {
	write    ir.Value // None for a phi
	block    ir.Block
	above    Version // the closest version that dominates it
	searched int32   // the latest search that met it
}

// The walker's budget grows with the function and with each question, so all its answers together take linear time.
// What one question leaves unspent serves the next, and only a function with very many long walks runs short.
const (
	stepsAtFirst    = 1 << 14
	stepsPerVersion = 32
	stepsPerQuery   = 32
)

func (m *MemorySSA) compute(f *ir.Body, cfg *ir.CFG, frontier func(*ir.Body) *Frontier, alias *Alias) {
	m.f, m.cfg, m.alias, m.searches = f, cfg, alias, 0
	m.versions, m.seen = append(m.versions[:0], version{}, version{}), dense.Reset(m.seen, f.NumValues())
	m.atStart, m.atEnd = dense.Reset(m.atStart, f.NumBlocks()), dense.Reset(m.atEnd, f.NumBlocks())
	const needsPhi = -1
	if m.findWritingBlocks(); len(m.writing) > 0 {
		for _, join := range frontier(f).Iterated(m.writing, ir.NoBlock) {
			m.atStart[join] = needsPhi
		}
	}
	m.atEnd[ir.NoBlock] = LiveOnEntry
	for _, b := range m.cfg.Dominated(ir.Entry) {
		current := m.atEnd[m.cfg.Idom(b)]
		if m.atStart[b] == needsPhi {
			current = m.add(version{block: b, above: current})
		}
		m.atStart[b] = current
		for v := range f.Instrs(b) {
			if f.Effects(v)&ir.Writes != 0 {
				current = m.add(version{write: v, block: b, above: current})
			}
			m.seen[v] = current
		}
		m.atEnd[b] = current
	}
	m.steps = stepsAtFirst + stepsPerVersion*len(m.versions)
}

// findWritingBlocks leaves out the blocks that cannot cause a phi: the entry, and those that lead nowhere.
func (m *MemorySSA) findWritingBlocks() {
	m.writing = m.writing[:0]
	for _, b := range m.cfg.Order()[1:] {
		for v := range m.f.Instrs(b) {
			if m.f.Effects(v)&ir.Writes != 0 && len(m.f.Succs(b)) > 0 {
				m.writing = append(m.writing, b)
				break
			}
		}
	}
}

func (m *MemorySSA) add(v version) Version {
	m.versions = append(m.versions, v)
	return Version(len(m.versions) - 1)
}

// Before returns the version that the instruction v starts from.
func (m *MemorySSA) Before(v ir.Value) Version {
	if after := m.versions[m.seen[v]]; after.write == v {
		return after.above
	}
	return m.seen[v]
}

// After returns the version that the instruction v leaves.
func (m *MemorySSA) After(v ir.Value) Version { return m.seen[v] }

// AtStart returns the version with which the reachable block b is entered.
func (m *MemorySSA) AtStart(b ir.Block) Version { return m.atStart[b] }

// AtEnd returns the version with which the reachable block b is left.
func (m *MemorySSA) AtEnd(b ir.Block) Version { return m.atEnd[b] }

// Definition returns the instruction that defines x and its block. A phi has only a block, and LiveOnEntry has neither.
func (m *MemorySSA) Definition(x Version) (ir.Value, ir.Block) {
	return m.versions[x].write, m.versions[x].block
}

// IsUnchanged reports whether loc surely holds the same in the version now as in earlier, which dominates it.
func (m *MemorySSA) IsUnchanged(loc Location, earlier, now Version) bool {
	return earlier == now || m.Clobber(loc, now, earlier) == earlier
}

// Clobber walks up from the version from, and returns the first whose definition may change loc: that of a write, or
// of a phi with such a write on one of its paths. It stops at limit, which must dominate from. It may stop sooner, so
// all that is sure is that loc holds the same in the result as in from.
func (m *MemorySSA) Clobber(loc Location, from, limit Version) Version {
	if from == limit || m.alias.IsConstant(loc.Ptr) {
		return limit
	}
	m.steps += stepsPerQuery
	for ; from > limit; from = m.versions[from].above {
		x := &m.versions[from]
		if x.write != ir.None {
			if m.clobbers(x.write, loc) {
				break
			}
			continue
		}
		loc = m.alias.AcrossIterations(loc, m.cfg, x.block)
		if m.variesBelow(x.block, loc) || m.clobbersOnAPath(from, loc) {
			break
		}
	}
	return from
}

// variesBelow reports whether the address of loc is computed in b or further down. If b is in a cycle, the address
// may then differ between iterations, and [Alias] does not allow for that.
func (m *MemorySSA) variesBelow(b ir.Block, loc Location) bool {
	return m.alias.Address(loc.Ptr).anyValue(func(v ir.Value) bool {
		home := m.f.BlockOf(v)
		return home != ir.NoBlock && m.cfg.Dominates(b, home)
	})
}

func (m *MemorySSA) clobbers(write ir.Value, loc Location) bool {
	if m.steps <= 0 {
		return true
	}
	m.steps--
	return m.f.BlockOf(write) != ir.NoBlock && m.alias.MayWrite(write, loc)
}

// clobbersOnAPath searches all versions between a phi and the one above it, those around a loop too.
func (m *MemorySSA) clobbersOnAPath(phi Version, loc Location) bool {
	m.searches++
	m.versions[m.versions[phi].above].searched = m.searches
	for m.pending = append(m.pending[:0], phi); len(m.pending) > 0; {
		x := &m.versions[dense.Pop(&m.pending)]
		if x.searched == m.searches {
			continue
		}
		if x.searched = m.searches; x.write != ir.None {
			if m.clobbers(x.write, loc) {
				return true
			}
			m.pending = append(m.pending, x.above)
			continue
		}
		preds := m.cfg.Preds(x.block)
		if m.steps < len(preds) {
			return true
		}
		m.steps -= len(preds)
		for _, pred := range preds {
			m.pending = append(m.pending, m.atEnd[pred])
		}
	}
	return false
}
