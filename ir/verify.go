package ir

import (
	"fmt"

	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/limit"
)

// A VerifyError says why a body is not valid IR.
type VerifyError struct {
	Value   Value // the instruction at fault, or None if it is the global as a whole
	Message string
}

func (e *VerifyError) Error() string { return e.Message }

// A Verifier checks that bodies are well typed and in SSA form, in linear time.
// The zero value is ready, and reuses its storage from one [Verifier.Check] to the next.
type Verifier struct {
	f        *Body
	current  Value // the instruction to blame
	expanded int
	cfg      CFG

	// By Value. For an instruction: whether it was checked. For a constant with operands: how many values it holds
	// when spelled out. For a case of a switch: that switch.
	marks []uint32
	edges []edgeMark // by Block
}

// edgeMark notes the last block that had a given one as a predecessor, and the last phi that named it.
type edgeMark struct {
	target Block
	phi    Value
}

// Check returns a *[VerifyError] for the first fault in f, which need not be compact.
// Code that cannot be reached must be well typed, but need not be in SSA form.
func (c *Verifier) Check(f *Body) (err error) {
	defer func() {
		c.f = nil
		switch raised := recover().(type) {
		case nil:
		case *VerifyError:
			err = raised
		default:
			panic(raised)
		}
	}()
	c.f, c.current, c.expanded, c.marks = f, None, 0, dense.Reset(c.marks, f.NumValues())
	if f.owner.kind == Function {
		c.function()
	} else {
		c.initialiser()
	}
	return nil
}

func (c *Verifier) fail(format string, args ...any) {
	panic(&VerifyError{c.current, fmt.Sprintf(format, args...)})
}

func (c *Verifier) initialiser() {
	g, root := c.f.owner, c.f.Root()
	c.constant(root, 0)
	switch t := c.f.Type(root); {
	case g.kind == Variable && t != g.typ:
		c.fail("the initialiser has type %s, but @%s holds %s", t, g.name, g.typ)
	case g.kind == Alias && t != Pointer(g.space):
		c.fail("the target has type %s, but the alias @%s is a %s", t, g.name, Pointer(g.space))
	}
}

func (c *Verifier) function() {
	f := c.f
	c.signature()
	if f.NumBlocks() <= int(Entry) || f.blocks[Entry].removed {
		c.fail("the body of @%s has no entry block", f.owner.name)
	}
	for b := range f.AllBlocks() {
		c.exits(b)
	}
	c.cfg.Compute(f)
	c.edges = dense.Reset(c.edges, f.NumBlocks())
	for b := range f.AllBlocks() {
		c.block(b)
	}
	if f.debug != nil {
		c.debugRecords()
	}
}

func (c *Verifier) signature() {
	g := c.f.owner
	if result := g.typ.Result(); result != Void {
		c.valueType(result)
	}
	if c.f.numParams != len(g.typ.Params()) {
		c.fail("@%s has %d parameters, but its body has %d", g.name, len(g.typ.Params()), c.f.numParams)
	}
	for i, t := range g.typ.Params() {
		c.valueType(t)
		c.paramAttrs(g.Param(i), t)
		if inBody := c.f.Type(c.f.Param(i)); inBody != t {
			c.fail("parameter %d has type %s, but %s in the body", i+1, t, inBody)
		}
	}
}

// exits checks what the control-flow graph relies on.
func (c *Verifier) exits(b Block) {
	f := c.f
	if c.current = f.Last(b); !f.Op(c.current).IsTerminator() {
		c.fail("a block must end with a terminator, such as br or ret")
	}
	for _, target := range f.Succs(b) {
		if target == Entry {
			c.fail("the entry block cannot be the target of a branch")
		}
		if !c.exists(target) {
			c.fail("the target of the branch is not a block of this function")
		}
	}
}

func (c *Verifier) exists(b Block) bool { return int(b) < len(c.f.blocks) && !c.f.blocks[b].removed }

func (c *Verifier) block(b Block) {
	f := c.f
	if f.Op(f.First(b)) == OpPhi {
		for _, pred := range c.cfg.Preds(b) {
			c.edges[pred].target = b
		}
	}
	for v := range f.Instrs(b) {
		n := &f.nodes[v]
		c.current = v
		switch {
		case n.op == OpPhi:
			c.phi(v, b)
		case n.op.IsTerminator() && n.next != None:
			c.fail("%s must be the last instruction of its block", n.op)
		default:
			for _, arg := range f.Args(v) {
				c.use(arg, b, false)
			}
		}
		c.types(v)
		if meta := f.Meta(v); meta != nil {
			c.meta(v, meta)
		}
		c.marks[v] = 1
	}
}

func (c *Verifier) phi(v Value, b Block) {
	f := c.f
	args, preds := f.Args(v), f.Blocks(v)
	switch prev := f.Prev(v); {
	case prev != None && f.Op(prev) != OpPhi:
		c.fail("a phi must come before all other instructions of its block")
	case b == Entry:
		c.fail("the entry block cannot have a phi")
	case len(args) != len(preds):
		c.fail("the phi has %d values for %d blocks", len(args), len(preds))
	}
	missing := len(c.cfg.Preds(b))
	for i, pred := range preds {
		if !c.exists(pred) || c.cfg.IsReachable(pred) && c.edges[pred].target != b {
			c.fail("entry %d of the phi names a block that does not branch here", i+1)
		}
		if c.edges[pred].phi == v {
			c.fail("the phi has two entries for one block")
		}
		if c.edges[pred].phi = v; c.cfg.IsReachable(pred) {
			missing--
		}
		c.use(args[i], pred, true)
	}
	if missing != 0 {
		c.fail("the phi needs an entry for each block that branches here, and lacks %d", missing)
	}
}

// use checks that arg has a value in b: at its end, or else at the current instruction.
func (c *Verifier) use(arg Value, b Block, atEnd bool) {
	switch n := &c.f.nodes[arg]; {
	case n.op == OpParam:
	case n.op.IsInstruction() && n.typ == Void:
		c.fail("an operand is a %s that gives no value", n.op)
	case n.op.IsInstruction() && !c.cfg.IsReachable(b):
	case n.block == NoBlock:
		if size := c.constant(arg, 0); n.op.IsInstruction() {
			c.expand(size)
		}
	case n.block == b:
		if !atEnd && c.marks[arg] == 0 {
			c.fail("an operand is used before the %s that defines it", n.op)
		}
	case !c.cfg.Dominates(n.block, b):
		c.fail("the %s that defines an operand does not dominate this use: some path gets here without it", n.op)
	}
}

// expand counts a use of a constant expression, as each becomes instructions of its own.
func (c *Verifier) expand(size uint32) {
	if c.expanded += int(size); c.expanded > len(c.f.args)+limit.FunctionSize {
		c.fail("the constant expressions of the function hold more than %d values", limit.FunctionSize)
	}
}

// constant checks a constant or a constant expression, and returns how many values it holds when spelled out.
func (c *Verifier) constant(v Value, depth int) uint32 {
	f := c.f
	switch n := &f.nodes[v]; {
	case n.op.IsConstant() && n.op != OpAggregate:
		c.literal(v)
		return 1
	case n.op == OpInvalid || n.op == OpPlaceholder:
		c.fail("a value is used but never defined")
	case n.op == OpParam || n.block != NoBlock:
		c.fail("a constant, or an instruction that was removed, depends on a value that is not constant")
	case n.op == OpPhi || n.op == OpAlloca || n.op.HasSite() || f.Effects(v) != 0:
		c.fail("a %s that was removed is still used", n.op)
	case c.marks[v] != 0:
		return c.marks[v]
	case depth > 2*limit.Nesting: // a level of the input may take two values
		c.fail("a constant is nested too deeply, or contains itself")
	}
	size := uint64(1)
	for _, arg := range f.Args(v) {
		size += uint64(c.constant(arg, depth+1))
	}
	// Copies spell out what is shared, which could take exponential room.
	if size > uint64(len(f.args))+limit.FunctionSize {
		c.fail("a constant holds more than %d values", limit.FunctionSize)
	}
	c.types(v)
	c.marks[v] = uint32(size)
	return c.marks[v]
}

func (c *Verifier) literal(v Value) {
	switch n := &c.f.nodes[v]; {
	case n.op == OpConst && !n.typ.IsScalar():
		c.fail("a number cannot have type %s", n.typ)
	case n.op == OpBytes && !c.isImage(n.typ, c.f.Image(v)):
		c.fail("a string of %d bytes cannot have type %s", len(c.f.Image(v)), n.typ)
	case !n.typ.IsScalar() && !onlyForIntrinsics(n.typ):
		c.valueType(n.typ)
	}
}

func (c *Verifier) isImage(t Type, image string) bool {
	if t.Kind() != ArrayKind {
		return false
	}
	bits := t.Elem().Bits()
	return bits <= 64 && isWholeBytes(bits) && len(image)%(bits/8) == 0 && len(image)/(bits/8) == t.Len()
}

// isWholeBytes reports whether a width is 1, 2, 4... bytes.
func isWholeBytes(bits int) bool { return bits >= 8 && bits&(bits-1) == 0 }

func onlyForIntrinsics(t Type) bool { return t == Token || t == Metadata }

// valueType checks that values of type t can exist.
func (c *Verifier) valueType(t Type) {
	switch {
	case t.IsScalar():
	case !t.IsSized(), t.IsVector() && (t.Len() == 0 || !t.Elem().IsScalar()):
		c.fail("a value cannot have type %s", t)
	case c.f.owner.kind == Function && t.Weight() > limit.ValueScalars:
		c.fail("a value of type %s holds more than %d scalars", t, limit.ValueScalars)
	}
}

func (c *Verifier) paramAttrs(p Param, t Type) {
	switch {
	case !p.Attrs.Has(ByVal):
	case !t.IsPointer():
		c.fail("byval needs a pointer, not %s", t)
	case !p.Pointee.IsSized():
		c.fail("byval needs a type that has a size, not %s", p.Pointee)
	}
}
