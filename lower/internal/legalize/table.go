package legalize

import (
	"slices"
	"strings"

	"github.com/ptxc/ptxc/ir"
)

// An intrinsic is one row of the table.
type intrinsic struct {
	name      string // without "llvm." and the type suffixes
	signature signature
	expand    func(*intrinsics) ir.Value
	op        ir.Op // tells apart the rows that share expand
}

// lookUp returns the row with the longest name that the full name starts with, or nil.
func lookUp(name string) *intrinsic {
	for name = strings.TrimPrefix(name, "llvm."); ; {
		i, found := slices.BinarySearchFunc(table[:], name, func(row intrinsic, name string) int { return strings.Compare(row.name, name) })
		if found {
			return &table[i]
		}
		dot := strings.LastIndexByte(name, '.')
		if dot < 0 {
			return nil
		}
		name = name[:dot]
	}
}

// table is sorted by name.
var table = [...]intrinsic{
	{"arithmetic.fence", "FF", (*intrinsics).arithmeticFence, 0},
	{"clmul", "III", (*intrinsics).carrylessMultiply, 0},
	{"experimental.cttz.elts", "iIc", (*intrinsics).countTrailingLanes, 0},
	{"experimental.memset.pattern", "-p*ic", (*intrinsics).setPattern, 0},
	{"experimental.vector.compress", "VVmV", (*intrinsics).compress, 0},
	{"experimental.vector.extract.last.active", "eVme", (*intrinsics).lastActive, 0},
	{"experimental.vector.histogram.add", "-Pim", (*intrinsics).histogram, ir.OpAdd},
	{"experimental.vector.histogram.uadd.sat", "-Pim", (*intrinsics).histogram, ir.OpUAddSat},
	{"experimental.vector.histogram.umax", "-Pim", (*intrinsics).histogram, ir.OpUMax},
	{"experimental.vector.histogram.umin", "-Pim", (*intrinsics).histogram, ir.OpUMin},
	{"experimental.vector.match", "mIvm", (*intrinsics).match, 0},
	{"fptrunc.round", "fF*", (*intrinsics).truncateRounding, 0},
	{"get.active.lane.mask", "Vii", (*intrinsics).activeLanes, 0},
	{"get.rounding", "i", (*intrinsics).roundingMode, 0},
	{"is.fpclass", "mFc", (*intrinsics).isClass, 0},
	{"llrint", "nF", (*intrinsics).roundToInteger, ir.OpRint},
	{"llround", "nF", (*intrinsics).roundToInteger, ir.OpRound},
	{"load.relative", "ppi", (*intrinsics).loadRelative, 0},
	{"lrint", "nF", (*intrinsics).roundToInteger, ir.OpRint},
	{"lround", "nF", (*intrinsics).roundToInteger, ir.OpRound},
	{"masked.compressstore", "-Vpm", (*intrinsics).compressStore, 0},
	{"masked.expandload", "VpmV", (*intrinsics).expandLoad, 0},
	{"masked.gather", "VqmV", (*intrinsics).maskedLoad, 0},
	{"masked.load", "VpmV", (*intrinsics).maskedLoad, 0},
	{"masked.scatter", "-Vqm", (*intrinsics).maskedStore, 0},
	{"masked.store", "-Vpm", (*intrinsics).maskedStore, 0},
	{"matrix.multiply", "Vvvccc", (*intrinsics).multiplyMatrices, 0},
	{"matrix.transpose", "VVcc", (*intrinsics).transpose, 0},
	{"memcpy.element.unordered.atomic", "-ppic", (*intrinsics).moveElements, ir.OpMemCpy},
	{"memmove.element.unordered.atomic", "-ppic", (*intrinsics).moveElements, ir.OpMemMove},
	{"memset.element.unordered.atomic", "-piic", (*intrinsics).moveElements, ir.OpMemSet},
	{"ptrmask", "PPn", (*intrinsics).maskPointer, 0},
	{"scmp", "nII", (*intrinsics).threeWay, ir.OpSExt},
	{"sdiv.fix", "IIIc", (*intrinsics).fixedPoint, ir.OpSDiv},
	{"sdiv.fix.sat", "IIIc", (*intrinsics).fixedPoint, ir.OpSDiv},
	{"smul.fix", "IIIc", (*intrinsics).fixedPoint, ir.OpSMulHi},
	{"smul.fix.sat", "IIIc", (*intrinsics).fixedPoint, ir.OpSMulHi},
	{"sshl.sat", "III", (*intrinsics).shiftSaturating, ir.OpAShr},
	{"stepvector", "I", (*intrinsics).steps, 0},
	{"ucmp", "nII", (*intrinsics).threeWay, ir.OpZExt},
	{"udiv.fix", "IIIc", (*intrinsics).fixedPoint, ir.OpUDiv},
	{"udiv.fix.sat", "IIIc", (*intrinsics).fixedPoint, ir.OpUDiv},
	{"umul.fix", "IIIc", (*intrinsics).fixedPoint, ir.OpUMulHi},
	{"umul.fix.sat", "IIIc", (*intrinsics).fixedPoint, ir.OpUMulHi},
	{"ushl.sat", "III", (*intrinsics).shiftSaturating, ir.OpLShr},
	{"va_copy", "-pp", (*intrinsics).vaCopy, 0},
	{"va_start", "-p", (*intrinsics).strayVAStart, 0},
	{"vector.deinterleave2", "*V", (*intrinsics).deinterleave, 0},
	{"vector.deinterleave3", "*V", (*intrinsics).deinterleave, 0},
	{"vector.deinterleave4", "*V", (*intrinsics).deinterleave, 0},
	{"vector.deinterleave5", "*V", (*intrinsics).deinterleave, 0},
	{"vector.deinterleave6", "*V", (*intrinsics).deinterleave, 0},
	{"vector.deinterleave7", "*V", (*intrinsics).deinterleave, 0},
	{"vector.deinterleave8", "*V", (*intrinsics).deinterleave, 0},
	{"vector.extract", "vVc", (*intrinsics).extractVector, 0},
	{"vector.insert", "VVvc", (*intrinsics).insertVector, 0},
	{"vector.interleave2", "Vvv", (*intrinsics).interleave, 0},
	{"vector.interleave3", "Vvvv", (*intrinsics).interleave, 0},
	{"vector.interleave4", "Vvvvv", (*intrinsics).interleave, 0},
	{"vector.interleave5", "Vvvvvv", (*intrinsics).interleave, 0},
	{"vector.interleave6", "Vvvvvvv", (*intrinsics).interleave, 0},
	{"vector.interleave7", "Vvvvvvvv", (*intrinsics).interleave, 0},
	{"vector.interleave8", "Vvvvvvvvv", (*intrinsics).interleave, 0},
	{"vector.partial.reduce.add", "IIv", (*intrinsics).reducePartly, ir.OpAdd},
	{"vector.partial.reduce.fadd", "FFv", (*intrinsics).reducePartly, ir.OpFAdd},
	{"vector.reduce.add", "eI", (*intrinsics).reduce, ir.OpAdd},
	{"vector.reduce.and", "eI", (*intrinsics).reduce, ir.OpAnd},
	{"vector.reduce.fadd", "eeF", (*intrinsics).reduce, ir.OpFAdd},
	{"vector.reduce.fmax", "eF", (*intrinsics).reduce, ir.OpMaxNum},
	{"vector.reduce.fmaximum", "eF", (*intrinsics).reduce, ir.OpMaximum},
	{"vector.reduce.fmin", "eF", (*intrinsics).reduce, ir.OpMinNum},
	{"vector.reduce.fminimum", "eF", (*intrinsics).reduce, ir.OpMinimum},
	{"vector.reduce.fmul", "eeF", (*intrinsics).reduce, ir.OpFMul},
	{"vector.reduce.mul", "eI", (*intrinsics).reduce, ir.OpMul},
	{"vector.reduce.or", "eI", (*intrinsics).reduce, ir.OpOr},
	{"vector.reduce.smax", "eI", (*intrinsics).reduce, ir.OpSMax},
	{"vector.reduce.smin", "eI", (*intrinsics).reduce, ir.OpSMin},
	{"vector.reduce.umax", "eI", (*intrinsics).reduce, ir.OpUMax},
	{"vector.reduce.umin", "eI", (*intrinsics).reduce, ir.OpUMin},
	{"vector.reduce.xor", "eI", (*intrinsics).reduce, ir.OpXor},
	{"vector.reverse", "VV", (*intrinsics).reverse, 0},
	{"vector.splice", "VVVc", (*intrinsics).splice, 0},
	{"vector.splice.left", "VVVc", (*intrinsics).splice, 0},
	{"vector.splice.right", "VVVc", (*intrinsics).spliceRight, 0},
	{"vp.gather", "Vqmi", (*intrinsics).predicatedLoad, 0},
	{"vp.load", "Vpmi", (*intrinsics).predicatedLoad, 0},
	{"vp.merge", "VmVVi", (*intrinsics).predicatedSelect, 0},
	{"vp.reduce.add", "eeImi", (*intrinsics).predicatedReduce, ir.OpAdd},
	{"vp.reduce.and", "eeImi", (*intrinsics).predicatedReduce, ir.OpAnd},
	{"vp.reduce.fadd", "eeFmi", (*intrinsics).predicatedReduce, ir.OpFAdd},
	{"vp.reduce.fmax", "eeFmi", (*intrinsics).predicatedReduce, ir.OpMaxNum},
	{"vp.reduce.fmaximum", "eeFmi", (*intrinsics).predicatedReduce, ir.OpMaximum},
	{"vp.reduce.fmin", "eeFmi", (*intrinsics).predicatedReduce, ir.OpMinNum},
	{"vp.reduce.fminimum", "eeFmi", (*intrinsics).predicatedReduce, ir.OpMinimum},
	{"vp.reduce.fmul", "eeFmi", (*intrinsics).predicatedReduce, ir.OpFMul},
	{"vp.reduce.mul", "eeImi", (*intrinsics).predicatedReduce, ir.OpMul},
	{"vp.reduce.or", "eeImi", (*intrinsics).predicatedReduce, ir.OpOr},
	{"vp.reduce.smax", "eeImi", (*intrinsics).predicatedReduce, ir.OpSMax},
	{"vp.reduce.smin", "eeImi", (*intrinsics).predicatedReduce, ir.OpSMin},
	{"vp.reduce.umax", "eeImi", (*intrinsics).predicatedReduce, ir.OpUMax},
	{"vp.reduce.umin", "eeImi", (*intrinsics).predicatedReduce, ir.OpUMin},
	{"vp.reduce.xor", "eeImi", (*intrinsics).predicatedReduce, ir.OpXor},
	{"vp.scatter", "-Vqmi", (*intrinsics).predicatedStore, 0},
	{"vp.select", "VmVVi", (*intrinsics).predicatedSelect, 0},
	{"vp.store", "-Vpmi", (*intrinsics).predicatedStore, 0},
}
