package ir

// Op says what a value is. The comments give its operands.
type Op uint8

// Values that are in no block.
const (
	OpInvalid     Op = iota
	opForward        // replaced by another value
	OpPlaceholder    // used before its definition was read
	OpParam
	OpConst     // the bits of an integer or a float, or a null pointer
	OpZero      // a vector or an aggregate of zeros
	OpUndef     // undef or poison
	OpGlobal    // the address of a global
	OpAggregate // constant members...
	OpBytes     // an array of integers or floats as little-endian bytes; only in initialisers

	OpAdd // x, y; likewise to OpFRem
	OpSub
	OpMul
	OpUDiv
	OpSDiv
	OpURem
	OpSRem
	OpShl
	OpLShr
	OpAShr
	OpAnd
	OpOr
	OpXor
	OpFAdd
	OpFSub
	OpFMul
	OpFDiv
	OpFRem
	OpFNeg // x

	OpTrunc // x; likewise to OpAddrSpaceCast
	OpZExt
	OpSExt
	OpFPTrunc
	OpFPExt
	OpFPToUI
	OpFPToSI
	OpUIToFP
	OpSIToFP
	OpPtrToInt
	OpIntToPtr
	OpBitcast
	OpAddrSpaceCast

	OpICmp   // x, y; see Pred
	OpFCmp   // x, y; see Pred
	OpSelect // condition, then, else
	OpFreeze // x
	OpPhi    // one value for each distinct predecessor; see Blocks

	OpExtractElement // vector, index
	OpInsertElement  // vector, lane, index
	OpShuffle        // x, y, constant mask
	OpExtractValue   // aggregate; see Index
	OpInsertValue    // aggregate, member; see Index
	OpBuild          // every member of a vector or an aggregate

	OpAlloca    // count; see ElemType and Align
	OpGEP       // pointer, indices...; see ElemType
	OpPtrAdd    // pointer, offset in bytes as wide as the pointer
	OpLoad      // pointer; see Access, likewise to OpMemSet
	OpStore     // pointer, value
	OpAtomicRMW // pointer, value; see RMW
	OpCmpXchg   // pointer, expected, new
	OpFence
	OpMemCpy  // destination, source, length
	OpMemMove // destination, source, length
	OpMemSet  // destination, byte, length
	OpVAArg   // pointer to the list

	OpCall      // arguments..., callee; see Site, likewise to OpAsm
	OpIntrinsic // arguments...; an llvm.* function that has no Op
	OpAsm       // arguments...

	// These are the LLVM intrinsics of the same names, without their flag operands.
	OpAbs
	OpSMin
	OpSMax
	OpUMin
	OpUMax
	OpCtpop
	OpCtlz
	OpCttz
	OpBSwap
	OpBitReverse
	OpFShl
	OpFShr
	OpSAddSat
	OpUAddSat
	OpSSubSat
	OpUSubSat
	OpSAddOverflow
	OpUAddOverflow
	OpSSubOverflow
	OpUSubOverflow
	OpSMulOverflow
	OpUMulOverflow
	OpSqrt
	OpFMA
	OpFMulAdd
	OpFAbs
	OpCopySign
	OpMinNum
	OpMaxNum
	OpMinimum
	OpMaximum
	OpMinimumNum
	OpMaximumNum
	OpFloor
	OpCeil
	OpFTrunc
	OpRint
	OpRound
	OpCanonicalize
	OpFPToSISat
	OpFPToUISat

	OpSMulHi // x, y; the upper half of the full product
	OpUMulHi

	OpBr     // see Blocks: the target
	OpCondBr // condition; see Blocks: then, else
	OpSwitch // x, case constants...; see Blocks: the default, then a target for each case
	OpRet    // the result, if any
	OpUnreachable
)

type opSet [4]uint64

func (s *opSet) add(op Op)      { s[op/64] |= 1 << (op % 64) }
func (s *opSet) has(op Op) bool { return s[op/64]&(1<<(op%64)) != 0 }

type opTraits uint8

const (
	commutative opTraits = 1 << iota
	onInts               // all operands have one integer type, or one vector of it
	onFloats             // likewise for floats
	converts             // one operand, of another type than the result
	intrinsic            // spelled as a call to llvm.<name>
	overflows            // gives { result, overflow }
)

var ops = [...]struct {
	name   string
	arity  int8 // -1 if it varies
	traits opTraits
}{
	OpInvalid:     {"invalid", 0, 0},
	opForward:     {"forward", 0, 0},
	OpPlaceholder: {"placeholder", 0, 0},
	OpParam:       {"parameter", 0, 0},
	OpConst:       {"constant", 0, 0},
	OpZero:        {"zeroinitializer", 0, 0},
	OpUndef:       {"undef", 0, 0},
	OpGlobal:      {"global", 0, 0},
	OpAggregate:   {"aggregate", -1, 0},
	OpBytes:       {"bytes", 0, 0},

	OpAdd:  {"add", 2, onInts | commutative},
	OpSub:  {"sub", 2, onInts},
	OpMul:  {"mul", 2, onInts | commutative},
	OpUDiv: {"udiv", 2, onInts},
	OpSDiv: {"sdiv", 2, onInts},
	OpURem: {"urem", 2, onInts},
	OpSRem: {"srem", 2, onInts},
	OpShl:  {"shl", 2, onInts},
	OpLShr: {"lshr", 2, onInts},
	OpAShr: {"ashr", 2, onInts},
	OpAnd:  {"and", 2, onInts | commutative},
	OpOr:   {"or", 2, onInts | commutative},
	OpXor:  {"xor", 2, onInts | commutative},
	OpFAdd: {"fadd", 2, onFloats | commutative},
	OpFSub: {"fsub", 2, onFloats},
	OpFMul: {"fmul", 2, onFloats | commutative},
	OpFDiv: {"fdiv", 2, onFloats},
	OpFRem: {"frem", 2, onFloats},
	OpFNeg: {"fneg", 1, onFloats},

	OpTrunc:         {"trunc", 1, converts},
	OpZExt:          {"zext", 1, converts},
	OpSExt:          {"sext", 1, converts},
	OpFPTrunc:       {"fptrunc", 1, converts},
	OpFPExt:         {"fpext", 1, converts},
	OpFPToUI:        {"fptoui", 1, converts},
	OpFPToSI:        {"fptosi", 1, converts},
	OpUIToFP:        {"uitofp", 1, converts},
	OpSIToFP:        {"sitofp", 1, converts},
	OpPtrToInt:      {"ptrtoint", 1, converts},
	OpIntToPtr:      {"inttoptr", 1, converts},
	OpBitcast:       {"bitcast", 1, converts},
	OpAddrSpaceCast: {"addrspacecast", 1, converts},

	OpICmp:   {"icmp", 2, 0},
	OpFCmp:   {"fcmp", 2, 0},
	OpSelect: {"select", 3, 0},
	OpFreeze: {"freeze", 1, 0},
	OpPhi:    {"phi", -1, 0},

	OpExtractElement: {"extractelement", 2, 0},
	OpInsertElement:  {"insertelement", 3, 0},
	OpShuffle:        {"shufflevector", 3, 0},
	OpExtractValue:   {"extractvalue", 1, 0},
	OpInsertValue:    {"insertvalue", 2, 0},
	OpBuild:          {"build", -1, 0},

	OpAlloca:    {"alloca", 1, 0},
	OpGEP:       {"getelementptr", -1, 0},
	OpPtrAdd:    {"ptradd", 2, 0},
	OpLoad:      {"load", 1, 0},
	OpStore:     {"store", 2, 0},
	OpAtomicRMW: {"atomicrmw", 2, 0},
	OpCmpXchg:   {"cmpxchg", 3, 0},
	OpFence:     {"fence", 0, 0},
	OpMemCpy:    {"memcpy", 3, intrinsic},
	OpMemMove:   {"memmove", 3, intrinsic},
	OpMemSet:    {"memset", 3, intrinsic},
	OpVAArg:     {"va_arg", 1, 0},

	OpCall:      {"call", -1, 0},
	OpIntrinsic: {"intrinsic", -1, 0},
	OpAsm:       {"asm", -1, 0},

	OpAbs:          {"abs", 1, intrinsic | onInts},
	OpSMin:         {"smin", 2, intrinsic | onInts | commutative},
	OpSMax:         {"smax", 2, intrinsic | onInts | commutative},
	OpUMin:         {"umin", 2, intrinsic | onInts | commutative},
	OpUMax:         {"umax", 2, intrinsic | onInts | commutative},
	OpCtpop:        {"ctpop", 1, intrinsic | onInts},
	OpCtlz:         {"ctlz", 1, intrinsic | onInts},
	OpCttz:         {"cttz", 1, intrinsic | onInts},
	OpBSwap:        {"bswap", 1, intrinsic | onInts},
	OpBitReverse:   {"bitreverse", 1, intrinsic | onInts},
	OpFShl:         {"fshl", 3, intrinsic | onInts},
	OpFShr:         {"fshr", 3, intrinsic | onInts},
	OpSAddSat:      {"sadd.sat", 2, intrinsic | onInts | commutative},
	OpUAddSat:      {"uadd.sat", 2, intrinsic | onInts | commutative},
	OpSSubSat:      {"ssub.sat", 2, intrinsic | onInts},
	OpUSubSat:      {"usub.sat", 2, intrinsic | onInts},
	OpSAddOverflow: {"sadd.with.overflow", 2, intrinsic | onInts | overflows | commutative},
	OpUAddOverflow: {"uadd.with.overflow", 2, intrinsic | onInts | overflows | commutative},
	OpSSubOverflow: {"ssub.with.overflow", 2, intrinsic | onInts | overflows},
	OpUSubOverflow: {"usub.with.overflow", 2, intrinsic | onInts | overflows},
	OpSMulOverflow: {"smul.with.overflow", 2, intrinsic | onInts | overflows | commutative},
	OpUMulOverflow: {"umul.with.overflow", 2, intrinsic | onInts | overflows | commutative},
	OpSqrt:         {"sqrt", 1, intrinsic | onFloats},
	OpFMA:          {"fma", 3, intrinsic | onFloats},
	OpFMulAdd:      {"fmuladd", 3, intrinsic | onFloats},
	OpFAbs:         {"fabs", 1, intrinsic | onFloats},
	OpCopySign:     {"copysign", 2, intrinsic | onFloats},
	OpMinNum:       {"minnum", 2, intrinsic | onFloats | commutative},
	OpMaxNum:       {"maxnum", 2, intrinsic | onFloats | commutative},
	OpMinimum:      {"minimum", 2, intrinsic | onFloats | commutative},
	OpMaximum:      {"maximum", 2, intrinsic | onFloats | commutative},
	OpMinimumNum:   {"minimumnum", 2, intrinsic | onFloats | commutative},
	OpMaximumNum:   {"maximumnum", 2, intrinsic | onFloats | commutative},
	OpFloor:        {"floor", 1, intrinsic | onFloats},
	OpCeil:         {"ceil", 1, intrinsic | onFloats},
	OpFTrunc:       {"trunc", 1, intrinsic | onFloats},
	OpRint:         {"rint", 1, intrinsic | onFloats},
	OpRound:        {"round", 1, intrinsic | onFloats},
	OpCanonicalize: {"canonicalize", 1, intrinsic | onFloats},
	OpFPToSISat:    {"fptosi.sat", 1, intrinsic | converts},
	OpFPToUISat:    {"fptoui.sat", 1, intrinsic | converts},

	OpSMulHi: {"smulhi", 2, onInts | commutative},
	OpUMulHi: {"umulhi", 2, onInts | commutative},

	OpBr:          {"br", 0, 0},
	OpCondBr:      {"br", 1, 0},
	OpSwitch:      {"switch", -1, 0},
	OpRet:         {"ret", -1, 0},
	OpUnreachable: {"unreachable", 0, 0},
}

func (op Op) has(traits opTraits) bool { return ops[op].traits&traits != 0 }

// String returns LLVM's name for the instruction, or for the intrinsic without "llvm.".
func (op Op) String() string { return ops[op].name }

// Arity returns the number of operands, or -1 if it varies.
func (op Op) Arity() int { return int(ops[op].arity) }

// IsConstant reports whether op is a literal or the address of a global.
func (op Op) IsConstant() bool { return OpConst <= op && op <= OpBytes }

// IsInstruction reports whether values of this op belong in a block.
func (op Op) IsInstruction() bool { return op >= OpAdd }

// IsTerminator reports whether op ends a block.
func (op Op) IsTerminator() bool { return op >= OpBr }

// IsCommutative reports whether the two operands may be swapped.
func (op Op) IsCommutative() bool { return op.has(commutative) }

// IsConversion reports whether op turns its one operand into another type.
func (op Op) IsConversion() bool { return op.has(converts) }

// IsArithmetic reports whether op works lane by lane, with operands and result all of one type.
func (op Op) IsArithmetic() bool { return op.has(onInts|onFloats) && !op.has(overflows) }

// HasSite reports whether op is a call of any kind.
func (op Op) HasSite() bool { return OpCall <= op && op <= OpAsm }

// HasAccess reports whether op has an [Access].
func (op Op) HasAccess() bool { return OpLoad <= op && op <= OpMemSet }

func (op Op) hasBlocks() bool { return op == OpPhi || OpBr <= op && op <= OpSwitch }
