package ir

import "strings"

// call checks a call of any kind against the type of its site, which the callee's may differ from.
func (c *Verifier) call(v Value) Type {
	f := c.f
	op, site := f.Op(v), f.Site(v)
	if site.Type.Kind() != FuncKind {
		c.fail("a call needs a function type, not %s", site.Type)
	}
	if op == OpCall {
		if f.NumArgs(v) == 0 {
			c.fail("a call needs a function")
		}
		c.need(op, f.Arg(v, f.NumArgs(v)-1), Type.IsPointer, "a pointer to a function")
	}
	args, params := f.CallArgs(v), site.Type.Params()
	if len(args) < len(params) || len(args) > len(params) && !site.Type.IsVariadic() {
		c.fail("the call has %d arguments, but its type %s takes %d", len(args), site.Type, len(params))
	}
	callee := f.Callee(v)
	for i, arg := range args {
		t := f.Type(arg)
		if i < len(params) && t != params[i] {
			c.fail("argument %d has type %s, but the type of the call asks for %s", i+1, t, params[i])
		}
		if op != OpIntrinsic || !onlyForIntrinsics(t) {
			c.valueType(t)
		}
		c.paramAttrs(site.Param(i), t)
		if callee != nil && callee.typ == site.Type {
			c.paramAttrs(callee.Param(i), t)
		}
	}
	switch op {
	case OpAsm:
		c.constraints(site, len(args))
	case OpIntrinsic:
		c.fact(v, site, args)
	}
	return site.Type.Result()
}

// constraints checks that inline assembly has a constraint for each result and each argument.
func (c *Verifier) constraints(site *Site, args int) {
	outputs, inputs := 0, 0
	for constraint := range strings.SplitSeq(site.Constraints, ",") {
		switch {
		case constraint == "" || constraint[0] == '~':
		case constraint[0] == '=' && !strings.Contains(constraint, "*"):
			outputs++
		default:
			inputs++
		}
	}
	results := 1
	switch result := site.Type.Result(); {
	case result == Void:
		results = 0
	case result.Kind() == StructKind:
		results = result.Len()
	}
	if outputs != results || inputs != args {
		c.fail("the constraints %q name %d outputs and %d inputs, but the inline assembly has %d and %d",
			site.Constraints, outputs, inputs, results, args)
	}
}
