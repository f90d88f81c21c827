package nvptx

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/nvvm"
)

// NarrowIntrinsic turns the intrinsic call v into the overload whose first operand points into space, and reports
// whether there is one. If so, the caller must then change that operand.
func NarrowIntrinsic(w *pass.Worker, f *ir.Body, v ir.Value, space ir.Space) bool {
	site := f.Site(v)
	name, overloaded := strings.CutSuffix(site.Name, ".p0")
	if !overloaded || !strings.HasPrefix(name, nvvm.Prefix) || site.Type.IsVariadic() {
		return false
	}
	params := slices.Clone(site.Type.Params())
	params[0] = ir.Pointer(space)
	in, err := pass.State[nvvm.Cache](w).Lookup(&ir.Site{
		Name: name + ".p" + strconv.Itoa(int(space)),
		Type: ir.Func(site.Type.Result(), params, false),
	})
	if err == nil {
		f.SetSite(v, in.Site)
	}
	return err == nil
}

// AnswerSpaceTest gives the result of the intrinsic call v, if it asks where a pointer points and space settles that.
func AnswerSpaceTest(f *ir.Body, v ir.Value, space ir.Space) (answer, known bool) {
	asked, isTest := strings.CutPrefix(f.Site(v).Name, nvvm.Prefix+"isspacep.")
	if !isTest || f.Type(v) != ir.I1 || space == Generic || space == Param { // parameters lie in another space's window
		return false, false
	}
	switch asked {
	case "global":
		return space == Global, true
	case "local":
		return space == Local, true
	case "const":
		return space == Const, true
	case "shared":
		return space == Shared, space != SharedCluster
	case "shared.cluster":
		return space == Shared || space == SharedCluster, true
	}
	return false, false
}
