package llir

import (
	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	md "github.com/llir/llvm/ir/metadata"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/internal/read/metadata"
	"github.com/ptxc/ptxc/ir"
)

func (c *converter) call(b ir.Builder, call *ll.InstCall) ir.Value {
	var attrs funcAttrs
	c.addFuncAttrs(&attrs, call.FuncAttrs)
	site := &ir.Site{Result: paramAttrs(c, call.ReturnAttrs, nil)}
	op, callee := ir.OpCall, ir.None
	if asm, ok := call.Callee.(*ll.InlineAsm); ok {
		op, site.Name, site.Constraints = ir.OpAsm, asm.Asm, asm.Constraint
		attrs.attrs |= build.When(asm.SideEffect, ir.SideEffect)
	} else if f, ok := call.Callee.(*ll.Func); ok && intrinsic.IsName(f.GlobalName) {
		op, site.Name = ir.OpIntrinsic, f.GlobalName
		c.addFuncAttrs(&attrs, f.FuncAttrs)
	} else {
		callee = c.value(call.Callee)
	}
	if site.Attrs = attrs.attrs; op == ir.OpIntrinsic {
		intrinsic.Describe(site, intrinsic.Lookup(site.Name))
	}

	signature := signatureOf(call.Callee)
	args := c.arguments(site, call.Args, signature)
	if signature != nil {
		site.Type = c.typ(signature)
	} else {
		site.Type = c.impliedSignature(call.Typ, args)
	}
	switch op {
	case ir.OpCall:
		args = append(args, callee)
	case ir.OpIntrinsic:
		c.facts(b, intrinsic.OfSite(site).ID, call)
	}
	return c.checked(c.scratch.Call(b, &build.Call{Op: op, Site: site, Flags: flags(call.FastMathFlags), Args: args}))
}

// facts adds what a call to an intrinsic says in its operand bundles or its metadata.
func (c *converter) facts(b ir.Builder, callee intrinsic.ID, call *ll.InstCall) {
	switch {
	case callee == intrinsic.Assume:
		for _, bundle := range call.OperandBundles {
			operands := make([]ir.Value, len(bundle.Inputs))
			for i, input := range bundle.Inputs {
				operands[i] = c.value(input)
			}
			build.AssumeBundle(b, bundle.Tag, operands)
		}
	case callee.IsDebugRecord() && c.Debug != nil:
		c.debugCall(b, callee, call)
	case callee == intrinsic.DeclareScope && len(call.Args) == 1:
		c.metadata.DeclareScopes(b, c.nodeArgument(call.Args[0]))
	}
}

// nodeArgument returns the metadata node that an argument is, or nil.
func (c *converter) nodeArgument(arg value.Value) *metadata.Node {
	if wrapped, ok := arg.(*md.Value); ok {
		return c.operand("", wrapped).Node
	}
	return nil
}

// arguments also notes in site their attributes, and the first that is a metadata string.
func (c *converter) arguments(site *ir.Site, list []value.Value, signature *types.FuncType) []ir.Value {
	args, params := make([]ir.Value, len(list), len(list)+1), make([]ir.Param, len(list))
	for i, arg := range list {
		var t types.Type
		if signature != nil && i < len(signature.Params) {
			t = signature.Params[i]
		}
		if attributed, ok := arg.(*ll.Arg); ok {
			arg, params[i] = attributed.Value, paramAttrs(c, attributed.Attrs, t)
		}
		if pointer, ok := t.(*types.PointerType); ok && params[i].Pointee == ir.Void && build.IsIndirect(site, i) {
			params[i].Pointee = c.typ(pointer.ElemType) // before LLVM 14 there was no elementtype
		}
		wrapped, isMetadata := arg.(*md.Value)
		if !isMetadata {
			args[i] = c.value(arg)
			continue
		}
		if text, ok := wrapped.Value.(*md.String); ok && site.Metadata == "" {
			site.Metadata = text.Value
		}
		args[i] = c.f.Undef(ir.Metadata)
	}
	site.Params = build.TrimParams(params)
	return args
}

func (c *converter) impliedSignature(result types.Type, args []ir.Value) ir.Type {
	params := make([]ir.Type, len(args))
	for i, arg := range args {
		params[i] = c.f.Type(arg)
	}
	t, err := build.FuncType(c.Types, c.typ(result), params, false)
	c.check(err)
	return t
}

// signatureOf returns the type of function that a callee points to, or nil if no field tells.
func signatureOf(callee value.Value) *types.FuncType {
	var t types.Type
	switch v := callee.(type) {
	case *ll.Func:
		return v.Sig
	case *ll.Alias:
		t = v.Typ
	case *ll.InlineAsm:
		t = v.Typ
	case *ll.Param:
		t = v.Typ
	case *ll.InstLoad:
		t = v.ElemType
	case *ll.InstVAArg:
		t = v.ArgType
	case *ll.InstBitCast:
		t = v.To
	case *ll.InstIntToPtr:
		t = v.To
	case *ll.InstAddrSpaceCast:
		t = v.To
	case *ll.InstPhi:
		t = v.Typ
	case *ll.InstSelect:
		t = v.Typ
	case *ll.InstFreeze:
		t = v.Typ
	case *ll.InstCall:
		t = v.Typ
	case *ll.InstExtractValue:
		t = v.Typ
	case *ll.InstExtractElement:
		t = v.Typ
	case *constant.ExprBitCast:
		t = v.To
	case *constant.ExprIntToPtr:
		t = v.To
	case *constant.ExprAddrSpaceCast:
		t = v.To
	}
	if pointer, ok := t.(*types.PointerType); ok {
		t = pointer.ElemType
	}
	signature, _ := t.(*types.FuncType)
	return signature
}
