package nvvm

const (
	rounding = "{rn|rz|rm|rp}"
	ftz      = "{|.ftz}"
	sat      = "{|.sat}"
	halves   = "{f16|f16x2}"
	bfloats  = "{bf16|bf16x2}"
	minMax   = "f{min|max}"
	nan      = "{|.nan=.NaN}"
	// LLVM after 22 passes the rounding as an operand, numbered as llvm.get.rounding does.
	addOrMul  = "f{add|mul}"
	roundings = "(rz|rn|rp|rm)"
	toInteger = "{floor=rmi|ceil=rpi|trunc=rzi|round=rni}"
)

var (
	sm53    = Need{53, 42, nil}
	xorsign = Need{86, 72, nil}
	pairs   = Need{100, 86, nil}
)

// Those that are plain IR in double precision, such as fma.rn.d, are upgraded to that. In single precision they
// are not, because plain IR flushes subnormals or not as the calling function asks.
var floatRows = []row{
	{"fma." + rounding + ftz + sat + ".f", "f32 = f32*3", "fma.#0#1#2.f32", computes, always},
	{"fma." + rounding + ".d", "f64 = f64*3", "fma.#0.f64", computes, always},
	{"add." + rounding + ftz + sat + ".f", "f32 = f32*2", "add.#0#1#2.f32", computes, always},
	{"mul." + rounding + ftz + ".f", "f32 = f32*2", "mul.#0#1.f32", computes, always},
	{"{add|mul}." + rounding + ".d", "f64 = f64*2", "#0.#1.f64", computes, always},
	{"div.{rn|rz|rm|rp|approx}" + ftz + ".f", "f32 = f32*2", "div.#0#1.f32", costly, always},
	{"div.full" + ftz, "f32 = f32*2", "div.full#0.f32", costly, always},
	{"div." + rounding + ".d", "f64 = f64*2", "div.#0.f64", costly, always},
	{"{rcp|sqrt}." + rounding + ftz + ".f", "f32 = f32", "#0.#1#2.f32", costly, always},
	{"{rcp|sqrt}." + rounding + ".d", "f64 = f64", "#0.#1.f64", costly, always},
	{"{rcp|sqrt|rsqrt|sin|cos|lg2}.approx" + ftz + ".f", "f32 = f32", "#0.approx#1.f32", costly, always},
	{"{rcp|rsqrt}.approx.ftz.d", "f64 = f64", "#0.approx.ftz.f64", costly, always},
	{"rsqrt.approx.d", "f64 = f64", "rsqrt.approx.f64", costly, always},
	{"ex2.approx" + ftz + "<f32>", "f32 = f32", "ex2.approx#0.f32", costly, always},
	{"ex2.approx<f16|f16x2>", "#0 = #0", "ex2.approx.#0", costly, Need{75, 70, nil}},
	{"ex2.approx.ftz<bf16|bf16x2>", "#0 = #0", "ex2.approx.ftz.#0", costly, sm90},

	{toInteger + ftz + ".f", "f32 = f32", "cvt.#0#1.f32.f32", computes, always},
	{"saturate" + ftz + ".f", "f32 = f32", "cvt#0.sat.f32.f32", computes, always},
	{"saturate.d", "f64 = f64", "cvt.sat.f64.f64", computes, always},
	{"fabs" + ftz + "<f32>", "f32 = f32", "abs#0.f32", computes, always},
	{"fabs" + ftz + "<f64>", "f64 = f64", "abs.f64", computes, always},
	{"fabs" + ftz + "<f16|f16x2>", "#1 = #1", "abs#0.#1", computes, Need{53, 65, nil}},
	{"fabs<bf16|bf16x2>", "#0 = #0", "abs.#0", computes, sm80},
	{"neg." + bfloats, "#0 = #0", "neg.#0", computes, sm80},

	{minMax + ftz + ".f", "f32 = f32*2", "#0#1.f32", computes, always},
	{minMax + ".d", "f64 = f64*2", "#0.f64", computes, always},
	{minMax + ftz + ".nan.f", "f32 = f32*2", "#0#1.NaN.f32", computes, sm80},
	{minMax + ftz + nan + "." + halves, "#3 = #3*2", "#0#1#2.#3", computes, sm80},
	{minMax + nan + "." + bfloats, "#2 = #2*2", "#0#1.#2", computes, sm80},
	{minMax + ftz + nan + ".xorsign.abs.{f=f32|f16|f16x2}", "#3 = #3*2", "#0#1#2.xorsign.abs.#3", computes, xorsign},
	{minMax + nan + ".xorsign.abs." + bfloats, "#2 = #2*2", "#0#1.xorsign.abs.#2", computes, xorsign},

	{"fma.rn" + ftz + sat + "." + halves, "#2 = #2*3", "fma.rn#0#1.#2", computes, sm53},
	{"fma.rn" + ftz + ".relu." + halves, "#1 = #1*3", "fma.rn#0.relu.#1", computes, sm80},
	{"fma.rn{|.relu}." + bfloats, "#1 = #1*3", "fma.rn#0.#1", computes, sm80},

	{addOrMul + ftz + sat + "<f32>", "f32 = f32*2 i32:0..3", "#0.?2" + roundings + "#1#2.f32 $d0, $0, $1",
		computes, always},
	{addOrMul + "<f64>", "f64 = f64*2 i32:0..3", "#0.?2" + roundings + ".f64 $d0, $0, $1", computes, always},
	{addOrMul + ftz + sat + "<f16|f16x2>", "#3 = #3*2 i32:1", "#0.rn#1#2.#3 $d0, $r0, $r1", computes, sm53},
	{addOrMul + "<bf16|bf16x2>", "#1 = #1*2 i32:1", "#0.rn.#1 $d0, $r0, $r1", computes, sm90},
	{addOrMul + ftz + "<v2f32>", "v2f32 = v2f32*2 i32:0..3",
		packPairs + "#0.?2" + roundings + "#1.f32x2 %a, %a, %b" + unpackPair, computes, pairs},
	{"fma" + ftz + sat + "<f32>", "f32 = f32*3 i32:0..3", "fma.?3" + roundings + "#0#1.f32 $d0, $0, $1, $2",
		computes, always},
	{"fma<f64>", "f64 = f64*3 i32:0..3", "fma.?3" + roundings + ".f64 $d0, $0, $1, $2", computes, always},
	{"fma" + ftz + sat + "<f16|f16x2>", "#2 = #2*3 i32:1", "fma.rn#0#1.#2 $d0, $r0, $r1, $r2", computes, sm53},
	{"fma" + ftz + ".relu<f16|f16x2>", "#1 = #1*3 i32:1", "fma.rn#0.relu.#1 $d0, $r0, $r1, $r2", computes, sm80},
	{"fma{|.relu}<bf16|bf16x2>", "#1 = #1*3 i32:1", "fma.rn#0.#1 $d0, $r0, $r1, $r2", computes, sm80},
	{"fma" + ftz + "<v2f32>", "v2f32 = v2f32*3 i32:0..3",
		packPairs + "mov.b64 %c, {$2.0, $2.1}\nfma.?3" + roundings + "#0.f32x2 %a, %a, %b, %c" +
			unpackPair, computes, pairs},
}

const (
	packPairs  = "{\n.reg .b64 %a, %b, %c\nmov.b64 %a, {$0.0, $0.1}\nmov.b64 %b, {$1.0, $1.1}\n"
	unpackPair = "\nmov.b64 {$d0, $d1}, %a\n}"
)

var integerRows = []row{
	{"prmt{|.f4e|.b4e}", "i32 = i32*3", "prmt.b32#0", computes, always},
	{"prmt.{rc8|rc16|ecl|ecr}", "i32 = i32*2", "prmt.b32.#0 $d0, $0, 0, $1", computes, always},
	{"mul24.{i=s32|ui=u32}", "i32 = i32*2", "mul24.lo.#0", computes, always},
	{"sad.{s=s16|us=u16|i=s32|ui=u32|ll=s64|ull=u64}", "#0 = #0*3", "sad.#0", computes, always},
	{"fsh{l|r}.clamp<i32>", "i32 = i32*3", "shf.#0.clamp.b32 $d0, $1, $0, $2", computes, always},
	{"flo.{s|u}<i32=32|i64=64>", "i32 = #2 i1:", "bfind?1(|.shiftamt).#0#1 $d0, $0", computes, always},
	{"fns", "i32 = i32*3", "fns.b32", computes, ptx60},
	{"bmsk.{clamp|wrap}", "i32 = i32*2", "bmsk.#0.b32", computes, Need{70, 76, nil}},
	{"{sext=s32|zext=u32}.{clamp|wrap}", "i32 = i32*2", "szext.#1.#0", computes, Need{70, 76, nil}},
	{"idp4a.{s=s32|u=u32}.{s=s32|u=u32}", "i32 = i32*3", "dp4a.#0.#1", computes, Need{61, 50, nil}},
	{"idp2a.{s=s32|u=u32}.{s=s32|u=u32}", "i32 = i32*2 i1: i32",
		"dp2a.?2(lo|hi).#0.#1 $d0, $0, $1, $3", computes, Need{61, 50, nil}},
}
