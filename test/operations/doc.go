// Package operations tests integer, float, vector, memory and atomic operations on edge values against results that are
// computed in Go: in the interpreter of PTX, and on a GPU if there is one.
package operations
