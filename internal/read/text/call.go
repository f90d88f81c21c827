package text

import (
	"cmp"
	"slices"

	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/irmeta"
	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/ir"
)

// anyCall reads what follows the first keyword of a call or an invoke.
func (p *parser) anyCall(keyword string) ir.Value {
	if keyword != "call" && keyword != "invoke" {
		p.expectWord("call")
	}
	v := p.call()
	if keyword == "invoke" {
		p.expectWord("to")
		normal := p.typedLabel()
		p.expectWord("unwind")
		p.typedLabel()
		p.b.Br(normal)
	}
	return v
}

func (p *parser) call() ir.Value {
	flags := p.flags(ir.OpCall)
	var site ir.Site
	var space ir.Space
	site.Result, _, space = p.resultAttrs()
	spelled := p.typ()

	start := p.start
	p.b = p.b.At(p.pos())
	op, callee := p.callee(&site, space)
	p.arguments(&site)
	site.Params = build.TrimParams(p.params)
	site.Attrs |= p.callAttrs()
	call := build.Call{Op: op, Range: site.Result.Range, Flags: flags}
	id := intrinsic.None
	if op == ir.OpIntrinsic {
		id = intrinsic.OfSite(&site).ID
	}
	p.lastCallee = id
	p.bundles(id)
	site.Result.Range = irmeta.Range{}
	if call.Site = p.shareSite(&site, spelled, start); op == ir.OpCall {
		p.values = append(p.values, callee)
	}
	call.Args = p.values
	v, err := p.scratch.Call(p.b, &call)
	p.check(start, err)
	if id == intrinsic.DeclareScope && len(p.metadataArgs) == 1 {
		p.metadata.DeclareScopes(p.b, p.nodeAt(p.metadataArgs[0]))
	}
	return v
}

// callee reads what is called. It returns the kind of call, and the target of an OpCall.
func (p *parser) callee(site *ir.Site, space ir.Space) (ir.Op, ir.Value) {
	switch {
	case p.kind == global && intrinsic.IsName(p.text):
		symbol := p.file.symbols.find(p.text) // an intrinsic need not be declared
		if symbol != nil && symbol.global != nil {
			p.fail("%s is not a function", p.spelling(p.start))
		}
		if site.Name = p.text; symbol != nil {
			site.Attrs = symbol.attrs
			intrinsic.Describe(site, symbol.row)
		} else {
			intrinsic.Describe(site, intrinsic.Lookup(p.text))
		}
		p.next()
		return ir.OpIntrinsic, ir.None
	case p.kind == global:
		return ir.OpCall, p.f.Addr(p.globalRef())
	case p.acceptWord("asm"):
		if p.acceptWord("sideeffect") {
			site.Attrs = ir.SideEffect
		}
		p.acceptWord("alignstack")
		p.acceptWord("inteldialect")
		p.acceptWord("unwind")
		site.Name = p.stringLiteral()
		p.expect(',')
		site.Constraints = p.stringLiteral()
		return ir.OpAsm, ir.None
	}
	return ir.OpCall, p.value(ir.Pointer(space))
}

// arguments leaves the values in p.values, their types in p.types and their attributes in p.params.
// p.metadataArgs says where those that are metadata start.
func (p *parser) arguments(site *ir.Site) {
	p.values, p.types, p.params = p.values[:0], p.types[:0], p.params[:0]
	p.metadataArgs = p.metadataArgs[:0]
	p.expect('(')
	for p.more(')', len(p.values) == 0) {
		if p.kind == ellipsis {
			p.fail("passing on variable arguments with musttail cannot be done on this target")
		}
		var param ir.Param
		var arg ir.Value
		p.pointee = ir.Void
		t := p.typ()
		if t == ir.Metadata {
			p.metadataArgs = append(p.metadataArgs, p.start)
			if site.Metadata == "" && p.kind == '!' && p.peek().kind == quoted {
				p.next()
				site.Metadata = p.stringLiteral()
			}
			p.skipOperand()
			arg = p.f.Undef(t)
		} else {
			pointee := p.pointee
			param = p.paramAttrs()
			if site.Constraints != "" && pointee != ir.Void && build.IsIndirect(site, len(p.values)) {
				param.Pointee = cmp.Or(param.Pointee, pointee) // before LLVM 14 there was no elementtype
			}
			arg = p.value(t)
		}
		p.values, p.types, p.params = append(p.values, arg), append(p.types, t), append(p.params, param)
	}
}

func (p *parser) callAttrs() ir.Attr {
	var attrs funcAttrs
	for {
		switch {
		case p.kind == groupID:
			if group := p.file.groups.find(p.num); group != nil {
				attrs.attrs |= group.attrs
			}
			p.next()
		case p.atFuncAttr(startsInstruction):
			p.funcAttr(&attrs)
		default:
			p.skipped = skippedWord{}
			return attrs.attrs
		}
	}
}

// bundles reads operand bundles. Only those of an assumption mean anything on a GPU.
func (p *parser) bundles(callee intrinsic.ID) {
	if !p.accept('[') {
		return
	}
	for first := true; p.more(']', first); first = false {
		tag := p.stringLiteral()
		var operands []ir.Value
		p.expect('(')
		for first := true; p.more(')', first); first = false {
			if t := p.typ(); t == ir.Metadata {
				p.skipOperand()
			} else {
				operands = append(operands, p.value(t))
			}
		}
		if callee == intrinsic.Assume {
			build.AssumeBundle(p.b, tag, operands)
		}
	}
}

// shareSite completes site with its type, and returns a lasting copy. spelled is the type that the call gave: that
// of the function, or just of its result. Calls come in runs of a few kinds, so most find a recent site to share.
func (p *parser) shareSite(site *ir.Site, spelled ir.Type, start int) *ir.Site {
	const golden = 0x9E3779B97F4A7C15
	hash := uint64(spelled) + uint64(site.Attrs)<<8 + uint64(len(site.Name))<<40
	for _, t := range p.types {
		hash = (hash + uint64(t)) * golden
	}
	for i := max(0, len(site.Name)-12); i < len(site.Name); i++ {
		hash = hash*31 + uint64(site.Name[i])
	}
	recent := &p.sites[hash*golden>>32%uint64(len(p.sites))]

	switch r := *recent; {
	case spelled.Kind() == ir.FuncKind:
		site.Type = spelled
	case r != nil && r.Type.Result() == spelled && !r.Type.IsVariadic() && slices.Equal(r.Type.Params(), p.types):
		site.Type = r.Type
	default:
		var err error
		site.Type, err = build.FuncType(p.file.Types, spelled, p.types, false)
		p.check(start, err)
	}
	if *recent == nil || !build.SameSite(*recent, site) {
		*recent = new(*site)
		(*recent).Params = slices.Clone(site.Params)
	}
	return *recent
}
