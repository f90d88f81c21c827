package nvvm

const (
	integer = "{i=s32|ui=u32|ll=s64|ull=u64}"
	relu    = "{|.relu}"
	finite  = "{|.satfinite}"
	fp8     = "{e4m3|e5m2}"
	fp6     = "{e2m3|e3m2}"
)

var (
	satfinite  = Need{80, 81, nil}
	cvtFP8     = Need{89, 81, nil}
	cvtNarrow  = Need{100, 86, blackwell}
	stochastic = Need{100, 87, only100a103a}
)

var conversionRows = []row{
	{"lohi.i2d", "f64 = i32*2", "mov.b64 $d0, {$0, $1}", computes, always},
	{"d2i.lo", "i32 = f64", "mov.b64 {$d0, _}, $r0", computes, always},
	{"d2i.hi", "i32 = f64", "mov.b64 {_, $d0}, $r0", computes, always},
	{"f2" + integer + "." + rounding + ftz, "#0 = f32", "cvt.#1i#2.#0.f32", computes, always},
	{"d2" + integer + "." + rounding, "#0 = f64", "cvt.#1i.#0.f64", computes, always},
	{integer + "2{f=f32|d=f64}." + rounding, "#1 = #0", "cvt.#2.#1.#0", computes, always},
	{"d2f." + rounding + ftz, "f32 = f64", "cvt.#0#1.f32.f64", computes, always},
	{"f2h.rn" + ftz, "i16 = f32", "cvt.rn#0.f16.f32", computes, always},

	{"f2f16.{rn|rz}", "f16 = f32", "cvt.#0.f16.f32", computes, always},
	{"f2f16.{rn|rz}.relu", "f16 = f32", "cvt.#0.relu.f16.f32", computes, sm80},
	{"f2bf16.{rn|rz}" + relu, "bf16 = f32", "cvt.#0#1.bf16.f32", computes, sm80},
	{"f2{f16|bf16}.{rn|rz}" + relu + ".satfinite", "#0 = f32", "cvt.#1#2.satfinite.#0.f32", computes, satfinite},
	{"ff2{f16x2|bf16x2}.{rn|rz}" + relu, "#0 = f32*2", "cvt.#1#2.#0.f32", computes, sm80},
	{"ff2{f16x2|bf16x2}.{rn|rz}" + relu + ".satfinite", "#0 = f32*2", "cvt.#1#2.satfinite.#0.f32", computes, satfinite},
	{"ff2{f16x2|bf16x2}.rs" + relu + finite, "#0 = f32*2 i32", "cvt.rs#1#2.#0.f32 $d0, $0, $1, $r2", computes, stochastic},

	{"f2tf32.rna", "i32 = f32", "cvt.rna.tf32.f32", computes, sm80},
	{"f2tf32.rna.satfinite", "i32 = f32", "cvt.rna.satfinite.tf32.f32", computes, satfinite},
	{"f2tf32.{rn|rz}" + relu, "i32 = f32", "cvt.#0#1.tf32.f32", computes, sm90},
	{"f2tf32.{rn|rz}" + relu + ".satfinite", "i32 = f32", "cvt.#0#1.satfinite.tf32.f32", computes, Need{100, 86, nil}},

	{"ff.to." + fp8 + "x2.rn" + relu, "i16 = f32*2", "cvt.rn.satfinite#1.#0x2.f32", computes, cvtFP8},
	{"f16x2.to." + fp8 + "x2.rn" + relu, "i16 = f16x2", "cvt.rn.satfinite#1.#0x2.f16x2", computes, cvtFP8},
	{fp8 + "x2.to.f16x2.rn" + relu, "f16x2 = i16", "cvt.rn#1.f16x2.#0x2", computes, cvtFP8},
	{"ff.to." + fp6 + "x2.rn" + relu + ".satfinite", "i16 = f32*2", "cvt.rn.satfinite#1.#0x2.f32", computes, cvtNarrow},
	{fp6 + "x2.to.f16x2.rn" + relu, "f16x2 = i16", "cvt.rn#1.f16x2.#0x2", computes, cvtNarrow},
	{"ff.to.e2m1x2.rn" + relu + ".satfinite", "i16 = f32*2",
		"{\n.reg .b8 %pair\ncvt.rn.satfinite#0.e2m1x2.f32 %pair, $0, $1\ncvt.u16.u8 $d0, %pair\n}", computes, cvtNarrow},
	{"e2m1x2.to.f16x2.rn" + relu, "f16x2 = i16",
		"{\n.reg .b8 %pair\ncvt.u8.u16 %pair, $r0\ncvt.rn#0.f16x2.e2m1x2 $d0, %pair\n}", computes, cvtNarrow},
	{"ff.to.ue8m0x2.{rz|rp}" + finite, "i16 = f32*2", "cvt.#0#1.ue8m0x2.f32", computes, cvtNarrow},
	{"bf16x2.to.ue8m0x2.{rz|rp}" + finite, "i16 = bf16x2", "cvt.#0#1.ue8m0x2.bf16x2", computes, cvtNarrow},
	{"ue8m0x2.to.bf16x2", "bf16x2 = i16", "cvt.rn.bf16x2.ue8m0x2", computes, cvtNarrow},
	{"f32x4.to.{e4m3|e5m2|e2m3|e3m2}x4.rs" + relu + ".satfinite", "v4i8 = v4f32 i32",
		"cvt.rs#1.satfinite.#0x4.f32 $d0, {$0.0, $0.1, $0.2, $0.3}, $r1", computes, stochastic},
	{"f32x4.to.e2m1x4.rs" + relu + ".satfinite", "i16 = v4f32 i32",
		"cvt.rs#0.satfinite.e2m1x4.f32 $d0, {$0.0, $0.1, $0.2, $0.3}, $r1", computes, stochastic},
}
