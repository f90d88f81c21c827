package upgrade

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ptxc/ptxc/ir"
)

// A constant stands for an immediate among the parameter types of a test.
type constant struct {
	t ir.Type
	n uint64
}

func param(t ir.Type) constant { return constant{t, variable} }

const variable = 1 << 63

var (
	i16, i32, i64 = param(ir.I16), param(ir.I32), param(ir.I64)
	f32, f64      = param(ir.Float), param(ir.Double)
	ptr           = param(ir.Ptr)
	no, yes       = constant{ir.I1, 0}, constant{ir.I1, 1}
)

// upgraded returns a function that holds just the upgraded call, and its result.
func upgraded(site ir.Site, result ir.Type, operands ...constant) (*ir.Body, ir.Value, error) {
	var types []ir.Type
	for _, operand := range operands {
		types = append(types, operand.t)
	}
	site.Type = ir.Func(result, types, false)
	f := ir.NewBody(new(ir.Module).Add(ir.Function, "f", site.Type, 0))
	var args []ir.Value
	for i, operand := range operands {
		if args = append(args, f.Param(i)); operand.n != variable {
			args[i] = f.Const(operand.t, operand.n)
		}
	}
	v, err := Call(f.AtEnd(f.NewBlock()), &site, 0, args)
	return f, v, err
}

// outline names the instructions of f, or else says what the result v is.
func outline(f *ir.Body, v ir.Value) string {
	var names []string
	for v := range f.AllInstrs() {
		if names = append(names, f.Op(v).String()); f.Op(v) == ir.OpIntrinsic {
			names[len(names)-1] = fmt.Sprintf("%s/%d", f.Site(v).Name, f.NumArgs(v))
		}
	}
	switch n, isConstant := f.Int(v); {
	case names != nil || v == ir.None:
		return strings.Join(names, " ")
	case isConstant:
		return fmt.Sprint(n)
	}
	return f.Op(v).String()
}

func TestCall(t *testing.T) {
	v4f32, v4i1 := param(ir.Vector(4, ir.Float)), param(ir.Vector(4, ir.I1))
	const wrong = "error"
	for _, test := range []struct {
		name     string
		result   ir.Type
		operands []constant
		want     string
	}{
		{"roundeven.v4f32", v4f32.t, []constant{v4f32}, "rint"},
		{"abs.i32", ir.I32, []constant{i32, yes}, "abs"},
		{"umul.with.overflow.i64", ir.Struct(false, ir.I64, ir.I1), []constant{i64, i64}, "umul.with.overflow"},
		{"fptoui.sat.i16.f64", ir.I16, []constant{f64}, "fptoui.sat"},
		{"convert.from.fp16.f32", ir.Float, []constant{i16}, "bitcast fpext"},
		{"memmove.p0s_struct.a.b.p0i8.i64", ir.Void, []constant{ptr, ptr, i64, no}, "memmove"},
		{"lifetime.start.p0i8", ir.Void, []constant{{ir.I64, 4}, ptr}, "llvm.lifetime.start.p0/1"},
		{"expect.i64", ir.I64, []constant{i64, {ir.I64, 1}}, "parameter"},
		{"is.constant.i32", ir.I1, []constant{i32}, "0"},
		{"objectsize.i64.p0", ir.I64, []constant{ptr, no, yes, no}, "-1"},
		{"objectsize.i64.p0", ir.I64, []constant{ptr, yes, yes, no}, "0"},
		{"ubsantrap", ir.Void, []constant{{ir.I8, 3}}, "llvm.trap/0"},
		{"experimental.vector.reduce.v2.fadd.f32.v4f32", ir.Float, []constant{f32, v4f32}, "llvm.vector.reduce.fadd.v4f32/2"},
		{"masked.load.v4f32.p0v4f32", v4f32.t, []constant{ptr, {ir.I32, 4}, v4i1, v4f32}, "llvm.masked.load.v4f32.p0/3"},

		{"nvvm.mulhi.us", ir.I16, []constant{i16, i16}, "umulhi"},
		{"nvvm.max.ll", ir.I64, []constant{i64, i64}, "smax"},
		{"nvvm.clz.ll", ir.I32, []constant{i64}, "ctlz trunc"},
		{"nvvm.ull2f.rn", ir.Float, []constant{i64}, "uitofp"},
		{"nvvm.ull2f.rz", ir.Float, []constant{i64}, "llvm.nvvm.ull2f.rz/1"},
		{"nvvm.round.d", ir.Double, []constant{f64}, "rint"},
		{"nvvm.rcp.rn.d", ir.Double, []constant{f64}, "fdiv"},
		{"nvvm.mul.rn.d", ir.Double, []constant{f64, f64}, "llvm.nvvm.mul.rn.d/2"},
		{"nvvm.fma.rn.f", ir.Float, []constant{f32, f32, f32}, "llvm.nvvm.fma.rn.f/3"},
		{"nvvm.ex2.approx.ftz.f", ir.Float, []constant{f32}, "llvm.nvvm.ex2.approx.ftz.f32/1"},
		{"nvvm.rotate.right.b64", ir.I64, []constant{i64, i32}, "zext fshr"},
		{"nvvm.ptr.gen.to.shared.p3i8.p0i8", ir.Pointer(3), []constant{ptr}, "addrspacecast"},
		{"nvvm.ldg.global.f.f32.p0f32", ir.Float, []constant{ptr, {ir.I32, 4}}, "addrspacecast load"},
		{"nvvm.atomic.load.inc.32.p0i32", ir.I32, []constant{ptr, i32}, "atomicrmw"},
		{"nvvm.barrier0.or", ir.I32, []constant{i32}, "icmp llvm.nvvm.barrier.cta.red.or.aligned.all/2 zext"},
		{"nvvm.match.any.sync.i64", ir.I64, []constant{i32, i64}, "llvm.nvvm.match.any.sync.i64/2 zext"},
		{"nvvm.atomic.or.gen.i.cta.i32.p3i32", ir.I32, []constant{param(ir.Pointer(3)), i32}, "addrspacecast llvm.nvvm.atomic.or.gen.i.cta/2"},
		{"nvvm.read.ptx.sreg.warpsize", ir.I32, nil, "32"},
		{"nvvm.cp.async.bulk.tensor.g2s.tile.1d", ir.Void, []constant{ptr, ptr, ptr, i32, i16, i64, no, no},
			"llvm.nvvm.cp.async.bulk.tensor.g2s.tile.1d/9"},

		{"sqrt.f32", ir.Float, []constant{f64}, wrong},
		{"sqrt.i32", ir.I32, []constant{i32}, wrong},
		{"fma.f32", ir.Float, []constant{f32}, wrong},
		{"ctlz.i32", ir.I32, []constant{i32, param(ir.I1)}, wrong},
		{"bswap.i8", ir.I8, []constant{param(ir.I8)}, wrong},
		{"sadd.with.overflow.i32", ir.I32, []constant{i32, i32}, wrong},
		{"memset.p0.i64", ir.Void, []constant{ptr, i32, i64, no}, wrong},
		{"memcpy", ir.Void, nil, wrong},
		{"expect.i64", ir.I64, nil, wrong},
		{"nvvm.mulhi.i", ir.I32, []constant{i32, i64}, wrong},
		{"nvvm.ldg.global.i.i32.p0", ir.I32, []constant{ptr, {ir.I32, 3}}, wrong},
	} {
		got := wrong
		if f, v, err := upgraded(ir.Site{Name: "llvm." + test.name}, test.result, test.operands...); err == nil {
			got = outline(f, v)
			if test.result != ir.Void && f.Type(v) != test.result {
				t.Errorf("%s gives a %v", test.name, f.Type(v))
			}
		}
		if got != test.want {
			t.Errorf("%s gives %q, want %q", test.name, got, test.want)
		}
	}
}

func TestOperandsBecomeFlags(t *testing.T) {
	site := ir.Site{Name: "llvm.memcpy.inline.p0.p0.i64", Params: []ir.Param{{}, {Align: 8}}}
	f, _, _ := upgraded(site, ir.Void, ptr, ptr, i64, yes)
	if v := f.First(ir.Entry); f.Access(v) != (ir.Access{Align: 1, SourceAlign: 8}) || f.Flags(v) != ir.Volatile {
		t.Errorf("memcpy has the access %+v and the flags %b", f.Access(v), f.Flags(v))
	}
	if f, v, _ := upgraded(ir.Site{Name: "llvm.cttz.i64"}, ir.I64, i64, yes); f.Flags(v) != ir.ZeroPoison {
		t.Errorf("cttz has the flags %b", f.Flags(v))
	}
	if f, v, _ := upgraded(ir.Site{Name: "llvm.sin.f32"}, ir.Float, f32); f.Effects(v) != 0 {
		t.Errorf("sin has the effects %b", f.Effects(v))
	}
}

func TestOpaqueName(t *testing.T) {
	for name, want := range map[string]string{
		"llvm.ptrmask.p1f32.i64":                 "llvm.ptrmask.p1.i64",
		"llvm.masked.gather.v4i8.v4p0i8":         "llvm.masked.gather.v4i8.v4p0",
		"llvm.x.p0p3s_struct.a.bs.p101i8":        "llvm.x.p0.p101",
		"llvm.nvvm.tcgen05.cp.b4x16_p64.cg1":     "llvm.nvvm.tcgen05.cp.b4x16_p64.cg1",
		"llvm.nvvm.read.ptx.sreg.pm0":            "llvm.nvvm.read.ptx.sreg.pm0",
		"llvm.nvvm.sust.p.1d.v2i16.trap":         "llvm.nvvm.sust.p.1d.v2i16.trap",
		"llvm.nvvm.atomic.add.gen.i.cta.i32.p0.": "llvm.nvvm.atomic.add.gen.i.cta.i32.p0.",
	} {
		if got := opaqueName(name); got != want {
			t.Errorf("opaqueName(%s) = %s, want %s", name, got, want)
		}
	}
}

func TestAnnotation(t *testing.T) {
	g := new(ir.Module).Add(ir.Function, "k", ir.Func(ir.I32, []ir.Type{ir.Ptr, ir.Ptr}, false), 0)
	Annotation(g, "kernel", []uint64{1})
	Annotation(g, "maxntidz", []uint64{4})
	Annotation(g, "maxntidx", []uint64{64})
	Annotation(g, "cluster_dim_y", []uint64{2})
	Annotation(g, "rdoimage", []uint64{0})
	Annotation(g, "rdoimage", []uint64{1})
	Annotation(g, "grid_constant", []uint64{2, 1 << 40})
	Annotation(g, "align", []uint64{1<<16 | 16})
	Annotation(g, "align", []uint64{8})
	Annotation(g, "unheard_of", []uint64{1})

	want := []ir.Property{{Key: "nvvm.maxntid", Value: "64,1,4"}, {Key: "nvvm.cluster_dim", Value: "1,2"}, {Key: "nvvm.rdoimage", Value: "0,1"}}
	if !slices.Equal(g.Properties(), want) {
		t.Errorf("the properties are %v, want %v", g.Properties(), want)
	}
	if g.Attrs() != ir.Kernel || g.Result().StackAlign != 8 || g.Param(0).StackAlign != 16 || g.Param(1).Attrs != ir.GridConstant {
		t.Errorf("the attributes are %b, %+v, %+v and %+v", g.Attrs(), g.Result(), g.Param(0), g.Param(1))
	}
}

func TestFinish(t *testing.T) {
	var m ir.Module
	kept, other := m.Add(ir.Variable, "kept", ir.I32, 0), m.Add(ir.Variable, "other", ir.I32, 0)
	list := m.Add(ir.Variable, "llvm.compiler.used", ir.Array(1, ir.Ptr), 0)
	body := ir.NewBody(list)
	body.SetRoot(body.Aggregate(list.Type(), body.Addr(kept)))
	list.SetBody(body)
	if err := Finish(&m); err != nil {
		t.Fatal(err)
	}
	if kept.Attrs() != ir.Used || other.Attrs() != 0 || len(m.Globals()) != 2 {
		t.Errorf("the attributes are %b and %b, and %d globals are left", kept.Attrs(), other.Attrs(), len(m.Globals()))
	}
}

func TestLoopHintsInAnyOrder(t *testing.T) {
	for _, test := range []struct {
		first, second string
		want          ir.Unroll
	}{
		{"disable", "count", ir.UnrollNever},
		{"count", "full", 4},
		{"enable", "full", ir.UnrollFull},
		{"enable", "runtime.disable", ir.UnrollEnable},
	} {
		for _, names := range [][]string{{test.first, test.second}, {test.second, test.first}} {
			got := ir.UnrollDefault
			for _, name := range names {
				got = LoopHint(got, "llvm.loop.unroll."+name, 4)
			}
			if got != test.want {
				t.Errorf("%v give %d, want %d", names, got, test.want)
			}
		}
	}
}
