// Package routines tests the results of the embedded routines: on the CPU through lli, and on a GPU if there is one.
package routines
