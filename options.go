package ptxc

import (
	"io"
	"slices"

	"github.com/ptxc/ptxc/internal/override"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// Options steer a compilation. The zero value gives what the command does without flags.
type Options struct {
	// Triple overrides the module's target triple, as -mtriple does. The default is nvptx64-nvidia-cuda.
	Triple string
	// Arch, "nvptx" or "nvptx64", overrides just the architecture of the triple.
	Arch string
	// CPU is the GPU to compile for, such as "sm_90a". The default is the functions' target-cpu, else sm_75.
	CPU string
	// Features, such as "+ptx87", fixes the PTX version. The default is the lowest that the module allows.
	Features string
	// Level is how hard to optimise.
	Level Level

	// Contract says when a multiplication and an addition may be fused.
	Contract Contract
	// Divide and Sqrt set the precision of float division and square roots. Sqrt cannot be TwoULP.
	Divide, Sqrt Precision
	// ShortPointers makes shared, constant and local pointers 32 bits wide.
	ShortPointers bool
	// RelaxedAtomics compiles atomicrmw as llc 22 does: it ignores the ordering, and lets float addition flush
	// subnormals. It suits clang's CUDA output, which marks relaxed atomics as sequentially consistent.
	RelaxedAtomics bool
	// NativeAtomics is RelaxedAtomics, except that an atomicrmw keeps any ordering that is stronger than monotonic.
	NativeAtomics bool
	// Denormals says how subnormals are treated in each function that lacks the attribute "denormal-fp-math".
	// FloatDenormals does the same for "denormal-fp-math-f32", which takes precedence.
	Denormals, FloatDenormals Denormals
	// NoNaNs, NoInfs and NoSignedZeros give all float arithmetic the flags nnan, ninf and nsz.
	NoNaNs, NoInfs, NoSignedZeros bool
	// ApproximateLog2 lets llvm.log2 use the hardware's approximation on float and narrower types.
	ApproximateLog2 bool
	// Reflect holds answers for __nvvm_reflect, such as "__CUDA_PREC_SQRT". They take the place of ptxc's own.
	Reflect map[string]int
	// TrapUnreachable makes a thread trap if it comes to an unreachable instruction.
	TrapUnreachable bool
	// NoVectorize keeps adjacent loads and stores from being joined into wide ones.
	NoVectorize bool
	// NoStructorKernels leaves out the kernels that run the module's constructors and destructors.
	NoStructorKernels bool

	// Libraries supply what the inputs use but do not define.
	Libraries []*Library
	// Exports, unless it is nil, names the definitions that stay visible. They may come from the libraries.
	// All others become internal, but for the variables in llvm.used.
	Exports []string
	// Reader forces one of the two text readers.
	Reader Reader
	// Jobs bounds how many functions are compiled at once; 0 means one for each processor. The output is the same.
	Jobs int

	// EmitLLVM asks for the lowered IR in place of PTX.
	EmitLLVM bool
	// Debug writes the variables, types and frames that the inputs describe into the PTX, for cuda-gdb. ptxas does not
	// optimise such PTX. Without Debug the PTX has only source lines.
	Debug bool
	// Verify checks the IR after every pass.
	Verify bool
	// PrintAfter names a pass after which the module is written to Log.
	PrintAfter string
	// TimePasses writes the time that each pass took to Log.
	TimePasses bool
	// Log takes what PrintAfter and TimePasses write.
	Log io.Writer
}

// Level is an optimisation level.
type Level int

// The levels. The zero value is O2.
const (
	O0 Level = iota - 2 // only what correctness needs
	O1                  // the same as O2
	O2                  // for IR that is already optimised
	O3                  // the optimiser too: inlining, loops, dead allocations
)

// number returns the level by which passes are chosen.
func (l Level) number() int { return [...]int{0, 2, 2, 3}[l-O0] }

// Contract is a rule for fusing float operations.
type Contract int

// The rules.
const (
	ContractOn   Contract = iota // where the instructions' flags allow it
	ContractFast                 // everywhere
	ContractOff                  // nowhere, but for llvm.fma
)

// Precision is the accuracy of a float operation.
type Precision int

// The precisions.
const (
	AsFlagged      Precision = iota // exact, unless the instruction's flags allow less
	Approximate                     // the hardware's fastest form
	TwoULP                          // within two units in the last place
	Exact                           // correctly rounded, whatever the flags
	ExactUnflushed                  // for division: Exact, and subnormals are kept even in a function that flushes them
)

// Denormals is a way to treat subnormal floats. The names are LLVM's.
type Denormals int

// The ways.
const (
	DenormalsUnstated     Denormals = iota // as the IR says
	DenormalsIEEE                          // they are kept
	DenormalsPreserveSign                  // they become zeros of the same sign
	DenormalsPositiveZero                  // they become +0
)

var denormalAttributes = [...]string{
	DenormalsIEEE: "ieee", DenormalsPreserveSign: "preserve-sign", DenormalsPositiveZero: "positive-zero",
}

// Reader names a reader of textual IR.
type Reader int

// The readers.
const (
	AutoReader   Reader = iota // llir/llvm for the typed-pointer IR that it holds exactly, else ptxc's own
	LLIRReader                 // llir/llvm
	NativeReader               // ptxc's own
)

func (opts *Options) check() error {
	switch {
	case opts.Level < O0 || opts.Level > O3:
		return badOption("the level must be one of O0 to O3")
	case opts.Contract < ContractOn || opts.Contract > ContractOff, opts.Reader < AutoReader || opts.Reader > NativeReader,
		min(opts.Divide, opts.Sqrt) < AsFlagged, max(opts.Divide, opts.Sqrt) > ExactUnflushed:
		return badOption("Contract, Divide, Sqrt and Reader must each be one of their constants")
	case min(opts.Denormals, opts.FloatDenormals) < 0, max(opts.Denormals, opts.FloatDenormals) > DenormalsPositiveZero:
		return badOption("Denormals and FloatDenormals must each be one of their constants")
	case opts.Sqrt == TwoULP || opts.Sqrt == ExactUnflushed:
		return badOption("a square root is either exact or approximate")
	case opts.Jobs < 0:
		return badOption("the number of jobs cannot be negative")
	case opts.Log == nil && (opts.TimePasses || opts.PrintAfter != ""):
		return badOption("TimePasses and PrintAfter need a Log")
	case slices.ContainsFunc(opts.Libraries, func(l *Library) bool { return l == nil || l.opened == nil }):
		return badOption("a library must come from LoadLibrary")
	}
	return nil
}

var (
	divPrecisions = [...]int{
		AsFlagged: nvptx.AsFlagged, Approximate: nvptx.DivApproximate, TwoULP: nvptx.DivTwoULP,
		Exact: nvptx.DivExact, ExactUnflushed: nvptx.DivExactUnflushed,
	}
	sqrtPrecisions = [...]int{AsFlagged: nvptx.AsFlagged, Approximate: nvptx.SqrtApproximate, Exact: nvptx.SqrtExact}
)

func (opts *Options) target(m *ir.Module) (*nvptx.Target, error) {
	t, err := nvptx.Resolve(nvptx.Request{
		Triple: opts.Triple, Arch: opts.Arch, CPU: opts.CPU, Features: opts.Features, ShortPointers: opts.ShortPointers,
	}, m)
	if err != nil {
		return nil, err
	}
	t.FuseAlways, t.FuseNever = opts.Contract == ContractFast, opts.Contract == ContractOff
	t.DivPrecision, t.SqrtPrecision = divPrecisions[opts.Divide], sqrtPrecisions[opts.Sqrt]
	t.RelaxedAtomics, t.NativeAtomics = opts.RelaxedAtomics, opts.NativeAtomics
	t.NoVectorize, t.NoStructorKernels = opts.NoVectorize, opts.NoStructorKernels
	return t, nil
}

func (opts *Options) overrides() override.Settings {
	s := override.Settings{
		Denormals: denormalAttributes[opts.Denormals], FloatDenormals: denormalAttributes[opts.FloatDenormals],
		ApproximateLog2: opts.ApproximateLog2, TrapUnreachable: opts.TrapUnreachable,
	}
	if opts.NoNaNs {
		s.FloatFlags |= ir.NoNaNs
	}
	if opts.NoInfs {
		s.FloatFlags |= ir.NoInfs
	}
	if opts.NoSignedZeros {
		s.FloatFlags |= ir.NoSignedZeros
	}
	return s
}
