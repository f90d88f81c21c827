// Package locate finds where the scopes and the variables of the user's program are in the machine code of a function.
//
// Two questions are kept apart. Debug records say which value of the IR a variable has at each point (flow.go), and
// the machine instructions say where a register still holds that value (registers.go). A variable has a location only
// where both have an answer.
package locate

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/debuginfo"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/isel"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// A Range is the code between two points. Point i is ahead of instruction i of the list, as it was without labels.
type Range struct{ From, To int }

// A Function is what a debugger needs to know about one function.
type Function struct {
	Global *ir.Global
	Scopes []Scope // the function itself, and then each scope after its parent

	variables []*Variable
}

// A Scope is one unbroken run of the code of a function, an inlined call or a lexical block.
type Scope struct {
	Range
	analysis.DebugInstance
	Parent    int         // its place in Function.Scopes
	Variables []*Variable // parameters first, in order
}

// A Variable is a parameter or a local variable.
type Variable struct {
	Node  *debuginfo.Node
	Spans []Span // in order. Elsewhere it is optimised out.
}

// A Span says where a variable is throughout a range.
type Span struct {
	Range
	Pieces []Piece // in order, and perhaps with gaps
}

// A Piece says where some bits of a variable are. Without operations they are in its one operand, or where that points.
type Piece struct {
	debuginfo.Extent
	Operands []Operand
	Ops      debuginfo.Expression
	InMemory bool
	Space    ir.Space // of that memory
}

// An Operand is a register, a constant or a symbol. An address has its offset in N.
type Operand struct {
	ptx.Operand
	Name string
}

// Name gives each register and symbol of fn its name, once the function has been printed.
func (l *Locator) Name(fn *Function, nameOf func(ptx.Operand) string) {
	for _, variable := range fn.variables {
		for _, span := range variable.Spans {
			for _, piece := range span.Pieces {
				for i, o := range piece.Operands {
					if o.Kind == ptx.Register {
						o.ID = uint32(l.registers.nameOf(o.Reg()))
					}
					if o.Name == "" && !o.IsImmediate() {
						piece.Operands[i].Name = nameOf(o.Operand)
					}
				}
			}
		}
	}
}

// The work on one function is bounded by so many steps. Once they are spent, variables are optimised out.
const (
	budget         = 1 << 21
	budgetPerInstr = 256
)

// A Locator works on one function at a time, and keeps its storage. The zero value is ready for use.
type Locator struct {
	Input
	order  []ir.Block // by the number of a block in the list
	starts []int      // likewise, with one more for the end
	points []int      // by Value: where its code starts, or would
	budget int

	variables variableTable
	registers registerTable
	flow      flow
}

// An Input is a function that has been selected.
type Input struct {
	Body      *ir.Body
	CFG       *ir.CFG
	Code      *ptx.Func
	Selection *isel.Selector
	Names     []ptx.Reg                  // what the coalescer is going to call each register, or nil
	HasStatic func(*debuginfo.Node) bool // whether a scope declares a global variable
}

// Locate describes a function, and puts a label in its code at each point that the result names. It returns nil for
// a function that is not the user's.
func (l *Locator) Locate(in Input) *Function {
	l.Input, l.order, l.budget = in, in.Selection.Order(), budget+budgetPerInstr*len(in.Code.Instrs)
	l.findPoints()
	l.settleLines()
	start := in.Body.Owner().Loc()
	if start == nil || start.Scope.Debug == nil {
		return nil
	}
	l.registers.reset(l)
	l.variables.collect(l)
	fn := &Function{Global: in.Body.Owner(), Scopes: l.findScopes(start.Scope.Debug.Subprogram())}
	for _, v := range l.variables.list {
		if v.visible != (Range{}) {
			v.Spans, fn.variables = l.spansOf(v), append(fn.variables, &v.Variable)
		}
	}
	l.addLabels(fn)
	return fn
}

func (l *Locator) findPoints() {
	f, code := l.Body, l.Code
	l.starts, l.points = l.starts[:0], dense.Reset(l.points, f.NumValues())
	for i := range code.Instrs {
		if in := &code.Instrs[i]; in.Opcode[0] == ptx.BeginBlock {
			l.starts = append(l.starts, i)
		} else if int(in.Pos) < len(code.Origins) && l.points[code.Origins[in.Pos]] == 0 {
			l.points[code.Origins[in.Pos]] = i
		}
	}
	l.starts = append(l.starts, len(code.Instrs))
	for i, b := range l.order {
		next := l.starts[i+1]
		for v := f.Last(b); v != ir.None; v = f.Prev(v) {
			if l.points[v] != 0 {
				next = l.points[v]
			}
			l.points[v] = next
		}
	}
}

// blockAt returns the number of the block that has instruction i.
func (l *Locator) blockAt(i int) int {
	block, isStart := slices.BinarySearch(l.starts, i)
	if isStart {
		return block
	}
	return block - 1
}

// settleLines leaves a position only on instructions with a real line: ptxas gives the address 0 to a label that is
// followed by line 0. A block starts on its own first line, and not on the last of whichever block is ahead of it.
func (l *Locator) settleLines() {
	code := l.Code
	for block := range l.order {
		instrs := code.Instrs[l.starts[block]:l.starts[block+1]]
		first := ptx.Pos(0)
		for i := range slices.Backward(instrs) {
			if loc := code.Locs[instrs[i].Pos]; loc == nil || loc.Line == 0 {
				instrs[i].Pos = 0
			} else {
				first = instrs[i].Pos
			}
		}
		if block > 0 && len(instrs) > 1 {
			instrs[1].Pos = first
		}
	}
}

func (l *Locator) addLabels(fn *Function) {
	code := l.Code
	end := len(code.Instrs)
	isNamed := make([]bool, end+1)
	for _, scope := range fn.Scopes {
		isNamed[scope.From], isNamed[scope.To] = true, true
	}
	for _, variable := range fn.variables {
		for _, span := range variable.Spans {
			isNamed[span.From], isNamed[span.To] = true, true
		}
	}
	label := func(point int) {
		code.Pos = 0
		code.Emit(ptx.Opcode{ptx.DebugLabel}, code.NewText(l.Selection.DebugLabel(fn.Global, point)))
	}
	for i := range end {
		if !isNamed[i] {
			continue
		}
		code.Replace(i, func() {
			if in := code.Instrs[i]; in.Opcode[0] == ptx.BeginBlock {
				code.Instrs = append(code.Instrs, in)
				label(i)
			} else {
				label(i)
				code.Instrs = append(code.Instrs, in)
			}
		})
	}
	code.Commit()
	label(end)
}
