// Package legalize rewrites valid IR into the subset that the PTX writer takes.
//
// The passes run in this order, as each may leave work for those after it: [Variadics], [Intrinsics], [Atomics],
// [MemoryOps] and [Operations]. What needs a library routine, such as wide division, is not their concern, and must
// be gone before the last.
package legalize
