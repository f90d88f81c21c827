package arch

import (
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// The address spaces of NVPTX.
const (
	Generic       ir.Space = 0
	Global        ir.Space = 1
	Shared        ir.Space = 3
	Const         ir.Space = 4
	Local         ir.Space = 5
	Tensor        ir.Space = 6
	SharedCluster ir.Space = 7
	Param         ir.Space = 101
)

// StateSpace returns PTX's name for space, which for Generic is no word at all.
func StateSpace(space ir.Space) (name ptx.Word, ok bool) {
	switch space {
	case Global:
		return ptx.Global, true
	case Shared:
		return ptx.Shared, true
	case Const:
		return ptx.Const, true
	case Local:
		return ptx.Local, true
	case SharedCluster:
		return ptx.SharedCluster, true
	case Param:
		return ptx.Param, true
	}
	return 0, space == Generic
}
