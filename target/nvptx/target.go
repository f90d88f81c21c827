// Package nvptx describes NVIDIA's GPUs as a target, and writes lowered IR as PTX.
package nvptx

import "github.com/ptxc/ptxc/datalayout"

// A Target is everything about the GPU, and about the PTX wanted for it, that bears on compilation.
type Target struct {
	Triple string
	OpenCL bool
	Layout *datalayout.Layout

	SM      int  // 90 for sm_90a
	Variant byte // 'a', 'f' or 0
	PTX     int  // 87 for PTX 8.7: the lowest version to write
	PinPTX  bool // the user chose the version, so no instruction may raise it

	FuseAlways     bool // multiplies and adds may fuse without the contract flag
	FuseNever      bool
	DivPrecision   int // of float division: AsFlagged or one of the Div constants
	SqrtPrecision  int // of float roots: AsFlagged or one of the Sqrt constants
	RelaxedAtomics bool
}

// The values of DivPrecision and SqrtPrecision. They are those of llc's -nvptx-prec-divf32 and -nvptx-prec-sqrtf32.
const (
	AsFlagged = -1 // exact, unless the instruction's flags allow less

	DivApproximate    = 0
	DivTwoULP         = 1
	DivExact          = 2
	DivExactUnflushed = 3 // keeps subnormals even in a function that flushes them

	SqrtApproximate = 0
	SqrtExact       = 1
)

// Has reports whether an instruction that came with the given SM and PTX versions may be used.
func (t *Target) Has(sm, ptx int) bool { return t.SM >= sm && (t.PTX >= ptx || !t.PinPTX) }

// HasFastDouble reports whether double arithmetic runs at half the rate of float on the target.
// On most GPUs it is 32 or 64 times slower.
func (t *Target) HasFastDouble() bool { return t.SM == 90 || t.SM == 100 }
