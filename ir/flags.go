package ir

// Flags qualify an instruction.
type Flags uint32

// The flags, as in LLVM.
const (
	NUW Flags = 1 << iota
	NSW
	Exact
	Disjoint
	NonNeg
	InBounds
	ZeroPoison // ctlz and cttz need not handle zero
	NoNaNs
	NoInfs
	NoSignedZeros
	AllowReciprocal
	AllowContract
	ApproxFunc
	AllowReassoc
	Volatile
	Weak      // cmpxchg may fail without cause
	Invariant // nothing changes the memory that this load reads
	NonTemporal

	// FastMath is all the float flags together.
	FastMath = NoNaNs | NoInfs | NoSignedZeros | AllowReciprocal | AllowContract | ApproxFunc | AllowReassoc
)

// Has reports whether all of want are set.
func (f Flags) Has(want Flags) bool { return f&want == want }

// Pred is the predicate of a comparison. The numbers are those of LLVM's bitcode.
type Pred uint8

// A float predicate is a set of outcomes: equal (1), greater (2), less (4) and unordered (8).
const (
	FFalse Pred = iota
	FOEQ
	FOGT
	FOGE
	FOLT
	FOLE
	FONE
	FORD
	FUNO
	FUEQ
	FUGT
	FUGE
	FULT
	FULE
	FUNE
	FTrue
)

// The integer predicates.
const (
	EQ Pred = iota + 32
	NE
	UGT
	UGE
	ULT
	ULE
	SGT
	SGE
	SLT
	SLE
)

var floatPredNames = [...]string{
	"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
}

var intPreds = [...]struct {
	name             string
	negated, swapped Pred
}{
	{"eq", NE, EQ}, {"ne", EQ, NE},
	{"ugt", ULE, ULT}, {"uge", ULT, ULE}, {"ult", UGE, UGT}, {"ule", UGT, UGE},
	{"sgt", SLE, SLT}, {"sge", SLT, SLE}, {"slt", SGE, SGT}, {"sle", SGT, SGE},
}

// IsFloat reports whether p belongs to fcmp.
func (p Pred) IsFloat() bool { return p <= FTrue }

// IsSigned reports whether p orders integers by their signed values.
func (p Pred) IsSigned() bool { return p >= SGT }

func (p Pred) String() string {
	if p.IsFloat() {
		return floatPredNames[p]
	}
	return intPreds[p-EQ].name
}

// Negated returns the predicate that holds exactly when p does not.
func (p Pred) Negated() Pred {
	if p.IsFloat() {
		return p ^ FTrue
	}
	return intPreds[p-EQ].negated
}

// Swapped returns the predicate that gives the same answer for exchanged operands.
func (p Pred) Swapped() Pred {
	if p.IsFloat() {
		return p&^FONE | p&FOGT<<1 | p&FOLT>>1
	}
	return intPreds[p-EQ].swapped
}

// Unroll is what a loop's metadata asks for. It is kept on the branch back to the header.
// A value from 2 up to, but without, UnrollEnable is a count.
type Unroll uint16

// The requests other than a count.
const (
	UnrollDefault Unroll = 0
	UnrollNever   Unroll = 1
	UnrollEnable  Unroll = 0xFFFE
	UnrollFull    Unroll = 0xFFFF
)
