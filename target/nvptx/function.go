package nvptx

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/nvvm"
)

// An emitter writes one function at a time, in one walk over its blocks.
type emitter struct {
	*moduleWriter
	cfg   *ir.CFG
	f     *ir.Body
	name  string
	out   []byte
	spare []byte // the other of two buffers

	denormals  denormalMode
	withdrawn  []withdrawal
	intrinsics *nvvm.Cache
	minPTX     int

	sigil       string // starts the name of each register
	registers   [numClasses]uint32
	spans       []span // by Value
	operands    []operand
	fieldStarts map[ir.Type][]int
	plans       []plan  // by Value
	uses        []int32 // by Value: those that are not folded into the user

	sharedArrays []ir.Value // those that are indexed, with repeats

	loops       *analysis.Loops
	blockLayout blockLayout
	phis        phiMoves
	trace       trace
	coalescer   coalescer
	next        ir.Block // the block that follows the one being written
	numLabels   int
	numCalls    int

	frameSize, frameAlign uint64
	signature             signature
	callSignature         signature
	pieces                []piece
	lastLoc               *ir.Loc
	locChain              []*ir.Loc
	templateOperands      []operand
	asmOperands           []asmOperand
	hasTies               bool // some inline assembly has tied operands
}

func (e *emitter) start(m *moduleWriter, w *pass.Worker, f *ir.Body) {
	g := f.Owner()
	e.moduleWriter, e.cfg, e.loops, e.f, e.name = m, w.CFG(f), w.Loops(f), f, m.symbols[g.Index()].name
	const bytesPerValue = 48 // room that is not used costs less than growing
	e.out = slices.Grow(e.out[:0], bytesPerValue*f.NumValues())
	e.operands = append(slices.Grow(e.operands[:0], f.NumValues()), operand{})
	e.spans = dense.Reset(e.spans, f.NumValues())
	e.registers, e.minPTX, e.numLabels, e.numCalls, e.lastLoc = [numClasses]uint32{}, 0, 0, 0, nil
	e.frameSize, e.frameAlign, e.intrinsics = 0, 1, pass.State[nvvm.Cache](w)
	e.denormals, e.sigil, e.withdrawn = denormalModeOf(g), "%", nil
}

// function returns the text of the function.
func (e *emitter) function() []byte {
	f := e.f
	e.signature.ofFunction(e.moduleWriter, f.Owner())
	e.plan()
	order := e.orderBlocks()
	e.trace.reset(f, e.preparePhis() || e.hasTies)
	e.markLine(f.Owner().Loc())
	e.receiveLastingParams()
	for _, array := range e.sharedArrays { // ptxas spends several instructions on each mention of one
		e.bind(array, e.reg(array))
	}
	for i, b := range order {
		e.next = ir.NoBlock
		if i+1 < len(order) {
			e.next = order[i+1]
		}
		e.block(b)
	}
	e.write("}\n")
	if e.trace.on {
		e.finishPhis()
	}

	// Only now is it known what must be declared.
	body := e.out
	e.out = e.spare[:0]
	e.prologue()
	e.spare, e.out = e.out, body
	return slices.Concat(e.spare, body)
}

func (e *emitter) prologue() {
	g := e.f.Owner()
	e.write("\n")
	e.out = e.appendHeader(e.out, g, &e.signature)
	if g.Attrs().Has(ir.Kernel) {
		e.checkParamSpace()
		e.launchBounds()
	}
	e.write("\n{\n")
	if e.frameSize > 0 {
		e.write("\t.local .align ")
		e.writeInt(int(e.frameAlign))
		e.write(" .b8 \t")
		e.writeOperand(operand{kind: frameSymbol})
		e.out = appendExtent(e.out, e.frameSize)
		e.write(";\n")
	}
	for c, count := range e.registers {
		if count > 0 {
			e.write("\t.reg ", classes[c].untyped, " \t", e.sigil, classes[c].prefix, "<")
			e.writeInt(int(count) + 1)
			e.write(">;\n")
		}
	}
	for _, variable := range e.f.Globals() {
		if e.symbols[variable.Index()].home == g {
			e.out = append(e.appendVariable(append(e.out, '\t'), variable), '\n')
		}
	}
	e.write("\n")
}

func (e *emitter) block(b ir.Block) {
	f := e.f
	if b != ir.Entry {
		e.enterBlock(b)
	}
	for v := f.FirstNonPhi(b); v != ir.None; v = f.Next(v) {
		if b == ir.Entry {
			e.receiveParamsOf(v)
		}
		if e.uses[v] == 0 && f.Effects(v)&ir.Stays == 0 || e.spans[v] != (span{}) {
			continue
		}
		if e.lines != nil {
			e.markLine(f.Loc(v))
		}
		e.instruction(v)
	}
	e.trace.leave()
}

func (e *emitter) instruction(v ir.Value) {
	switch op := e.f.Op(v); op {
	case ir.OpAdd, ir.OpSub:
		e.addOrSub(v)
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		e.logic(v)
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		e.shift(v)
	case ir.OpFShl, ir.OpFShr:
		e.funnelShift(v)
	case ir.OpCtpop, ir.OpCtlz, ir.OpBitReverse, ir.OpBSwap:
		e.bitOperation(v)
	case ir.OpICmp:
		e.compareInts(v)
	case ir.OpFCmp:
		e.compareFloats(v)
	case ir.OpSelect:
		e.choose(v)
	case ir.OpFreeze:
		e.freeze(v)
	case ir.OpExtractElement, ir.OpExtractValue:
		e.extract(v)
	case ir.OpBuild:
		e.build(v)
	case ir.OpAlloca:
		e.alloca(v)
	case ir.OpPtrAdd:
		e.offsetPointer(v)
	case ir.OpLoad:
		e.load(v)
	case ir.OpStore:
		e.store(v)
	case ir.OpAtomicRMW:
		e.atomicRMW(v)
	case ir.OpCmpXchg:
		e.compareExchange(v)
	case ir.OpFence:
		e.fence(v, e.f.Access(v))
	case ir.OpCall:
		e.call(v)
	case ir.OpIntrinsic:
		e.builtin(v)
	case ir.OpAsm:
		e.inlineAsm(v)
	default:
		e.instructionByFamily(v)
	}
}

func (e *emitter) instructionByFamily(v ir.Value) {
	switch op, t := e.f.Op(v), e.f.Type(v); {
	case op.IsTerminator():
		e.terminator(v)
	case op.IsConversion():
		e.convert(v)
	case op.IsArithmetic() && t.Scalar().IsFloat():
		e.floatOperation(v)
	default:
		e.intOperation(v)
	}
}

// mustFit stops at a value that lowering should have split.
func (e *emitter) mustFit(v ir.Value, t ir.Type) {
	if !FitsRegister(t) {
		e.notLowered(v)
	}
}

func (e *emitter) notLowered(v ir.Value) {
	panic(e.f.Op(v).String() + " of type " + e.f.Type(v).String() + " was not lowered")
}

// fail refuses the instruction v.
func (e *emitter) fail(v ir.Value, format string, args ...any) {
	panic(diag.AtValue(e.f, v, format, args...))
}

// require refuses v unless the target has what came with the given SM and PTX versions.
func (e *emitter) require(v ir.Value, what string, sm, ptx int) {
	if !e.target.Has(sm, ptx) {
		panic(e.target.explainLack(diag.AtValue(e.f, v, "%s", what), sm, ptx))
	}
	e.minPTX = max(e.minPTX, ptx)
}

// may reports whether an optional instruction can be used without raising the PTX version.
func (e *emitter) may(sm, ptx int) bool { return e.target.SM >= sm && e.target.PTX >= ptx }
