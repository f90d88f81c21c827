package nvptx

import (
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
)

// The address spaces of NVPTX.
const (
	Generic       ir.Space = arch.Generic       // 0
	Global        ir.Space = arch.Global        // 1
	Shared        ir.Space = arch.Shared        // 3
	Const         ir.Space = arch.Const         // 4
	Local         ir.Space = arch.Local         // 5
	Tensor        ir.Space = arch.Tensor        // 6
	SharedCluster ir.Space = arch.SharedCluster // 7
	Param         ir.Space = arch.Param         // 101
)
