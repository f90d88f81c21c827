package nvvm

const (
	wmmaShapes = "wmma.{m16n16k16|m32n8k16|m8n32k16}"
	layout     = "{row|col}"
	strided    = ".{row|col}{|.stride=stride}."

	// Rows of fragments have these groups: shape, matrix, layout, stride, element type and space.
	fragmentWords = "#0 #1 #4 #6 #3"
	fragmentLoad  = "wmma.load.#1.sync.aligned.#2.#0#5.#4"
	fragmentStore = "wmma.store.#1.sync.aligned.#2.#0#5.#4"
)

var (
	wmmaHalf    = Need{70, 60, nil}
	wmmaByte    = Need{72, 63, nil}
	wmmaSubByte = Need{75, 63, nil}
)

var fragmentLoadRows = []row{
	{wmmaShapes + ".load.{a|b|c}" + strided + "{f16}" + anyMemory, fragmentWords, fragmentLoad, loadsTogether, wmmaHalf},
	{wmmaShapes + ".load.{c}" + strided + "{f32}" + anyMemory, fragmentWords, fragmentLoad, loadsTogether, wmmaHalf},
	{wmmaShapes + ".load.{a|b}" + strided + "{s8|u8}" + anyMemory, fragmentWords, fragmentLoad, loadsTogether, wmmaByte},
	{wmmaShapes + ".load.{c}" + strided + "{s32}" + anyMemory, fragmentWords, fragmentLoad, loadsTogether, wmmaByte},
	{wmmaShapes + ".load.{a|b}" + strided + "{bf16}" + anyMemory, fragmentWords, fragmentLoad, loadsTogether, sm80},
	{"wmma.{m16n16k8}.load.{a|b}" + strided + "{tf32}" + anyMemory, fragmentWords, fragmentLoad, loadsTogether, sm80},
	{"wmma.{m16n16k8}.load.{c}" + strided + "{f32}" + anyMemory, fragmentWords, fragmentLoad, loadsTogether, sm80},
	{"wmma.{m8n8k4}.load.{a|b|c}" + strided + "{f64}" + anyMemory, fragmentWords, fragmentLoad, loadsTogether, sm80},
	{"wmma.{m8n8k32}.load.{a}.{row}{|.stride=stride}.{s4|u4}" + anyMemory, fragmentWords, fragmentLoad, loadsTogether,
		wmmaSubByte},
	{"wmma.{m8n8k32}.load.{b}.{col}{|.stride=stride}.{s4|u4}" + anyMemory, fragmentWords, fragmentLoad, loadsTogether,
		wmmaSubByte},
	{"wmma.{m8n8k128}.load.{a}.{row}{|.stride=stride}.{b1}" + anyMemory, fragmentWords, fragmentLoad, loadsTogether,
		wmmaSubByte},
	{"wmma.{m8n8k128}.load.{b}.{col}{|.stride=stride}.{b1}" + anyMemory, fragmentWords, fragmentLoad, loadsTogether,
		wmmaSubByte},
	{"wmma.{m8n8k32|m8n8k128}.load.{c}" + strided + "{s32}" + anyMemory, fragmentWords, fragmentLoad, loadsTogether,
		wmmaSubByte},
}

var fragmentStoreRows = []row{
	{wmmaShapes + ".store.{d}" + strided + "{f16|f32}" + anyMemory, fragmentWords, fragmentStore, storesTogether, wmmaHalf},
	{wmmaShapes + ".store.{d}" + strided + "{s32}" + anyMemory, fragmentWords, fragmentStore, storesTogether, wmmaByte},
	{"wmma.{m16n16k8}.store.{d}" + strided + "{f32}" + anyMemory, fragmentWords, fragmentStore, storesTogether, sm80},
	{"wmma.{m8n8k4}.store.{d}" + strided + "{f64}" + anyMemory, fragmentWords, fragmentStore, storesTogether, sm80},
	{"wmma.{m8n8k32|m8n8k128}.store.{d}" + strided + "{s32}" + anyMemory, fragmentWords, fragmentStore, storesTogether,
		wmmaSubByte},
}

const (
	wmma        = "wmma.mma.sync.aligned."
	layouts     = ".mma." + layout + "." + layout
	mma         = "mma.sync.aligned."
	accumulator = "{f16|f32}"
	narrowFloat = "{e4m3|e5m2|e3m2|e2m3|e2m1}"
	// A name gives the types of A and B once if they are equal.
	bytes   = ".row.col" + finite + ".{s8=s8.s8|u8=u8.u8|s8.u8|u8.s8}"
	nibbles = ".row.col" + finite + ".{s4=s4.s4|u4=u4.u4|s4.u4|u4.s4}"
	// A name gives the type of the accumulator twice, for D and for C.
	fp8IntoHalf  = "{f16}." + fp8 + "." + fp8 + ".f16"
	fp8IntoFloat = "{f32}." + fp8 + "." + fp8 + ".f32"
	f8f6f4Half   = ".row.col.kind.f8f6f4.{f16}." + narrowFloat + "." + narrowFloat + ".f16"
	f8f6f4Float  = ".row.col.kind.f8f6f4.{f32}." + narrowFloat + "." + narrowFloat + ".f32"

	scaledBytes   = ".row.col.mxf8f6f4{|.scale.1x=.scale_vec::1X}.f32." + narrowFloat + "." + narrowFloat + ".f32.ue8m0"
	scaledNibbles = ".row.col.{mxf4=mxf4.block_scale|mxf4.scale.2x=mxf4.block_scale.scale_vec::2X|" +
		"mxf4nvf4.scale.2x=mxf4nvf4.block_scale.scale_vec::2X}.f32.e2m1.e2m1.f32.ue8m0"
	finerNibbles = ".row.col.mxf4nvf4.scale.4x.f32.e2m1.e2m1.f32.ue4m3"
	finerOpcode  = ".row.col.kind::mxf4nvf4.block_scale.scale_vec::4X.f32.e2m1.e2m1.f32.ue4m3"

	sparse        = "mma.sp."
	sparseOpcode  = "mma.sp.sync.aligned."
	ordered       = "mma.sp.ordered.metadata."
	orderedOpcode = "mma.sp::ordered_metadata.sync.aligned."
)

var (
	mma75         = Need{75, 65, nil}
	mmaFP8        = Need{89, 84, nil}
	mmaSmallFP8   = Need{89, 87, nil}
	mmaNarrow     = Need{120, 87, consumer}
	mmaSparse     = Need{80, 71, nil}
	mmaOrdered    = Need{80, 85, nil}
	sparseNibbles = Need{120, 87, only120a121a}
)

// See multiplyOperands for the words.
var multiplyRows = []row{
	{wmmaShapes + layouts + "." + accumulator + "." + accumulator + finite, "#0 #3 f16 f16 #4 wmma",
		wmma + "#1.#2.#0.#3.#4#5", cooperates, wmmaHalf},
	{wmmaShapes + layouts + ".{s8|u8}" + finite, "#0 s32 #3 #3 s32",
		wmma + "#1.#2.#0.s32.#3.#3.s32#4", cooperates, wmmaByte},
	{wmmaShapes + layouts + ".bf16", "#0 f32 bf16 bf16 f32", wmma + "#1.#2.#0.f32.bf16.bf16.f32", cooperates, sm80},
	{"wmma.m16n16k8" + layouts + ".tf32", "m16n16k8 f32 tf32 tf32 f32",
		wmma + "#0.#1.m16n16k8.f32.tf32.tf32.f32", cooperates, sm80},
	{"wmma.m8n8k4" + layouts + "{|.rn|.rz|.rm|.rp}.f64", "m8n8k4 f64 f64 f64 f64",
		wmma + "#0.#1.m8n8k4#2.f64.f64.f64.f64", cooperates, sm80},
	{"wmma.m8n8k32.mma.row.col.{s4|u4}" + finite, "m8n8k32 s32 #0 #0 s32",
		wmma + "row.col.m8n8k32.s32.#0.#0.s32#1", cooperates, wmmaSubByte},
	{"wmma.m8n8k128.mma{|.xor.popc}.row.col.b1", "m8n8k128 s32 b1 b1 s32",
		"wmma.mma.xor.popc.sync.aligned.row.col.m8n8k128.s32.b1.b1.s32", cooperates, wmmaSubByte},
	{"wmma.m8n8k128.mma.and.popc.row.col.b1", "m8n8k128 s32 b1 b1 s32",
		"wmma.mma.and.popc.sync.aligned.row.col.m8n8k128.s32.b1.b1.s32", cooperates, Need{80, 71, nil}},

	{"mma.m8n8k4." + layout + "." + layout + ".f16.f16", "m8n8k4 f16 f16 f16 f16 quads",
		mma + "m8n8k4.#0.#1.f16.f16.f16.f16", cooperates, Need{70, 64, nil}},
	{"mma.m8n8k4." + layout + "." + layout + ".f32." + accumulator, "m8n8k4 f32 f16 f16 #2 quads",
		mma + "m8n8k4.#0.#1.f32.f16.f16.#2", cooperates, Need{70, 64, nil}},
	{"mma.m16n8k8.row.col.{f16.f16=f16|f32.f32=f32}", "m16n8k8 #0 f16 f16 #0",
		mma + "m16n8k8.row.col.#0.f16.f16.#0", cooperates, mma75},
	{"mma.m16n8k16.row.col.{f16.f16=f16|f32.f32=f32}", "m16n8k16 #0 f16 f16 #0",
		mma + "m16n8k16.row.col.#0.f16.f16.#0", cooperates, sm80},
	{"mma.{m16n8k8|m16n8k16}.row.col.bf16", "#0 f32 bf16 bf16 f32", mma + "#0.row.col.f32.bf16.bf16.f32", cooperates, sm80},
	{"mma.{m16n8k4|m16n8k8}.row.col.tf32", "#0 f32 tf32 tf32 f32", mma + "#0.row.col.f32.tf32.tf32.f32", cooperates, sm80},
	{"mma.m8n8k4.row.col.f64", "m8n8k4 f64 f64 f64 f64", mma + "m8n8k4.row.col.f64.f64.f64.f64", cooperates, sm80},
	{"mma.{m16n8k4|m16n8k8|m16n8k16}.row.col.f64", "#0 f64 f64 f64 f64",
		mma + "#0.row.col.f64.f64.f64.f64", cooperates, sm90},
	{"mma.m8n8k16" + bytes, "m8n8k16 s32 s8 s8 s32", mma + "m8n8k16.row.col#0.s32.#1.s32", cooperates, mma75},
	{"mma.{m16n8k16|m16n8k32}" + bytes, "#0 s32 s8 s8 s32", mma + "#0.row.col#1.s32.#2.s32", cooperates, sm80},
	{"mma.m8n8k32" + nibbles, "m8n8k32 s32 s4 s4 s32", mma + "m8n8k32.row.col#0.s32.#1.s32", cooperates, mma75},
	{"mma.{m16n8k32|m16n8k64}" + nibbles, "#0 s32 s4 s4 s32", mma + "#0.row.col#1.s32.#2.s32", cooperates, sm80},
	{"mma.xor.popc.m8n8k128.row.col.b1", "m8n8k128 s32 b1 b1 s32",
		mma + "m8n8k128.row.col.s32.b1.b1.s32.xor.popc", cooperates, Need{75, 70, nil}},
	{"mma.xor.popc.{m16n8k128|m16n8k256}.row.col.b1", "#0 s32 b1 b1 s32",
		mma + "#0.row.col.s32.b1.b1.s32.xor.popc", cooperates, sm80},
	{"mma.and.popc.{m8n8k128|m16n8k128|m16n8k256}.row.col.b1", "#0 s32 b1 b1 s32",
		mma + "#0.row.col.s32.b1.b1.s32.and.popc", cooperates, Need{80, 71, nil}},
	{"mma.m16n8k32.row.col." + fp8IntoFloat, "m16n8k32 #0 #1 #2 #0",
		mma + "m16n8k32.row.col.#0.#1.#2.#0", cooperates, mmaFP8},
	{"mma.m16n8k16.row.col." + fp8IntoFloat, "m16n8k16 #0 #1 #2 #0",
		mma + "m16n8k16.row.col.#0.#1.#2.#0", cooperates, mmaSmallFP8},
	{"mma.{m16n8k16|m16n8k32}.row.col." + fp8IntoHalf, "#0 #1 #2 #3 #1",
		mma + "#0.row.col.#1.#2.#3.#1", cooperates, mmaSmallFP8},
	{"mma.m16n8k32" + f8f6f4Half, "m16n8k32 #0 #1 #2 #0", mma + "m16n8k32.row.col.kind::f8f6f4.#0.#1.#2.#0",
		cooperates, mmaNarrow},
	{"mma.m16n8k32" + f8f6f4Float, "m16n8k32 #0 #1 #2 #0", mma + "m16n8k32.row.col.kind::f8f6f4.#0.#1.#2.#0",
		cooperates, mmaNarrow},
	{"mma.block.scale.m16n8k32" + scaledBytes, "m16n8k32 f32 #1 #2 f32 scaled",
		mma + "m16n8k32.row.col.kind::mxf8f6f4.block_scale#0.f32.#1.#2.f32.ue8m0", cooperates, mmaNarrow},
	{"mma.block.scale.m16n8k64" + scaledNibbles, "m16n8k64 f32 e2m1 e2m1 f32 scaled nibbles",
		mma + "m16n8k64.row.col.kind::#0.f32.e2m1.e2m1.f32.ue8m0", cooperates, mmaNarrow},
	{"mma.block.scale.m16n8k64" + finerNibbles, "m16n8k64 f32 e2m1 e2m1 f32 scaled nibbles",
		mma + "m16n8k64" + finerOpcode, cooperates, mmaNarrow},

	{sparse + "{m16n8k16|m16n8k32}.row.col.{f16.f16=f16|f32.f32=f32}", "#0 #1 f16 f16 #1 sparse",
		sparseOpcode + "#0.row.col.#1.f16.f16.#1", cooperates, mmaSparse},
	{sparse + "{m16n8k16|m16n8k32}.row.col.bf16", "#0 f32 bf16 bf16 f32 sparse",
		sparseOpcode + "#0.row.col.f32.bf16.bf16.f32", cooperates, mmaSparse},
	{sparse + "{m16n8k8|m16n8k16}.row.col.tf32", "#0 f32 tf32 tf32 f32 sparse",
		sparseOpcode + "#0.row.col.f32.tf32.tf32.f32", cooperates, mmaSparse},
	{sparse + "{m16n8k32|m16n8k64}" + bytes, "#0 s32 s8 s8 s32 sparse",
		sparseOpcode + "#0.row.col#1.s32.#2.s32", cooperates, mmaSparse},
	{sparse + "{m16n8k64|m16n8k128}" + nibbles, "#0 s32 s4 s4 s32 sparse",
		sparseOpcode + "#0.row.col#1.s32.#2.s32", cooperates, mmaSparse},
	{sparse + "m16n8k64.row.col." + fp8IntoFloat, "m16n8k64 #0 #1 #2 #0 sparse",
		sparseOpcode + "m16n8k64.row.col.#0.#1.#2.#0", cooperates, mmaFP8},

	{ordered + "{m16n8k16|m16n8k32}.row.col.{f16.f16=f16|f32.f32=f32}", "#0 #1 f16 f16 #1 sparse",
		orderedOpcode + "#0.row.col.#1.f16.f16.#1", cooperates, mmaOrdered},
	{ordered + "{m16n8k16|m16n8k32}.row.col.bf16", "#0 f32 bf16 bf16 f32 sparse",
		orderedOpcode + "#0.row.col.f32.bf16.bf16.f32", cooperates, mmaOrdered},
	{ordered + "{m16n8k8|m16n8k16}.row.col.tf32", "#0 f32 tf32 tf32 f32 sparse",
		orderedOpcode + "#0.row.col.f32.tf32.tf32.f32", cooperates, mmaOrdered},
	{ordered + "{m16n8k32|m16n8k64}" + bytes, "#0 s32 s8 s8 s32 sparse",
		orderedOpcode + "#0.row.col#1.s32.#2.s32", cooperates, mmaOrdered},
	{ordered + "{m16n8k64|m16n8k128}" + nibbles, "#0 s32 s4 s4 s32 sparse",
		orderedOpcode + "#0.row.col#1.s32.#2.s32", cooperates, mmaOrdered},
	{ordered + "m16n8k64.row.col." + fp8IntoFloat, "m16n8k64 #0 #1 #2 #0 sparse",
		orderedOpcode + "m16n8k64.row.col.#0.#1.#2.#0", cooperates, Need{89, 85, nil}},
	{ordered + "m16n8k64" + f8f6f4Half, "m16n8k64 #0 #1 #2 #0 sparse",
		orderedOpcode + "m16n8k64.row.col.kind::f8f6f4.#0.#1.#2.#0", cooperates, mmaNarrow},
	{ordered + "m16n8k64" + f8f6f4Float, "m16n8k64 #0 #1 #2 #0 sparse",
		orderedOpcode + "m16n8k64.row.col.kind::f8f6f4.#0.#1.#2.#0", cooperates, mmaNarrow},
	{ordered + "block.scale.m16n8k64" + scaledBytes, "m16n8k64 f32 #1 #2 f32 sparse scaled",
		orderedOpcode + "m16n8k64.row.col.kind::mxf8f6f4.block_scale#0.f32.#1.#2.f32.ue8m0", cooperates, mmaNarrow},
	{ordered + "block.scale.m16n8k128" + scaledNibbles, "m16n8k128 f32 e2m1 e2m1 f32 sparse scaled nibbles",
		orderedOpcode + "m16n8k128.row.col.kind::#0.f32.e2m1.e2m1.f32.ue8m0", cooperates, sparseNibbles},
	{ordered + "block.scale.m16n8k128" + finerNibbles, "m16n8k128 f32 e2m1 e2m1 f32 sparse scaled nibbles",
		orderedOpcode + "m16n8k128" + finerOpcode, cooperates, sparseNibbles},
}
