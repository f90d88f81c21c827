package nvptx

import (
	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
	"github.com/ptxc/ptxc/target/nvptx/internal/isel"
)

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
	NativeAtomics  bool // RelaxedAtomics, but for orderings stronger than monotonic, which are kept

	NoVectorize       bool // loads and stores are not joined into wide ones
	NoStructorKernels bool // no kernels are made to run the constructors and destructors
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
func (t *Target) Has(sm, ptx int) bool { return t.arch().Has(sm, ptx) }

// HasFastDouble reports whether double arithmetic runs at half the rate of float on the target.
// On most GPUs it is 32 or 64 times slower.
func (t *Target) HasFastDouble() bool { return t.SM == 90 || t.SM == 100 }

// FlushesFloats reports whether a function asks that float subnormals be taken as zero, as operands and as results.
func FlushesFloats(g *ir.Global) bool { return arch.DenormalModeOf(g) == arch.FlushBoth }

func (t *Target) arch() arch.Target {
	return arch.Target{CPU: arch.CPU{SM: t.SM, Variant: t.Variant}, PTX: t.PTX, PinPTX: t.PinPTX, OpenCL: t.OpenCL}
}

func (t *Target) selectionOptions() isel.Options {
	o := isel.Options{FuseAlways: t.FuseAlways, FuseNever: t.FuseNever, RelaxedAtomics: t.RelaxedAtomics}
	o.NativeAtomics = t.NativeAtomics
	if t.DivPrecision > AsFlagged {
		o.Divide = divPrecisions[min(t.DivPrecision, DivExactUnflushed)]
	}
	if t.SqrtPrecision > AsFlagged {
		o.Sqrt = sqrtPrecisions[min(t.SqrtPrecision, SqrtExact)]
	}
	return o
}

var (
	divPrecisions = [...]arch.Precision{
		DivApproximate: arch.Approximate, DivTwoULP: arch.TwoULP, DivExact: arch.Exact, DivExactUnflushed: arch.ExactUnflushed,
	}
	sqrtPrecisions = [...]arch.Precision{SqrtApproximate: arch.Approximate, SqrtExact: arch.Exact}
)
