package lower

import (
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/tli"
)

// foldReflect answers the calls through which libraries ask about the target.
func (l *lowering) foldReflect(w *pass.Worker, f *ir.Body) { l.answerReflect(w, f) }

// finishReflect also answers the calls whose question only inlining revealed, and refuses the rest.
func (l *lowering) finishReflect(w *pass.Worker, f *ir.Body) {
	if v := l.answerReflect(w, f); v != ir.None {
		panic(diag.AtValue(f, v, "the argument of __nvvm_reflect must be a constant string"))
	}
}

// answerReflect returns a call that it had to leave, or None.
func (l *lowering) answerReflect(w *pass.Worker, f *ir.Body) (left ir.Value) {
	for v := range f.InstrsOf(ir.OpCall, ir.OpIntrinsic) {
		if !isReflect(f, v) {
			continue
		}
		if question, ok := constantString(f, f.Arg(v, 0)); ok {
			f.Replace(v, f.Const(f.Type(v), l.answer(w.Unit, question)))
		} else {
			left = v
		}
	}
	return left
}

// isReflect ignores nobuiltin: no library defines the function, so a call that stayed could never run.
func isReflect(f *ir.Body, v ir.Value) bool {
	if !f.Type(v).IsInt() || len(f.CallArgs(v)) != 1 {
		return false
	}
	callee := f.Callee(v)
	if callee == nil {
		return strings.HasPrefix(f.Site(v).Name, "llvm.nvvm.reflect")
	}
	name := strings.TrimSuffix(callee.Name(), "_ocl") // OpenCL's takes a pointer to constant memory
	return name == tli.Reflect.String() && tli.NVPTX().Has(tli.Reflect) && !callee.IsDefined()
}

func (l *lowering) answer(u *pass.Unit, question string) uint64 {
	if given, ok := u.Reflect[question]; ok {
		return uint64(given)
	}
	flag := func(key string, otherwise uint64) uint64 {
		text, _ := u.Module.Flag(key)
		if n, err := strconv.ParseUint(text, 10, 32); err == nil {
			return n
		}
		return otherwise
	}
	switch t := l.target; {
	case question == "__CUDA_ARCH":
		return uint64(10 * t.SM)
	case question == "__CUDA_FTZ":
		return flag("nvvm-reflect-ftz", 0)
	case question == "__CUDA_PREC_SQRT" && t.SqrtPrecision >= 0:
		return uint64(t.SqrtPrecision)
	case question == "__CUDA_PREC_SQRT":
		return flag("nvvm-reflect-prec-sqrt", 1)
	case question == "__CUDA_PREC_DIV" && t.DivPrecision >= 0:
		return uint64(t.DivPrecision / 2)
	case question == "__CUDA_PREC_DIV":
		return flag("nvvm-reflect-prec-div", 1)
	}
	return 0
}

// constantString returns the C string that ptr points to in a variable.
func constantString(f *ir.Body, ptr ir.Value) (string, bool) {
	ptr, offset := analysis.BaseOffset(f, ptr)
	for f.Op(ptr) == ir.OpAddrSpaceCast {
		base, step := analysis.BaseOffset(f, f.Arg(ptr, 0))
		ptr, offset = base, offset+step
	}
	if f.Op(ptr) != ir.OpGlobal || f.Global(ptr).Kind() != ir.Variable || !f.Global(ptr).IsDefined() {
		return "", false
	}
	data := f.Global(ptr).Body()
	root := data.Root()
	if t := data.Type(root); t.Kind() != ir.ArrayKind || t.Elem() != ir.I8 || uint64(offset) >= uint64(t.Len()) {
		return "", false
	}
	if data.Op(root) == ir.OpBytes {
		text, _, _ := strings.Cut(data.Image(root)[offset:], "\x00")
		return text, true
	}
	var text []byte
	members := data.Args(root)
	for _, member := range members[min(int(offset), len(members)):] {
		c, ok := data.Uint(member)
		if !ok || c == 0 {
			return string(text), ok
		}
		text = append(text, byte(c))
	}
	return string(text), true
}
