package dwarf

import (
	"github.com/ptxc/ptxc/internal/debuginfo"
	"github.com/ptxc/ptxc/target/nvptx/internal/locate"
)

// function adds the entries of a function's code. Each variable is described in full wherever it appears, so the
// entry to which an inlined call refers needs none.
func (u *unit) function(fn *locate.Function) {
	entries := make([]*entry, len(fn.Scopes))
	locations := map[*locate.Variable]*location{}
	for i, scope := range fn.Scopes {
		var e *entry
		switch {
		case i == 0:
			e = u.contextOf(scope.Node).child(tagSubprogram)
		case scope.Node.Kind == debuginfo.Subprogram:
			e = entries[scope.Parent].child(tagInlinedSubroutine)
			e.ref(attrAbstractOrigin, u.entryOf(scope.Node))
			e.number(attrCallFile, uint64(u.fileNumber(scope.Call.Scope.Directory, scope.Call.Scope.File)))
			e.number(attrCallLine, uint64(scope.Call.Line))
		default:
			e = entries[scope.Parent].child(tagLexicalBlock)
		}
		e.add(attrLowPC, formAddr).symbol(u.DebugLabel(fn.Global, scope.From), u.addressSize)
		e.add(attrHighPC, formAddr).symbol(u.DebugLabel(fn.Global, scope.To), u.addressSize)
		if entries[i] = e; i == 0 {
			e.block(attrFrameBase, &fragment{bytes: []byte{debuginfo.OpFrameAddress}})
			u.subprogram(e, scope.Node, u.Symbol(fn.Global).Name) // cuda-gdb finds its registers by that name
		}
		for _, v := range scope.Variables {
			if locations[v] == nil {
				locations[v] = u.locationOf(v)
			}
			u.addLocation(u.variable(e, v.Node), locations[v], fn.Global, scope.Range)
		}
		for _, static := range u.statics[scope.Node] {
			u.global(e, static)
		}
	}
}

func (u *unit) variable(parent *entry, node *debuginfo.Node) *entry {
	e := parent.child(tagVariable)
	if node.Number(debuginfo.Argument) != 0 {
		e.tag = tagFormalParameter
	}
	u.declared(e, node)
	e.ref(attrType, u.entryOf(node.Ref(debuginfo.Type)))
	e.flag(attrArtificial, node.HasFlag(debuginfo.FlagArtificial))
	return e
}

// subprogram adds what the declaration of a function, its code and its inlined copies have in common.
func (u *unit) subprogram(e *entry, node *debuginfo.Node, symbol string) {
	e.text(attrLinkageName, symbol)
	e.ref(attrSpecification, u.entryOf(node.Ref(debuginfo.Declaration)))
	u.declared(e, node)
	if t := node.Ref(debuginfo.Type); t != nil && len(t.List(debuginfo.Types)) > 0 {
		e.ref(attrType, u.entryOf(t.List(debuginfo.Types)[0]))
	}
	e.flag(attrExternal, node.Number(debuginfo.SubprogramFlags)&debuginfo.SubprogramLocal == 0)
	e.flag(attrPrototyped, node.HasFlag(debuginfo.FlagPrototyped))
	e.flag(attrArtificial, node.HasFlag(debuginfo.FlagArtificial))
	u.templateParams(e, node.List(debuginfo.TemplateParams))
}

// abstractSubprogram describes a function that is inlined, or a member function as its class declares it.
func (u *unit) abstractSubprogram(e *entry, node *debuginfo.Node) {
	const inlined, virtualities = 1, 3
	u.subprogram(e, node, node.Text(debuginfo.LinkageName))
	if node.IsDefinition() {
		e.number(attrInline, inlined)
		return
	}
	e.flag(attrDeclaration, true)
	addAccessibility(e, node)
	if virtuality := node.Number(debuginfo.SubprogramFlags) & virtualities; virtuality != 0 {
		index := fragment{bytes: []byte{debuginfo.OpConstU}}
		index.unsigned(node.Number(debuginfo.VirtualIndex))
		e.number(attrVirtuality, virtuality)
		e.block(attrVirtualIndex, &index)
		e.ref(attrContainingType, u.entryOf(node.Ref(debuginfo.ContainingType)))
	}
	if t := node.Ref(debuginfo.Type); t != nil {
		u.parameterTypes(e, t)
	}
}

func (u *unit) parameterTypes(e *entry, subroutine *debuginfo.Node) {
	for i, t := range subroutine.List(debuginfo.Types) {
		switch {
		case i == 0: // the result
		case t == nil:
			e.child(tagUnspecifiedParameters)
		default:
			parameter := e.child(tagFormalParameter)
			parameter.ref(attrType, u.entryOf(t))
			parameter.flag(attrArtificial, t.HasFlag(debuginfo.FlagArtificial))
		}
	}
}
