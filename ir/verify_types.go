package ir

// types checks the operands and the result of an instruction or of a constant with operands.
func (c *Verifier) types(v Value) {
	f := c.f
	n, args := &f.nodes[v], f.Args(v)
	if arity := n.op.Arity(); arity >= 0 && arity != len(args) {
		c.fail("%s takes %d operands, not %d", n.op, arity, len(args))
	}
	if want := c.resultType(v, args); want != n.typ {
		c.fail("this %s gives %s, not %s", n.op, want, n.typ)
	}
	if !n.typ.IsScalar() && n.typ != Void && (n.op != OpIntrinsic || n.typ != Token) {
		c.valueType(n.typ)
	}
}

// resultType checks the operands of v, and returns the type that v must have.
func (c *Verifier) resultType(v Value, args []Value) Type {
	f := c.f
	switch op := f.Op(v); {
	case op.has(onInts | onFloats):
		return c.arithmetic(op, args)
	case op.IsConversion():
		c.conversion(op, f.Type(args[0]), f.Type(v))
		return f.Type(v)
	case op.HasAccess():
		return c.access(v, args)
	case op.HasSite():
		return c.call(v)
	case op.IsTerminator():
		c.terminator(v, args)
		return Void
	case op >= OpAlloca:
		return c.address(v, args)
	case op >= OpExtractElement || op == OpAggregate:
		return c.composite(v, args)
	case op >= OpICmp:
		return c.choice(v, args)
	}
	c.fail("a %s cannot stand in a block", f.Op(v))
	return Void
}

// expect checks that the operand arg of op, whose role is what, has the type want.
func (c *Verifier) expect(op Op, what string, arg Value, want Type) {
	if t := c.f.Type(arg); t != want {
		c.fail("%s: %s must have type %s, not %s", op, what, want, t)
	}
}

// need checks that the operand arg of op has a type for which is holds, and returns that type.
func (c *Verifier) need(op Op, arg Value, is func(Type) bool, what string) Type {
	t := c.f.Type(arg)
	if !is(t) {
		c.fail("%s needs %s, not %s", op, what, t)
	}
	return t
}

func hasInts(t Type) bool     { return t.Scalar().IsInt() }
func hasFloats(t Type) bool   { return t.Scalar().IsFloat() }
func hasPointers(t Type) bool { return t.Scalar().IsPointer() }

// lanes returns the length of a vector, and 0 for any other type.
func lanes(t Type) int {
	if t.IsVector() {
		return t.Len()
	}
	return 0
}

func (c *Verifier) commonType(op Op, args []Value) Type {
	t := c.f.Type(args[0])
	for _, arg := range args[1:] {
		if other := c.f.Type(arg); other != t {
			c.fail("the operands of %s must have one type, not %s and %s", op, t, other)
		}
	}
	return t
}

func (c *Verifier) arithmetic(op Op, args []Value) Type {
	t := c.commonType(op, args)
	switch {
	case op.has(onInts) && !hasInts(t):
		c.fail("%s needs integers, not %s", op, t)
	case op.has(onFloats) && !hasFloats(t):
		c.fail("%s needs floating-point operands, not %s", op, t)
	case op == OpBSwap && t.Scalar().Bits()%16 != 0:
		c.fail("bswap needs an even number of bytes, not %s", t)
	case op.has(overflows):
		return Struct(false, t, t.WithScalar(I1))
	}
	return t
}

func (c *Verifier) conversion(op Op, from, to Type) {
	if !canConvert(op, from, to) {
		c.fail("%s cannot convert %s to %s", op, from, to)
	}
}

func canConvert(op Op, from, to Type) bool {
	x, y := from.Scalar(), to.Scalar()
	if op == OpBitcast {
		m, n := max(lanes(from), 1), max(lanes(to), 1)
		return x.IsPointer() && x == y && m == n || x.Bits() != 0 && m*x.Bits() == n*y.Bits()
	}
	if lanes(from) != lanes(to) {
		return false
	}
	switch op {
	case OpTrunc:
		return x.IsInt() && y.IsInt() && x.Bits() > y.Bits()
	case OpZExt, OpSExt:
		return x.IsInt() && y.IsInt() && x.Bits() < y.Bits()
	case OpFPTrunc:
		return x.IsFloat() && y.IsFloat() && x.Bits() > y.Bits()
	case OpFPExt:
		return x.IsFloat() && y.IsFloat() && x.Bits() < y.Bits()
	case OpUIToFP, OpSIToFP:
		return x.IsInt() && y.IsFloat()
	case OpPtrToInt:
		return x.IsPointer() && y.IsInt()
	case OpIntToPtr:
		return x.IsInt() && y.IsPointer()
	case OpAddrSpaceCast:
		return x.IsPointer() && y.IsPointer() && x != y
	}
	return x.IsFloat() && y.IsInt()
}

// choice checks comparisons, and the instructions that pass on one of their operands.
func (c *Verifier) choice(v Value, args []Value) Type {
	f := c.f
	switch op := f.Op(v); op {
	case OpICmp, OpFCmp:
		return c.comparison(op, f.Pred(v), c.commonType(op, args))
	case OpSelect:
		t := c.commonType(op, args[1:])
		if f.Type(args[0]) != I1 {
			c.expect(op, "the condition", args[0], t.WithScalar(I1))
		}
		return t
	case OpPhi:
		c.valueType(f.Type(v))
		for _, arg := range args {
			c.expect(op, "each value", arg, f.Type(v))
		}
		return f.Type(v)
	}
	return f.Type(args[0])
}

func (c *Verifier) comparison(op Op, p Pred, t Type) Type {
	switch {
	case op == OpICmp && !hasInts(t) && !hasPointers(t):
		c.fail("icmp needs integers or pointers, not %s", t)
	case op == OpFCmp && !hasFloats(t):
		c.fail("fcmp needs floating-point operands, not %s", t)
	case op == OpICmp && (p < EQ || p > SLE), op == OpFCmp && !p.IsFloat():
		c.fail("%s has no predicate number %d", op, uint8(p))
	}
	return t.WithScalar(I1)
}

// composite checks what builds vectors and aggregates or takes them apart.
func (c *Verifier) composite(v Value, args []Value) Type {
	f := c.f
	switch op := f.Op(v); op {
	case OpExtractElement, OpInsertElement:
		t := c.need(op, args[0], Type.IsVector, "a vector")
		c.need(op, args[len(args)-1], Type.IsInt, "an integer index")
		if op == OpExtractElement {
			return t.Elem()
		}
		c.expect(op, "the new lane", args[1], t.Elem())
		return t
	case OpExtractValue, OpInsertValue:
		t, i := c.need(op, args[0], Type.IsAggregate, "a struct or an array"), f.Index(v)
		if uint(i) >= uint(t.Len()) {
			c.fail("%s: %s has no member %d", op, t, i)
		}
		if op == OpExtractValue {
			return t.Member(i)
		}
		c.expect(op, "the new member", args[1], t.Member(i))
		return t
	case OpShuffle:
		c.commonType(op, args[:2])
		return c.shuffle(c.need(op, args[0], Type.IsVector, "vectors"), args[2])
	}
	c.members(f.Type(v), args)
	return f.Type(v)
}

func (c *Verifier) members(t Type, members []Value) {
	if !t.IsVector() && !t.IsAggregate() || t.Len() != len(members) {
		c.fail("a list of %d members cannot have type %s", len(members), t)
	}
	for i, member := range members {
		if got := c.f.Type(member); got != t.Member(i) {
			c.fail("member %d of %s cannot have type %s", i, t, got)
		}
	}
}

func (c *Verifier) shuffle(t Type, mask Value) Type {
	f := c.f
	if !f.Op(mask).IsConstant() || !f.Type(mask).IsVector() || f.Type(mask).Elem() != I32 {
		c.fail("the mask of shufflevector must be a constant vector of i32")
	}
	for _, lane := range f.Args(mask) {
		if i, ok := f.Uint(lane); f.Op(lane) != OpUndef && (!ok || i >= 2*uint64(t.Len())) {
			c.fail("each lane of the mask of shufflevector must be a number below %d, or poison", 2*t.Len())
		}
	}
	return Vector(f.Type(mask).Len(), t.Elem())
}

func (c *Verifier) terminator(v Value, args []Value) {
	f := c.f
	op, targets := f.Op(v), 0
	switch op {
	case OpBr:
		targets = 1
	case OpCondBr:
		targets = 2
		c.expect(op, "the condition", args[0], I1)
	case OpSwitch:
		targets = len(args)
		c.cases(v, args)
	case OpRet:
		c.ret(args)
	}
	if len(f.Blocks(v)) != targets {
		c.fail("this %s needs %d targets, not %d", op, targets, len(f.Blocks(v)))
	}
}

func (c *Verifier) cases(v Value, args []Value) {
	if len(args) == 0 {
		c.fail("switch needs a value")
	}
	t := c.need(OpSwitch, args[0], Type.IsInt, "an integer")
	for _, arg := range args[1:] {
		c.expect(OpSwitch, "each case", arg, t)
		if c.f.Op(arg) != OpConst {
			c.fail("each case of a switch must be a number")
		}
		if c.marks[arg] == uint32(v) {
			c.fail("the switch has the case %s twice", c.f.Big(arg))
		}
		c.marks[arg] = uint32(v)
	}
}

func (c *Verifier) ret(args []Value) {
	got := Void
	if len(args) > 0 {
		got = c.f.Type(args[0])
	}
	if want := c.f.owner.typ.Result(); got != want || len(args) > 1 {
		c.fail("ret gives %s, but @%s returns %s", got, c.f.owner.name, want)
	}
}
