package nvvm

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
)

// names lists all that a pattern matches, without type suffixes.
func names(pattern string) []string {
	before, rest, isGroup := strings.Cut(pattern, "{")
	if !isGroup {
		before, _, _ = strings.Cut(before, "<")
		return []string{before}
	}
	choices, rest, _ := strings.Cut(rest, "}")
	var all []string
	for choice := range strings.SplitSeq(choices, "|") {
		text, _ := splitChoice(choice)
		for _, tail := range names(rest) {
			all = append(all, before+text+tail)
		}
	}
	return all
}

func eachInstance(visit func(name string, r row, sig signature, template string)) {
	for i := range families {
		for _, r := range families[i].rows {
			for _, name := range names(r.name) {
				match(r.name, name, nil, func(groups []string) {
					sig, template := families[i].instantiate(&r, groups)
					visit(Prefix+name, r, sig, template)
				})
			}
		}
	}
}

func TestTemplatesAgreeWithSignatures(t *testing.T) {
	marker := regexp.MustCompile(`(\$[rms]?|\?)([0-9]+)(\([^)]*\))?`)
	choice := regexp.MustCompile(`\?[0-9]+\(`) // without these, the markers inside the choices show
	eachInstance(func(name string, _ row, sig signature, template string) {
		used := make([]bool, len(sig.params))
		for _, m := range marker.FindAllStringSubmatch(template+"\n"+choice.ReplaceAllString(template, ""), -1) {
			i, _ := strconv.Atoi(m[2])
			if i >= len(used) {
				t.Fatalf("%s: %q has no operand %d", name, template, i)
			}
			used[i] = true
			switch p := sig.params[i]; {
			case m[1] == "$m" && !p.typ.IsPointer():
				t.Errorf("%s: %q takes the %v operand %d for an address", name, template, p.typ, i)
			case m[1] == "?" && p.values.step == 0 && !p.typ.IsPointer():
				t.Errorf("%s: %q chooses by operand %d, which is no immediate", name, template, i)
			case m[3] != "" && p.typ != ir.I1 && uint64(strings.Count(m[3], "|")) < p.values.max:
				t.Errorf("%s: %q has too few choices for operand %d", name, template, i)
			}
		}
		for i, p := range sig.params {
			if isFixed := p.values.step != 0 && p.values.min == p.values.max; !used[i] && !isFixed {
				t.Errorf("%s: %q ignores operand %d", name, template, i)
			}
		}
		if len(sig.results) > 0 && !strings.Contains(template, "$d"+strconv.Itoa(len(sig.results)-1)) {
			t.Errorf("%s: %q does not set its last result", name, template)
		}
	})
}

func TestNoRowIsHiddenByAnother(t *testing.T) {
	eachInstance(func(name string, r row, sig signature, template string) {
		in, err := lookup(name, sig.funcType())
		if err != nil {
			t.Fatal(err)
		}
		same := func(form Form) bool { return slices.Equal(form.params, sig.params) }
		if form := in.forms[slices.IndexFunc(in.forms, same)]; form.template != template || form.Need.PTX != r.need.PTX {
			t.Errorf("%s gives %q, but the row %s has %q", name, form.template, r.name, template)
		}
	})
}

func TestLookupErrors(t *testing.T) {
	unary := ir.Func(ir.Float, []ir.Type{ir.Float}, false)
	for name, want := range map[string]string{
		"":                     "unknown intrinsic llvm.nvvm.",
		"sqrt.rx.f":            "unknown intrinsic llvm.nvvm.sqrt.rx.f",
		"sqrt.rn.f.f32":        "unknown intrinsic llvm.nvvm.sqrt.rn.f.f32",
		"fabs.sat.f32":         "unknown intrinsic llvm.nvvm.fabs.sat.f32",
		"fabs.":                "unknown intrinsic llvm.nvvm.fabs.",
		"{rcp|sqrt}.rn.f":      "unknown intrinsic llvm.nvvm.{rcp|sqrt}.rn.f",
		"read.ptx.sreg.envreg": "unknown intrinsic llvm.nvvm.read.ptx.sreg.envreg",
		"sqrt.rz.d":            "llvm.nvvm.sqrt.rz.d is called as float (float), but its type is double (double)",
		"flo.u.f32":            "llvm.nvvm.flo.u.f32 is called as float (float), but its type is i32 (i32, i1) or i32 (i64, i1)",
	} {
		if _, err := lookup(Prefix+name, unary); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}

func TestAdmits(t *testing.T) {
	family, exact := Need{Only: datacentre}, Need{Only: []Arch{{100, 'a'}}}
	for _, test := range []struct {
		target        Arch
		family, exact bool
	}{
		{Arch{90, 'a'}, false, false},
		{Arch{100, 0}, false, false},
		{Arch{100, 'f'}, true, false},
		{Arch{100, 'a'}, true, true},
		{Arch{101, 'a'}, true, false},
		{Arch{103, 'a'}, true, false},
		{Arch{110, 'f'}, true, false},
		{Arch{120, 'a'}, false, false},
	} {
		if got := family.Admits(arch.CPU(test.target)); got != test.family {
			t.Errorf("%v admits %v: %t", family, test.target, got)
		}
		if got := exact.Admits(arch.CPU(test.target)); got != test.exact {
			t.Errorf("%v admits %v: %t", exact, test.target, got)
		}
	}
}

func TestBounds(t *testing.T) {
	for name, want := range map[string]uint64{
		"tid.x": 1024, "tid.z": 64, "ntid.y": 1025, "ctaid.x": 1<<31 - 1, "nctaid.x": 1 << 31, "nctaid.z": 1 << 16,
		"laneid": 32, "clock": 0, "lanemask.eq": 0,
	} {
		if got := bound(Prefix + sreg + name); got != want {
			t.Errorf("the bound of %s is %d, want %d", name, got, want)
		}
	}
}

func BenchmarkLookup(b *testing.B) {
	f32 := ir.Float
	half2 := ir.Vector(2, ir.Half)
	for name, t := range map[string]ir.Type{
		sreg + "tid.x": ir.Func(ir.I32, nil, false),
		"fma.rn.ftz.f": ir.Func(f32, []ir.Type{f32, f32, f32}, false),
		"mma.m16n8k8.row.col.f32.f32": ir.Func(ir.Struct(false, f32, f32, f32, f32),
			[]ir.Type{half2, half2, half2, f32, f32, f32, f32}, false),
	} {
		b.Run(name, func(b *testing.B) {
			name := Prefix + name
			for b.Loop() {
				if _, err := lookup(name, t); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
