package bitcode

import (
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/ir"
)

// The records of a function.
const (
	funcBlocks           = 1
	instBinary           = 2
	instCast             = 3
	instExtractElement   = 6
	instInsertElement    = 7
	instShuffle          = 8
	instOldCompare       = 9
	instRet              = 10
	instBr               = 11
	instSwitch           = 12
	instInvoke           = 13
	instUnreachable      = 15
	instPhi              = 16
	instAlloca           = 19
	instLoad             = 20
	instVAArg            = 23
	instExtractValue     = 26
	instInsertValue      = 27
	instCompare          = 28
	instSelect           = 29
	instIndirectBr       = 31
	funcSameLoc          = 33
	instCall             = 34
	funcLoc              = 35
	instFence            = 36
	instOldAtomicRMW     = 38
	instResume           = 39
	instAtomicLoad       = 41
	instGEP              = 43
	instStore            = 44
	instAtomicStore      = 45
	instCmpXchg          = 46
	instLandingPad       = 47
	instCleanupRet       = 48
	instCatchSwitch      = 52
	funcOperandBundle    = 55
	instUnary            = 56
	instCallBr           = 57
	instFreeze           = 58
	instAtomicRMW        = 59
	funcAddressUsers     = 60
	funcDebugValue       = 61
	funcDebugDeclare     = 62
	funcDebugSimpleValue = 64
	funcLastDebug        = 66
)

// function decodes the block of a function, whose parameters have the given types.
func (d *decoder) function(body extent, params operands) {
	c := d.blocks[functionBlock]
	c.extent = body
	d.lastID = d.nextID + uint64(len(params)) + c.left()/c.width
	d.block = ir.Entry
	for i, typeID := range params {
		d.define(d.f.Param(i), d.pointee(typeID))
	}
	d.localConstants.first = d.nextID
	for {
		switch c.next(&d.r) {
		case atEnd:
			if d.pos = 0; int(d.block) != d.f.NumBlocks() {
				panic(damaged("the function ends before its last block does"))
			}
			return
		case atBlock:
			d.innerBlock(c.enter())
		default:
			d.functionRecord(c.left() / c.width)
		}
	}
}

func (d *decoder) innerBlock(c cursor) {
	switch c.block {
	case constantsBlock:
		if d.nextID != d.localConstants.end() || d.nextID != uint64(len(d.slots)) {
			panic(damaged("constants follow the first instruction"))
		}
		d.localConstants.read(d.file, c, &d.r)
		d.nextID = d.localConstants.end()
		d.slots = dense.Extend(d.slots, int(d.nextID))
	case metadataBlock:
		for r := range c.records(&d.r) {
			d.localMetadata.add(r)
		}
	case attachmentBlock:
		d.pos = 0
		d.readAttachments(c)
	}
}

// functionRecord handles one record, after which at most the given number can follow.
func (d *decoder) functionRecord(mostRecords uint64) {
	switch code := d.r.code; {
	case code == funcBlocks:
		d.declareBlocks(d.r.next(), mostRecords)
	case code == funcLoc:
		line, column := uint32(d.r.next()), uint32(d.r.next())
		d.loc = d.meanings.Loc(line, column, d.localMetadata.reference(d.r.next()), d.localMetadata.reference(d.r.next()))
		d.applyLoc()
	case code == funcSameLoc:
		d.applyLoc()
	case code == funcOperandBundle:
		d.bundles = append(d.bundles, d.localConstants.kept.keep(d.r.operands))
	case code == funcAddressUsers:
	case funcDebugValue <= code && code <= funcLastDebug:
		if d.Debug != nil {
			d.debugRecord()
		}
	default:
		d.readInstruction()
	}
}

func (d *decoder) declareBlocks(n, mostRecords uint64) {
	if n > mostRecords || d.f.NumBlocks() > 1 {
		panic(damaged("the number of blocks is wrong"))
	}
	for range n {
		d.f.NewBlock()
	}
	d.phiEntries = dense.Reset(d.phiEntries, d.f.NumBlocks())
}

// applyLoc gives the current line to all that the last instruction became.
func (d *decoder) applyLoc() {
	if len(d.instrs) == 0 {
		return
	}
	if d.Debug != nil {
		d.debugCall()
	}
	s := d.instrs[len(d.instrs)-1]
	for v := s.last; v >= s.first; v = d.f.Prev(v) {
		d.f.SetLoc(v, d.loc)
	}
}

func (d *decoder) readInstruction() {
	if d.pos = ir.Pos(len(d.instrs) + 1); int(d.block) >= d.f.NumBlocks() {
		panic(damaged("an instruction follows the last block"))
	}
	first := ir.Value(d.f.NumValues())
	d.b, d.lastCallee = d.f.AtEnd(d.block).At(d.pos), intrinsic.None
	if s := d.instruction(); s.value != ir.None && d.f.Type(s.value) != ir.Void {
		d.define(s.value, s.pointee)
	}
	last := d.f.Last(d.block)
	if d.f.Op(last).IsTerminator() {
		d.block++
	}
	d.instrs = append(d.instrs, span{first, last})
}

// readAttachments reads pairs of a kind and a node, which follow the number of an instruction or are the function's.
func (d *decoder) readAttachments(c cursor) {
	for r := range c.records(&d.r) {
		var s *span
		if len(r.operands)%2 != 0 {
			s = element(d.instrs, r.next(), "instruction")
		}
		for len(r.operands) > 0 {
			kind, node := *element(d.kinds, r.next(), "kind of metadata"), d.localMetadata.reference(r.next()+1)
			if s != nil {
				d.meanings.Attach(d.f, s.first, s.last, kind, node)
			} else if kind == "dbg" {
				d.f.Owner().SetLoc(d.meanings.FuncLoc(node))
			}
		}
	}
}

// target takes the number of a block.
func (d *decoder) target() ir.Block {
	n := d.r.next()
	if n >= uint64(d.f.NumBlocks()-1) {
		panic(damaged("there is no block number %d", n))
	}
	return ir.Entry + ir.Block(n)
}

func (d *decoder) branch() ir.Value {
	then := d.target()
	if len(d.r.operands) == 0 {
		return d.b.Br(then)
	}
	otherwise := d.target()
	return d.b.CondBr(d.operandOfType(ir.I1), then, otherwise)
}

func (d *decoder) multiwayBranch() ir.Value {
	t := d.typ(d.r.next())
	d.args, d.targets = append(d.args[:0], d.operandOfType(t)), append(d.targets[:0], d.target())
	for len(d.r.operands) > 0 {
		d.args = append(d.args, d.constant(d.r.next(), 0))
		d.targets = append(d.targets, d.target())
	}
	return d.b.Switch(d.args, d.targets)
}

func (d *decoder) ret() ir.Value {
	if len(d.r.operands) == 0 {
		return d.b.Op(ir.OpRet, ir.Void, 0)
	}
	return d.b.Op(ir.OpRet, ir.Void, 0, d.operand())
}

// A phiEntry is the value that the phi with the given number has for a predecessor.
type phiEntry struct {
	phi   ir.Pos
	value ir.Value
}

// phi keeps one entry for each predecessor, where LLVM has one for each edge.
func (d *decoder) phi() slot {
	typeID := d.r.next()
	t := d.typ(typeID)
	d.args, d.targets = d.args[:0], d.targets[:0]
	for len(d.r.operands) > 1 {
		entry := phiEntry{d.pos, d.valueOfType(d.nextID-uint64(signed(d.r.next())), t)}
		switch pred := d.target(); {
		case d.phiEntries[pred].phi != d.pos:
			d.phiEntries[pred] = entry
			d.args, d.targets = append(d.args, entry.value), append(d.targets, pred)
		case d.phiEntries[pred] != entry:
			panic(refuse("the phi has two different values for one block"))
		}
	}
	return slot{d.flagged(d.b.Phi(t, d.args, d.targets), floatFlags(d.r.optional())), d.pointee(typeID)}
}
