// Package debuginfo describes the user's program for a debugger: compile units, subprograms, lexical blocks,
// namespaces, types and variables.
//
// Like DWARF, it is a graph of nodes that each have a kind and some fields. The graph has cycles, since a member names
// its struct. It never changes once it is read, so modules and goroutines share nodes freely, and linking copies none.
// The readers leave out what does not fit the schema, so a node that can be reached has every field that its kind
// requires, each field names a node of an allowed kind, and following scopes or base types comes to an end.
//
// Where a variable is at each point of a function is not here, but in the debug records of package ir.
package debuginfo

import "github.com/ptxc/ptxc/internal/dense"

// A Node is one entity of the user's program.
type Node struct {
	Kind    Kind
	Fields  []Field    // in the order of the schema, without those that are absent
	Members []*Node    // of a List; nil stands for void among the types of a subroutine
	Ops     Expression // of an Expr

	subprogram *Node
	block      *Node
	size       uint64
	isSigned   bool
}

// A Field holds a text, a node, or else a number.
type Field struct {
	Key    Key
	Bits   uint8 // the width of a number that was a constant of the IR, or 0
	Number uint64
	Text   string
	Node   *Node
}

// Field returns the field with the given key, and whether n has it.
func (n *Node) Field(key Key) (Field, bool) {
	for i := range n.Fields {
		if n.Fields[i].Key == key {
			return n.Fields[i], true
		}
	}
	return Field{}, false
}

// Number returns a field that is a number, or 0.
func (n *Node) Number(key Key) uint64 {
	field, _ := n.Field(key)
	return field.Number
}

// Text returns a field that is a text, or "".
func (n *Node) Text(key Key) string {
	field, _ := n.Field(key)
	return field.Text
}

// Ref returns the node that a field names, or nil.
func (n *Node) Ref(key Key) *Node {
	field, _ := n.Field(key)
	return field.Node
}

// List returns the members of a field that is a list.
func (n *Node) List(key Key) []*Node {
	if list := n.Ref(key); list != nil {
		return list.Members
	}
	return nil
}

// IsDefinition reports whether n is a subprogram that has code, and not just a declaration.
func (n *Node) IsDefinition() bool { return n.Kind == Subprogram && n.Ref(Unit) != nil }

// WantsDWARF reports whether the compile unit n is for a debugger, and not just for the directives that give lines.
func (n *Node) WantsDWARF() bool {
	kind := n.Number(EmissionKind)
	return kind == fullDebug || kind == lineTablesOnly
}

// IsRust reports whether the compile unit n is in that language.
func (n *Node) IsRust() bool { return n.Number(Language) == languageRust }

// HasVariants reports whether an object of type n has a part whose type depends on its contents, as Rust's enums do.
// It gives up on a very large type.
func (n *Node) HasVariants() bool {
	const mostSteps = 256
	pending := []*Node{n}
	for steps := 0; len(pending) > 0 && steps < mostSteps; steps++ {
		switch t := dense.Pop(&pending); {
		case t == nil || t.Kind != DerivedType && t.Kind != CompositeType:
		case t.Number(Tag) == tagVariantPart:
			return true
		case t.Number(Tag) != tagPointerType && t.Number(Tag) != tagReferenceType && !t.IsStaticMember():
			elements := t.List(Elements)
			pending = append(append(pending, t.Ref(BaseType)), elements[:min(len(elements), mostSteps)]...)
		}
	}
	return false
}

// HasFlag reports whether one of the Flag constants is set.
func (n *Node) HasFlag(flag uint64) bool { return n.Number(Flags)&flag != 0 }

// IsStaticMember reports whether n declares a member that has no place in the objects of its class.
func (n *Node) IsStaticMember() bool { return n.HasFlag(FlagStaticMember) }

// Derive works out what the methods below return, from the same of the nodes that n names.
// The reader calls it for each node in turn, so that neither has to follow a chain that is as long as the input.
func (n *Node) Derive(along Key) {
	next := n.Ref(along)
	if along == BaseType {
		n.isSigned = IsSignedEncoding(n.Number(Encoding)) || next.IsSigned()
	} else if n.block = n; n.Kind == LexicalBlockFile && next != nil {
		n.block = next.block
	}
	switch {
	case along == Scope && n.Kind == Subprogram:
		n.subprogram = n
	case along == Scope && next != nil:
		n.subprogram = next.subprogram
	case along == BaseType && n.Kind == DerivedType && n.Number(Size) == 0 && next != nil:
		n.size = next.size
	case along == BaseType:
		n.size = n.Number(Size)
	}
}

// Subprogram returns the innermost subprogram that is n or has n in its scope, or nil.
func (n *Node) Subprogram() *Node { return n.subprogram }

// Block returns the scope n without the nodes that only change its file.
func (n *Node) Block() *Node { return n.block }

// IsSigned reports whether n, which may be nil, is a signed integer type or is based on one.
func (n *Node) IsSigned() bool { return n != nil && n.isSigned }

// SizeInBits returns the size of a type, through typedefs and qualifiers, or 0 if it is not known.
func (n *Node) SizeInBits() uint64 { return n.size }
