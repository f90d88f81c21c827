package legalize

import (
	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/ir"
)

// expansions holds the method that expands each intrinsic, apart from those that wrap another operation.
var expansions = [intrinsic.NumIDs]func(*intrinsics) ir.Value{
	intrinsic.ActiveLaneMask:     (*intrinsics).activeLanes,
	intrinsic.ArithmeticFence:    (*intrinsics).arithmeticFence,
	intrinsic.CarrylessMultiply:  (*intrinsics).carrylessMultiply,
	intrinsic.Compress:           (*intrinsics).compress,
	intrinsic.CompressStore:      (*intrinsics).compressStore,
	intrinsic.CountTrailingLanes: (*intrinsics).countTrailingLanes,
	intrinsic.Deinterleave:       (*intrinsics).deinterleave,
	intrinsic.ElementwiseAtomic:  (*intrinsics).moveElements,
	intrinsic.ExpandLoad:         (*intrinsics).expandLoad,
	intrinsic.ExtractLastActive:  (*intrinsics).lastActive,
	intrinsic.ExtractVector:      (*intrinsics).extractVector,
	intrinsic.FixedPoint:         (*intrinsics).fixedPoint,
	intrinsic.GetRounding:        (*intrinsics).roundingMode,
	intrinsic.Histogram:          (*intrinsics).histogram,
	intrinsic.InsertVector:       (*intrinsics).insertVector,
	intrinsic.Interleave:         (*intrinsics).interleave,
	intrinsic.IsFPClass:          (*intrinsics).isClass,
	intrinsic.LoadRelative:       (*intrinsics).loadRelative,
	intrinsic.MaskedLoad:         (*intrinsics).maskedLoad,
	intrinsic.MaskedStore:        (*intrinsics).maskedStore,
	intrinsic.Match:              (*intrinsics).match,
	intrinsic.MatrixMultiply:     (*intrinsics).multiplyMatrices,
	intrinsic.MatrixTranspose:    (*intrinsics).transpose,
	intrinsic.MemSetPattern:      (*intrinsics).setPattern,
	intrinsic.PartialReduce:      (*intrinsics).reducePartly,
	intrinsic.PointerMask:        (*intrinsics).maskPointer,
	intrinsic.PredicatedLoad:     (*intrinsics).predicatedLoad,
	intrinsic.PredicatedReduce:   (*intrinsics).predicatedReduce,
	intrinsic.PredicatedSelect:   (*intrinsics).predicatedSelect,
	intrinsic.PredicatedStore:    (*intrinsics).predicatedStore,
	intrinsic.Reduce:             (*intrinsics).reduce,
	intrinsic.Reverse:            (*intrinsics).reverse,
	intrinsic.RoundToInteger:     (*intrinsics).roundToInteger,
	intrinsic.SaturatingShift:    (*intrinsics).shiftSaturating,
	intrinsic.Splice:             (*intrinsics).splice,
	intrinsic.SpliceRight:        (*intrinsics).spliceRight,
	intrinsic.StepVector:         (*intrinsics).steps,
	intrinsic.ThreeWayCompare:    (*intrinsics).threeWay,
	intrinsic.TruncateRounding:   (*intrinsics).truncateRounding,
	intrinsic.VACopy:             (*intrinsics).vaCopy,
	intrinsic.VAStart:            (*intrinsics).strayVAStart,
}
