package metadata

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/ptxc/ptxc/internal/debuginfo"
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/ir"
)

// Debug asks for the debug information of one input beyond its lines. All readers of the input share it.
// The zero value is ready.
type Debug struct {
	converting sync.Mutex                  // the nodes have cycles, so one reader at a time converts them
	lists      map[listUse]*debuginfo.Node // each pruned once, however many nodes share it

	warning struct {
		sync.Mutex
		first *diag.Diagnostic
	}
}

// Warning returns a warning about the first thing in the input that was left out as malformed, or nil.
func (d *Debug) Warning() *diag.Diagnostic {
	d.warning.Lock()
	defer d.warning.Unlock()
	if d.warning.first == nil {
		return nil
	}
	return new(*d.warning.first)
}

// warn notes a fault at a place in the text. Which one is kept does not depend on the order in which they are found.
func (r *Reader) warn(pos ir.Pos, format string, args ...any) {
	if r.Source.Text == "" {
		pos = 0
	}
	d := diag.At(r.Source, pos, "some debug information is left out: %s", fmt.Sprintf(format, args...))
	w := &r.Debug.warning
	w.Lock()
	defer w.Unlock()
	if w.first == nil || cmp.Or(cmp.Compare(d.Pos, w.first.Pos), cmp.Compare(d.Message, w.first.Message)) < 0 {
		w.first = d.WithSeverity(diag.Warning)
	}
}

// debugNode returns what a node describes, or nil if it is malformed or of none of the given kinds.
func (r *Reader) debugNode(node *Node, kinds debuginfo.Kinds) *debuginfo.Node {
	if node == nil {
		return nil
	}
	converted := node.debug.Load()
	if converted == nil {
		converted = r.convert(node)
	}
	if converted == &malformed {
		return nil
	}
	if !kinds.Has(converted.Kind) {
		r.warn(node.Pos, "%s is used where it has no meaning", describe(converted.Kind))
		return nil
	}
	return converted
}

// IsValidDebug reports whether n has been read as debug information, and was well formed.
func (n *Node) IsValidDebug() bool {
	converted := n.debug.Load()
	return converted != nil && converted != &malformed
}

// debugScope returns the lexical block or the subprogram that a node describes, or nil.
func (r *Reader) debugScope(node *Node) *debuginfo.Node {
	if r.Debug == nil {
		return nil
	}
	scope := r.debugNode(node, debuginfo.LocalScopes)
	if scope != nil && !scope.Subprogram().IsDefinition() {
		r.warn(node.Pos, "code lies in a subprogram that has no compile unit")
		return nil
	}
	return scope
}

// units applies !llvm.dbg.cu.
func (r *Reader) units(m *ir.Module, list *Node) {
	if r.Debug == nil {
		return
	}
	for _, member := range r.tuple(list).operands {
		if unit := r.debugNode(member.Node, 1<<debuginfo.CompileUnit); unit != nil {
			m.AddDebugUnit(unit)
		}
	}
}

// DescribeVariable applies the !dbg of a global variable.
func (r *Reader) DescribeVariable(g *ir.Global, node *Node) {
	const most = 64 // an optimiser may merge a few variables into one
	if r.Debug == nil || g.Kind() != ir.Variable || len(g.Debug()) == most {
		return
	}
	if variable := r.debugNode(node, 1<<debuginfo.GlobalVariableExpression); variable != nil {
		g.AddDebug(variable)
	}
}

// A Record is a debug record, or a call to llvm.dbg.declare, llvm.dbg.value or llvm.dbg.assign.
type Record struct {
	Pos                  ir.Pos
	IsAddress            bool
	Values               []ir.Value
	Variable, Expression *Node
	Loc                  *ir.Loc
}

// AddRecord adds a record at the place of b, unless it is malformed.
func (r *Reader) AddRecord(b ir.Builder, from Record) {
	if from.Variable == nil || from.Expression == nil || from.Loc == nil {
		r.warn(from.Pos, "a debug record needs a variable, an expression and a location")
		return
	}
	record := ir.DebugRecord{
		Variable: r.debugNode(from.Variable, 1<<debuginfo.LocalVariable), Loc: from.Loc, IsAddress: from.IsAddress,
	}
	scope := from.Loc.Scope.Debug
	if record.Variable == nil || scope == nil {
		return
	}
	if expression := r.debugNode(from.Expression, 1<<debuginfo.Expr); expression == nil {
		from.Values = nil
	} else if record.Expression = expression.Ops; len(from.Values) == 0 {
		record.Expression = record.Expression.Fragment()
	}
	if err := debuginfo.CheckRecord(record.Variable, scope, record.Expression, len(from.Values)); err != nil {
		if r.warn(from.Pos, "%v", err); scope.Subprogram() != record.Variable.Subprogram() {
			return
		}
		record.Expression, from.Values = nil, nil // without a record here, an earlier value would seem to hold on
	}
	for _, v := range from.Values {
		record.Operands = append(record.Operands, ir.DebugOperand{Value: v})
	}
	b.DebugRecord(record)
}

// LocOf returns what a DILocation says, or nil.
func (r *Reader) LocOf(node *Node) *ir.Loc { return r.loc(node, 0) }
