package symbols

import (
	"slices"
	"strings"

	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// RedirectKernelCalls gives each kernel that is called a twin that is an ordinary function, as PTX cannot call an entry.
func RedirectKernelCalls(u *pass.Unit) {
	twins := map[*ir.Global]*ir.Global{}
	for callers := usersOf(u, isKernel); len(callers) > 0; callers = callers[1:] {
		f := callers[0].Body()
		for v := range f.AllInstrs() {
			kernel := f.Callee(v)
			if kernel == nil || !isKernel(kernel) || !kernel.IsDefined() {
				continue
			}
			if twins[kernel] == nil {
				twin := copyFunction(u, kernel, kernel.Name()+"$body")
				twin.SetLinkage(ir.Internal)
				twin.SetAttrs(twin.Attrs() &^ (ir.Kernel | ir.Used))
				twin.SetProperties(slices.DeleteFunc(slices.Clone(twin.Properties()), isLaunchBound))
				twins[kernel], callers = twin, append(callers, twin)
			}
			f.SetArg(v, f.NumArgs(v)-1, f.Addr(twins[kernel]))
			site := *f.Site(v)
			site.Attrs &^= ir.Kernel
			f.SetSite(v, &site)
		}
	}
}

// isLaunchBound reports whether p holds only for launches of the kernel itself, and not for those of its callers.
func isLaunchBound(p ir.Property) bool { return strings.HasPrefix(p.Key, "nvvm.") }
