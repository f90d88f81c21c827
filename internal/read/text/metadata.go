package text

import (
	"strings"

	"github.com/ptxc/ptxc/internal/read/metadata"
	"github.com/ptxc/ptxc/ir"
)

// A node's Pos is where its contents are spelled. They are read only if something asks for their meaning.

// indexNode notes where "!0 = ..." is.
func (s *scanner) indexNode() {
	start := s.start
	node := s.file.nodes.enter(s.num)
	if node.Pos != 0 {
		s.fail("redefinition of metadata %s", s.spelling(start))
	}
	s.next()
	s.expect('=')
	s.acceptWord("distinct")
	if s.kind == metadataID {
		s.expected("a metadata node")
	}
	node.Pos = s.pos()
	s.skipNode()
}

func (s *scanner) namedMetadata() {
	apply := metadata.Meaning(s.text)
	s.next()
	s.expect('=')
	if apply != nil {
		s.lists = append(s.lists, nodeList{apply, s.start})
	}
	s.expect('!')
	s.skipBracketed('{')
}

func (s *scanner) applyMetadata() {
	if len(s.lists)+len(s.descriptions) == 0 {
		return
	}
	s.f = s.scratch.Start(metadata.Holder())
	for _, list := range s.lists {
		list.apply(&s.metadata, s.file.module, &metadata.Node{Pos: ir.Pos(list.start + 1)})
	}
	for _, d := range s.descriptions {
		if d.global.Kind() == ir.Function {
			d.global.SetLoc(s.metadata.FuncLoc(s.nodeAt(d.start)))
		} else {
			s.metadata.DescribeVariable(d.global, s.nodeAt(d.start))
		}
	}
}

// skipNode steps over a reference to a node, or a node that is spelled in place.
func (p *parser) skipNode() {
	p.acceptWord("distinct")
	switch {
	case p.accept(metadataID):
	case p.accept(metadataName):
		p.skipBracketed('(')
	case p.accept('!'):
		p.skipBracketed('{')
	default:
		p.expected("a metadata node")
	}
}

// node is like skipNode, and returns the node.
func (p *parser) node() *metadata.Node {
	if p.kind != metadataID {
		p.acceptWord("distinct")
		node := &metadata.Node{Pos: p.pos()}
		if p.kind == metadataID {
			p.expected("a metadata node")
		}
		p.skipNode()
		return node
	}
	node := p.file.nodes.find(p.num)
	if node == nil || node.Pos == 0 {
		p.fail("use of undefined metadata %s", p.spelling(p.start))
	}
	p.next()
	return node
}

// nodeAt returns the node that is named or spelled at an offset, or nil if there is none.
func (p *parser) nodeAt(offset int) *metadata.Node {
	resume := p.lexer
	p.seek(offset)
	var node *metadata.Node
	if p.kind == metadataID {
		node = p.file.nodes.find(p.num)
	} else if p.kind == metadataName || p.kind == '!' && p.peek().kind == '{' || p.is("distinct") {
		node = p.node()
	}
	if p.lexer = resume; node != nil && node.Pos == 0 {
		return nil
	}
	return node
}

// loadNode appends the operands of a node.
func (p *parser) loadNode(node *metadata.Node, operands []metadata.Operand) (string, []metadata.Operand) {
	resume, depth, name, closer := p.lexer, p.depth, "", kind('}')
	defer func() { p.lexer, p.depth = resume, depth }() // a fault in debug information does not end the reading
	if p.seek(int(node.Pos) - 1); p.kind == metadataName {
		name, closer = p.text, ')'
	}
	p.next()
	p.next()
	for first := true; p.more(closer, first); first = false {
		operands = append(operands, p.metadataOperand(name != ""))
	}
	return name, operands
}

// metadataOperand reads a member of a tuple, or a field of a specialised node.
func (p *parser) metadataOperand(specialised bool) (operand metadata.Operand) {
	if specialised && p.kind == label {
		operand.Field = p.text
		p.next()
	}
	switch {
	case p.kind == '!' && p.peek().kind == quoted:
		p.next()
		operand.Kind, operand.Text = metadata.String, p.stringLiteral()
	case p.kind == metadataID || p.kind == metadataName || p.kind == '!' || p.is("distinct"):
		operand.Kind, operand.Node = metadata.Reference, p.node()
	case !specialised:
		if !p.acceptWord("null") {
			operand = metadata.Constant(p.f, p.typedConstant())
		}
	case p.kind == quoted:
		operand.Kind, operand.Text = metadata.String, p.stringLiteral()
	case p.kind == integer:
		start, n := p.start, p.num
		if p.next(); p.kind == '|' {
			operand.Kind, operand.Text = metadata.Keyword, p.restOfOperand(start)
		} else {
			operand.Kind, operand.Int = metadata.Int, n
		}
	case p.kind == intType && p.metadata.Debug != nil:
		field := operand.Field
		operand = metadata.Constant(p.f, p.typedConstant())
		operand.Field = field
	default:
		operand.Kind, operand.Text = metadata.Keyword, p.restOfOperand(p.start)
	}
	return operand
}

// restOfOperand skips an operand, and returns its text from an offset on.
func (p *parser) restOfOperand(start int) string {
	p.skipOperand()
	return strings.TrimSpace(p.src[start:p.start])
}

// skipOperand steps to the comma or the bracket that ends an item of a list.
func (p *parser) skipOperand() {
	for {
		switch p.kind {
		case ',', ')', ']', '}', '>', eof:
			return
		case '(', '[', '{', '<':
			p.skipGroup()
		default:
			p.next()
		}
	}
}

// attachments reads the metadata after an instruction, from the first name on. first is the lowest value that the
// instruction can have added.
func (p *parser) attachments(first ir.Value) {
	for {
		if p.kind != metadataName {
			p.expected("a metadata attachment")
		}
		name := p.text
		p.next()
		node := p.node()
		if name == "dbg" {
			p.lastLocation = node
		}
		p.metadata.Attach(p.f, first, p.f.Last(p.b.Block()), name, node)
		if !p.accept(',') {
			return
		}
	}
}
