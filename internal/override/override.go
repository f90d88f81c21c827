// Package override writes into the IR what the user said on the command line, so that later passes need look only
// at the IR.
//
//	-enable-no-nans-fp-math:   fadd float %x, %y   =>   fadd nnan float %x, %y
//	-trap-unreachable:         unreachable         =>   call void @llvm.trap(); unreachable
package override

import (
	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// Settings are what is to hold in every function.
type Settings struct {
	Denormals, FloatDenormals string   // the attributes of a function that lacks them
	FloatFlags                ir.Flags // for every float operation
	ApproximateLog2           bool
	TrapUnreachable           bool
}

// Apply writes the settings into every function of the module.
func (s Settings) Apply(u *pass.Unit) {
	if s == (Settings{}) {
		return
	}
	for _, g := range u.Functions() {
		setDefault(g, "denormal-fp-math", s.Denormals)
		setDefault(g, "denormal-fp-math-f32", s.FloatDenormals)
		f, own := g.Body(), s
		own.FloatFlags &^= refusedFlags(g)
		for v := range f.AllInstrs() {
			own.applyTo(f, v)
		}
	}
}

var flagAttributes = [...]struct {
	flag ir.Flags
	key  string
}{{ir.NoNaNs, "no-nans-fp-math"}, {ir.NoInfs, "no-infs-fp-math"}, {ir.NoSignedZeros, "no-signed-zeros-fp-math"}}

// refusedFlags returns the flags that a function's own attributes rule out.
func refusedFlags(g *ir.Global) (flags ir.Flags) {
	for _, row := range flagAttributes {
		if value, _ := g.Property(row.key); value == "false" {
			flags |= row.flag
		}
	}
	return flags
}

func setDefault(g *ir.Global, key, value string) {
	if _, given := g.Property(key); !given && value != "" {
		g.SetProperty(key, value)
	}
}

func (s Settings) applyTo(f *ir.Body, v ir.Value) {
	switch t := f.Type(v).Scalar(); {
	case f.Op(v) == ir.OpUnreachable && s.TrapUnreachable:
		f.Before(v).Intrinsic("llvm.trap", ir.Void, ir.NoReturn|ir.Cold)
	case s.ApproximateLog2 && t.IsFloat() && t.Bits() <= 32 && intrinsic.Of(f, v).Name == "log2":
		f.SetFlags(v, f.Flags(v)|s.FloatFlags|ir.ApproxFunc)
	case isFloatArithmetic(f, v):
		f.SetFlags(v, f.Flags(v)|s.FloatFlags)
	}
}

// isFloatArithmetic reports whether v computes with floats, and does not just move them.
func isFloatArithmetic(f *ir.Body, v ir.Value) bool {
	op := f.Op(v)
	return op == ir.OpFCmp || f.Type(v).Scalar().IsFloat() && (op.IsArithmetic() || op == ir.OpSelect)
}
