package text

import (
	"strings"

	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/read/metadata"
	"github.com/ptxc/ptxc/ir"
)

// debugRecord reads "#dbg_value(value, variable, expression, location)" and its like, or skips it if it is not wanted.
func (p *parser) debugRecord() {
	keyword := p.text
	record := metadata.Record{Pos: p.pos(), IsAddress: keyword == "dbg_declare"}
	p.next()
	if p.metadata.Debug == nil || keyword != "dbg_value" && keyword != "dbg_declare" && keyword != "dbg_assign" {
		p.skipBracketed('(')
		return
	}
	p.metadataArgs = p.metadataArgs[:0]
	p.expect('(')
	for p.more(')', len(p.metadataArgs) == 0) {
		p.metadataArgs = append(p.metadataArgs, p.start)
		p.skipOperand()
	}
	if n := len(p.metadataArgs); n > 0 {
		record.Loc = p.metadata.LocOf(p.nodeAt(p.metadataArgs[n-1]))
	}
	p.addRecord(record)
}

// debugCall adds the record that the call just read stands for, if any, now that its location is known.
func (p *parser) debugCall(start int) {
	if id := p.lastCallee; id.IsDebugRecord() {
		loc := p.metadata.LocOf(p.lastLocation)
		p.addRecord(metadata.Record{Pos: ir.Pos(start + 1), IsAddress: id == intrinsic.DebugDeclare, Loc: loc})
	}
	p.lastCallee, p.lastLocation = intrinsic.None, nil
}

// addRecord completes a record with the operands that p.metadataArgs point to.
func (p *parser) addRecord(record metadata.Record) {
	if args := p.metadataArgs; len(args) >= 3 {
		record.Variable, record.Expression = p.nodeAt(args[1]), p.expressionAt(args[2])
		resume := p.lexer
		p.seek(args[0])
		record.Values = p.debugValues()
		p.lexer = resume
	}
	p.metadata.AddRecord(p.b, record)
}

// expressionAt is like nodeAt. Each record spells out its expression, and few differ, so those that are valid are shared.
func (p *parser) expressionAt(offset int) *metadata.Node {
	const longest = 128
	text, _, isClosed := strings.Cut(p.src[offset:min(offset+longest, len(p.src))], ")")
	if !isClosed || !strings.HasPrefix(text, "!DIExpression(") || strings.ContainsAny(text, `;"/`) {
		return p.nodeAt(offset)
	}
	if known := p.expressions[text]; known == nil || !known.IsValidDebug() { // a warning names the place
		if p.expressions == nil {
			p.expressions = map[string]*metadata.Node{}
		}
		p.expressions[text] = p.nodeAt(offset)
	}
	return p.expressions[text]
}

// debugValues reads a value, a !DIArgList of them, or a node that stands for none.
func (p *parser) debugValues() (values []ir.Value) {
	switch {
	case p.kind == metadataName && p.text == "DIArgList":
		p.next()
		p.expect('(')
		for p.more(')', len(values) == 0) {
			values = append(values, p.typedValue())
		}
	case p.kind != metadataID && p.kind != metadataName && p.kind != '!':
		values = append(values, p.typedValue())
	}
	return values
}
