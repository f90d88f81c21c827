package cost

// How many float divisions and roots may share one test of their range, and over how many instructions they are
// gathered. Each holds its operands in registers until that test. On an H200, eight over 200 took 1% less time than
// four over 96 across the application kernels, and up to 17% less on single ones.
const (
	DivisionGroup  = 8
	DivisionWindow = 200
)

// HoistedReciprocals is how many reciprocals may be computed ahead of one loop. Each holds up to two registers
// throughout it, and taking an index apart needs about four.
const HoistedReciprocals = 6

// The limits on the pool of double constants. A function with fewer uses than PoolUses would gain less than its first
// miss in the constant cache costs. The pool takes at most PoolBytes, and only while the module's constant memory
// stays within PoolLimit, which leaves a quarter of the 64 KB to modules that are linked with it.
const (
	PoolUses  = 8
	PoolBytes = 2 << 10
	PoolLimit = 48 << 10
)
