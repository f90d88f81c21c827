package irsim

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/ptxc/ptxc/ir"
)

var reductions = map[string]ir.Op{
	"add": ir.OpAdd, "mul": ir.OpMul, "and": ir.OpAnd, "or": ir.OpOr, "xor": ir.OpXor,
	"smin": ir.OpSMin, "smax": ir.OpSMax, "umin": ir.OpUMin, "umax": ir.OpUMax,
}

var spaceNames = map[string]ir.Space{"global": global, "shared": shared, "const": constant, "local": local}

func (fr *frame) intrinsic(v ir.Value, args []Value) Value {
	site, t := fr.f.Site(v), fr.f.Type(v)
	name := strings.TrimPrefix(site.Name, "llvm.")
	is := func(prefix string) bool { return strings.HasPrefix(name+".", prefix+".") }
	switch words := strings.Split(name, "."); {
	case is("nvvm"):
		return fr.gpuIntrinsic(site.Name, args)
	case is("experimental.noalias.scope.decl"), is("va_end"):
	case is("trap"):
		undefined("the program traps")
	case is("assume.pointer"):
		if meta := fr.f.Meta(v); meta != nil && fr.annotated(v, args[0]).isPoison() {
			undefined("an assumption about a pointer is false")
		}
	case is("assume"):
		if args[0].defined("an assumption").Sign() == 0 {
			undefined("an assumption is false")
		}
	case is("lifetime"):
		if o := fr.objectAt(args[0].defined("the slot").Uint64()); o != nil {
			o.data, o.poison, o.isDormant = bytes.Repeat([]byte{fr.Junk}, len(o.data)), nil, is("lifetime.end")
		}
	case is("va_start"):
		fr.store(args[0], ir.Ptr, Uint(fr.variadic))
	case is("va_copy"):
		fr.store(args[0], ir.Ptr, fr.load(args[1], ir.Ptr))
	case is("arithmetic.fence"):
		return args[0]
	case is("ptrmask"):
		return reduce(ir.OpAnd, fr.Layout.Bits(t), args)
	case is("vector.reduce") && t.IsInt():
		return reduce(reductions[words[2]], t.Bits(), args[0].Members)
	default:
		return fr.external(site.Name, args)
	}
	return Value{}
}

func reduce(op ir.Op, width int, lanes []Value) Value {
	if slices.ContainsFunc(lanes, Value.isPoison) {
		return Value{}
	}
	total := lanes[0]
	for _, lane := range lanes[1:] {
		total = number(exact(op, width, []Value{total, lane}, integerRules[op].signed), width)
	}
	return total
}

func (fr *frame) gpuIntrinsic(fullName string, args []Value) Value {
	name := strings.TrimPrefix(fullName, "llvm.nvvm.")
	switch strings.TrimPrefix(name, "read.ptx.sreg.") {
	case "tid.x":
		return Uint(uint64(fr.index))
	case "ntid.x":
		return Uint(uint64(fr.count))
	case "tid.y", "tid.z", "ctaid.x", "ctaid.y", "ctaid.z":
		return Uint(0)
	case "ntid.y", "ntid.z", "nctaid.x", "nctaid.y", "nctaid.z":
		return Uint(1)
	case "barrier.cta.sync.aligned.all", "barrier.cta.sync.all":
		if args[0].defined("the barrier").Uint64() > 15 {
			undefined("a block has only 16 barriers")
		}
		fr.barrier()
		return Value{}
	case "rcp.approx.ftz.f", "rcp.approx.ftz.d", "rsqrt.approx.ftz.f", "rsqrt.approx.ftz.d":
		return approximate(strings.HasPrefix(name, "rsqrt"), strings.HasSuffix(name, ".d"), args[0])
	case "exit":
		panic(stop{})
	}
	if space, ok := spaceNames[strings.TrimPrefix(name, "isspacep.")]; ok {
		if args[0].isPoison() {
			return Value{}
		}
		o := fr.objectAt(args[0].Bits.Uint64())
		return truth(o != nil && o.space == space)
	}
	return fr.external(fullName, args)
}

// approximate gives the reciprocal of a float or a double, or of its root. It flushes subnormals, and of a double it
// sees and gives only the upper word.
func approximate(ofRoot, isDouble bool, arg Value) Value {
	if arg.isPoison() {
		return Value{}
	}
	const upper = math.MaxUint32 << 32
	x, leastNormal := float64(math.Float32frombits(uint32(arg.Bits.Uint64()))), 0x1p-126
	if isDouble {
		x, leastNormal = math.Float64frombits(arg.Bits.Uint64()&upper), 0x1p-1022
	}
	flush := func(x float64) float64 {
		if math.Abs(x) < leastNormal {
			return math.Copysign(0, x)
		}
		return x
	}
	if x = flush(x); ofRoot {
		x = math.Sqrt(x)
	}
	if x = flush(1 / x); isDouble {
		return Uint(math.Float64bits(x) & upper)
	}
	return Uint(uint64(math.Float32bits(float32(x))))
}
