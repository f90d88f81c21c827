package analysis

import (
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/ir"
)

// Escapes is a snapshot of what a function does with each of its pointers, or with any pointer derived from it.
type Escapes struct {
	broken []promise // by Value
	stack  []ir.Value
}

type promise uint8

const (
	neverRead promise = 1 << iota
	neverWritten
	neverCaptured
	neverCompared
	allPromises = neverRead | neverWritten | neverCaptured | neverCompared
)

// attrPromises says what each attribute promises. A callee that compares a pointer could tell a copy from its original.
var attrPromises = [...]struct {
	attr     ir.Attr
	promises promise
}{{ir.NoRead, neverRead}, {ir.NoWrite, neverWritten}, {ir.NoCapture, neverCaptured | neverCompared}}

// Compute takes the snapshot, in linear time.
func (e *Escapes) Compute(f *ir.Body) {
	e.broken = dense.Reset(e.broken, f.NumValues())
	for v := range f.AllInstrs() {
		for i, arg := range f.Args(v) {
			if f.Type(arg).IsPointer() {
				e.note(arg, brokenBy(f, v, i))
			}
		}
	}
	for len(e.stack) > 0 {
		v := dense.Pop(&e.stack)
		for _, source := range PointerSources(f, v) {
			e.note(source, e.broken[v])
		}
	}
}

func (e *Escapes) note(ptr ir.Value, broken promise) {
	if broken&^e.broken[ptr] != 0 {
		e.broken[ptr] |= broken
		e.stack = append(e.stack, ptr)
	}
}

// brokenBy returns what v does with its operand i, which is a pointer.
func brokenBy(f *ir.Body, v ir.Value, i int) promise {
	switch op := f.Op(v); {
	case op == ir.OpICmp:
		return neverCompared
	case op == ir.OpPhi, op == ir.OpSelect, derivesPointer(f, v):
		return 0
	case op.HasAccess() && f.Flags(v).Has(ir.Volatile):
		return allPromises
	case op == ir.OpLoad, i == 1 && (op == ir.OpMemCpy || op == ir.OpMemMove):
		return neverRead
	case i == 0 && (op == ir.OpAtomicRMW || op == ir.OpCmpXchg):
		return neverRead | neverWritten
	case i == 0 && op.HasAccess():
		return neverWritten
	case op.HasSite() && i < len(f.CallArgs(v)):
		if attrs := ArgAttrs(f, v, i); attrs.Has(ir.NoCapture) {
			var broken promise
			for _, row := range attrPromises {
				if !attrs.Has(row.attr) {
					broken |= row.promises
				}
			}
			return broken
		}
	}
	return allPromises
}

// Attrs returns those of NoRead, NoWrite and NoCapture that hold for the pointer v.
// Nothing holds for a value newer than the snapshot.
func (e *Escapes) Attrs(v ir.Value) ir.Attr {
	var attrs ir.Attr
	for _, row := range attrPromises {
		if e.keeps(v, row.promises) {
			attrs |= row.attr
		}
	}
	return attrs
}

// IsCaptured reports whether the pointer v may be stored, returned, turned into an integer or kept by a callee.
func (e *Escapes) IsCaptured(v ir.Value) bool { return !e.keeps(v, neverCaptured) }

func (e *Escapes) keeps(v ir.Value, promises promise) bool {
	return int(v) < len(e.broken) && e.broken[v]&promises == 0
}
