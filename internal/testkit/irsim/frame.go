package irsim

import (
	"slices"

	"github.com/ptxc/ptxc/ir"
)

// A frame is one call of a function.
type frame struct {
	*thread
	f        *ir.Body
	values   []Value
	objects  []*object // that die with it
	variadic uint64    // the address of its further arguments
	current  ir.Value
	operands []Value // of the current instruction, and of the constants in it
}

func (th *thread) call(f *ir.Body, args []Value, variadic uint64) Value {
	const deepest = 200
	if len(th.frames) > deepest {
		panic(stop{ErrEndless})
	}
	fr := &frame{thread: th, f: f, values: make([]Value, f.NumValues()), variadic: variadic}
	th.frames = append(th.frames, fr)
	for i := range f.NumParams() {
		fr.values[f.Param(i)] = fr.receive(f.Owner().Param(i), f.Type(f.Param(i)), args[i])
	}
	result := fr.run()
	for _, o := range fr.objects {
		o.data, o.poison = nil, nil
	}
	th.frames = th.frames[:len(th.frames)-1]
	return result
}

func (fr *frame) receive(p ir.Param, t ir.Type, arg Value) Value {
	if !p.Attrs.Has(ir.ByVal) {
		return within(p.Range, t, arg)
	}
	size := fr.Layout.Size(p.Pointee)
	copied := fr.onStack(size, max(p.Align, 1))
	fr.move(Uint(copied.base), arg, size)
	return Uint(copied.base)
}

func (fr *frame) onStack(size, align uint64) *object {
	o := fr.allocate(size, align, local)
	fr.objects = append(fr.objects, o)
	return o
}

func (fr *frame) run() Value {
	f := fr.f
	var incoming []Value
	for from, b := ir.NoBlock, ir.Entry; ; {
		incoming = incoming[:0]
		for phi := range f.Phis(b) {
			incoming = append(incoming, fr.value(f.Incoming(phi, from)))
		}
		for v, i := f.First(b), 0; v != f.Last(b); v, i = f.Next(v), i+1 {
			if fr.current = v; i < len(incoming) {
				fr.values[v] = incoming[i]
			} else {
				fr.operands = fr.operands[:0]
				fr.values[v] = fr.execute(v)
			}
			if fr.Steps--; fr.Observe != nil {
				fr.Observe(f, v, fr.values[v])
			}
		}
		if fr.Steps--; fr.Steps < 0 {
			panic(stop{ErrEndless})
		}
		last := f.Last(b)
		if fr.current = last; f.Op(last) != ir.OpRet {
			from, b = b, fr.successor(last)
		} else if f.NumArgs(last) == 0 {
			return Value{}
		} else {
			return within(f.Owner().Result().Range, f.Type(f.Arg(last, 0)), fr.arg(last, 0))
		}
	}
}

func (fr *frame) successor(branch ir.Value) ir.Block {
	targets := fr.f.Blocks(branch)
	switch fr.f.Op(branch) {
	case ir.OpCondBr:
		return targets[1-fr.arg(branch, 0).defined("the condition").Bit(0)]
	case ir.OpSwitch:
		x := fr.arg(branch, 0).defined("the selector")
		for i := 1; i < len(targets); i++ {
			if x.Cmp(fr.arg(branch, i).Bits) == 0 {
				return targets[i]
			}
		}
	case ir.OpUnreachable:
		undefined("unreachable is reached")
	}
	return targets[0]
}

func (fr *frame) arg(v ir.Value, i int) Value { return fr.value(fr.f.Arg(v, i)) }

// args returns a slice that lasts until the next instruction.
func (fr *frame) args(v ir.Value) []Value {
	first := len(fr.operands)
	for i := range fr.f.NumArgs(v) {
		fr.operands = append(fr.operands[:first+i], fr.arg(v, i)) // a constant's own operands come and go
	}
	return fr.operands[first:]
}

func (fr *frame) value(v ir.Value) Value {
	f := fr.f
	if f.BlockOf(v) != ir.NoBlock || f.Op(v) == ir.OpParam {
		return fr.values[v]
	}
	if known := fr.values[v]; known.Bits == nil && known.Members == nil {
		fr.values[v] = fr.constant(v)
	}
	return fr.values[v]
}

func (fr *frame) constant(v ir.Value) Value {
	switch f, t := fr.f, fr.f.Type(v); f.Op(v) {
	case ir.OpConst:
		return Value{Bits: f.Big(v)}
	case ir.OpZero:
		return fr.filled(t, 0)
	case ir.OpUndef:
		return fr.undef(t)
	case ir.OpGlobal:
		return Uint(fr.addressOf(f.Global(v)))
	case ir.OpBytes:
		return fr.read(&object{data: []byte(f.Image(v))}, 0, t)
	}
	return fr.execute(v)
}

func (fr *frame) execute(v ir.Value) Value {
	f, t := fr.f, fr.f.Type(v)
	switch op, args := f.Op(v), fr.args(v); op {
	case ir.OpAggregate, ir.OpBuild:
		return Value{Members: slices.Clone(args)}
	case ir.OpExtractValue:
		return args[0].Members[f.Index(v)]
	case ir.OpInsertValue:
		return args[0].with(f.Index(v), args[1])
	case ir.OpExtractElement:
		if i, ok := args[1].index(len(args[0].Members)); ok {
			return args[0].Members[i]
		}
		return Value{}
	case ir.OpInsertElement:
		if i, ok := args[2].index(t.Len()); ok {
			return args[0].with(i, args[1])
		}
		return poison(t)
	case ir.OpShuffle:
		both := slices.Concat(args[0].Members, args[1].Members)
		return generate(t, func(lane int) Value {
			if i, ok := args[2].Members[lane].index(len(both)); ok && f.Op(f.Member(f.Arg(v, 2), lane)) != ir.OpUndef {
				return both[i]
			}
			return fr.undef(t.Elem())
		})
	case ir.OpSelect:
		return choose(t, args[0], args[1], args[2])
	case ir.OpFreeze:
		return fr.freeze(t, args[0])
	case ir.OpBitcast:
		return fr.bitcast(args[0], f.Type(f.Arg(v, 0)), t)
	case ir.OpSAddOverflow, ir.OpUAddOverflow, ir.OpSSubOverflow, ir.OpUSubOverflow, ir.OpSMulOverflow, ir.OpUMulOverflow:
		return generate(t, func(i int) Value {
			width := t.Member(0).Scalar().Bits()
			return lanewise(t.Member(i), args, func(x []Value) Value { return withOverflow(op, width, x)[i] })
		})
	case ir.OpCall:
		return fr.annotated(v, fr.callSite(v, args))
	case ir.OpIntrinsic:
		return fr.annotated(v, fr.intrinsic(v, args))
	case ir.OpAsm:
		unsupported("inline assembly")
	default:
		if op == ir.OpAlloca || op == ir.OpVAArg || op.HasAccess() || op == ir.OpFence {
			return fr.annotated(v, fr.access(v, args))
		}
		return lanewise(t, args, func(x []Value) Value { return fr.scalar(v, x) })
	}
	return Value{}
}

// scalar computes one lane.
func (fr *frame) scalar(v ir.Value, args []Value) Value {
	f, op := fr.f, fr.f.Op(v)
	from, to := f.Type(f.Arg(v, 0)).Scalar(), f.Type(v).Scalar()
	switch {
	case op == ir.OpGEP || op == ir.OpPtrAdd:
		return fr.offset(v, args)
	case from.IsFloat() || to.IsFloat():
		return floatOperation(f, v, args)
	}
	return integerOperation(f, v, fr.Layout.Bits(from), fr.Layout.Bits(to), args)
}

// annotated makes a result poison where it breaks the promises of the instruction's metadata.
func (fr *frame) annotated(v ir.Value, result Value) Value {
	meta := fr.f.Meta(v)
	if meta == nil {
		return result
	}
	if p := result.Bits; p != nil && (meta.Pointer.NonNull && p.Sign() == 0 || p.Uint64()%max(meta.Pointer.Align, 1) != 0) {
		return Value{}
	}
	return within(meta.Range, fr.f.Type(v), result)
}

func (fr *frame) callSite(v ir.Value, args []Value) Value {
	last, site := len(args)-1, fr.f.Site(v)
	o := fr.objectAt(args[last].defined("the callee").Uint64())
	if o == nil || o.function == nil {
		undefined("the callee is no function")
	}
	body, err := o.function.Load()
	switch fixed := len(site.Type.Params()); {
	case err != nil:
		panic(stop{err})
	case body == nil:
		return fr.external(o.function.Name(), args[:last])
	case site.Type != o.function.Type():
		undefined("the call has another type than @%s", o.function.Name())
	case site.Type.IsVariadic():
		return fr.call(body, args[:fixed], fr.packVariadic(v, fixed, args[:last]))
	}
	return fr.call(body, args[:last], 0)
}

func (fr *frame) external(name string, args []Value) Value {
	if fr.External == nil {
		unsupported(name)
	}
	return fr.External(name, args)
}
