package locate

import (
	"slices"

	"github.com/ptxc/ptxc/internal/debuginfo"
	"github.com/ptxc/ptxc/ir"
)

// A flow follows one fragment of a variable through the blocks. Where paths meet, the fragment keeps its value if all
// agree, or if a phi happens to choose between just those values. Else it is optimised out.
//
//	a: x is %p          b: x is %q
//	join: %r = phi [%p, a], [%q, b]    =>    x is %r
type flow struct {
	*Locator
	variable *variable
	bits     debuginfo.Extent

	first    int // the blocks ahead of this have no value
	in, out  []valueID
	values   []value
	plain    map[ir.DebugOperand]valueID
	assigned []valueID // by assignment
	joins    []valueID
}

type valueID int32

const (
	noValue   valueID = 0
	unchanged valueID = -1 // by an assignment to other bits
)

// A value is what a record says, or else whatever meets at the start of a block.
type value struct {
	record  ir.DebugRecord
	isPlain bool // it is just its one operand
	pieces  []Piece
	isDone  bool // pieces has been worked out

	block int     // of a join; 0 for a record
	same  valueID // what it has turned out to be, or itself
}

// follow tells add what the given bits of v are in each range.
func (w *flow) follow(l *Locator, v *variable, bits debuginfo.Extent, add func(Range, []Piece)) {
	w.Locator, w.variable, w.bits, w.first = l, v, bits, v.assignments[0].block
	w.values, w.plain = append(w.values[:0], value{}), map[ir.DebugOperand]valueID{}
	w.assigned, w.joins = w.assigned[:0], w.joins[:0]
	for _, a := range v.assignments {
		w.assigned = append(w.assigned, w.valueOf(a))
	}
	w.passOn(l.blockAt(v.visible.To - 1))
	w.dropTrivialJoins()
	w.matchPhis()

	next := 0
	for i := 0; i < len(w.in) && l.budget >= 0; i++ {
		block := w.first + i
		from, current := l.starts[block], w.find(w.in[i])
		hold := func(to int) {
			if pieces := w.piecesFor(current); pieces != nil {
				add(Range{from, to}, pieces)
			}
		}
		for ; next < len(v.assignments) && v.assignments[next].block == block; next++ {
			if id := w.assigned[next]; id != unchanged && id != current {
				hold(v.assignments[next].point)
				from, current = v.assignments[next].point, id
			}
		}
		hold(l.starts[block+1])
	}
}

func (w *flow) valueOf(a assignment) valueID {
	switch {
	case !a.bits.Overlaps(w.bits):
		return unchanged
	case a.bits != w.bits || len(a.Operands) == 0:
		return noValue
	case !a.IsAddress && len(a.Expression.WithoutFragment()) == 0:
		return w.plainValue(a.Operands[0])
	}
	return w.add(value{record: a.DebugRecord})
}

func (w *flow) plainValue(operand ir.DebugOperand) valueID {
	if w.plain[operand] == noValue {
		node := w.variable.Node
		r := ir.DebugRecord{
			Variable: node, Expression: debuginfo.Expression{}.For(node, w.bits), Operands: []ir.DebugOperand{operand},
		}
		w.plain[operand] = w.add(value{record: r, isPlain: true})
	}
	return w.plain[operand]
}

func (w *flow) add(v value) valueID {
	v.same = valueID(len(w.values))
	w.values = append(w.values, v)
	return v.same
}

func (w *flow) piecesFor(id valueID) []Piece {
	v := &w.values[id]
	if !v.isDone && id != noValue {
		v.pieces, v.isDone = w.piecesOf(v.record), true
	}
	return v.pieces
}

// passOn gives a value to the start and the end of each block up to last, and of those that loop back into them.
func (w *flow) passOn(last int) {
	w.in, w.out = w.in[:0], w.out[:0]
	assignments, next := w.variable.assignments, 0
	for block := w.first; block <= last; block++ {
		preds, current := w.Code.Preds(uint32(block)), noValue
		w.budget -= len(preds)
		switch {
		case len(preds) == 0 || int(slices.Min(preds)) < w.first:
		case len(preds) == 1:
			current = w.out[int(preds[0])-w.first]
		default:
			current, last = w.add(value{block: block}), max(last, int(slices.Max(preds)))
			w.joins = append(w.joins, current)
		}
		w.in = append(w.in, current)
		for ; next < len(assignments) && assignments[next].block == block; next++ {
			if w.assigned[next] != unchanged {
				current = w.assigned[next]
			}
		}
		w.out = append(w.out, current)
	}
}

func (w *flow) find(id valueID) valueID {
	for w.values[id].same != id {
		w.values[id].same = w.values[w.values[id].same].same
		id = w.values[id].same
	}
	return id
}

func (w *flow) after(pred uint32) valueID { return w.find(w.out[int(pred)-w.first]) }

// dropTrivialJoins settles the joins at which only one value arrives, or on some path none.
func (w *flow) dropTrivialJoins() {
	for count := -1; count != len(w.joins) && w.budget >= 0; {
		count = len(w.joins)
		w.joins = slices.DeleteFunc(w.joins, func(join valueID) bool {
			sole, isTrivial := join, true
			for _, pred := range w.Code.Preds(uint32(w.values[join].block)) {
				w.budget--
				switch id := w.after(pred); {
				case id == noValue:
					w.values[join].same = noValue
					return true
				case sole == join:
					sole = id
				case id != join && id != sole:
					isTrivial = false
				}
			}
			if isTrivial {
				w.values[join].same = sole
			}
			return isTrivial
		})
	}
}

// matchPhis guesses a value for each join that is left, and then takes back the guesses that the others contradict.
// In a loop none of them can be checked before the others are made.
func (w *flow) matchPhis() {
	guesses := make([]valueID, len(w.values))
	for _, join := range w.joins {
		guesses[join] = join
	}
	guessed := func(pred uint32) valueID {
		id := w.after(pred)
		if w.values[id].block != 0 {
			return guesses[id]
		}
		return id
	}
	for _, join := range w.joins {
		guesses[join] = w.guess(w.values[join].block, guessed)
	}
	for changed := true; changed; {
		changed = false
		for _, join := range w.joins {
			if guesses[join] != noValue && (w.budget < 0 || !w.fits(guesses[join], w.values[join].block, guessed)) {
				guesses[join], changed = noValue, true
			}
		}
	}
	for _, join := range w.joins {
		w.values[join].same = guesses[join]
	}
}

func (w *flow) guess(block int, after func(pred uint32) valueID) valueID {
	f, first := w.Body, after(w.Code.Preds(uint32(block))[0])
	if v := w.values[first]; v.isPlain {
		for phi := range f.Phis(w.order[block]) {
			if w.budget >= 0 && w.chooses(phi, block, after) {
				return w.plainValue(ir.DebugOperand{Value: phi, Type: v.record.Operands[0].Type})
			}
		}
	} else if v.block != 0 {
		return noValue
	}
	return first
}

// fits reports whether the start of a block has the given value.
func (w *flow) fits(id valueID, block int, after func(pred uint32) valueID) bool {
	if v := &w.values[id]; v.isPlain {
		if phi := v.record.Operands[0].Value; w.Body.Op(phi) == ir.OpPhi && w.Body.BlockOf(phi) == w.order[block] {
			return w.chooses(phi, block, after)
		}
	}
	preds := w.Code.Preds(uint32(block))
	w.budget -= len(preds)
	return !slices.ContainsFunc(preds, func(pred uint32) bool { return after(pred) != id })
}

// chooses reports whether phi receives from each predecessor what the variable is there. A join that has no guess yet
// may be any phi of its block.
func (w *flow) chooses(phi ir.Value, block int, after func(pred uint32) valueID) bool {
	f, preds := w.Body, w.Code.Preds(uint32(block))
	for _, pred := range preds {
		w.budget -= len(preds)
		v, incoming := &w.values[after(pred)], f.Incoming(phi, w.order[pred])
		if v.block != 0 && f.Op(incoming) == ir.OpPhi && f.BlockOf(incoming) == w.order[v.block] {
			continue
		}
		if !v.isPlain || w.budget < 0 {
			return false
		}
		operand := v.record.Operands[0]
		bits, isConstant := f.Uint(incoming)
		if operand.Value != incoming && !(isConstant && operand == ir.DebugOperand{Type: f.Type(incoming), Bits: bits}) {
			return false
		}
	}
	return true
}
