package intrinsic

// An ID says what an intrinsic does. Those that differ only in an operation or a number share one.
type ID uint8

const (
	None    ID = iota // the value is no call to an intrinsic
	Unknown           // it is refused if it reaches the writer
	NVVM              // llvm.nvvm.*

	// The readers turn these into plain IR, so no pass sees them.

	Operation  // the row's Op
	BulkMemory // memcpy, memmove and memset
	Ignored
	Identity  // gives its first operand
	Null      // gives zero
	True      // gives true
	Undefined // gives a value that means nothing
	IsConstant
	ObjectSize
	ToHalfBits
	FromHalfBits
	CheckedLoad
	DebugDeclare
	DebugValue
	DebugAssign

	// These state facts and make no code; see facts.go.

	LifetimeStart
	LifetimeEnd
	Assume
	AssumePointer
	DeclareScope

	// These reach the writer.

	Trap
	DebugTrap
	ReadCycleCounter
	ReadSteadyCounter
	StackSave
	StackRestore

	Maths // an elementary function, for which lowering calls the routine of the row's name

	// Lowering expands the rest in place.

	ActiveLaneMask
	ArithmeticFence
	CarrylessMultiply
	Compress
	CompressStore
	Constrained // llvm.experimental.constrained.*, which wraps another operation
	CountTrailingLanes
	Deinterleave
	ElementwiseAtomic
	ExpandLoad
	ExtractLastActive
	ExtractVector
	FixedPoint
	GetRounding
	Histogram
	InsertVector
	Interleave
	IsFPClass
	LoadRelative
	MaskedLoad
	MaskedStore
	Match
	MatrixMultiply
	MatrixTranspose
	MemSetPattern
	PartialReduce
	PointerMask
	Predicated // the rest of llvm.vp.*, which wraps another operation
	PredicatedLoad
	PredicatedReduce
	PredicatedSelect
	PredicatedStore
	Reduce
	Reverse
	RoundToInteger
	SaturatingShift
	Splice
	SpliceRight
	StepVector
	ThreeWayCompare
	TruncateRounding
	VACopy
	VAStart

	// NumIDs is the length of a table that is indexed by ID.
	NumIDs
)

// IsKept reports whether the readers leave a call to the intrinsic as it is.
func (id ID) IsKept() bool { return id >= Trap }

// IsDebugRecord reports whether the intrinsic says where a variable of the user's program is.
func (id ID) IsDebugRecord() bool { return DebugDeclare <= id && id <= DebugAssign }

// IsFact reports whether the intrinsic only states a fact, so that removing it is always right.
func (id ID) IsFact() bool { return LifetimeStart <= id && id <= DeclareScope }
