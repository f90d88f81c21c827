package metadata

import (
	"runtime"
	"slices"

	"github.com/ptxc/ptxc/internal/debuginfo"
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/diag"
)

// This file turns the nodes of an input into those of package debuginfo. A node that does not fit its schema is
// malformed, and so is one with a field that names a malformed node. A list only loses such members. So what is left
// out depends on the graph alone, and not on which function happened to be read first.

// malformed is remembered for a node that is left out.
var malformed debuginfo.Node

// A conversion takes all the nodes that one node leads to, and that no earlier conversion took.
type conversion struct {
	*Reader
	entries  []*entry
	bySource map[*Node]*entry
	byResult map[*debuginfo.Node]*entry
	faulty   []*entry // malformed, and not yet passed on to those that name them
}

type entry struct {
	source      *Node
	result      *debuginfo.Node
	users       []*entry // those with a field that names it
	isMalformed bool
	chain       debuginfo.Key // the last kind of chain that was followed through it
	isOnChain   bool          // that is still going on
}

// convert returns what a node describes, or &malformed. It uses no recursion, as the graph is as deep as the input.
func (r *Reader) convert(node *Node) *debuginfo.Node {
	r.Debug.converting.Lock()
	defer r.Debug.converting.Unlock()
	c := conversion{Reader: r, bySource: map[*Node]*entry{}, byResult: map[*debuginfo.Node]*entry{}}
	c.resultOf(node, nil)
	for i := 0; i < len(c.entries); i++ {
		c.fill(c.entries[i])
	}
	for _, e := range c.entries {
		c.checkKinds(e)
	}
	c.followChains(debuginfo.Scope)
	c.followChains(debuginfo.BaseType)
	for len(c.faulty) > 0 {
		for _, user := range dense.Pop(&c.faulty).users {
			c.leaveOut(user)
		}
	}
	for _, e := range c.entries {
		for i, member := range e.result.Members {
			if c.isLeftOut(member) {
				e.result.Members[i] = &malformed
			}
		}
	}
	for _, e := range c.entries {
		c.pruneLists(e)
	}
	for _, e := range c.entries { // only now may other goroutines see them
		if e.isMalformed {
			e.result = &malformed
		}
		e.source.debug.Store(e.result)
	}
	return node.debug.Load()
}

// resultOf returns the node that will describe source. If that is malformed then so is user, which may be nil.
func (c *conversion) resultOf(source *Node, user *entry) *debuginfo.Node {
	if known := source.debug.Load(); known != nil {
		if known == &malformed && user != nil {
			c.leaveOut(user)
		}
		return known
	}
	e := c.bySource[source]
	if e == nil {
		e = &entry{source: source, result: new(debuginfo.Node)}
		c.entries, c.bySource[source], c.byResult[e.result] = append(c.entries, e), e, e
	}
	if user != nil {
		e.users = append(e.users, user)
	}
	return e.result
}

func (c *conversion) leaveOut(e *entry) {
	if !e.isMalformed {
		e.isMalformed, c.faulty = true, append(c.faulty, e)
	}
}

func (c *conversion) refuse(e *entry, format string, args ...any) {
	c.warn(e.source.Pos, format, args...)
	c.leaveOut(e)
}

// isLeftOut reports whether a node is known to be malformed so far.
func (c *conversion) isLeftOut(n *debuginfo.Node) bool {
	e := c.byResult[n]
	return n == &malformed || e != nil && e.isMalformed
}

// tryLoad is like load, but a node that cannot even be parsed does not stop the compilation.
func (c *conversion) tryLoad(e *entry) (name string, operands fields) {
	defer func() {
		switch raised := recover().(type) {
		case nil:
		case runtime.Error:
			panic(raised)
		case *diag.Diagnostic:
			c.refuse(e, "%s", raised.Message)
		case error:
			c.refuse(e, "%v", raised)
		default:
			panic(raised)
		}
	}()
	return c.load(e.source)
}

func (c *conversion) fill(e *entry) {
	name, operands := c.tryLoad(e)
	kind, isKnown := debuginfo.KindNamed(name)
	switch e.result.Kind = kind; {
	case e.isMalformed:
	case name == "DILabel" || name == "DIImportedEntity": // valid, but of no use on a GPU
		c.leaveOut(e)
	case !isKnown:
		c.refuse(e, "ptxc cannot describe a %s here", name)
	case kind == debuginfo.List:
		c.fillList(e, operands)
	case kind == debuginfo.Expr:
		c.fillExpression(e, operands)
	default:
		c.fillFields(e, operands)
	}
}

// checkKinds makes sure that each field names a node of a kind that it may.
func (c *conversion) checkKinds(e *entry) {
	n := e.result
	for _, field := range n.Fields {
		info, target := field.Key.Info(), field.Node
		kinds := info.Kinds
		switch {
		case target == nil || c.isLeftOut(target):
			continue
		case info.Form == debuginfo.ListForm || field.Key == debuginfo.TemplateValue:
			kinds = 1 << debuginfo.List
		case field.Key == debuginfo.Scope && slices.Contains(n.Kind.Schema().Required, field.Key):
			kinds = debuginfo.LocalScopes
		}
		if !kinds.Has(target.Kind) {
			c.refuse(e, "the %s of %s cannot be %s", info.Name, describe(n.Kind), describe(target.Kind))
		}
	}
}

// followChains refuses cycles of scopes or of base types, and derives for each node what follows from its chain.
func (c *conversion) followChains(key debuginfo.Key) {
	var chain []*entry
	for _, e := range c.entries {
		for ; e != nil && e.chain != key; e = c.byResult[e.result.Ref(key)] {
			e.chain, e.isOnChain, chain = key, true, append(chain, e)
		}
		for inCycle := e != nil && e.isOnChain; len(chain) > 0; {
			last := dense.Pop(&chain)
			if inCycle {
				c.refuse(last, "the %s of %s leads back to it", key.Info().Name, describe(last.result.Kind))
				inCycle = last != e
			}
			last.isOnChain = false
			last.result.Derive(key)
		}
	}
}

// pruneLists gives each field that is a list one without the members that cannot be there. Others may share the list.
func (c *conversion) pruneLists(e *entry) {
	n := e.result
	for i := 0; i < len(n.Fields) && !e.isMalformed; i++ {
		field := &n.Fields[i]
		if field.Node != nil && field.Node.Kind == debuginfo.List {
			field.Node = c.pruned(field.Node, field.Key)
		}
	}
}

// A listUse is a list in the place of one key.
type listUse struct {
	list *debuginfo.Node
	key  debuginfo.Key
}

func (c *conversion) pruned(list *debuginfo.Node, key debuginfo.Key) *debuginfo.Node {
	if known := c.Debug.lists[listUse{list, key}]; known != nil {
		return known
	}
	result := &debuginfo.Node{Kind: debuginfo.List}
	for _, member := range list.Members {
		switch {
		case member == nil && key == debuginfo.Types:
		case member == nil || member == &malformed:
			continue
		case !key.Info().Kinds.Has(member.Kind):
			c.warn(0, "the %s of a node cannot include %s", key.Info().Name, describe(member.Kind))
			continue
		}
		result.Members = append(result.Members, member)
	}
	if key == debuginfo.Types && len(result.Members) != len(list.Members) { // the others would seem to have moved up
		result.Members = nil
	}
	if c.Debug.lists == nil {
		c.Debug.lists = map[listUse]*debuginfo.Node{}
	}
	c.Debug.lists[listUse{list, key}] = result
	return result
}

func describe(kind debuginfo.Kind) string {
	if kind == debuginfo.List {
		return "a list"
	}
	return "a " + kind.Schema().Name
}
