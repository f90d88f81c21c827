package locate

import (
	"cmp"
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/debuginfo"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
)

type variable struct {
	Variable
	assignments []assignment // in the order of the list
	visible     Range        // from the first run of its scope to the last
}

// An assignment is a debug record, with its place in the list.
type assignment struct {
	ir.DebugRecord
	bits         debuginfo.Extent
	block, point int
}

type variableTable struct {
	list       []*variable
	byInstance map[analysis.DebugInstance]*variable
	byScope    map[analysis.DebugInstance][]*variable
}

func (t *variableTable) collect(l *Locator) {
	*t = variableTable{nil, map[analysis.DebugInstance]*variable{}, map[analysis.DebugInstance][]*variable{}}
	for block, b := range l.order {
		for v := range l.Body.Instrs(b) {
			for r := range l.Body.DebugRecords(v) {
				assigned := t.of(analysis.InstanceIn(r))
				assigned.assignments = append(assigned.assignments, assignment{r, r.Expression.Extent(r.Variable), block, l.points[v]})
			}
		}
	}
}

// of returns a variable, which it adds if it is new.
func (t *variableTable) of(instance analysis.DebugInstance) *variable {
	v := t.byInstance[instance]
	if v == nil {
		v = &variable{Variable: Variable{Node: instance.Node}}
		scope := analysis.DebugInstance{Node: instance.Node.Ref(debuginfo.Scope).Block(), Call: instance.Call}
		t.list, t.byInstance[instance], t.byScope[scope] = append(t.list, v), v, append(t.byScope[scope], v)
	}
	return v
}

// spansOf follows each fragment of a variable by itself, and joins the results.
func (l *Locator) spansOf(v *variable) []Span {
	var fragments []debuginfo.Extent
	for _, a := range v.assignments {
		if len(a.Operands) > 0 {
			fragments = append(fragments, a.bits)
		}
	}
	slices.SortFunc(fragments, func(a, b debuginfo.Extent) int {
		return cmp.Or(cmp.Compare(a.Offset, b.Offset), cmp.Compare(a.Size, b.Size))
	})
	var tracks [][]Span
	for _, bits := range slices.Compact(fragments) {
		if l.budget -= len(v.assignments); l.budget < 0 {
			return nil
		}
		tracks = append(tracks, l.track(v, bits))
	}
	if len(tracks) == 1 {
		return tracks[0]
	}
	return l.join(tracks)
}

// track returns where one fragment of a variable is.
func (l *Locator) track(v *variable, bits debuginfo.Extent) (spans []Span) {
	add := func(r Range, pieces []Piece) {
		for held := range l.registers.holding(pieces, Range{max(r.From, v.visible.From), min(r.To, v.visible.To)}) {
			if last := len(spans) - 1; last >= 0 && spans[last].To == held.From && &spans[last].Pieces[0] == &pieces[0] {
				spans[last].To = held.To
			} else {
				spans = append(spans, Span{held, pieces})
			}
		}
	}
	if pieces := l.lastingPieces(v, bits); pieces != nil {
		add(Range{l.firstReadable(v, pieces), v.visible.To}, pieces)
	} else {
		l.flow.follow(l, v, bits, add)
	}
	return spans
}

// firstReadable returns the point from which a variable's lasting home holds it. A parameter is stored by the prologue,
// which a debugger skips, unless the body starts on the same line.
func (l *Locator) firstReadable(v *variable, pieces []Piece) int {
	if v.Node.Number(debuginfo.Argument) == 0 || pieces[0].Space == arch.Param {
		return 0
	}
	start := l.Body.Owner().Loc()
	for i := range l.Code.Instrs[:l.starts[1]] {
		if loc := l.Code.Locs[l.Code.Instrs[i].Pos]; loc != nil && loc != start {
			if loc.Line == start.Line {
				return i
			}
			break
		}
	}
	return 0
}

// lastingPieces returns where a fragment is throughout its scope, if all that is said of it is that it lives in a
// stack slot, in the memory of a parameter, or in a parameter of a kernel.
func (l *Locator) lastingPieces(v *variable, bits debuginfo.Extent) []Piece {
	var sole *assignment
	for i := range v.assignments {
		switch a := &v.assignments[i]; {
		case !a.bits.Overlaps(bits):
		case sole == nil:
			sole = a
		case !a.Repeats(sole.DebugRecord):
			return nil
		}
	}
	if sole == nil || len(sole.Operands) != 1 {
		return nil
	}
	if address, ok := analysis.AddressIn(sole.DebugRecord); ok && sole.IsAddress {
		if base := address.Stripped(l.Body).Base; l.Body.Op(base) == ir.OpParam || analysis.IsStaticAlloca(l.Body, base) {
			return l.piecesOf(sole.DebugRecord)
		}
	}
	return l.kernelArgument(sole.DebugRecord)
}

// join gives a span for each range in which none of the tracks changes. Those that are there together do not overlap.
//
// Each span lists all its pieces, which would be quadratic for a large array. So there a span takes in several changes,
// and leaves out the few pieces that they touch.
func (l *Locator) join(tracks [][]Span) (spans []Span) {
	var points []int
	for _, track := range tracks {
		for _, span := range track {
			points = append(points, span.From, span.To)
		}
	}
	slices.Sort(points)
	points = slices.Compact(points)
	const piecesPerPoint = 16
	stride := (len(tracks) + piecesPerPoint - 1) / piecesPerPoint
	l.budget -= piecesPerPoint * len(points)
	var pieces []Piece
	for i := 0; i+1 < len(points) && l.budget >= 0; i += stride {
		joined := Range{points[i], points[min(i+stride, len(points)-1)]}
		pieces = pieces[:0]
		for t, track := range tracks {
			for len(track) > 0 && track[0].To < joined.To {
				track = track[1:]
			}
			if tracks[t] = track; len(track) > 0 && track[0].From <= joined.From {
				pieces = append(pieces, track[0].Pieces...)
			}
		}
		if len(pieces) > 0 {
			spans = append(spans, Span{joined, slices.Clone(pieces)})
		}
	}
	return spans
}
