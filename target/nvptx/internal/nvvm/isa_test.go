package nvvm

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
)

// The table is by intrinsic. These tests hold it to what is known by instruction, so a row cannot differ from its kin.

// A rule gives a fact to the instructions that match a pattern. Of several rules, the last holds.
type rule struct{ pattern, fact string }

// checkRules compares a fact about each instance with the rules. They see the instruction's opcode, and after it the
// intrinsic's name and the values of its immediates.
func checkRules(t *testing.T, rules []rule, factOf func(row) string) {
	patterns, isUsed := make([]*regexp.Regexp, len(rules)), make([]bool, len(rules))
	for i, r := range rules {
		patterns[i] = regexp.MustCompile(r.pattern)
	}
	isReported := map[string]bool{}
	eachInstance(func(name string, r row, sig signature, template string) {
		text := opcodeOf(template) + " " + strings.TrimPrefix(name, Prefix)
		for _, p := range sig.params {
			if p.values.step != 0 {
				text += fmt.Sprintf(" [%d-%d]", p.values.min, p.values.max)
			}
		}
		for i, pattern := range slices.Backward(patterns) {
			if pattern.MatchString(text) {
				if isUsed[i] = true; factOf(r) != rules[i].fact && !isReported[r.name] {
					t.Errorf("%s: the table has %q, and the rule %s has %q", text, factOf(r), pattern, rules[i].fact)
					isReported[r.name] = true
				}
				return
			}
		}
		t.Errorf("%s: no rule matches", text)
	})
	if i := slices.Index(isUsed, false); i >= 0 {
		t.Errorf("the rule %s holds for no intrinsic", patterns[i])
	}
}

// opcodeOf returns the longest opcode in a template. The others only move operands.
func opcodeOf(template string) (longest string) {
	for line := range strings.Lines(template) {
		if opcode := strings.Fields(line)[0]; len(opcode) > len(longest) {
			longest = opcode
		}
	}
	return longest
}

// availability gives the first SM and version of PTX, 0 if every target has them, and the variants if it needs one.
var availability = []rule{
	{``, "0 0"},
	{`^tex\.grad\.a?cube`, "0 43"},
	{`^(barrier\.|bar\.warp|shfl\.sync|vote\.sync|fns)`, "0 60"},
	{`^activemask`, "0 62"},
	{`^dp[24]a`, "61 50"},
	{`^match`, "70 60"},
	{`^nanosleep`, "70 63"},
	{`^(bmsk|szext)`, "70 76"},
	{`^redux`, "80 70"},
	{`^redux\S*\.f32`, "100 86 sm_100f"},
	{`^elect`, "90 80"},
	{`^setmaxnreg`, "90 80 sm_90a sm_100f sm_110f sm_120f"},

	{`^(add|mul|fma)\S*\.f16`, "53 42"},
	{`^abs\S*\.f16`, "53 65"},
	{`^ex2\S*\.f16`, "75 70"},
	{`^(abs|neg|fma|cvt)\S*\.bf16|^(min|max)\S*\.(b?f16|NaN)|\.relu|^cvt\S*\.(f16x2|tf32)`, "80 70"},
	{`\.xorsign`, "86 72"},
	{`^(add|mul|ex2)\S*\.bf16|^cvt\.r[nz]\b\S*\.tf32`, "90 78"},
	{`^cvt\S*\.satfinite`, "80 81"},
	{`^cvt\S*\.e(4m3|5m2)x2`, "89 81"},
	{`\.f32x2|^cvt\.r[nz]\b\S*\.satfinite\.tf32`, "100 86"},
	{`^cvt\S*\.(e2m[13]|e3m2|ue8m0)x2`, "100 86 sm_100f sm_110f sm_120f"},
	{`^cvt\.rs`, "100 87 sm_100a sm_103a"},

	{`^atom`, "60 50"},
	{`^atom\S*\.[bf]16`, "70 63"},
	{`^atom\S*\.bf16`, "90 78"},
	{`::evict|^discard`, "80 74"},
	{`^prefetch\S*\.tensormap`, "90 80"},
	{`^st\.bulk`, "100 86"},
	{`^tensormap`, "90 83 sm_90a sm_100f sm_110f sm_120f"},
	{`\.swizzle_atomicity`, "100 86 sm_100f sm_110f sm_120f"},
	{`\.elemtype.*\[13-15\]`, "100 87 sm_100f sm_110f sm_120f"},
	{`\.swizzle_mode.*\[4-4\]`, "103 88 sm_103a"},

	{`^(mov|isspacep|barrier\.cluster|fence).*cluster|^(mapa|getctarank|griddepcontrol)`, "90 78"},
	{`^barrier\.cluster\S*\.relaxed|^fence\.(mbarrier_init|proxy\.async)`, "90 80"},
	{`aggr_smem_size`, "90 81"},
	{`^fence\.proxy\.alias`, "70 75"},
	{`^fence\.proxy\.tensormap`, "90 83"},
	{`\.sync_restrict`, "90 86"},
	{`^clusterlaunchcontrol`, "100 86"},
	{`^clusterlaunchcontrol\S*\.multicast`, "100 86 sm_100f sm_110f sm_120f"},

	{`^(mbarrier|cp\.async)`, "80 70"},
	{`^mbarrier\S*\.parity`, "80 71"},
	{`^mbarrier\.(try_wait|arrive.*\.scope\.cta)`, "90 78"},
	{`^mbarrier\S*(cluster|_tx)|^cp\S*\.bulk`, "90 80"},
	{`^mbarrier\.(arrive|test|try)\S*\.relaxed|\.shared::cta\.global`, "90 86"},
	{`::(w|gather4|scatter4)\b|\.cta_group.*\[1-2\]$`, "100 86 sm_100f sm_110f"},
	{`\.cp_mask|\.shared::cta\.global\.\w+::(w|gather4)\.`, "100 86"},

	{`^wmma`, "70 60"},
	{`^wmma\S*\.([su]8|s32)`, "72 63"},
	{`^wmma\S*\.m8n8k(32|128)`, "75 63"},
	{`^mma`, "80 70"},
	{`^mma\S*\.m8n8k4\.`, "70 64"},
	{`^ldmatrix|^mma\S*\.(m16n8k8\S*\.f16|m8n8k(16|32))`, "75 65"},
	{`^mma\S*\.m8n8k128`, "75 70"},
	{`^w?mma\S*\.(bf16|m16n16k8|f64)`, "80 70"},
	{`\.and\.popc|^mma\.sp\.`, "80 71"},
	{`^mma\.sp::ordered`, "80 85"},
	{`^stmatrix|^mma\S*\.m16\S*\.f64`, "90 78"},
	{`^mma\S*\.e(4m3|5m2)`, "89 84"},
	{`^mma\.sp::ordered\S*\.e(4m3|5m2)`, "89 85"},
	{`^mma\.sync\S*\.(m16n8k16\S*|f16)\.e(4m3|5m2)`, "89 87"},
	{`^mma\S*\.kind::`, "120 87 sm_120f"},
	{`^mma\.sp\S*\.kind::mxf4`, "120 87 sm_120a sm_121a"},
	{`^(ld|st)matrix\S*\.b8`, "100 86 sm_100f sm_110f sm_120f"},
	{`^wgmma`, "90 80 sm_90a"},

	{`^tcgen05`, "100 86 sm_100f sm_110f"},
	{`^tcgen05\.shift`, "100 86 sm_100a sm_103a sm_110a"},
	{`^tcgen05\.mma.*\[3-3\]`, "100 86 sm_100a sm_110a"}, // the kind i8
	{`^tcgen05\.mma.*\.scale_d`, "100 86 sm_100f"},
	{`^tcgen05\.mma\S*\.block_scale`, "100 88 sm_100f sm_110f"},
	{`^tcgen05\.mma\.sp\.kind::mxf4`, "100 88 sm_100a sm_103a sm_110a"},
}

func TestAvailability(t *testing.T) {
	checkRules(t, availability, func(r row) string {
		fact := fmt.Sprint(r.need.SM, r.need.PTX)
		for _, only := range r.need.Only {
			fact += " " + arch.CPU(only).String()
		}
		return fact
	})
}

// effects says what the optimiser must know of each instruction.
var effects = []rule{
	{`^(add|mul|mul24|fma|abs|neg|min|max|cvt|mov|prmt|sad|shf|bfind|fns|bmsk|szext|dp[24]a)\b`, "pure speculatable"},
	{`^(isspacep|mapa|getctarank|clusterlaunchcontrol\.query)`, "pure speculatable"},
	{`^(div|rcp|r?sqrt|sin|cos|lg2|ex2|txq|suq|istypep)\b`, "pure"},
	{`^(w?mma)\b`, "pure convergent"},
	{`^(tex|tld4|suld)\b`, "reads"},
	{`^(ldmatrix|wmma\.load)`, "reads arguments convergent"},
	{`^(stmatrix|wmma\.store)`, "writes arguments convergent"},
	{`^(atom|st\.bulk|tensormap|cp\.async\.c[ag])`, "writes arguments"},
	{`^(prefetch|applypriority|discard)|sreg\.(clock|pm|globaltimer)`, "writes arguments stays"},
	{`^(bar|barrier|mbarrier|wgmma|tcgen05)\b|^cp\S*\.(bulk|mbarrier)`, "writes convergent waits"},
	{`^mbarrier\.pending_count`, "pure convergent"},
	{`^(shfl|vote|activemask|elect|match|redux|nanosleep|pmevent|setmaxnreg|tcgen05\.relinquish)|^cp\S*\.prefetch`,
		"writes arguments stays convergent"},
	{`^(membar|fence|griddepcontrol|sust|tcgen05\.(fence|mma)|clusterlaunchcontrol\.try)|^cp\S*\.(commit|wait)_`, "writes"},
	{`^exit`, "writes convergent waits ends"},
}

func TestEffects(t *testing.T) {
	checkRules(t, effects, func(r row) string {
		fact := "writes"
		if r.attrs&ir.Pure == ir.Pure {
			fact = "pure"
		} else if r.attrs&ir.NoWrite != 0 {
			fact = "reads"
		}
		note := func(holds bool, word string) {
			if holds {
				fact += " " + word
			}
		}
		note(r.attrs&ir.Speculatable != 0, "speculatable")
		note(r.attrs&ir.ArgMemOnly != 0, "arguments")
		note(r.attrs&ir.SideEffect != 0, "stays")
		note(r.attrs&ir.Convergent != 0, "convergent")
		note(r.attrs&ir.WillReturn == 0, "waits")
		note(r.attrs&ir.NoReturn != 0, "ends")
		return fact
	})
}
