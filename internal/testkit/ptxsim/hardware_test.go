package ptxsim_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ptxc/ptxc/gpu"
	"github.com/ptxc/ptxc/internal/testkit/gputest"
	"github.com/ptxc/ptxc/internal/testkit/ptxsim"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
	"github.com/ptxc/ptxc/internal/testkit/trial"
)

// probes are instructions, whose choices such as <a|b> are expanded. A register's name is a letter for its role and
// one for its kind: p, h, r and d are integers of 1, 16, 32 and 64 bits, H, F and D floats, and n a small number.
// The sources are a, b and c, and the result is x. %mem points to 8 bytes of global memory, and %smem of shared.
var probes = []string{
	"<add|sub|mul.lo|mul.hi|min|max|div|rem>.<s|u>16 %xh, %ah, %bh",
	"<add|sub|mul.lo|mul.hi|min|max|div|rem|mul24.lo|mul24.hi>.<s|u>32 %xr, %ar, %br",
	"<add|sub|mul.lo|mul.hi|min|max|div|rem>.<s|u>64 %xd, %ad, %bd",
	"<add.sat.s32|sub.sat.s32|min.relu.s32|max.relu.s16x2|add.s16x2|min.s16x2|max.u16x2> %xr, %ar, %br",
	"<mad.lo|mad.hi|sad|mad24.lo>.<s|u>32 %xr, %ar, %br, %cr", "<mad.lo|mad.hi|sad>.<s|u>64 %xd, %ad, %bd, %cd",
	"mul.wide.<s|u>16 %xr, %ah, %bh", "mul.wide.<s|u>32 %xd, %ar, %br", "mad.wide.<s|u>32 %xd, %ar, %br, %cd",
	"add.cc.u32 %xr, %ar, %br; <addc.u32|madc.hi.u32 %xr, %ar, %br, %cr; add.u32> %xr, %xr, %cr",
	"<add.cc.s64 %xd, %ad, %bd; addc|sub.cc.s64 %xd, %ad, %bd; subc|mad.lo.cc.u64 %xd, %ad, %bd, %cd; addc>.s64 %xd, %cd, %bd",
	"<abs.s|neg.s|not.b|cnot.b|brev.b|popc.b|clz.b|bfind.s|bfind.u|bfind.shiftamt.s>32 %xr, %ar",
	"<abs.s|neg.s|brev.b>64 %xd, %ad", "<popc.b|clz.b|bfind.s|bfind.shiftamt.u>64 %xr, %ad",
	"<and|or|xor>.b64 %xd, %ad, %bd", "<and|or|xor>.pred %xp, %ap, %bp", "lop3.b32 %xr, %ar, %br, %cr, <0xCA|0x1E>",
	"<shl.b|shr.u|shr.s><16 %xh, %ah|32 %xr, %ar|64 %xd, %ad>, %bn", "shf.<l|r>.<wrap|clamp>.b32 %xr, %ar, %br, %cn",
	"prmt.b32<|.f4e|.b4e|.rc8|.ecl|.ecr|.rc16> %xr, %ar, %br, %cr",
	"bfe.<s|u>32 %xr, %ar, %bn, %cn", "bfi.b32 %xr, %ar, %br, %bn, %cn",
	"<bfe.s64 %xd|bfe.u64 %xd|bfi.b64 %xd, %bd>, %ad, <0|23|200>, <0|43|255>", // PTX leaves larger operands undefined
	"bmsk.<clamp|wrap>.b32 %xr, %an, %bn", "szext.<clamp|wrap>.<s|u>32 %xr, %ar, %bn",
	"and.b32 %xr, %bn, 31; fns.b32 %xr, %ar, %xr, <0|1|3|-1|-2>",
	"<dp4a|dp2a.lo|dp2a.hi>.<s|u>32.<s|u>32 %xr, %ar, %br, %cr",
	"setp.<eq|ne|lt|le|gt|ge>.<s16 %xp, %ah, %bh|u32 %xp, %ar, %br|s64 %xp, %ad, %bd>",
	"setp.<eq|ne|lt|ge|equ|neu|leu|gtu|num|nan><.f16 %xp, %aH, %bH|.bf16 %xp, %aH, %bH|.ftz.f32 %xp, %aF, %bF|.f64 %xp, %aD, %bD>",
	"setp.lt.<and|or|xor>.s32 %xp, %ar, %br, !%cp", "set.lt.<u32.s32 %xr, %ar, %br|f32.f32 %xF, %aF, %bF>",
	"selp.b64 %xd, %ad, %bd, %cp", "mov.b64 %xd, {%ar, %br}", "mov.b32 {_, %xh}, %ar",

	"<add|sub|mul>.<rn|rz|rm|rp><|.ftz><|.sat>.f32 %xF, %aF, %bF", "<add|sub|mul|div>.<rn|rz|rm|rp>.f64 %xD, %aD, %bD",
	"fma.<rn|rz|rm|rp><.f32 %xF, %aF, %bF, %cF|.ftz.f32 %xF, %aF, %bF, %cF|.f64 %xD, %aD, %bD, %cD>",
	"div.<rn|rz|rm|rp><|.ftz>.f32 %xF, %aF, %bF", "<rcp|sqrt>.<rn|rz|rm|rp><.f32 %xF, %aF|.ftz.f32 %xF, %aF|.f64 %xD, %aD>",
	"<add|sub|mul>.rn.<f16|ftz.f16|sat.f16|bf16> %xH, %aH, %bH", "fma.rn.<f16|relu.f16|bf16|relu.bf16> %xH, %aH, %bH, %cH",
	"<add.rn|mul.rn|min|max.NaN>.<f16x2|bf16x2> %xr, %ar, %br",
	"<min|max><|.NaN><|.xorsign.abs><.f32 %xF, %aF, %bF|.f16 %xH, %aH, %bH|.bf16 %xH, %aH, %bH>",
	"<min|max><.ftz.f32 %xF, %aF, %bF|.f64 %xD, %aD, %bD>", "copysign.<f32 %xF, %aF, %bF|f64 %xD, %aD, %bD>",
	"<abs|neg><.f16 %xH, %aH|.bf16 %xH, %aH|.f32 %xF, %aF|.ftz.f32 %xF, %aF|.f64 %xD, %aD>",
	"testp.<finite|infinite|number|notanumber|normal|subnormal>.f32 %xp, %aF",
	"<rcp|sqrt|rsqrt|ex2>.approx<|.ftz>.f32 %xF, %aF", "div.<approx|full>.f32 %xF, %aF, %bF",

	"cvt<|.sat>.<s8|u8|s16|u16>.<s32 %xr, %ar|u64 %xr, %ad>", "cvt.<s|u>64.<s|u><8 %xd, %ar|16 %xd, %ah|32 %xd, %ar>",
	"cvt.<rni|rzi|rmi|rpi>.<s|u><16.f32 %xh, %aF|32.f32 %xr, %aF|64.f32 %xd, %aF|32.f64 %xr, %aD|64.f64 %xd, %aD>",
	"cvt.rzi.<s|u><16.f64 %xh, %aD|16.f16 %xh, %aH|32.f16 %xr, %aH|64.f16 %xd, %aH|32.bf16 %xr, %aH|64.bf16 %xd, %aH>",
	"cvt.<rn|rz|rm|rp>.<f16|bf16>.<s32 %xH, %ar|u64 %xH, %ad|f32 %xH, %aF|f64 %xH, %aD>",
	"cvt.<rn|rz|rm|rp><.f32.s32 %xF, %ar|.f32.u64 %xF, %ad|.f64.s64 %xD, %ad|.f32.f64 %xF, %aD|.ftz.f32.f64 %xF, %aD>",
	"cvt.<rni|rzi|rmi|rpi><.f16.f16 %xH, %aH|.bf16.bf16 %xH, %aH|.f32.f32 %xF, %aF|.ftz.f32.f32 %xF, %aF|.f64.f64 %xD, %aD>",
	"cvt<.f32.f16 %xF, %aH|.f32.bf16 %xF, %aH|.f64.f16 %xD, %aH|.f64.f32 %xD, %aF|.ftz.f64.f32 %xD, %aF|.sat.f32.f32 %xF, %aF>",
	"cvt.<rn|rz><|.relu><|.satfinite>.<f16x2|bf16x2>.f32 %xr, %aF, %bF",
	"cvt.rn.satfinite<|.relu>.<e4m3x2|e5m2x2>.f32 %xh, %aF, %bF", "cvt.rn.f16x2.<e4m3x2|e5m2x2> %xr, %ah",

	"st.global.b64 [%mem], %ad; ld.global.<s8|u8|s16|b16|s32> %xd, [%mem+4]",
	"st.global.b32 [%mem], %ar; atom.global.<add.u|min.s|max.u|and.b|xor.b|exch.b|inc.u|dec.u>32 %xr, [%mem], %br; ld.global.b32 %xr, [%mem]",
	"st.global.b32 [%mem], %an; atom.global.cas.b32 %xr, [%mem], %bn, %cr; ld.global.b32 %xr, [%mem]",
	"st.global.f32 [%mem], %aF; red.global.add.f32 [%mem], %bF; ld.global.f32 %xF, [%mem]",
	"st.shared.f32 [%smem], %aF; red.shared.add.f32 [%smem], %bF; ld.shared.f32 %xF, [%smem]",
	"st.global.b16 [%mem], %aH; red.global.add.noftz.<f16|bf16> [%mem], %bH; ld.global.b16 %xH, [%mem]",
	"cvta.shared.u64 %xd, %smem; isspacep.<shared|global|local> %xp, %xd",

	"shfl.sync.<up|down|bfly|idx>.b32 %xr, %ar, %bn, <0|31|0x181F|0x1800|0x100B>, -1",
	"vote.sync.<all|any|uni>.pred %xp, %ap, -1", "vote.sync.ballot.b32 %xr, %ap, -1", "match.<any|all>.sync.b32 %xr, %an, -1",
	"redux.sync.<add.s|min.s|max.u|and.b|or.b|xor.b>32 %xr, %ar, -1", "bar.red.popc.u32 %xr, 1, %ap", "bar.red.<and|or>.pred %xp, 0, %ap",
	"mov.u32 %xr, <%laneid|%lanemask_eq|%lanemask_lt|%lanemask_le|%lanemask_gt|%lanemask_ge|%ntid.x|%nctaid.y>",
}

var choice = regexp.MustCompile(`<([^<>]*)>`)

func expand(patterns ...string) (all []string) {
	for _, pattern := range patterns {
		at := choice.FindStringSubmatchIndex(pattern)
		if at == nil {
			all = append(all, pattern)
			continue
		}
		for option := range strings.SplitSeq(pattern[at[2]:at[3]], "|") {
			all = append(all, expand(pattern[:at[0]]+option+pattern[at[1]:])...)
		}
	}
	return all
}

const (
	kinds   = "phrdHFDn"
	threads = 512
)

var widths = map[byte]int{'p': 1, 'h': 16, 'r': 32, 'd': 64, 'H': 16, 'F': 32, 'D': 64, 'n': 32}

// operands returns 8 bytes for each thread, role and kind.
func operands() (data []byte) {
	random := rand.New(rand.NewPCG(1, 2))
	for range threads * len("abc") {
		for _, kind := range []byte(kinds) {
			data = binary.LittleEndian.AppendUint64(data, edge(random, kind))
		}
	}
	return data
}

// edge returns bits that are often at an end of a type's range, or next to a tie in rounding.
func edge(random *rand.Rand, kind byte) uint64 {
	width := widths[kind]
	bits, nudge, sign := random.Uint64(), random.Uint64N(3)-1, random.Uint64N(2)<<(width-1)
	fraction := map[byte]int{'H': []int{7, 10}[random.IntN(2)], 'F': 23, 'D': 52}[kind]
	top := uint64(1)<<(width-1-fraction) - 1
	switch {
	case kind == 'p':
		return bits & 1
	case kind == 'n':
		return []uint64{bits % 3, bits % 40, bits % 70, bits % 300}[random.IntN(4)]
	case fraction == 0:
		return []uint64{bits, bits >> random.IntN(64), sign + nudge, 1<<random.IntN(width) + nudge}[random.IntN(4)]
	}
	exponent := []uint64{0, 1, top, top - 1, top / 2, top/2 + random.Uint64N(70), top/2 - random.Uint64N(30), bits >> 40}[random.IntN(8)]
	low := []uint64{0, bits, bits << random.IntN(fraction), nudge}[random.IntN(4)]
	return sign | exponent&top<<fraction | low&(1<<fraction-1)
}

func resultKind(probe string) byte {
	last := probe[strings.LastIndex(probe, ";")+1:]
	return last[strings.Index(last, "%x")+2]
}

// probeKernel returns a kernel in which each thread stores 8 bytes for each probe.
func probeKernel(probes []string) []byte {
	var text strings.Builder
	fmt.Fprintf(&text, `.version 8.1
.target sm_90
.address_size 64
.visible .entry k(.param .u64 in, .param .u64 out) {
.shared .align 8 .b8 words[%d];
.reg .b64 %%in, %%mem, %%smem;
.reg .b32 %%t;
mov.u32 %%t, %%tid.x;
ld.param.u64 %%in, [in];
ld.param.u64 %%mem, [out];
mov.u64 %%smem, words;
mad.wide.u32 %%in, %%t, %d, %%in;
mad.wide.u32 %%mem, %%t, 8, %%mem;
mad.wide.u32 %%smem, %%t, 8, %%smem;
`, 8*threads, 3*8*len(kinds))
	for i, role := range "abcx" {
		for k, kind := range []byte(kinds) {
			name, offset := fmt.Sprintf("%%%c%c", role, kind), 8*(i%3*len(kinds)+k)
			if kind == 'p' {
				fmt.Fprintf(&text, ".reg .pred %s;\nld.global.b32 %%t, [%%in+%d];\nsetp.ne.b32 %[1]s, %%t, 0;\n", name, offset)
			} else {
				fmt.Fprintf(&text, ".reg .b%d %s;\nld.global.b%[1]d %[2]s, [%%in+%d];\n", widths[kind], name, offset)
			}
		}
	}
	for _, probe := range probes {
		fmt.Fprintf(&text, "%s;\nst.global.b64 [%%mem], 0;\n", probe)
		if kind := resultKind(probe); kind == 'p' {
			text.WriteString("@%xp st.global.b8 [%mem], 1;\n")
		} else {
			fmt.Fprintf(&text, "st.global.b%d [%%mem], %%x%c;\n", widths[kind], kind)
		}
		fmt.Fprintf(&text, "add.s64 %%mem, %%mem, %d;\n", 8*threads)
	}
	return []byte(text.String() + "ret;\n}\n")
}

func runProbes(t *testing.T, machine trial.Machine, probes []string) *ptxsim.Buffer {
	out := &ptxsim.Buffer{Data: make([]byte, 8*threads*len(probes))}
	if err := machine(probeKernel(probes), "k", ptxsim.Config{Block: [3]int{threads}}, &ptxsim.Buffer{Data: operands()}, out); err != nil {
		t.Fatal(err)
	}
	return out
}

// TestProbesAreValid keeps TestAgainstGPU in order where there is no GPU.
func TestProbesAreValid(t *testing.T) {
	runProbes(t, trial.Interpreter, expand(probes...))
	testtool.Assemble(t, probeKernel(expand(probes...)))
}

// TestAgainstGPU holds the interpreter to the hardware, instruction by instruction.
func TestAgainstGPU(t *testing.T) {
	device := gputest.Open(t, gpu.CUDA)
	if device.Info().SM < 90 {
		t.Skip("needs a GPU of sm_90 or later")
	}
	in := operands()
	for batch := range slices.Chunk(expand(probes...), 64) {
		got, want := runProbes(t, trial.Interpreter, batch), runProbes(t, trial.GPU(device), batch)
		for i, probe := range batch {
			var wrong []string
			for thread := range threads {
				word := func(data []byte) uint64 { return binary.LittleEndian.Uint64(data[8*(i*threads+thread):]) }
				if word(got.Undefined) == 0 && !agree(probe, word(got.Data), word(want.Data)) {
					wrong = append(wrong, fmt.Sprintf("%sgives %#x, and %#x on the GPU", sources(probe, in, thread), word(got.Data), word(want.Data)))
				}
			}
			if wrong != nil {
				t.Errorf("%s differs in %d threads:\n%s", probe, len(wrong), strings.Join(wrong[:min(len(wrong), 2)], "\n"))
			}
		}
	}
}

// agree allows any NaN for another, and a few ulps for an approximation.
func agree(probe string, a, b uint64) bool {
	const ulps = 4
	isNaN := func(x uint64) bool {
		switch kind := resultKind(probe); {
		case kind == 'H' && strings.Contains(probe, "bf16"):
			return math.IsNaN(float64(math.Float32frombits(uint32(x) << 16)))
		case kind == 'H':
			return x&0x7FFF > 0x7C00
		case kind == 'F':
			return math.IsNaN(float64(math.Float32frombits(uint32(x))))
		}
		return resultKind(probe) == 'D' && math.IsNaN(math.Float64frombits(x))
	}
	isRough := strings.Contains(probe, ".approx") || strings.Contains(probe, ".full")
	return a == b || isNaN(a) && isNaN(b) || isRough && max(a, b)-min(a, b) <= ulps
}

var source = regexp.MustCompile(`%[abc][` + kinds + `]\b`)

func sources(probe string, in []byte, thread int) (text string) {
	for _, name := range source.FindAllString(probe, -1) {
		at := 8 * ((3*thread+int(name[1]-'a'))*len(kinds) + strings.IndexByte(kinds, name[2]))
		text += fmt.Sprintf("%s=%#x ", name, binary.LittleEndian.Uint64(in[at:])&(1<<widths[name[2]]-1))
	}
	return text
}
