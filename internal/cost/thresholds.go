package cost

// SpeculationBudget is how much work, selects included, may be done in vain to save a branch.
const SpeculationBudget = 8

// ReuseDistance is how many instructions a cheap result is kept for. Further off, computing it again costs less than
// the register that would hold it.
const ReuseDistance = 512

// RegisterBytes is the size of the largest array that could live in a thread's registers.
const RegisterBytes = 1024

// The sizes, in instructions, up to which a callee is inlined. They are far above a CPU's: a call passes its operands
// through parameter memory, hides which address space a pointer is in, and pins every register that is live across it.
const (
	InlineTiny    = 12   // no more than the call itself
	InlineCold    = 48   // the callee or the call is cold, or the program ends after it
	Inline        = 600  // any other call
	InlineForSlot = 2400 // an argument points to a stack slot, which may then become registers
	InlineSoleUse = 4800 // this is the only use of a function that is then removed
)

// InlineColdFrame is the size in bytes of the largest stack frame that a cold callee may bring into its caller.
const InlineColdFrame = 64

// The sizes, in instructions that are left after folding, up to which a loop is unrolled in full.
const (
	Unroll        = 320
	UnrollForSlot = 2048    // if that may move an array from local memory to registers
	UnrollAsked   = 1 << 14 // if the loop's metadata asks for it
)

// The sizes, in instructions, up to which a loop is unrolled four times and twice. ptxas does that only for the very
// smallest, and then cannot share the arithmetic of their addresses.
const (
	UnrollByFour = 32
	UnrollByTwo  = 48
)

// An array with a run-time index becomes selects over registers only up to this size, and this many choices at one access.
const (
	SelectedBytes    = 64
	SelectedElements = 8
)

// LocalAccess is how many selects are worth a load or a store of one word of local memory.
const LocalAccess = 4

// Frequency guesses how often code inside the given number of loops runs.
func Frequency(depth int) int {
	const tripBits, deepest = 3, 4
	return 1 << (tripBits * min(depth, deepest))
}
