// Package operations tests integer, float, vector, memory and atomic operations on edge values against results that are
// computed in Go: on the CPU through lli, and on a GPU if there is one.
package operations
