package tli

import "github.com/ptxc/ptxc/ir"

type row struct {
	name   string
	result ir.Type
	params params
}

type params []ir.Type

// sizeT stands for the integer as wide as a pointer. No parameter has this type otherwise.
const sizeT = ir.Void

var table = [...]row{
	Malloc:  {"malloc", ir.Ptr, params{sizeT}},
	Free:    {"free", ir.Void, params{ir.Ptr}},
	Memcpy:  {"memcpy", ir.Ptr, params{ir.Ptr, ir.Ptr, sizeT}},
	Memmove: {"memmove", ir.Ptr, params{ir.Ptr, ir.Ptr, sizeT}},
	Memset:  {"memset", ir.Ptr, params{ir.Ptr, ir.I32, sizeT}},
	Reflect: {"__nvvm_reflect", ir.I32, params{ir.Ptr}},

	// The helpers of compiler-rt and libgcc, from firstHelper on.
	{"__divti3", ir.I128, params{ir.I128, ir.I128}},
	{"__modti3", ir.I128, params{ir.I128, ir.I128}},
	{"__udivti3", ir.I128, params{ir.I128, ir.I128}},
	{"__umodti3", ir.I128, params{ir.I128, ir.I128}},
	{"__multi3", ir.I128, params{ir.I128, ir.I128}},

	{"__fixsfti", ir.I128, params{ir.Float}},
	{"__fixunssfti", ir.I128, params{ir.Float}},
	{"__floattisf", ir.Float, params{ir.I128}},
	{"__floatuntisf", ir.Float, params{ir.I128}},
	{"__fixdfti", ir.I128, params{ir.Double}},
	{"__fixunsdfti", ir.I128, params{ir.Double}},
	{"__floattidf", ir.Double, params{ir.I128}},
	{"__floatuntidf", ir.Double, params{ir.I128}},

	{"__addtf3", ir.FP128, params{ir.FP128, ir.FP128}},
	{"__subtf3", ir.FP128, params{ir.FP128, ir.FP128}},
	{"__multf3", ir.FP128, params{ir.FP128, ir.FP128}},
	{"__divtf3", ir.FP128, params{ir.FP128, ir.FP128}},
	{"__eqtf2", ir.I32, params{ir.FP128, ir.FP128}},
	{"__netf2", ir.I32, params{ir.FP128, ir.FP128}},
	{"__lttf2", ir.I32, params{ir.FP128, ir.FP128}},
	{"__letf2", ir.I32, params{ir.FP128, ir.FP128}},
	{"__gttf2", ir.I32, params{ir.FP128, ir.FP128}},
	{"__getf2", ir.I32, params{ir.FP128, ir.FP128}},
	{"__unordtf2", ir.I32, params{ir.FP128, ir.FP128}},
	{"__extendhftf2", ir.FP128, params{ir.Half}},
	{"__trunctfhf2", ir.Half, params{ir.FP128}},
	{"__extendsftf2", ir.FP128, params{ir.Float}},
	{"__trunctfsf2", ir.Float, params{ir.FP128}},
	{"__extenddftf2", ir.FP128, params{ir.Double}},
	{"__trunctfdf2", ir.Double, params{ir.FP128}},
	{"__trunctfbf2", ir.BFloat, params{ir.FP128}},
	{"__fixtfsi", ir.I32, params{ir.FP128}},
	{"__fixunstfsi", ir.I32, params{ir.FP128}},
	{"__floatsitf", ir.FP128, params{ir.I32}},
	{"__floatunsitf", ir.FP128, params{ir.I32}},
	{"__fixtfdi", ir.I64, params{ir.FP128}},
	{"__fixunstfdi", ir.I64, params{ir.FP128}},
	{"__floatditf", ir.FP128, params{ir.I64}},
	{"__floatunditf", ir.FP128, params{ir.I64}},
	{"__fixtfti", ir.I128, params{ir.FP128}},
	{"__fixunstfti", ir.I128, params{ir.FP128}},
	{"__floattitf", ir.FP128, params{ir.I128}},
	{"__floatuntitf", ir.FP128, params{ir.I128}},
}
