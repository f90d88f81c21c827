// Package dense has helpers for tables that are indexed by dense IDs and reused between functions.
package dense

import "slices"

// Reset returns n zero elements, in table's storage if it is large enough.
func Reset[S ~[]E, E any](table S, n int) S {
	if cap(table) < n {
		return make(S, n, n+n/4)
	}
	table = table[:n]
	clear(table)
	return table
}

// Extend pads table with zero elements until it has at least n.
func Extend[S ~[]E, E any](table S, n int) S {
	had := len(table)
	if had >= n {
		return table
	}
	table = slices.Grow(table, n-had)[:n]
	clear(table[had:])
	return table
}

// Pop removes the last element of a stack and returns it.
func Pop[S ~[]E, E any](stack *S) E {
	last := len(*stack) - 1
	top := (*stack)[last]
	*stack = (*stack)[:last]
	return top
}
