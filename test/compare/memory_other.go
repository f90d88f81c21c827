//go:build !unix

package main

import (
	"math"
	"os"
)

// peakMemory is not reported for a finished process here.
func peakMemory(*os.ProcessState) float64 { return math.NaN() }
