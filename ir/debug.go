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
// A record keeps its place when the instruction after it is removed or moved, and an instruction that is inserted
// there comes after it. Its operands follow [Body.Replace], and once one of them is removed the variable is optimised
// out. Records share their slices, which never change.
type DebugRecord struct {
	Variable   *debuginfo.Node
	Expression debuginfo.Expression
	Operands   []DebugOperand // none if the variable, or the fragment that Expression names, is optimised out
	Loc        *Loc           // tells apart the inlined copies of a variable
	IsAddress  bool           // it gives the address of the variable. If it is the only one, it holds throughout the scope.
}

// A DebugOperand is a parameter or an instruction, or else a scalar constant, which is then not a value of the body.
type DebugOperand struct {
	Value Value
	Type  Type // when the record was made. A pointer may have been given another address space since.
	Bits  uint64
}

// OptimisedOut returns the record that says that what r describes has no known value.
func (r DebugRecord) OptimisedOut() DebugRecord {
	r.Operands, r.Expression = nil, r.Expression.Fragment()
	return r
}

// Repeats reports whether r says the same as another record of its variable.
func (r DebugRecord) Repeats(other DebugRecord) bool {
	return r.IsAddress == other.IsAddress && slices.Equal(r.Operands, other.Operands) &&
		slices.Equal(r.Expression, other.Expression)
}

// WithValues returns r with what rename gives for each operand that is a value. If that is None for any, it returns
// [DebugRecord.OptimisedOut].
func (r DebugRecord) WithValues(rename func(Value) Value) DebugRecord {
	given := r.Operands
	for i, operand := range given {
		if operand.Value == None {
			continue
		}
		if v := rename(operand.Value); v == None {
			return r.OptimisedOut()
		} else if v != operand.Value {
			r.Operands = slices.Clone(r.Operands)
			r.Operands[i].Value = v
		}
	}
	return r
}

// debugRecords holds the records of a body in linked lists, so that those of one place join those of the next in
// constant time.
type debugRecords struct {
	entries   []debugEntry // the first is not used
	before    []debugList  // by Value
	atEnd     []debugList  // by Block: after its last instruction, until it gets another
	abandoned bool         // there were too many, so the body counts as having none
}

type debugEntry struct {
	DebugRecord
	next uint32
}

type debugList struct{ first, last uint32 }

// Records cost no instructions, so no threshold of a pass keeps inlining or unrolling from multiplying them.
const (
	maxDebugRecords         = 1 << 16
	maxDebugRecordsPerValue = 16
)

// DebugRecord adds a record at the builder's place, after any that are there. An operand may be given as any Value,
// and needs no Type.
func (b Builder) DebugRecord(r DebugRecord) {
	f := b.f
	if f.debug == nil {
		f.debug = &debugRecords{entries: make([]debugEntry, 1)}
	}
	d := f.debug
	if d.abandoned = d.abandoned || len(d.entries) > maxDebugRecords+maxDebugRecordsPerValue*len(f.nodes); d.abandoned {
		return
	}
	id := uint32(len(d.entries))
	d.entries = dense.Extend(d.entries, len(d.entries)+1)
	d.entries[id].DebugRecord = f.withOperandTypes(r)
	list := d.at(b.block, b.before)
	*list = d.join(*list, debugList{id, id})
}

func (f *Body) withOperandTypes(r DebugRecord) DebugRecord {
	for i, operand := range r.Operands {
		if operand.Type == Void && int(operand.Value) < len(f.nodes) {
			r.Operands[i].Type = f.Type(operand.Value)
		}
	}
	return r
}

// HasDebugRecords reports whether f may have any.
func (f *Body) HasDebugRecords() bool { return f.debug != nil && !f.debug.abandoned }

// DebugRecords yields, in order, the records between the instruction v and the one before it.
func (f *Body) DebugRecords(v Value) iter.Seq[DebugRecord] {
	return func(yield func(DebugRecord) bool) {
		d := f.debug
		if !f.HasDebugRecords() || int(v) >= len(d.before) {
			return
		}
		for id := d.before[v].first; id != 0; id = d.entries[id].next {
			if !yield(f.currentRecord(d.entries[id].DebugRecord)) {
				return
			}
		}
	}
}

// SetDebugRecords replaces the records between the instruction v and the one before it.
func (f *Body) SetDebugRecords(v Value, records []DebugRecord) {
	if d := f.debug; d != nil {
		list, kept := d.at(NoBlock, v), debugList{}
		for id := list.first; id != 0 && len(records) > 0; id = d.entries[id].next {
			d.entries[id].DebugRecord, records = f.withOperandTypes(records[0]), records[1:]
			kept = debugList{list.first, id}
		}
		*list, d.entries[kept.last].next = kept, 0
	}
	for _, r := range records {
		f.Before(v).DebugRecord(r)
	}
}

// LimitDebugRecords makes each record optimised out that names an instruction of another block, unless reaches says that
// the value gets from its home to the record.
func (f *Body) LimitDebugRecords(reaches func(home, b Block) bool) {
	if !f.HasDebugRecords() {
		return
	}
	d := f.debug
	for v, list := range d.before {
		for id := list.first; id != 0; id = d.entries[id].next {
			r, b := &d.entries[id].DebugRecord, f.BlockOf(Value(v))
			for _, operand := range r.Operands {
				if home := f.BlockOf(f.Resolve(operand.Value)); home != NoBlock && home != b && b != NoBlock && !reaches(home, b) {
					*r = r.OptimisedOut()
				}
			}
		}
	}
}

// currentRecord returns r with operands that say what has become of its own.
func (f *Body) currentRecord(r DebugRecord) DebugRecord {
	given := r.Operands
	for i, operand := range given {
		if operand.Value == None && operand.Type != Void {
			continue
		}
		v := f.Resolve(operand.Value)
		if f.BlockOf(v) == NoBlock && len(given) == 1 && (r.IsAddress || r.Expression.IsInMemory()) {
			v, r.Expression = f.survivingAddress(v, r.Expression)
		}
		bits, isConstant := f.Uint(v)
		switch t := f.Type(v); {
		case t != operand.Type && !(t.IsPointer() && operand.Type.IsPointer()):
			return r.OptimisedOut()
		case isConstant:
			operand = DebugOperand{Type: t, Bits: bits}
		case f.Op(v) == OpParam || f.BlockOf(v) != NoBlock:
			operand.Value = v
		default:
			return r.OptimisedOut()
		}
		if operand != given[i] {
			r.Operands = slices.Clone(r.Operands)
			r.Operands[i] = operand
		}
	}
	if len(given) == 0 {
		return r.OptimisedOut()
	}
	return r
}

// survivingAddress follows the removed address v back through casts and constant offsets, which it adds to e.
// The variable is still there, although no instruction needs its address in that form.
func (f *Body) survivingAddress(v Value, e debuginfo.Expression) (Value, debuginfo.Expression) {
	const maxSteps = 16
	for steps := 0; steps < maxSteps && f.BlockOf(v) == NoBlock; steps++ {
		if f.Op(v) == OpPtrAdd && f.Op(f.Arg(v, 1)) == OpConst {
			offset, _ := f.Int(f.Arg(v, 1))
			e = e.AfterOffset(offset)
		} else if f.Op(v) != OpAddrSpaceCast {
			break
		}
		v = f.Arg(v, 0)
	}
	return v, e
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

// vacate keeps in place the records ahead of v, which is about to leave its block.
func (f *Body) vacate(v Value) {
	d, n := f.debug, &f.nodes[v]
	if n.next != None || !f.Op(n.prev).IsTerminator() {
		d.move(n.block, v, n.next)
		return
	}
	d.move(n.block, n.prev, v) // v is a terminator that has been replaced
	d.move(n.block, v, n.prev)
}

// debugRecords copies the records of the blocks that were copied. It comes last, as a record may name any value.
func (c *copier) debugRecords(order []Block) {
	copyOf := func(v Value) Value { return c.values[v] } // one that cannot be reached has none
	c.dst.debug = &debugRecords{
		entries: make([]debugEntry, 1, len(c.src.debug.entries)), before: make([]debugList, len(c.dst.nodes)),
	}
	for _, b := range order {
		for v := range c.src.Instrs(b) {
			for r := range c.src.DebugRecords(v) {
				c.dst.Before(c.values[v]).DebugRecord(r.WithValues(copyOf))
			}
		}
	}
	if len(c.dst.debug.entries) == 1 {
		c.dst.debug = nil
	}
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
