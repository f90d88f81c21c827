package nvptx

import "github.com/ptxc/ptxc/ir"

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

// stateSpace returns PTX's name for space, which for Generic is empty.
func stateSpace(space ir.Space) (name string, ok bool) {
	switch space {
	case Generic:
		return "", true
	case Global:
		return ".global", true
	case Shared:
		return ".shared", true
	case Const:
		return ".const", true
	case Local:
		return ".local", true
	case SharedCluster:
		return ".shared::cluster", true
	case Param:
		return ".param", true
	}
	return "", false
}
