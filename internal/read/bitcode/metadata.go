package bitcode

import (
	"cmp"

	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/internal/read/metadata"
	"github.com/ptxc/ptxc/ir"
)

// The records of a block of metadata.
const (
	metaString           = 1
	metaValue            = 2
	metaTuple            = 3
	metaName             = 4
	metaDistinctTuple    = 5
	metaKind             = 6
	metaLocation         = 7
	metaNamedList        = 10
	metaSubrange         = 13
	metaEnumerator       = 14
	metaBasicType        = 15
	metaFile             = 16
	metaDerivedType      = 17
	metaCompositeType    = 18
	metaSubroutineType   = 19
	metaCompileUnit      = 20
	metaSubprogram       = 21
	metaLexicalBlock     = 22
	metaLexicalFile      = 23
	metaNamespace        = 24
	metaTemplateType     = 25
	metaTemplateValue    = 26
	metaGlobalVariable   = 27
	metaLocalVariable    = 28
	metaExpression       = 29
	metaImportedEntity   = 31
	metaModule           = 32
	metaStrings          = 35
	metaDeclAttachment   = 36
	metaGlobalExpression = 37
	metaIndexOffset      = 38
	metaIndex            = 39
	metaLabel            = 40
	metaStringType       = 41
	metaCommonBlock      = 44
	metaArgList          = 46
)

// A metadataTable holds the nodes of the module, or those of one function, whose numbers follow.
// Operands name a node by its number plus one, and so do the methods here: 0 is null.
type metadataTable struct {
	outer    *metadataTable
	nodes    []node
	kept     arena
	keepsAll bool // debug information is wanted
}

type node struct {
	shared metadata.Node // its Pos is the operand that names it
	code   uint64
	text   string
	operands
}

func (t *metadataTable) reset(outer *metadataTable) {
	*t = metadataTable{outer, t.nodes[:0], t.kept[:0], outer.keepsAll}
}

// add keeps the operands only of those nodes that compilation may look at.
func (t *metadataTable) add(r *record) {
	switch r.code {
	case metaName, metaKind, metaNamedList, metaDeclAttachment, metaIndexOffset, metaIndex:
	case metaStrings:
		t.addStrings(r.next(), r.next(), r.blob)
	case metaString:
		t.push(r.code, r.text(), nil)
	case metaValue, metaTuple, metaDistinctTuple:
		t.push(r.code, "", r.operands)
	case metaLocation, metaFile, metaSubprogram, metaLexicalBlock, metaLexicalFile:
		const forLines = 6 // as far as the line of a subprogram
		if !t.keepsAll {
			r.operands = r.operands[:min(len(r.operands), forLines)]
		}
		t.push(r.code, "", r.operands)
	default:
		if !t.keepsAll {
			r.operands = nil
		}
		t.push(r.code, "", r.operands)
	}
}

// last returns the operand that names the last node.
func (t *metadataTable) last() uint64 {
	if t == nil {
		return 0
	}
	return t.outer.last() + uint64(len(t.nodes))
}

func (t *metadataTable) push(code uint64, text string, o operands) *node {
	ref := t.last() + 1
	t.nodes = append(t.nodes, node{metadata.Node{Pos: ir.Pos(ref)}, code, text, t.kept.keep(o)})
	return &t.nodes[len(t.nodes)-1]
}

// addStrings adds the strings of a blob that has their lengths up to offset, and then their characters.
func (t *metadataTable) addStrings(count, offset uint64, blob []byte) {
	if offset > uint64(len(blob)) {
		panic(errOverrun)
	}
	lengths, text := cursor{data: blob, extent: extent{end: 8 * offset}}, string(blob[offset:])
	for range count {
		n := lengths.variable(6)
		if n > uint64(len(text)) {
			panic(errOverrun)
		}
		t.push(metaString, text[:n], nil)
		text = text[n:]
	}
}

// node returns the node that an operand other than null names.
func (t *metadataTable) node(ref uint64) *node {
	id := ref - 1
	if t.outer != nil {
		if id < uint64(len(t.outer.nodes)) {
			return &t.outer.nodes[id]
		}
		id -= uint64(len(t.outer.nodes))
	}
	return element(t.nodes, id, "metadata node")
}

// text returns the string that the argument of a call names, or "". A local value may have no node at all.
func (t *metadataTable) text(ref uint64) string {
	if ref > t.last() {
		return ""
	}
	return t.node(ref).text
}

// reference returns the node that an operand names, or nil for null.
func (t *metadataTable) reference(ref uint64) *metadata.Node {
	if ref == 0 {
		return nil
	}
	return &t.node(ref).shared
}

// reader returns what interprets the nodes of t, which may name the constants of the file and those of local.
func (t *metadataTable) reader(f *file, local *constantTable) metadata.Reader {
	return metadata.Reader{Source: f.Source, Debug: f.Debug, Load: metadataLoader{t, f, local}.load}
}

type metadataLoader struct {
	table *metadataTable
	file  *file
	local *constantTable
}

func (l metadataLoader) load(shared *metadata.Node, list []metadata.Operand) (string, []metadata.Operand) {
	n := l.table.node(uint64(shared.Pos))
	if n.code == metaTuple || n.code == metaDistinctTuple {
		for _, ref := range n.operands {
			list = append(list, l.operand(ref))
		}
		return "", list
	}
	return l.specialised(n, list)
}

func (l metadataLoader) operand(ref uint64) metadata.Operand {
	if ref == 0 {
		return metadata.Operand{}
	}
	switch n := l.table.node(ref); n.code {
	case metaString:
		return metadata.Operand{Kind: metadata.String, Text: n.text}
	case metaValue:
		return l.constant(n.at(1))
	default:
		return metadata.Operand{Kind: metadata.Reference, Node: &n.shared}
	}
}

// constant makes sense of integers, and of globals even through casts.
func (l metadataLoader) constant(id uint64) metadata.Operand {
	f := l.file
	for range limit.Nesting {
		e := cmp.Or(f.constants.at(id), l.local.at(id))
		switch {
		case id < uint64(len(f.symbols)) && f.symbols[id].global != nil:
			return metadata.Operand{Kind: metadata.Address, Global: f.symbols[id].global}
		case e == nil:
		case e.code == constCast:
			id = e.at(2)
			continue
		case e.code == constInt || e.code == constNull || e.code == constWideInt && len(e.operands) == 1:
			if t := element(f.types, e.typeID, "type").typ; t.IsInt() {
				return metadata.Integer(t, uint64(signed(e.at(0)))&(1<<t.Bits()-1))
			}
		}
		break
	}
	return metadata.Operand{}
}

// readMetadata indexes the nodes of the module, and applies the named lists that have a meaning.
func (f *file) readMetadata() {
	type namedList struct {
		name string
		refs operands
	}
	var lists []namedList
	var attachments []operands
	var name string
	for _, block := range append(f.metadataBlocks, f.blocks[metadataKindBlock]) {
		for r := range block.records(&f.record) {
			switch {
			case r.code == metaKind:
				f.addKind(r.next(), r)
			case r.code == metaDeclAttachment && f.Debug != nil:
				attachments = append(attachments, f.kept.keep(r.operands))
			case r.code == metaName:
				name = r.text()
			case r.code == metaNamedList && metadata.Meaning(name) != nil:
				lists = append(lists, namedList{name, f.kept.keep(r.operands)})
			default:
				f.metadata.add(r)
			}
		}
	}
	tuples := metadataTable{outer: &f.metadata}
	reader := tuples.reader(f, &f.constants)
	for _, list := range lists {
		for i := range list.refs {
			list.refs[i]++
		}
		metadata.Meaning(list.name)(&reader, f.module, &tuples.push(metaTuple, "", list.refs).shared)
	}
	for _, o := range attachments { // a global, and then pairs of a kind and a node
		g := element(f.symbols, o.next(), "global").global
		for len(o) > 0 {
			kind, node := *element(f.kinds, o.next(), "kind of metadata"), f.metadata.reference(o.next()+1)
			if kind == "dbg" && g != nil {
				reader.DescribeVariable(g, node)
			}
		}
	}
}

func (f *file) addKind(id uint64, name *record) {
	const mostKinds = 1 << 16
	if id >= mostKinds {
		panic(damaged("a kind of metadata has the number %d", id))
	}
	f.kinds = dense.Extend(f.kinds, int(id)+1)
	f.kinds[id] = name.text()
}
