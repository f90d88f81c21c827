// Package ir is ptxc's compact SSA form: types, values, blocks, globals and modules, with a verifier and a printer.
//
// It has LLVM's meaning, with fewer ways to spell it. Pointers are opaque, struct types are structural, poison is
// undef, and common intrinsics are plain operations. The values of a function or an initialiser live in one [Body]
// and are named by dense IDs, so an analysis keeps its facts in slices. There are no use lists: [Body.Replace] leaves
// a forwarding entry that operand accessors follow.
package ir
