// Package libc supplies the functions of the C library that front ends call but the driver lacks: maths, and those
// on memory and strings.
package libc

import (
	_ "embed"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/link"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/internal/read"
	"github.com/ptxc/ptxc/ir"
)

// Supply defines the C functions that the module declares with their standard prototypes. A maths function becomes
// libdevice's if that is among libs, and otherwise ptxc's own if there is one.
//
//	declare float @sinf(float)   =>   define internal float @sinf(float %x) { ... call @llvm.sin.f32(%x) ... }
func Supply(u *pass.Unit, libs []*ir.Module) {
	for _, g := range u.Module.Globals() {
		if g.Kind() != ir.Function || g.IsDefined() || g.Linkage() == ir.ExternWeak {
			continue
		}
		if row, t := findMaths(g.Name()); row != nil && g.Type() == row.prototype(t) {
			supplyMaths(u, libs, g, row, t)
		} else if slices.Contains(stringFunctions[:], g.Name()) {
			supplyString(u, g)
		}
	}
}

// WarnOfMissing warns of each maths function that is still called and not defined.
func WarnOfMissing(u *pass.Unit) {
	for _, g := range u.Module.Globals() {
		if g.Kind() != ir.Function || g.IsDefined() || g.Linkage() == ir.ExternWeak {
			continue
		}
		if row, _ := findMaths(g.Name()); row != nil {
			u.Warn(diag.AtGlobal(g, "@%s is not defined, so the driver will not load this PTX", g.Name()).
				WithHint("-libdevice supplies most of C's maths functions, if they are declared as in C").
				WithGoHint("libdevice in Options.Libraries supplies most of C's maths functions, if declared as in C"))
		}
	}
}

func supplyMaths(u *pass.Unit, libs []*ir.Module, g *ir.Global, row *maths, t ir.Type) {
	for _, lib := range libs {
		if theirs := lib.Lookup(row.libdeviceName(t)); theirs != nil && theirs.IsDefined() && theirs.Type() == g.Type() {
			forward(g, link.Import(u, lib, theirs.Name()))
			return
		}
	}
	switch {
	case row.op != 0:
		define(g, func(b ir.Builder, args []ir.Value) ir.Value { return b.Op(row.op, t, 0, args...) })
	case row.intrinsic != "":
		name := fmt.Sprintf("llvm.%s.f%d", row.intrinsic, t.Bits())
		if strings.HasSuffix(row.signature, "i") {
			name += ".i32"
		}
		define(g, func(b ir.Builder, args []ir.Value) ir.Value {
			return b.Intrinsic(name, t, ir.Pure|ir.Speculatable, args...)
		})
	}
}

//go:embed string.ll
var stringSource string

var stringFunctions = [...]string{"bcmp", "memchr", "memcmp", "memcpy", "memmove", "memset", "strcmp", "strlen"}

func supplyString(u *pass.Unit, g *ir.Global) {
	text := os.Expand(stringSource, func(string) string { return u.Layout.IntPtr(ir.Ptr).String() })
	lib, err := read.Module("<string routines>", []byte(text), read.Options{Lazy: true})
	if err != nil {
		panic(err.Error())
	}
	if lib.Lookup(g.Name()).Type() == g.Type() {
		forward(g, link.Import(u, lib, g.Name()))
	}
}

// forward makes g call callee, which has the same type.
func forward(g, callee *ir.Global) {
	define(g, func(b ir.Builder, args []ir.Value) ir.Value {
		return b.Call(ir.OpCall, &ir.Site{Type: g.Type()}, append(args, b.Body().Addr(callee))...)
	})
}

// define gives g a body that returns what compute makes of its parameters, and that dissolves into its callers.
func define(g *ir.Global, compute func(b ir.Builder, args []ir.Value) ir.Value) {
	f := ir.NewBody(g)
	args := make([]ir.Value, f.NumParams())
	for i := range args {
		args[i] = f.Param(i)
	}
	b := f.AtEnd(f.NewBlock())
	if result := compute(b, args); g.Type().Result() == ir.Void {
		b.Op(ir.OpRet, ir.Void, 0)
	} else {
		b.Op(ir.OpRet, ir.Void, 0, result)
	}
	g.SetBody(f)
	g.SetLinkage(ir.Internal)
	g.SetAttrs(g.Attrs()&^(ir.NoInline|ir.OptNone|ir.Used) | ir.AlwaysInline)
}
