// Package nvptx describes NVIDIA's GPUs as a target, and writes lowered IR as PTX.
//
// [Write] takes each function through these packages under internal, in this order:
//
//	isel     selects a list of machine instructions, which package ptx defines
//	errata   rewrites those that ptxas gets wrong
//	passes   coalesces copies, and runs peepholes
//	printer  prints the list, and the module around it
//
// They build on arch (GPUs, versions and registers), abi (symbols and the calling convention), data (the initial
// contents of variables) and nvvm (intrinsics).
package nvptx
