package nvptx

import (
	"cmp"
	"strings"

	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/ir"
)

// A Request is what the user says about the target. The module fills in what is left empty.
type Request struct {
	Triple, Arch, CPU, Features string
	ShortPointers               bool
}

const (
	arch32, arch64 = "nvptx", "nvptx64"
	defaultTriple  = arch64 + "-nvidia-cuda"
)

// Resolve works out the target for a module. Float and atomic settings are left at their defaults.
func Resolve(r Request, m *ir.Module) (t *Target, err error) {
	defer diag.Catch(&err)
	t = &Target{DivPrecision: AsFlagged, SqrtPrecision: AsFlagged}
	t.resolveTriple(r, m)
	t.resolveLayout(r, m)
	t.resolveCPU(r, m)
	t.resolveVersion(r, m)
	return t, nil
}

func badRequest(format string, args ...any) *diag.Diagnostic {
	return diag.At(nil, 0, format, args...).WithSeverity(diag.Usage)
}

func (t *Target) resolveTriple(r Request, m *ir.Module) {
	own, pos := m.Triple()
	arch, rest, _ := strings.Cut(cmp.Or(r.Triple, own, defaultTriple), "-")
	if r.Arch != "" && arch != arch32 && arch != arch64 {
		_, rest, _ = strings.Cut(defaultTriple, "-")
	}
	switch arch = cmp.Or(r.Arch, arch); {
	case arch == arch32 || arch == arch64:
	case r.Arch != "" || r.Triple != "":
		panic(badRequest("the architecture %q is neither nvptx64 nor nvptx", arch))
	default:
		panic(diag.At(m.Source(), pos, "this module is for the architecture %s, not for nvptx64 or nvptx", arch).
			WithHint("have the front end target %s, or pass -mtriple=%[1]s to compile it as it is", defaultTriple))
	}
	t.Triple = strings.TrimSuffix(arch+"-"+rest, "-")
	t.OpenCL = strings.Contains(t.Triple+"-", "-nvcl-")
}

func (t *Target) resolveCPU(r Request, m *ir.Module) {
	chosen, ok := parseCPU(r.CPU)
	if !ok && r.CPU != "" {
		panic(unknownCPU(badRequest("there is no GPU %q", r.CPU), r.CPU))
	}
	for _, g := range m.Globals() {
		if ok {
			break
		}
		name, _ := g.Property("target-cpu")
		switch c, known := parseCPU(name); {
		case !strings.HasPrefix(name, "sm_") || c.sm < gpus[0].sm: // meant for a host, or runs on any newer GPU
		case !known:
			panic(unknownCPU(diag.AtGlobal(g, "the target-cpu of @%s is %q, and there is no such GPU", g.Name(), name), name))
		case c.outranks(chosen):
			chosen = c
		}
	}
	t.SM, t.Variant = cmp.Or(chosen.sm, defaultSM), chosen.variant
}

func (t *Target) resolveVersion(r Request, m *ir.Module) {
	least := max(cpu{t.SM, t.Variant}.firstPTX(), oldestPTX)
	asked, unknown := parseFeatures(r.Features)
	switch {
	case unknown != "":
		panic(badRequest("there is no feature %q", unknown).WithHint("name a PTX version, as in +ptx87"))
	case asked != 0 && asked < least:
		panic(badRequest("%s needs PTX %s or newer, not %s", t.cpuName(), versionName(least), versionName(asked)))
	case asked != 0:
		t.PTX, t.PinPTX = asked, true
		return
	}
	if t.FollowFeatures(m); t.PTX < least && hasInlineAsm(m) {
		t.PTX = inlineAsmPTX
	}
	t.PTX = max(t.PTX, least)
}

// FollowFeatures raises the PTX version to the highest that m's functions were compiled for, unless it is pinned.
// Their inline assembly may need it.
func (t *Target) FollowFeatures(m *ir.Module) {
	previous := ""
	for _, g := range m.Globals() {
		if features, _ := g.Property("target-features"); features != previous && !t.PinPTX {
			hinted, _ := parseFeatures(features)
			t.PTX, previous = max(t.PTX, hinted), features
		}
	}
}

// parseFeatures returns the highest PTX version in a list such as "+ptx87,+sm_90", and the first unknown feature.
func parseFeatures(list string) (ptx int, unknown string) {
	for feature := range strings.SplitSeq(list, ",") {
		name := strings.TrimLeft(feature, "+-")
		digits, isVersion := strings.CutPrefix(name, "ptx")
		version, rest := cutNumber(digits)
		switch {
		case name == "" || strings.HasPrefix(name, "sm_"):
		case !isVersion || rest != "" || !isPTXVersion(version):
			unknown = cmp.Or(unknown, feature)
		case feature[0] != '-':
			ptx = max(ptx, version)
		}
	}
	return ptx, unknown
}

func hasInlineAsm(m *ir.Module) bool {
	for _, g := range m.Globals() {
		if f := g.Body(); f != nil {
			for v := range f.AllInstrs() {
				if f.Op(v) == ir.OpAsm {
					return true
				}
			}
		}
	}
	return m.Asm() != ""
}
