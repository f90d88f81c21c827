package dwarf

import (
	"debug/dwarf"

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
			e = u.contextOf(scope.Node).child(dwarf.TagSubprogram)
		case scope.Node.Kind == debuginfo.Subprogram:
			e = entries[scope.Parent].child(dwarf.TagInlinedSubroutine)
			e.ref(dwarf.AttrAbstractOrigin, u.entryOf(scope.Node))
			e.number(dwarf.AttrCallFile, uint64(u.fileNumber(scope.Call.Scope.Directory, scope.Call.Scope.File)))
			e.number(dwarf.AttrCallLine, uint64(scope.Call.Line))
		default:
			e = entries[scope.Parent].child(dwarf.TagLexDwarfBlock)
		}
		e.add(dwarf.AttrLowpc, formAddr).symbol(u.DebugLabel(fn.Global, scope.From), u.addressSize)
		e.add(dwarf.AttrHighpc, formAddr).symbol(u.DebugLabel(fn.Global, scope.To), u.addressSize)
		if entries[i] = e; i == 0 {
			e.block(dwarf.AttrFrameBase, &fragment{bytes: []byte{debuginfo.OpFrameAddress}})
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
	tag := dwarf.TagVariable
	if node.Number(debuginfo.Argument) != 0 {
		tag = dwarf.TagFormalParameter
	}
	e := parent.child(tag)
	u.declared(e, node)
	e.ref(dwarf.AttrType, u.entryOf(node.Ref(debuginfo.Type)))
	e.flag(dwarf.AttrArtificial, node.HasFlag(debuginfo.FlagArtificial))
	return e
}

// subprogram adds what the declaration of a function, its code and its inlined copies have in common.
func (u *unit) subprogram(e *entry, node *debuginfo.Node, symbol string) {
	e.text(attrLinkageName, symbol)
	e.ref(dwarf.AttrSpecification, u.entryOf(node.Ref(debuginfo.Declaration)))
	u.declared(e, node)
	if t := node.Ref(debuginfo.Type); t != nil && len(t.List(debuginfo.Types)) > 0 {
		e.ref(dwarf.AttrType, u.entryOf(t.List(debuginfo.Types)[0]))
	}
	e.flag(dwarf.AttrExternal, node.Number(debuginfo.SubprogramFlags)&debuginfo.SubprogramLocal == 0)
	e.flag(dwarf.AttrPrototyped, node.HasFlag(debuginfo.FlagPrototyped))
	e.flag(dwarf.AttrArtificial, node.HasFlag(debuginfo.FlagArtificial))
	u.templateParams(e, node.List(debuginfo.TemplateParams))
}

// abstractSubprogram describes a function that is inlined, or a member function as its class declares it.
func (u *unit) abstractSubprogram(e *entry, node *debuginfo.Node) {
	const inlined, virtualities = 1, 3
	u.subprogram(e, node, node.Text(debuginfo.LinkageName))
	if node.IsDefinition() {
		e.number(dwarf.AttrInline, inlined)
		return
	}
	e.flag(dwarf.AttrDeclaration, true)
	e.nonzero(dwarf.AttrAccessibility, accessibility(node))
	if virtuality := node.Number(debuginfo.SubprogramFlags) & virtualities; virtuality != 0 {
		index := fragment{bytes: []byte{debuginfo.OpConstU}}
		index.unsigned(node.Number(debuginfo.VirtualIndex))
		e.number(dwarf.AttrVirtuality, virtuality)
		e.block(dwarf.AttrVtableElemLoc, &index)
		e.ref(dwarf.AttrContainingType, u.entryOf(node.Ref(debuginfo.ContainingType)))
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
			e.child(dwarf.TagUnspecifiedParameters)
		default:
			parameter := e.child(dwarf.TagFormalParameter)
			parameter.ref(dwarf.AttrType, u.entryOf(t))
			parameter.flag(dwarf.AttrArtificial, t.HasFlag(debuginfo.FlagArtificial))
		}
	}
}
