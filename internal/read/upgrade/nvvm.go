package upgrade

import "github.com/ptxc/ptxc/ir"

// nvvm upgrades an intrinsic whose name comes without "llvm.nvvm.".
func (c *call) nvvm(string) (ir.Value, bool) { return c.keep(opaqueName(c.site.Name), 0) }
