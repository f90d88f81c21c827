// Package dense has helpers for tables that are indexed by dense IDs and reused between functions.
package dense

// Reset returns n zero elements, in table's storage if it is large enough.
func Reset[S ~[]E, E any](table S, n int) S {
	if cap(table) < n {
		return make(S, n, max(n+n/4, 2*cap(table)))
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
	if cap(table) < n {
		return append(make(S, 0, 2*n), table...)[:n]
	}
	table = table[:n]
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
