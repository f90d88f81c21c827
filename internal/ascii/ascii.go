// Package ascii classifies the bytes of LLVM IR and PTX, which package unicode would take for runes.
package ascii

// IsDigit reports whether c is a decimal digit.
func IsDigit(c byte) bool { return c-'0' < 10 }
