package ir

import (
	"iter"
	"slices"

	"github.com/ptxc/ptxc/internal/debuginfo"
	"github.com/ptxc/ptxc/internal/dense"
)

// A DebugRecord says what a variable of the user's program holds, from its place among the instructions until the next
// record of that variable. It is no instruction and no use of a value, so it cannot change the code.
//
// A record keeps its place when the instruction after it is removed or moved. Its operands follow [Body.Replace], and
// once one of them is removed the variable is optimised out.
type DebugRecord struct {
	Variable   *debuginfo.Node
	Expression debuginfo.Expression
	Operands   []DebugOperand // none if the variable, or the fragment that Expression names, is optimised out
	Loc        *Loc           // tells apart the inlined copies of a variable
	IsAddress  bool           // it gives the address of the variable, and holds throughout the variable's scope
}

// A DebugOperand is a parameter or an instruction, or else a scalar constant, which is then not a value of the body.
type DebugOperand struct {
	Value Value
	Type  Type
	Bits  uint64
}

// debugRecords holds the records of a body in linked lists, so that those of one place join those of the next in
// constant time.
type debugRecords struct {
	entries []debugEntry // the first is not used
	before  []debugList  // by Value
	atEnd   []debugList  // by Block: after its last instruction, until it gets another
}

type debugEntry struct {
	DebugRecord
	next uint32
}

type debugList struct{ first, last uint32 }

// DebugRecord adds a record at the builder's place, after any that are there. It keeps r's slices. An operand may be
// given as any Value.
func (b Builder) DebugRecord(r DebugRecord) {
	if b.f.debug == nil {
		b.f.debug = &debugRecords{entries: make([]debugEntry, 1)}
	}
	d := b.f.debug
	id := uint32(len(d.entries))
	d.entries = append(d.entries, debugEntry{DebugRecord: r})
	list := d.at(b.block, b.before)
	*list = d.join(*list, debugList{id, id})
}

// DebugRecords yields, in order, the records between the instruction v and the one before it.
func (f *Body) DebugRecords(v Value) iter.Seq[DebugRecord] {
	return func(yield func(DebugRecord) bool) {
		d := f.debug
		if d == nil || int(v) >= len(d.before) {
			return
		}
		for id := d.before[v].first; id != 0; id = d.entries[id].next {
			if !yield(f.currentRecord(d.entries[id].DebugRecord)) {
				return
			}
		}
	}
}

// currentRecord returns r with new operands, that say what has become of its own.
func (f *Body) currentRecord(r DebugRecord) DebugRecord {
	r.Operands = slices.Clone(r.Operands)
	for i, operand := range r.Operands {
		if operand.Value == None && operand.Type != Void {
			continue
		}
		v := f.Resolve(operand.Value)
		if r.IsAddress && f.Op(v) == OpAddrSpaceCast && f.BlockOf(v) == NoBlock { // the variable is still there
			v = f.Arg(v, 0)
		}
		if bits, isConstant := f.Uint(v); isConstant {
			r.Operands[i] = DebugOperand{Type: f.Type(v), Bits: bits}
		} else if f.Op(v) == OpParam || f.BlockOf(v) != NoBlock {
			r.Operands[i] = DebugOperand{Value: v, Type: f.Type(v)}
		} else {
			r.Operands = nil
			break
		}
	}
	if len(r.Operands) == 0 {
		r.Expression = r.Expression.Fragment()
	}
	return r
}

// at returns the records ahead of an instruction of b, or at its end if that is None. It holds until the next call.
func (d *debugRecords) at(b Block, before Value) *debugList {
	if before == None {
		d.atEnd = dense.Extend(d.atEnd, int(b)+1)
		return &d.atEnd[b]
	}
	d.before = dense.Extend(d.before, int(before)+1)
	return &d.before[before]
}

func (d *debugRecords) join(head, tail debugList) debugList {
	switch {
	case head.first == 0:
		return tail
	case tail.first == 0:
		return head
	}
	d.entries[head.last].next = tail.first
	return debugList{head.first, tail.last}
}

// move puts the records of one place in b ahead of those of another.
func (d *debugRecords) move(b Block, from, to Value) {
	list := d.at(b, from)
	if moved := *list; moved.first != 0 {
		*list = debugList{}
		list = d.at(b, to)
		*list = d.join(moved, *list)
	}
}

// debugRecords copies the records of the blocks that were copied. It comes last, as a record may name any value.
func (c *copier) debugRecords(order []Block) {
	for _, b := range order {
		for v := range c.src.Instrs(b) {
			for r := range c.src.DebugRecords(v) {
				c.debugRecord(r, c.values[v])
			}
		}
	}
}

func (c *copier) debugRecord(r DebugRecord, before Value) {
	for i, operand := range r.Operands {
		if operand.Value != None { // one that cannot be reached has no copy, and so counts as removed
			r.Operands[i] = DebugOperand{Value: c.values[operand.Value]}
		}
	}
	c.dst.Before(before).DebugRecord(r)
}

// debugRecords checks the records of a function. A pass may move a value below its record, so that is no fault.
func (c *Verifier) debugRecords() {
	c.current = None
	for _, entry := range c.f.debug.entries[1:] {
		var scope *debuginfo.Node
		if entry.Loc != nil {
			scope = entry.Loc.Scope.Debug
		}
		e := entry.Expression
		if len(entry.Operands) == 0 && e.Check() == nil {
			e = e.Fragment()
		}
		if err := debuginfo.CheckRecord(entry.Variable, scope, e, len(entry.Operands)); err != nil {
			c.fail("%v", err)
		}
		for _, operand := range entry.Operands {
			if int(operand.Value) >= c.f.NumValues() {
				c.fail("a debug record names a value of another function")
			}
		}
	}
}

// Debug returns the variables of the user's program that the variable g holds, each with its place in g.
// The caller must not change them.
func (g *Global) Debug() []*debuginfo.Node { return g.debug }

// AddDebug adds to what Debug returns.
func (g *Global) AddDebug(variable *debuginfo.Node) { g.debug = append(slices.Clip(g.debug), variable) }

// DebugUnits returns the compile units of the inputs, if debug information was read. A function from a library names
// its own. The caller must not change them.
func (m *Module) DebugUnits() []*debuginfo.Node { return m.debugUnits }

// AddDebugUnit adds to what DebugUnits returns.
func (m *Module) AddDebugUnit(unit *debuginfo.Node) { m.debugUnits = append(m.debugUnits, unit) }
