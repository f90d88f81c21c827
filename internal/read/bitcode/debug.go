package bitcode

import (
	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/read/metadata"
	"github.com/ptxc/ptxc/ir"
)

// debugRecord reads a record about a variable, which comes after the instruction that it stands ahead of.
func (d *decoder) debugRecord() {
	code := d.r.code
	if code > funcDebugSimpleValue || len(d.instrs) == 0 {
		return
	}
	node := func() *metadata.Node { return d.localMetadata.reference(d.r.next() + 1) }
	record := metadata.Record{
		IsAddress: code == funcDebugDeclare, Loc: d.meanings.LocOf(node()), Variable: node(), Expression: node(),
	}
	if code == funcDebugSimpleValue {
		record.Values = []ir.Value{d.operand()}
	} else {
		record.Values = d.debugValues(d.r.next() + 1)
	}
	at := d.b
	for s, v := d.instrs[len(d.instrs)-1], d.f.Last(d.b.Block()); v >= s.first; v = d.f.Prev(v) {
		at = d.f.Before(v)
	}
	d.meanings.AddRecord(at, record)
}

// debugCall adds the record that the last instruction stands for, if any, now that its location is known.
func (d *decoder) debugCall() {
	id, args := d.lastCallee, d.metadataArgs
	if d.lastCallee = intrinsic.None; !id.IsDebugRecord() {
		return
	}
	record := metadata.Record{IsAddress: id == intrinsic.DebugDeclare, Loc: d.loc}
	if len(args) >= 3 {
		record.Values = d.debugValues(args[0])
		record.Variable, record.Expression = d.localMetadata.reference(args[1]), d.localMetadata.reference(args[2])
	}
	d.meanings.AddRecord(d.b, record)
}

// debugValues returns the value that a node wraps, or those in a list of such nodes, or else none.
func (d *decoder) debugValues(ref uint64) (values []ir.Value) {
	if ref == 0 || ref > d.localMetadata.last() {
		return nil
	}
	ids := operands{ref - 1}
	if n := d.localMetadata.node(ref); n.code == metaArgList {
		ids = n.operands
	}
	d.spend(len(ids))
	for _, id := range ids {
		n := d.localMetadata.node(id + 1)
		if n.code != metaValue {
			return nil
		}
		values = append(values, d.valueOfType(n.at(1), d.typ(n.at(0))))
	}
	return values
}
