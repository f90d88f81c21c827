package dwarf

import (
	"slices"

	"github.com/ptxc/ptxc/internal/debuginfo"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/abi"
	"github.com/ptxc/ptxc/target/nvptx/internal/locate"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// A global is a variable of the user's program that is in global, shared or constant memory, or is a known number.
type global struct {
	node, unit *debuginfo.Node
	pieces     []locate.Piece // an optimiser may have split it
	isInModule bool
}

// collectGlobals finds the variables that the module still has, and the constants of its compile units.
func (m *Module) collectGlobals(functions []*ir.Global) {
	units := slices.Clone(m.IR.DebugUnits())
	for _, g := range functions { // a library's are not among those
		if loc := g.Loc(); loc != nil && loc.Scope.Debug != nil {
			units = append(units, loc.Scope.Debug.Subprogram().Ref(debuginfo.Unit))
		}
	}
	if len(units) == 0 {
		return
	}
	var all []*global
	known, isSeen := map[*debuginfo.Node]*global{}, map[*debuginfo.Node]bool{}
	globalOf := func(described, unit *debuginfo.Node) *global {
		node := described.Ref(debuginfo.Variable)
		if known[node] == nil {
			known[node] = &global{node: node, unit: unit}
			all = append(all, known[node])
		}
		return known[node]
	}
	for _, unit := range units {
		if !isSeen[unit] {
			for _, described := range unit.List(debuginfo.Globals) {
				globalOf(described, unit).addConstant(described.Ref(debuginfo.Location).Ops)
			}
		}
		isSeen[unit] = true
	}
	for _, g := range m.Variables {
		for _, described := range g.Debug() {
			if abi.VariableHandleKind(g) == "" {
				globalOf(described, units[0]).addMemory(described.Ref(debuginfo.Location).Ops, m.Symbol(g).Name, g.Space())
			}
		}
	}
	for _, g := range all {
		if scope := g.node.Ref(debuginfo.Scope); scope != nil && debuginfo.LocalScopes.Has(scope.Kind) {
			// Without a location it still hides any other variable of its name.
			m.statics[scope.Block()] = append(m.statics[scope.Block()], g)
		} else if g.pieces != nil {
			m.globals = append(m.globals, g)
		}
	}
}

func (g *global) addConstant(e debuginfo.Expression) {
	const widest = 64
	ops, isValue := e.CutLast(debuginfo.OpStackValue)
	if bits := e.Extent(g.node); isValue && len(ops) == 2 && bits.Size <= widest &&
		(ops[0] == debuginfo.OpConstU || ops[0] == debuginfo.OpConstS) {
		constant := locate.Operand{Operand: ptx.Imm(ptx.Reg64, int64(ops[1]))}
		g.pieces = append(g.pieces, locate.Piece{Extent: bits, Operands: []locate.Operand{constant}})
	}
}

func (g *global) addMemory(e debuginfo.Expression, name string, space ir.Space) {
	if offset, rest := e.WithoutFragment().CutOffset(); len(rest) == 0 {
		symbol := locate.Operand{Operand: ptx.Operand{Kind: ptx.GlobalSymbol, N: offset}, Name: name}
		g.pieces = append(g.pieces, locate.Piece{
			Extent: e.Extent(g.node), Operands: []locate.Operand{symbol}, InMemory: true, Space: space,
		})
		g.isInModule = true
	}
}

func (u *unit) global(parent *entry, g *global) {
	e := parent.child(tagVariable)
	if member := g.node.Ref(debuginfo.Declaration); member != nil {
		e.ref(attrSpecification, u.entryOf(member))
	}
	u.declared(e, g.node)
	e.ref(attrType, u.entryOf(g.node.Ref(debuginfo.Type)))
	e.flag(attrExternal, g.node.Number(debuginfo.IsLocal) == 0)
	var expression fragment
	var class addressClass
	if isWhole(g.node, g.pieces) && u.piece(&expression, &g.pieces[0], &class) { // pieces would need a list
		e.block(attrLocation, &expression)
		e.nonzero(attrAddressClass, uint64(class))
	}
	linkageName := g.node.Text(debuginfo.LinkageName)
	if linkageName == "" && u.node.IsRust() { // without one, cuda-gdb does not find the variable by its path
		linkageName = g.node.Text(debuginfo.Name)
	}
	e.text(attrLinkageName, linkageName)
}
