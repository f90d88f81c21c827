package ir

import "math/bits"

// Ordering is the memory ordering of an atomic operation.
type Ordering uint8

// The orderings, numbered as in LLVM's bitcode.
const (
	NotAtomic Ordering = iota
	Unordered
	Monotonic
	Acquire
	Release
	AcqRel
	SeqCst
)

var orderingNames = [...]string{"", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"}

func (o Ordering) String() string { return orderingNames[o] }

// Scope is the set of threads with which an atomic operation synchronises.
type Scope uint8

// The scopes.
const (
	SystemScope Scope = iota
	ThreadScope
	BlockScope
	ClusterScope
	DeviceScope
)

var scopeNames = [...]string{"", "singlethread", "block", "cluster", "device"}

// String returns the name inside syncscope("...").
func (s Scope) String() string { return scopeNames[s] }

// RMW is the operation of an atomicrmw.
type RMW uint8

// The operations, numbered as in LLVM's bitcode.
const (
	RMWXchg RMW = iota
	RMWAdd
	RMWSub
	RMWAnd
	RMWNand
	RMWOr
	RMWXor
	RMWMax
	RMWMin
	RMWUMax
	RMWUMin
	RMWFAdd
	RMWFSub
	RMWFMax
	RMWFMin
	RMWUIncWrap
	RMWUDecWrap
	RMWUSubCond
	RMWUSubSat
	RMWFMaximum
	RMWFMinimum
)

var rmwNames = [...]string{
	"xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "fadd", "fsub", "fmax", "fmin",
	"uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "fmaximum", "fminimum",
}

func (r RMW) String() string { return rmwNames[r] }

// Access describes how an instruction touches memory.
type Access struct {
	Align       uint64 // a power of two, or 0 for the alignment of the type
	SourceAlign uint64 // of the source of memcpy and memmove
	Order       Ordering
	FailOrder   Ordering // of a cmpxchg that fails
	Scope       Scope
}

// The lower half of a memory instruction's immediate holds its Access, one field to a byte but for the orderings.
// The upper half holds its alias class, or the element type of an alloca or a getelementptr.

func packAlign(align uint64) uint64  { return uint64(bits.Len64(align)) }
func unpackAlign(code uint64) uint64 { return 1 << (code & 0xFF) >> 1 }

func (a Access) pack() uint64 {
	return packAlign(a.Align) | packAlign(a.SourceAlign)<<8 |
		uint64(a.Order)<<16 | uint64(a.FailOrder)<<20 | uint64(a.Scope)<<24
}

// Access returns the access of a memory instruction.
func (f *Body) Access(v Value) Access {
	imm := f.nodes[v].imm
	return Access{unpackAlign(imm), unpackAlign(imm >> 8), Ordering(imm >> 16 & 15), Ordering(imm >> 20 & 15), Scope(imm >> 24)}
}

// SetAccess changes the access of a memory instruction.
func (f *Body) SetAccess(v Value, a Access) { f.nodes[v].imm = f.nodes[v].imm>>32<<32 | a.pack() }

// Align returns the alignment of an alloca or a memory instruction.
func (f *Body) Align(v Value) uint64 { return unpackAlign(f.nodes[v].imm) }

// SetAlign changes the alignment of an alloca or a memory instruction.
func (f *Body) SetAlign(v Value, align uint64) {
	f.nodes[v].imm = f.nodes[v].imm&^0xFF | packAlign(align)
}

// IsPlain reports whether a memory instruction is neither volatile nor atomic.
func (f *Body) IsPlain(v Value) bool {
	return f.nodes[v].flags&Volatile == 0 && f.nodes[v].imm>>16&15 == uint64(NotAtomic)
}

// RMW returns the operation of an atomicrmw.
func (f *Body) RMW(v Value) RMW { return RMW(f.nodes[v].sub) }

// ElemType returns the type that an alloca allocates or a getelementptr steps through.
func (f *Body) ElemType(v Value) Type { return Type(f.nodes[v].imm >> 32) }

// AliasClass returns the TBAA type of a memory instruction, or "" if it has none. The class lists the names from
// the root of the type tree down to the type, each ended by a NUL. Two accesses under one root can overlap only if
// one class is a prefix of the other.
func (f *Body) AliasClass(v Value) string { return f.str(uint32(f.nodes[v].imm >> 32)) }

// SetAliasClass changes the TBAA type of a memory instruction.
func (f *Body) SetAliasClass(v Value, class string) {
	f.nodes[v].imm = uint64(f.internString(class))<<32 | uint64(uint32(f.nodes[v].imm))
}
