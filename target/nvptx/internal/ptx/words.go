package ptx

// The words of opcodes.
const (
	// Pseudo-instructions, and those with a syntax of their own.

	BeginBlock Word = iota + 1 // label
	PlaceLabel                 // label: one inside a block
	DebugLabel                 // text: a label that only debug information names
	NoUnroll                   // asks ptxas not to unroll the loop that this block heads
	JumpTable                  // index, the table's own label, and a label for each entry
	BeginCall                  // site: opens a scope, and declares the slots of that entry of [Func.Calls]
	Call                       // site, callee
	EndCall                    // site
	BeginScope                 // a brace, around registers that an intrinsic declares for itself
	EndScope

	// A Copy has pairs of a destination and a source, and reads all before it writes any. A PhiCopy is one at the end
	// of a block, for the phis of its successors. Neither is left when the list is printed.
	Copy
	PhiCopy

	// These are printed as their operands, with nothing between. Operands say for themselves if they are defined.
	Verbatim  // a line of an intrinsic's template
	Bar       // the same, after "bar": a barrier that all threads of a warp reach together
	Barrier   // the same, after "barrier": one that they need not
	InlineAsm // may write its outputs before it has read its inputs

	// Operations with a result. Some serve as modifiers too, as in atom.add.

	Abs
	Add
	Addc
	Alloca
	And
	Atom
	Bfe
	Brev
	Clz
	Copysign
	Cvt
	Cvta
	Div
	Fma
	Ld
	Mad
	Max
	Min
	Mov
	Mul
	Neg
	Not
	Or
	Popc
	Prmt
	Rcp
	Rem
	Rsqrt
	Sad
	Selp
	Setp
	Shf
	Shl
	Shr
	Sqrt
	Stacksave
	Sub
	Subc
	Testp
	Xor

	// Operations with no result.

	Bra
	Exit
	Fence
	Membar
	Ret
	St
	Trap
	Stackrestore

	// Types. The integers stand in order of width.

	B8
	S8
	U8
	B16
	S16
	U16
	B32
	S32
	U32
	B64
	S64
	U64
	B128
	S16x2
	U16x2
	Pred
	F16
	F16x2
	BF16
	BF16x2
	F32
	F32x2
	F64
	V2
	V4
	V8

	// State spaces.

	Global
	Shared
	SharedCluster
	Const
	Local
	Param

	// Rounding and precision.

	Rn
	Rmi
	Rpi
	Rzi
	Rni
	Approx
	Full
	FTZ
	NoFTZ
	Relu
	KeepNaN

	// Comparisons.

	Eq
	Ne
	Lt
	Le
	Gt
	Ge
	Equ
	Neu
	Ltu
	Leu
	Gtu
	Geu
	Num
	NaN
	Subnormal

	// Memory orderings, their scopes, and atomic operations.

	Volatile
	MMIO
	Relaxed
	Acquire
	Release
	AcqRel
	SC
	CTA
	Cluster
	GPU
	GL
	Sys
	Exch
	CAS
	Inc
	Dec

	// Other modifiers.

	Lo
	Hi
	Wide
	CC
	Left
	Right
	Wrap
	NC
	To
	Uni
)

var spellings = [...]string{
	Bar: "bar", Barrier: "barrier", Abs: "abs", Add: "add", Addc: "addc", Alloca: "alloca", And: "and",
	Atom: "atom", Bfe: "bfe", Brev: "brev", Clz: "clz", Copysign: "copysign", Cvt: "cvt", Cvta: "cvta",
	Div: "div", Fma: "fma",
	Ld: "ld", Mad: "mad", Max: "max", Min: "min", Mov: "mov", Mul: "mul", Neg: "neg", Not: "not", Or: "or",
	Popc: "popc", Prmt: "prmt", Rcp: "rcp", Rem: "rem", Rsqrt: "rsqrt", Sad: "sad", Selp: "selp", Setp: "setp",
	Shf: "shf", Shl: "shl", Shr: "shr", Sqrt: "sqrt", Stacksave: "stacksave", Sub: "sub", Subc: "subc",
	Testp: "testp", Xor: "xor", Bra: "bra", Exit: "exit", Fence: "fence", Membar: "membar", Ret: "ret", St: "st",
	Stackrestore: "stackrestore", Trap: "trap",

	B8: "b8", S8: "s8", U8: "u8", B16: "b16", S16: "s16", U16: "u16", B32: "b32", S32: "s32", U32: "u32",
	B64: "b64", S64: "s64", U64: "u64", B128: "b128", S16x2: "s16x2", U16x2: "u16x2", Pred: "pred", F16: "f16",
	F16x2: "f16x2", BF16: "bf16", BF16x2: "bf16x2", F32: "f32", F32x2: "f32x2", F64: "f64", V2: "v2", V4: "v4",
	V8: "v8",

	Global: "global", Shared: "shared", SharedCluster: "shared::cluster", Const: "const", Local: "local",
	Param: "param",

	Rn: "rn", Rmi: "rmi", Rpi: "rpi", Rzi: "rzi", Rni: "rni", Approx: "approx", Full: "full", FTZ: "ftz",
	NoFTZ: "noftz", Relu: "relu", KeepNaN: "NaN",

	Eq: "eq", Ne: "ne", Lt: "lt", Le: "le", Gt: "gt", Ge: "ge", Equ: "equ", Neu: "neu", Ltu: "ltu", Leu: "leu",
	Gtu: "gtu", Geu: "geu", Num: "num", NaN: "nan", Subnormal: "subnormal",

	Volatile: "volatile", MMIO: "mmio", Relaxed: "relaxed", Acquire: "acquire", Release: "release",
	AcqRel: "acq_rel", SC: "sc", CTA: "cta", Cluster: "cluster", GPU: "gpu", GL: "gl", Sys: "sys", Exch: "exch",
	CAS: "cas", Inc: "inc", Dec: "dec",

	Lo: "lo", Hi: "hi", Wide: "wide", CC: "cc", Left: "l", Right: "r", Wrap: "wrap", NC: "nc", To: "to",
	Uni: "uni",
}
