package nvptx

import (
	"slices"

	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/ir"
)

// An instant is a point in the text of a function. An instruction reads at an even one, and writes at the next.
type instant int32

// A registerKey numbers the registers of all classes densely.
type registerKey uint32

func (o operand) key() registerKey {
	return registerKey(o.id)*registerKey(numClasses) + registerKey(o.class)
}
func (k registerKey) id() uint32 { return uint32(k / registerKey(numClasses)) }

// A trace notes where the text names each register. It sees what is really read, whatever was folded or renamed.
// The first mention of a register is its one definition, unless it is where the operands of a phi arrive.
type trace struct {
	on       bool
	now      instant
	block    ir.Block
	mentions []mention
	blocks   []interval // by Block
}

type mention struct {
	register registerKey
	offset   int32 // of its number in the text, or one of the negative marks
	time     instant
	block    ir.Block
}

const (
	unwritten = -1 // a use or a definition that the text does not show
	arriving  = -2 // the register holds a value as its block starts
)

type interval struct{ start, end instant }

func (t *trace) reset(f *ir.Body, on bool) {
	t.on, t.now, t.block, t.mentions = on, 0, ir.Entry, t.mentions[:0]
	if on {
		t.mentions = slices.Grow(t.mentions, 3*f.NumValues())
	}
	t.blocks = dense.Reset(t.blocks, f.NumBlocks())
}

func (t *trace) tick() { t.now += 2 }

func (t *trace) enter(b ir.Block) {
	t.block, t.blocks[b].start = b, t.now
}

func (t *trace) leave() {
	t.tick()
	t.blocks[t.block].end = t.now
}

func (t *trace) note(o operand, offset int) {
	if t.on && o.kind == register {
		t.mentions = append(t.mentions, mention{o.key(), int32(offset), t.now, t.block})
	}
}

func (t *trace) touch(o operand) { t.note(o, unwritten) }

func (t *trace) arrive(o operand, b ir.Block) {
	t.mentions = append(t.mentions, mention{o.key(), arriving, t.blocks[b].start, b})
}
