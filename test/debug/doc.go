// Package debug tests the DWARF that ptxc writes: what it says of types and scopes once ptxas has assembled it, and
// the values that it leads a debugger to in the interpreter of PTX.
package debug

//go:generate testdata/generate.sh
