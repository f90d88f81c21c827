package symbols

import (
	"fmt"
	"hash/fnv"
	"strings"

	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// structorLists are the lists of functions to run before and after the program.
var structorLists = [...]struct {
	variable, stage string
	backwards       bool
}{
	{"llvm.global_ctors", "init", false},
	{"llvm.global_dtors", "fini", true},
}

// LowerStructors follows the protocol of LLVM's offloading runtime, since the driver runs nothing on loading a module.
// Each entry becomes a variable whose name gives its priority. The host sorts those into an array, points
// __init_array_start and __init_array_end at it, and launches nvptx$device$init; likewise for fini.
func LowerStructors(target *nvptx.Target) func(*pass.Unit) {
	return func(u *pass.Unit) { lowerStructors(u, !target.NoStructorKernels) }
}

func lowerStructors(u *pass.Unit, withKernels bool) {
	for _, list := range structorLists {
		g := u.Module.Lookup(list.variable)
		if g == nil || g.Kind() != ir.Variable {
			continue
		}
		if g.IsDefined() && exportStructors(u, g, list.stage) && withKernels {
			addStructorKernel(u, list.stage, list.backwards)
		}
		u.Module.RemoveFunc(func(other *ir.Global) bool { return other == g })
	}
}

// exportStructors reports whether the list has any entry.
func exportStructors(u *pass.Unit, list *ir.Global, stage string) (found bool) {
	hash := fnv.New64a() // keeps the names of two modules' internal functions apart
	for _, g := range u.Module.Globals() {
		hash.Write([]byte(g.Name()))
	}
	f := list.Body()
	for _, entry := range f.Args(f.Root()) {
		if f.IsZero(entry) || f.NumArgs(entry) >= 2 && f.IsZero(f.Arg(entry, 1)) {
			continue
		}
		if f.NumArgs(entry) < 2 || !f.Type(f.Arg(entry, 0)).IsInt() || f.Op(f.Arg(entry, 1)) != ir.OpGlobal {
			panic(diag.AtGlobal(list, "each entry of @%s must hold a priority and a function", list.Name()))
		}
		priority, _ := f.Uint(f.Arg(entry, 0))
		function := f.Global(f.Arg(entry, 1))
		name := fmt.Sprintf("__%s_array_object_%s_%x_%d", stage, function.Name(), hash.Sum64(), priority)
		object := addVariable(u, strings.ReplaceAll(name, ".", "_"), ir.Pointer(function.Space()), nvptx.Const)
		object.SetAttrs(ir.Constant)
		object.Body().SetRoot(object.Body().Addr(function))
		found = true
	}
	return found
}

func addVariable(u *pass.Unit, name string, t ir.Type, space ir.Space) *ir.Global {
	g := u.Module.Add(ir.Variable, name, t, space)
	g.SetBody(ir.NewBody(g))
	g.Body().SetRoot(g.Body().Zero(t))
	return g
}

func addStructorKernel(u *pass.Unit, stage string, backwards bool) {
	name := "nvptx$device$" + stage
	if u.Module.Lookup(name) != nil {
		return
	}
	procedure, cursor := ir.Func(ir.Void, nil, false), ir.Pointer(nvptx.Global)
	kernel := u.Module.Add(ir.Function, name, procedure, nvptx.Generic)
	kernel.SetLinkage(ir.WeakODR)
	kernel.SetAttrs(ir.Kernel)
	kernel.SetProperty("nvvm.maxntid", "1")
	f := ir.NewBody(kernel)
	kernel.SetBody(f)
	entry, loop, done := f.AtEnd(f.NewBlock()), f.AtEnd(f.NewBlock()), f.AtEnd(f.NewBlock())

	size := u.Layout.Size(cursor)
	bound := func(which string) ir.Value {
		name := "__" + stage + "_array_" + which
		g := u.Module.Lookup(name)
		if g == nil {
			g = addVariable(u, name, cursor, nvptx.Global)
			g.SetLinkage(ir.WeakAny)
		}
		return entry.Load(cursor, f.Addr(g), size)
	}
	from, to, step := bound("start"), bound("end"), int64(size)
	if backwards {
		from, to, step = to, from, -step
	}
	entry.CondBr(entry.Cmp(ir.EQ, from, to), done.Block(), loop.Block())

	at := loop.Phi(cursor, []ir.Value{from}, []ir.Block{entry.Block()})
	function := loop.Load(ir.Ptr, u.Offset(loop, at, min(step, 0)), size)
	loop.Call(ir.OpCall, &ir.Site{Type: procedure}, function)
	next := u.Offset(loop, at, step)
	f.AddIncoming(at, next, loop.Block())
	loop.CondBr(loop.Cmp(ir.NE, next, to), loop.Block(), done.Block())
	done.Op(ir.OpRet, ir.Void, 0)
}
