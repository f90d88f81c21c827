package nvptx

import (
	"slices"

	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/ir"
)

// A phi becomes moves, which stand ahead of the branch in each predecessor, so no edge is split. On a forward edge the
// phi's register is dead on the other edges, and can be written at once. A loop's phis may still be read, so their
// values arrive in registers of their own, and the header moves them over.
//
// The moves are only noted while a function is written. The coalescer then makes most of them needless.
type phiMoves struct {
	first    []int32 // by Block: an index into pending, or 0
	pending  []pendingMove
	arrivals []span // by Value: where a phi's operands are put
	moves    []move // in the order of the text
}

type pendingMove struct {
	to   span
	from ir.Value
	next int32
}

// A move belongs at an offset of the text. Those at one time happen at once.
type move struct {
	to, from operand
	offset   int32
	time     instant
	block    ir.Block
	kind     moveKind
}

type moveKind uint8

const (
	sending   moveKind = iota // a phi's operand, at the end of a predecessor
	receiving                 // a loop's phi, at the start of the header
	tying                     // an input of inline assembly, into the output that replaces it
)

// preparePhis reports whether the function has any.
func (e *emitter) preparePhis() bool {
	f, p := e.f, &e.phis
	p.first, p.pending, p.moves = dense.Reset(p.first, f.NumBlocks()), append(p.pending[:0], pendingMove{}), p.moves[:0]
	p.arrivals = dense.Extend(p.arrivals, f.NumValues())
	for _, b := range e.cfg.Order() {
		isHeader := len(e.backEdges(b)) > 0
		for phi := f.Prev(f.FirstNonPhi(b)); phi != ir.None; phi = f.Prev(phi) {
			if e.uses[phi] == 0 {
				continue
			}
			e.defineAll(phi)
			p.arrivals[phi] = e.spans[phi]
			if isHeader {
				e.defineAll(phi)
			}
			for i, from := range f.Blocks(phi) {
				p.pending = append(p.pending, pendingMove{p.arrivals[phi], f.Arg(phi, i), p.first[from]})
				p.first[from] = int32(len(p.pending) - 1)
			}
		}
	}
	return len(p.pending) > 1
}

func (e *emitter) operandsOf(s span) []operand { return e.operands[s.start:s.end] }

// receivePhis starts the lives of b's phis.
func (e *emitter) receivePhis(b ir.Block) {
	p := &e.phis
	e.trace.tick()
	for phi := range e.f.Phis(b) {
		if e.uses[phi] == 0 {
			continue
		}
		for i, arrival := range e.operandsOf(p.arrivals[phi]) {
			e.trace.arrive(arrival, b)
			if p.arrivals[phi] != e.spans[phi] {
				e.trace.touch(arrival)
				e.trace.touch(e.parts(phi)[i])
				p.moves = append(p.moves, move{e.parts(phi)[i], arrival, int32(len(e.out)), e.trace.now, b, receiving})
			}
		}
	}
}

// sendPhis notes the moves that b makes for its successors.
func (e *emitter) sendPhis(b ir.Block) {
	p := &e.phis
	start := len(p.moves)
	for i := p.first[b]; i != 0; i = p.pending[i].next {
		for j, from := range e.parts(p.pending[i].from) {
			if from.isSymbol() {
				from = e.inRegister(from)
			}
			if from.kind != undefined {
				p.moves = append(p.moves, move{to: e.operandsOf(p.pending[i].to)[j], from: from, block: b, kind: sending})
			}
		}
	}
	e.trace.tick()
	for i := range p.moves[start:] {
		m := &p.moves[start+i]
		m.offset, m.time = int32(len(e.out)), e.trace.now
		e.trace.touch(m.from)
	}
}

// tie notes a move that the coalescer should remove too: one between two wgmma instructions makes ptxas serialise them.
func (e *emitter) tie(to, from operand) {
	e.trace.tick()
	e.trace.touch(from)
	e.trace.touch(to)
	e.phis.moves = append(e.phis.moves, move{to, from, int32(len(e.out)), e.trace.now, e.trace.block, tying})
}

// finishPhis rewrites the text with the coalescer's registers, and with the moves that are left.
func (e *emitter) finishPhis() {
	e.coalescer.run(e)
	text, mentions, done := e.out, e.trace.mentions, int32(0)
	e.out, e.spare, e.trace.on = slices.Grow(e.spare[:0], len(text)+len(text)/8), text, false
	copyUpTo := func(offset int32) {
		for ; len(mentions) > 0 && mentions[0].offset < offset; mentions = mentions[1:] {
			m := mentions[0]
			if to := e.coalescer.find(m.register); to != m.register && m.offset >= 0 {
				e.out = appendInt(append(e.out, text[done:m.offset]...), int64(to.id()))
				for done = m.offset; isDigit(text[done]); {
					done++
				}
			}
		}
		e.out, done = append(e.out, text[done:offset]...), offset
	}
	for moves := e.phis.moves; len(moves) > 0; {
		count := 1
		for count < len(moves) && moves[count].time == moves[0].time {
			count++
		}
		copyUpTo(moves[0].offset)
		e.moveAtOnce(moves[:count])
		moves = moves[count:]
	}
	copyUpTo(int32(len(text)))
}

// moveAtOnce writes moves so that each reads the value from before any of them.
func (e *emitter) moveAtOnce(moves []move) {
	c := &e.coalescer
	for i := range moves {
		moves[i].to, moves[i].from = c.renamed(moves[i].to), c.renamed(moves[i].from)
	}
	moves = slices.DeleteFunc(moves, func(m move) bool { return m.from.kind == register && m.from.key() == m.to.key() })
	for i := range moves {
		m := &moves[i]
		if m.from.kind == register && c.rangeOf(m.from.key()).writtenAt == m.time {
			m.from = e.temp(m.from.class, opcode{"mov", m.from.class.untyped()}, m.from)
		}
		c.rangeOf(m.to.key()).writtenAt = m.time
	}
	for _, m := range moves {
		e.move(m.to, m.from)
	}
}
