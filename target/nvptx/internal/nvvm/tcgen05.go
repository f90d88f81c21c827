package nvvm

import (
	"slices"
	"strconv"
)

const (
	ctaGroup  = ".cg{1|2}"
	ctaGroups = "|.cta_group::1|.cta_group::2"
	commit    = ".mbarrier::arrive::one.shared::cluster"
)

var (
	exactDatacentre = []Arch{{100, 'a'}, {103, 'a'}, {110, 'a'}}
	byteTensorCore  = Need{100, 86, only100a110a}
	scaledOutput    = Need{100, 86, only100f}
)

// The management of tensor memory, which is address space 6.
var tensorMemoryRows = []row{
	{"tcgen05.alloc" + ctaGroup, "= p0 i32", "tcgen05.alloc.cta_group::#0.sync.aligned.b32", synchronises, tensorCore},
	{"tcgen05.alloc.shared" + ctaGroup, "= p3 i32",
		"tcgen05.alloc.cta_group::#0.sync.aligned.shared::cta.b32", synchronises, tensorCore},
	{"tcgen05.dealloc" + ctaGroup, "= p6 i32", "tcgen05.dealloc.cta_group::#0.sync.aligned.b32 $r0, $1",
		synchronises, tensorCore},
	{"tcgen05.relinq.alloc.permit" + ctaGroup, "=",
		"tcgen05.relinquish_alloc_permit.cta_group::#0.sync.aligned", exchanges, tensorCore},
	{"tcgen05.commit{=p0|.shared=p3}" + ctaGroup, "= #0",
		"tcgen05.commit.cta_group::#1" + commit + ".b64", synchronises, tensorCore},
	{"tcgen05.commit.mc{=p0|.shared=p3}" + ctaGroup, "= #0 i16",
		"tcgen05.commit.cta_group::#1" + commit + ".multicast::cluster.b64", synchronises, tensorCore},
	{"tcgen05.wait.{ld|st}", "=", "tcgen05.wait::#0.sync.aligned", synchronises, tensorCore},
	{"tcgen05.fence.{before|after}.thread.sync", "=", "tcgen05.fence::#0_thread_sync", orders, tensorCore},
	{"tcgen05.shift.down" + ctaGroup, "= p6", "tcgen05.shift.cta_group::#0.down",
		synchronises, Need{100, 86, exactDatacentre}},
	{"tcgen05.cp.{128x256b|4x256b|128x128b|32x128b_warpx4=32x128b.warpx4|" +
		"64x128b_warpx2_02_13=64x128b.warpx2::02_13|64x128b_warpx2_01_23=64x128b.warpx2::01_23}" +
		"{|.b6x16_p32=.b8x16.b6x16_p32|.b4x16_p64=.b8x16.b4x16_p64}" + ctaGroup,
		"= p6 i64", "tcgen05.cp.cta_group::#2.#0#1 $m0, $r1", synchronises, tensorCore},
}

// Moves between tensor memory and registers. The words are the direction, the shape, the number of repeats and the
// registers that one repeat fills.
var tensorMoveRows = []row{
	{"tcgen05.{ld|st}.{32x32b|16x64b|16x32bx2}.x{1|2|4|8|16|32|64|128}", "#0 #1 #2 1",
		"tcgen05.#0.sync.aligned.#1.x#2", synchronises, tensorCore},
	{"tcgen05.{ld|st}.16x128b.x{1|2|4|8|16|32|64}", "#0 16x128b #1 2",
		"tcgen05.#0.sync.aligned.16x128b.x#1", synchronises, tensorCore},
	{"tcgen05.{ld|st}.16x256b.x{1|2|4|8|16|32}", "#0 16x256b #1 4",
		"tcgen05.#0.sync.aligned.16x256b.x#1", synchronises, tensorCore},
}

func tensorMoveOperands(words []string, opcode string) (signature, template string) {
	var o operandList
	count := int(number(words[2], 0) * number(words[3], 0))
	operands := []string{o.address("p6")}
	if words[1] == "16x32bx2" { // the distance between the two halves
		operands = append(operands, "?"+o.next("i64:"))
	}
	if words[0] == "st" {
		operands = append(operands, o.lanes(count))
		opcode += o.choice("i1:", "|.unpack::16b")
	} else {
		operands = slices.Insert(operands, 0, o.returns("i32", count))
		if count > 1 {
			o.results = "v" + strconv.Itoa(count) + "i32"
		}
		opcode += o.choice("i1:", "|.pack::16b")
	}
	return o.signature(), instruction(opcode+".b32", operands...)
}

const (
	mma5      = "tcgen05.mma{|.sp}"
	ws5       = "tcgen05.mma.ws{|.sp}.{shared|tensor}{|.zero_col_mask=mask}"
	laneMask  = "{|.disable_output_lane.cg1=cg1|.disable_output_lane.cg2=cg2}"
	fp4Blocks = ".{mxf4.block_scale|mxf4.block_scale.block32|mxf4nvf4.block_scale.block16|mxf4nvf4.block_scale.block32}"
	anySource = ".{shared|tensor}"
)

// Multiplication in tensor memory. The first word is the range of the operand that gives the kind, or "scaled" if
// the opcode has it. The others are features, in any order.
var tensorMultiplyRows = []row{
	{mma5 + anySource + laneMask, "0..2 #0 #1 #2", "tcgen05.mma#0", orders, tensorCore},
	{mma5 + anySource + laneMask, "3 #0 #1 #2", "tcgen05.mma#0", orders, byteTensorCore},
	{mma5 + ".tensor" + laneMask + ".ashift", "0..2 #0 tensor #1 ashift", "tcgen05.mma#0", orders, tensorCore},
	{mma5 + ".tensor" + laneMask + ".ashift", "3 #0 tensor #1 ashift", "tcgen05.mma#0", orders, byteTensorCore},
	{mma5 + anySource + ".scale_d" + laneMask, "0..1 #0 #1 #2 scale_d", "tcgen05.mma#0", orders, scaledOutput},
	{mma5 + ".tensor.scale_d" + laneMask + ".ashift", "0..1 #0 tensor #1 scale_d ashift",
		"tcgen05.mma#0", orders, scaledOutput},
	{ws5, "0..2 #0 #1 #2 ws", "tcgen05.mma.ws#0", orders, tensorCore},
	{ws5, "3 #0 #1 #2 ws", "tcgen05.mma.ws#0", orders, byteTensorCore},

	{mma5 + anySource + ".mxf8f6f4.block_scale{|.block32}", "scaled #0 #1",
		"tcgen05.mma#0.kind::mxf8f6f4.block_scale#2", orders, Need{100, 88, datacentre}},
	{"tcgen05.mma" + anySource + fp4Blocks, "scaled #0", "tcgen05.mma.kind::#1", orders, Need{100, 88, datacentre}},
	{"tcgen05.mma.sp" + anySource + fp4Blocks, "scaled .sp #0",
		"tcgen05.mma.sp.kind::#1", orders, Need{100, 88, exactDatacentre}},
}

func tensorMultiplyOperands(words []string, opcode string) (signature, template string) {
	var o operandList
	has := func(feature string) bool { return slices.Contains(words, feature) }

	operands := []string{o.address("p6")}
	if has("tensor") {
		operands = append(operands, o.address("p6"))
	} else {
		operands = append(operands, o.value("i64"))
	}
	operands = append(operands, o.value("i64"))
	descriptor, last := o.value("i32"), []string{o.value("i1")}
	if has(".sp") {
		operands = append(operands, o.address("p6"))
	}
	operands = append(operands, descriptor)
	switch {
	case has("scaled"):
		operands = append(operands, o.address("p6"), o.address("p6"))
	case has("scale_d"):
		last = append(last, "?"+o.next("i64:0..15"))
	case has("mask"):
		last = append(last, o.value("i64"))
	}
	switch {
	case has("cg1"):
		operands = append(operands, o.lanes(4))
	case has("cg2"):
		operands = append(operands, o.lanes(8))
	}
	opcode += tensorMultiplyQualifiers(&o, words[0], has)
	return o.signature(), instruction(opcode, append(operands, last...)...)
}

// tensorMultiplyQualifiers adds the immediates that end the operands, and returns the qualifiers that they choose.
func tensorMultiplyQualifiers(o *operandList, kinds string, has func(string) bool) string {
	const usage = "discard|lastuse|fill|use"
	var kind, group string
	if !has("scaled") {
		kind = ".kind::" + o.choice("i32:"+kinds, "f16|tf32|f8f6f4|i8")
	}
	switch {
	case has("cg1") || has("ws"):
		group = ".cta_group::1"
	case has("cg2"):
		group = ".cta_group::2"
	default:
		group = o.choice("i32:1..2", ctaGroups)
	}
	switch {
	case has("ws"):
		return group + kind + ".collector::b?" + o.next("i32:0..3") + "::" + o.choice("i32:0..3", usage)
	case has("ashift"):
		return group + kind + ".ashift.collector::a::" + o.choice("i32:0..1", usage)
	}
	return group + kind + ".collector::a::" + o.choice("i32:0..3", usage)
}
