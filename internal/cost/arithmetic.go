package cost

// How many words of float quotients and roots may share one test of their range, and over how many instructions they
// are gathered. Each holds its operands in registers until that test. On an H200, half as many words took up to 14%
// more time, and twice as many gained nothing for up to 50% more registers.
const (
	DivisionGroup  = 8
	DivisionWindow = 200
)

// The limits on the pool of double constants. A function with fewer uses than PoolUses would gain less than its first
// miss in the constant cache costs. The pool takes at most PoolBytes, and only while the module's constant memory
// stays within PoolLimit, which leaves a quarter of the 64 KB to modules that are linked with it.
const (
	PoolUses  = 8
	PoolBytes = 2 << 10
	PoolLimit = 48 << 10
)

// How many special cases of maths functions may share one branch, and how many blocks each may have. Each holds a
// predicate, of which a thread has seven. On an H200, two took up to 18% more time than four, and six gained nothing.
const (
	DetourGroup  = 4
	DetourBlocks = 16
	DetourLead   = 16 // the instructions between two tests for extreme numbers that may run ahead of the first
)

// The registers that each word of a group of divisions, and each special case in a group, adds to a function's peak.
// Groups shrink where that would spill.
const (
	RegistersPerQuotient = 4
	RegistersPerDetour   = 8
)
