// Package metadata works out what the kinds of metadata that bear on compilation mean: lines, alias classes and
// scopes, ranges, loop hints, annotations, module flags and debug information. A reader supplies the contents of a
// node only when they are asked for.
//
// Metadata is advice, so a node of an unexpected shape means nothing and is no error.
package metadata

import (
	"slices"
	"sync/atomic"

	"github.com/ptxc/ptxc/internal/debuginfo"
	"github.com/ptxc/ptxc/internal/irmeta"
	"github.com/ptxc/ptxc/ir"
)

// A Node stands for one node of the input, and remembers what it was found to mean. Goroutines may share it.
type Node struct {
	// Pos is the place of the node in a text, or else any number by which its reader knows it.
	Pos ir.Pos

	loc      atomic.Pointer[ir.Loc]
	scope    atomic.Pointer[ir.Subprogram]
	debug    atomic.Pointer[debuginfo.Node]
	contents atomic.Pointer[contents]
}

// remember stores x unless another goroutine was first, so that all agree on one pointer.
func remember[T any](slot *atomic.Pointer[T], x *T) *T {
	slot.CompareAndSwap(nil, x)
	return slot.Load()
}

// Kind says which field of an operand holds.
type Kind uint8

// The kinds of operand.
const (
	Other Kind = iota
	Int
	String
	Reference
	Address
	Keyword // Text has it as it is spelled, such as DW_TAG_member or DIFlagPublic | DIFlagVirtual
)

// An Operand is a member of a tuple, or a field of a specialised node such as a DILocation.
type Operand struct {
	Field  string // its name in a specialised node
	Kind   Kind
	Bits   uint8 // the width of an Int that was a constant, if it is at most 128
	Int    uint64
	Text   string
	Node   *Node
	Global *ir.Global
}

// Constant returns the operand for a constant of f.
func Constant(f *ir.Body, v ir.Value) Operand {
	for f.Op(v) == ir.OpAddrSpaceCast {
		v = f.Arg(v, 0)
	}
	if f.Op(v) == ir.OpGlobal {
		return Operand{Kind: Address, Global: f.Global(v)}
	}
	if t := f.Type(v); f.Op(v) == ir.OpConst && t.IsInt() {
		if n, ok := f.Uint(v); ok {
			return Integer(t, n)
		}
		if n := f.Big(v); n.IsUint64() {
			return Integer(t, n.Uint64())
		}
	}
	return Operand{}
}

// Integer returns the operand for a constant of type t that fits in 64 bits.
func Integer(t ir.Type, n uint64) Operand {
	if t.Bits() > 128 {
		return Operand{}
	}
	return Operand{Kind: Int, Bits: uint8(t.Bits()), Int: n}
}

// A Reader interprets the nodes of one input on one goroutine. It panics with a diagnostic past a limit.
type Reader struct {
	Source *ir.Source
	Debug  *Debug // nil if only lines are wanted
	// Load appends the operands of a node. It also returns the name of a specialised node, and "" for a tuple.
	Load func(*Node, []Operand) (string, []Operand)

	buffer    []Operand
	spareMeta []irmeta.Instr
}

// contents are the operands of a node, and what a tuple was found to mean.
type contents struct {
	name     string
	operands []Operand

	unroll      atomic.Uint32 // the request plus one
	class       atomic.Pointer[string]
	scopeList   atomic.Pointer[[]*irmeta.Scope]
	aliasScope  atomic.Pointer[irmeta.Scope]
	aliasDomain atomic.Pointer[irmeta.Domain]
}

// noContents stands for a node that is missing or of the wrong kind.
var noContents contents

// load returns the name and the operands of a node, which hold until the next load.
func (r *Reader) load(node *Node) (string, fields) {
	const mostFields = 64 // well above what any kind of specialised node has
	name, operands := r.Load(node, r.buffer[:0])
	if r.buffer = operands; name != "" && name != "DIExpression" {
		operands = operands[:min(len(operands), mostFields)]
	}
	return name, operands
}

// open returns the contents of a node, which may be nil. They are kept, so that a large node that many others name
// is loaded once. Locations are very many and each remembers its meaning, so one is kept as if it were empty.
func (r *Reader) open(node *Node) *contents {
	if node == nil {
		return &noContents
	}
	if known := node.contents.Load(); known != nil {
		return known
	}
	name, operands := r.load(node)
	if name == "DILocation" {
		return remember(&node.contents, &noContents)
	}
	return remember(&node.contents, &contents{name: name, operands: slices.Clone(operands)})
}

// tuple returns the members of a node, and none if it is no tuple.
func (r *Reader) tuple(node *Node) *contents {
	if c := r.open(node); c.name == "" {
		return c
	}
	return &noContents
}

// at returns member i, or an empty operand.
func (c *contents) at(i int) Operand {
	if i < len(c.operands) {
		return c.operands[i]
	}
	return Operand{}
}

func (c *contents) field(name string) Operand { return fields(c.operands).get(name) }

// text returns the named field if it is a string, and else "".
func (c *contents) text(name string) string {
	if field := c.field(name); field.Kind == String {
		return field.Text
	}
	return ""
}

// fields are the operands of a specialised node.
type fields []Operand

// get returns the named field, or an empty operand.
func (list fields) get(name string) Operand {
	for i := range list {
		if list[i].Field == name {
			return list[i]
		}
	}
	return Operand{}
}

// Holder returns an owner for a body that holds the constants of nodes outside any function.
func Holder() *ir.Global { return new(ir.Module).Add(ir.Variable, "metadata", ir.I8, 0) }
