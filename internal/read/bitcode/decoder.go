package bitcode

import (
	"strconv"

	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/internal/read/metadata"
	"github.com/ptxc/ptxc/ir"
)

// A decoder builds one body at a time, and keeps its storage for the next of the same file.
type decoder struct {
	*file
	f       *ir.Body
	b       ir.Builder
	r       record
	scratch build.Body

	slots   []slot   // by the number of a value
	touched []uint64 // the slots of the module's values that are filled
	nextID  uint64   // of the next value to be defined
	lastID  uint64   // no value of this function can have a higher number

	localConstants constantTable
	localMetadata  metadataTable
	meanings       metadata.Reader
	sites          map[siteKey]*ir.Site

	block      ir.Block
	pos        ir.Pos // the number of the instruction that is being read
	instrs     []span
	loc        *ir.Loc
	phiEntries []phiEntry // by Block
	args       []ir.Value
	targets    []ir.Block

	metadataArgs []uint64     // those arguments of a call that are metadata
	lastCallee   intrinsic.ID // of the last instruction
	bundles      []operands   // of the call that comes next
}

// A span is what one instruction of the bitcode became: those in a block from first to last. There may be none.
type span struct{ first, last ir.Value }

// A slot is what a value of the bitcode stands for in the body at hand.
type slot struct {
	value   ir.Value
	pointee ir.Type // of a typed pointer, where that is known; old records leave out types that follow from it
}

// load returns the body that decode builds for g.
func (f *file) load(g *ir.Global, decode func(*decoder)) (_ *ir.Body, err error) {
	d, ok := f.decoders.Get().(*decoder)
	if !ok {
		d = &decoder{file: f, sites: map[siteKey]*ir.Site{}}
		d.meanings = d.localMetadata.reader(f, &d.localConstants)
	}
	defer f.decoders.Put(d)
	defer catch(&err, d.place)
	d.reset(g)
	decode(d)
	body := d.scratch.Finish()
	f.spend(body.NumValues())
	return body, nil
}

func (d *decoder) place(message string) *diag.Diagnostic {
	at := diag.AtGlobal(d.f.Owner(), "%s", message)
	if d.pos != 0 {
		at.Within += ", instruction " + strconv.Itoa(int(d.pos))
	}
	return at
}

func (d *decoder) reset(g *ir.Global) {
	d.f = d.scratch.Start(g)
	for _, id := range d.touched {
		d.slots[id] = slot{}
	}
	d.nextID = d.constants.end()
	d.slots, d.touched = dense.Extend(d.slots, int(d.nextID))[:d.nextID], d.touched[:0]
	d.localConstants.reset(d.nextID)
	d.localMetadata.reset(&d.metadata)
	d.pos, d.instrs, d.loc, d.bundles = 0, d.instrs[:0], nil, d.bundles[:0]
}

// define gives the next number to v.
func (d *decoder) define(v ir.Value, pointee ir.Type) {
	if d.nextID == uint64(len(d.slots)) {
		d.slots = append(d.slots, slot{})
	}
	s := &d.slots[d.nextID]
	if early := s.value; early != ir.None {
		if d.f.Type(early) != d.f.Type(v) {
			panic(damaged("a value of type %s was used as %s", d.f.Type(v), d.f.Type(early)))
		}
		d.f.Replace(early, v)
	}
	*s = slot{v, pointee}
	d.nextID++
}

// defined returns the value with a number below nextID.
func (d *decoder) defined(id uint64) ir.Value {
	if v := d.slots[id].value; v != ir.None {
		return d.f.Resolve(v)
	}
	return d.constant(id, 0)
}

// valueOfType returns the value with the given number, or a placeholder for it.
func (d *decoder) valueOfType(id uint64, t ir.Type) ir.Value {
	var v ir.Value
	switch {
	case id < d.nextID:
		v = d.defined(id)
	case id > d.lastID:
		panic(damaged("there is no value number %d", id))
	default:
		if d.slots = dense.Extend(d.slots, int(id)+1); d.slots[id].value == ir.None {
			d.slots[id].value = d.f.Placeholder(t)
		}
		v = d.slots[id].value
	}
	if d.f.Type(v) != t {
		panic(damaged("a value of type %s is used as %s", d.f.Type(v), t))
	}
	return v
}

// relativeID takes the number of a value, which is given as its distance back from the next.
func (d *decoder) relativeID() uint64 { return uint64(uint32(d.nextID - d.r.next())) }

// operandOfType takes an operand whose type is known.
func (d *decoder) operandOfType(t ir.Type) ir.Value { return d.valueOfType(d.relativeID(), t) }

// operand takes an operand, which has its type with it if it is defined later.
func (d *decoder) operand() ir.Value { return d.slot().value }

func (d *decoder) slot() slot { return d.slotOf(d.relativeID()) }

func (d *decoder) slotOf(id uint64) slot {
	if id < d.nextID {
		v := d.defined(id)
		return slot{v, d.slots[id].pointee}
	}
	typeID := d.r.next()
	return slot{d.valueOfType(id, d.typ(typeID)), d.pointee(typeID)}
}

// pointeeOf returns what a typed pointer points to.
func (d *decoder) pointeeOf(s slot) ir.Type {
	t := s.pointee
	if t == ir.Void && d.f.Op(s.value) == ir.OpGEP {
		t = d.f.ElemType(s.value)
		indices := d.f.Args(s.value)[1:]
		for _, index := range indices[min(1, len(indices)):] {
			field, _ := d.f.Uint(index)
			if !t.IsAggregate() && !t.IsVector() || t.Kind() == ir.StructKind && field >= uint64(t.Len()) {
				panic(damaged("getelementptr names a member that %s lacks", t))
			}
			t = t.Member(int(field))
		}
	}
	if t == ir.Void {
		panic(refuse("the type that a pointer points to cannot be told; write the file with LLVM 13 or newer"))
	}
	return t
}
