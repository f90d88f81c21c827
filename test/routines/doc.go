// Package routines tests the results of the embedded routines: in the interpreter of PTX, and on a GPU if there is one.
package routines
