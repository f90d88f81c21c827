package locate

import (
	"cmp"
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/debuginfo"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// ptxas does not relocate .debug_ranges, so a scope cannot list its ranges. One range round all its code would make a
// debugger show the wrong frame, or the wrong one of two variables with one name. So each run is a scope of its own.

// A scope is a function, an inlined call, or a lexical block that declares something.
type scope struct {
	analysis.DebugInstance
	parent    *scope
	variables []*Variable
	visible   Range // from its first run to its last
	isOpen    bool
	run       int // its latest, as a place in the result
}

type scopeFinder struct {
	*Locator
	known map[analysis.DebugInstance]*scope
	all   []*scope
	open  []*scope // the first is the function
	runs  []Scope
}

func (l *Locator) findScopes(subprogram *debuginfo.Node) []Scope {
	s := scopeFinder{Locator: l, known: map[analysis.DebugInstance]*scope{}}
	function := s.add(analysis.DebugInstance{Node: subprogram}, nil)
	s.enter(function, 0)
	var last *ir.Loc
	for i := range l.Code.Instrs {
		loc := l.Code.Locs[l.Code.Instrs[i].Pos]
		if loc == nil || last != nil && loc.Scope == last.Scope && loc.InlinedAt == last.InlinedAt {
			continue
		}
		point := i
		if i > 0 && l.Code.Instrs[i-1].Opcode[0] == ptx.BeginBlock && l.Code.Instrs[i-1].Pos == 0 {
			point-- // which is the same address
		}
		if last = loc; l.budget < 0 {
			s.enter(function, point)
		} else {
			s.enter(s.scopeOf(instanceAt(loc)), point)
		}
	}
	s.closeDownTo(nil, len(l.Code.Instrs))
	for _, each := range s.all {
		for _, v := range l.variables.byScope[each.DebugInstance] {
			v.visible = each.visible
		}
	}
	return s.runs
}

func instanceAt(loc *ir.Loc) analysis.DebugInstance {
	for loc.Scope.Debug == nil && loc.InlinedAt != nil { // its scope was malformed
		loc = loc.InlinedAt
	}
	return analysis.DebugInstance{Node: loc.Scope.Debug, Call: loc.InlinedAt}
}

// enter makes target the innermost scope from the given point on.
func (s *scopeFinder) enter(target *scope, point int) {
	var closed []*scope
	for ; target != nil && !target.isOpen; target = target.parent {
		closed = append(closed, target)
	}
	s.closeDownTo(target, point)
	for _, each := range slices.Backward(closed) {
		run := Scope{Range: Range{From: point}, DebugInstance: each.DebugInstance, Variables: each.variables}
		if each.parent != nil {
			run.Parent = each.parent.run
		}
		if each.visible == (Range{}) {
			each.visible.From = point
		}
		each.isOpen, each.run = true, len(s.runs)
		s.open, s.runs = append(s.open, each), append(s.runs, run)
		const stepsPerEntry = 8
		s.budget -= stepsPerEntry * (1 + len(each.variables))
	}
}

func (s *scopeFinder) closeDownTo(kept *scope, point int) {
	for len(s.open) > 0 && s.open[len(s.open)-1] != kept {
		each := dense.Pop(&s.open)
		each.isOpen, each.visible.To, s.runs[each.run].To = false, point, point
	}
}

// scopeOf returns the innermost scope round an instance that a debugger needs to know.
func (s *scopeFinder) scopeOf(instance analysis.DebugInstance) *scope {
	var chain []analysis.DebugInstance
	for instance.Node != nil && s.known[instance] == nil {
		chain = append(chain, instance)
		switch {
		case instance.Node.Kind != debuginfo.Subprogram:
			instance.Node = instance.Node.Ref(debuginfo.Scope)
		case instance.Call != nil:
			instance = instanceAt(instance.Call)
		default: // the code of another function, with no word of how it came here
			instance.Node, chain = nil, nil
		}
	}
	found := cmp.Or(s.known[instance], s.open[0])
	for _, instance := range slices.Backward(chain) {
		if instance.Node.Kind == debuginfo.Subprogram || s.variables.byScope[instance] != nil || s.HasStatic(instance.Node) {
			found = s.add(instance, found)
		}
		s.known[instance] = found
	}
	s.budget -= len(chain)
	return found
}

func (s *scopeFinder) add(instance analysis.DebugInstance, parent *scope) *scope {
	if instance.Node.Kind == debuginfo.Subprogram { // it lists its variables, some of which may have no record left
		for _, node := range instance.Node.List(debuginfo.RetainedNodes) {
			if s.budget--; node.Subprogram() == instance.Node {
				s.variables.of(analysis.DebugInstance{Node: node, Call: instance.Call})
			}
		}
	}
	added := &scope{DebugInstance: instance, parent: parent}
	for _, v := range s.variables.byScope[instance] {
		added.variables = append(added.variables, &v.Variable)
	}
	slices.SortStableFunc(added.variables, func(a, b *Variable) int {
		// A local has the number 0, which wraps round and so comes last.
		return cmp.Or(cmp.Compare(a.Node.Number(debuginfo.Argument)-1, b.Node.Number(debuginfo.Argument)-1),
			cmp.Compare(a.Node.Number(debuginfo.Line), b.Node.Number(debuginfo.Line)))
	})
	s.known[instance], s.all = added, append(s.all, added)
	return added
}
