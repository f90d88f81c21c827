package ir

const maxAlign = 1 << 32

// address checks the instructions that make addresses, and va_arg.
func (c *Verifier) address(v Value, args []Value) Type {
	f := c.f
	switch op := f.Op(v); op {
	case OpAlloca:
		c.need(op, args[0], Type.IsInt, "an integer count")
		c.sized(op, f.ElemType(v))
		c.alignment(f.Align(v))
		return c.need(op, v, Type.IsPointer, "a pointer as its result")
	case OpGEP:
		return c.gep(f.ElemType(v), args)
	case OpPtrAdd:
		t := c.need(op, args[0], hasPointers, "a pointer")
		if offset := c.need(op, args[1], hasInts, "an integer offset"); lanes(offset) != lanes(t) {
			c.fail("ptradd cannot add %s to %s", offset, t)
		}
		return t
	}
	c.need(OpVAArg, args[0], Type.IsPointer, "a pointer")
	c.valueType(f.Type(v))
	return f.Type(v)
}

func (c *Verifier) sized(op Op, t Type) {
	if !t.IsSized() {
		c.fail("%s needs a type that has a size, not %s", op, t)
	}
}

func (c *Verifier) alignment(align uint64) {
	if align > maxAlign {
		c.fail("an alignment must be at most 2^32")
	}
}

func (c *Verifier) gep(elem Type, args []Value) Type {
	if len(args) == 0 {
		c.fail("getelementptr needs a pointer")
	}
	result := c.need(OpGEP, args[0], hasPointers, "a pointer")
	c.sized(OpGEP, elem)
	for i, index := range args[1:] {
		if t := c.need(OpGEP, index, hasInts, "integer indices"); t.IsVector() {
			if result.IsVector() && result.Len() != t.Len() {
				c.fail("the vectors of getelementptr must have one length, not %d and %d", result.Len(), t.Len())
			}
			result = t.WithScalar(result.Scalar())
		}
		switch {
		case i == 0:
		case elem.Kind() == StructKind:
			elem = elem.Member(c.field(elem, index))
		case elem.Kind() == ArrayKind || elem.IsVector():
			elem = elem.Elem()
		default:
			c.fail("getelementptr has too many indices: %s has no members", elem)
		}
	}
	return result
}

// field returns the field of t that a getelementptr index names.
func (c *Verifier) field(t Type, index Value) int {
	f := c.f
	if f.Op(index) == OpAggregate && f.NumArgs(index) > 0 {
		lanes := f.Args(index)
		index = lanes[0]
		for _, lane := range lanes {
			if lane != index {
				c.fail("getelementptr must name the same field of %s in every lane", t)
			}
		}
	}
	i, ok := f.Uint(index)
	switch {
	case !ok && !f.IsZero(index) || f.Type(index).Scalar() != I32:
		c.fail("getelementptr needs an i32 constant to name a field of %s", t)
	case i >= uint64(t.Len()):
		c.fail("getelementptr: %s has no field %d", t, i)
	}
	return int(i)
}

func (c *Verifier) access(v Value, args []Value) Type {
	f := c.f
	op, a := f.Op(v), f.Access(v)
	c.alignment(max(a.Align, a.SourceAlign))
	c.ordering(op, a)
	if op == OpFence {
		return Void
	}
	c.need(op, args[0], Type.IsPointer, "a pointer")
	switch op {
	case OpLoad:
		c.accessed(op, f.Type(v), a)
		return f.Type(v)
	case OpStore:
		c.accessed(op, f.Type(args[1]), a)
		return Void
	case OpAtomicRMW:
		c.rmw(f.RMW(v), f.Type(args[1]))
		c.accessed(op, f.Type(args[1]), a)
		return f.Type(args[1])
	case OpCmpXchg:
		t := c.commonType(op, args[1:])
		if !t.IsInt() && !t.IsPointer() {
			c.fail("cmpxchg needs integers or pointers, not %s", t)
		}
		c.accessed(op, t, a)
		return Struct(false, t, I1)
	case OpMemSet:
		c.expect(op, "the value", args[1], I8)
	default:
		c.need(op, args[1], Type.IsPointer, "a pointer to copy from")
	}
	c.need(op, args[2], Type.IsInt, "an integer length")
	return Void
}

func (c *Verifier) accessed(op Op, t Type, a Access) {
	c.sized(op, t)
	if a.Order == NotAtomic {
		return
	}
	bits := t.Scalar().Bits()
	if hasPointers(t) {
		bits = 32 // any power of two gives the same answer
	}
	if !isWholeBytes(bits * max(lanes(t), 1)) {
		c.fail("an atomic %s needs a scalar or a vector of 1, 2, 4... bytes, not %s", op, t)
	}
}

// orderings returns the set of orderings that op may have.
func orderings(op Op) uint {
	switch op {
	case OpLoad:
		return 1<<NotAtomic | 1<<Unordered | 1<<Monotonic | 1<<Acquire | 1<<SeqCst
	case OpStore:
		return 1<<NotAtomic | 1<<Unordered | 1<<Monotonic | 1<<Release | 1<<SeqCst
	case OpAtomicRMW, OpCmpXchg:
		return 1<<Monotonic | 1<<Acquire | 1<<Release | 1<<AcqRel | 1<<SeqCst
	case OpFence:
		return 1<<Acquire | 1<<Release | 1<<AcqRel | 1<<SeqCst
	}
	return 1 << NotAtomic
}

func (c *Verifier) ordering(op Op, a Access) {
	switch allowed := orderings(op)>>a.Order&1 != 0; {
	case a.Order > SeqCst || a.Scope > DeviceScope:
		c.fail("%s has an unknown ordering or scope", op)
	case !allowed && a.Order == NotAtomic:
		c.fail("%s needs an ordering", op)
	case !allowed:
		c.fail("%s cannot be %s", op, a.Order)
	case op == OpCmpXchg && a.FailOrder != Monotonic && a.FailOrder != Acquire && a.FailOrder != SeqCst:
		c.fail("the ordering of a cmpxchg that fails must be monotonic, acquire or seq_cst")
	}
}

func (c *Verifier) rmw(op RMW, t Type) {
	var fits bool
	switch {
	case op > RMWFMinimum:
		c.fail("atomicrmw has no operation number %d", uint8(op))
	case op == RMWXchg:
		fits = t.IsScalar()
	case RMWFAdd <= op && op <= RMWFMin || op >= RMWFMaximum:
		fits = hasFloats(t)
	default:
		fits = t.IsInt()
	}
	if !fits {
		c.fail("atomicrmw %s does not apply to %s", op, t)
	}
}
