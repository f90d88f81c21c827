package nvptx

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
)

// A Request is what the user says about the target. The module fills in what is left empty.
type Request struct {
	Triple, Arch, CPU, Features string
	ShortPointers               bool
}

const (
	arch32, arch64 = "nvptx", "nvptx64"
	defaultTriple  = arch64 + "-nvidia-cuda"

	oldestPTX = 60 // has all that ordinary code needs, such as jump tables
	// inlineAsmPTX is written when nothing says which version the module's inline assembly needs.
	inlineAsmPTX = 87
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
	name, rest, _ := strings.Cut(cmp.Or(r.Triple, own, defaultTriple), "-")
	if r.Arch != "" && name != arch32 && name != arch64 {
		_, rest, _ = strings.Cut(defaultTriple, "-")
	}
	switch name = cmp.Or(r.Arch, name); {
	case name == arch32 || name == arch64:
	case r.Arch != "" || r.Triple != "":
		panic(badRequest("the architecture %q is neither nvptx64 nor nvptx", name))
	default:
		panic(diag.At(m.Source(), pos, "this module is for the architecture %s, not for nvptx64 or nvptx", name).
			WithHint("have the front end target %s, or pass -mtriple=%[1]s to compile it as it is", defaultTriple).
			WithGoHint("have the front end target %s, or set Options.Triple to that to compile it as it is", defaultTriple))
	}
	t.Triple = strings.TrimSuffix(name+"-"+rest, "-")
	t.OpenCL = strings.Contains(t.Triple+"-", "-nvcl-")
}

func (t *Target) resolveCPU(r Request, m *ir.Module) {
	chosen, ok := arch.ParseCPU(r.CPU)
	if !ok && r.CPU != "" {
		panic(arch.SuggestCPU(badRequest("there is no GPU %q", r.CPU), r.CPU))
	}
	for _, g := range m.Globals() {
		if ok {
			break
		}
		name, _ := g.Property("target-cpu")
		switch c, known := arch.ParseCPU(name); {
		case !strings.HasPrefix(name, "sm_") || c.SM < arch.OldestSM: // meant for a host, or runs on any newer GPU
		case !known:
			panic(arch.SuggestCPU(diag.AtGlobal(g, "the target-cpu of @%s is %q, and there is no such GPU", g.Name(),
				name), name))
		case c.Outranks(chosen):
			chosen = c
		}
	}
	t.SM, t.Variant = cmp.Or(chosen.SM, arch.DefaultSM), chosen.Variant
}

func (t *Target) resolveVersion(r Request, m *ir.Module) {
	least := max(t.arch().FirstPTX(), oldestPTX)
	asked, unknown := parseFeatures(r.Features)
	switch {
	case unknown != "":
		panic(badRequest("there is no feature %q", unknown).WithHint("name a PTX version, as in +ptx87"))
	case asked != 0 && asked < least:
		panic(badRequest("%s needs PTX %s or newer, not %s", t.arch().CPU, arch.VersionName(least),
			arch.VersionName(asked)))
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
		version, err := strconv.Atoi(digits)
		switch {
		case name == "" || strings.HasPrefix(name, "sm_"):
		case !isVersion || err != nil || !arch.IsVersion(version):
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
			for range f.InstrsOf(ir.OpAsm) {
				return true
			}
		}
	}
	return m.Asm() != ""
}
