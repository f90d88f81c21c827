package nvptx

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/internal/diag"
)

// gpus lists each SM with the PTX version that brought it and its variants; 0 where it has no such variant.
var gpus = [...]struct{ sm, plain, archSpecific, family int }{
	{50, 40, 0, 0}, {52, 41, 0, 0}, {53, 42, 0, 0},
	{60, 50, 0, 0}, {61, 50, 0, 0}, {62, 50, 0, 0},
	{70, 60, 0, 0}, {72, 61, 0, 0}, {75, 63, 0, 0},
	{80, 70, 0, 0}, {86, 71, 0, 0}, {87, 74, 0, 0}, {88, 90, 0, 0}, {89, 78, 0, 0},
	{90, 78, 80, 0},
	{100, 86, 86, 88}, {101, 86, 86, 88}, {103, 88, 88, 88}, {110, 90, 90, 90},
	{120, 87, 87, 88}, {121, 88, 88, 88},
}

const (
	defaultSM = 75
	oldestPTX = 60 // has all that ordinary code needs, such as jump tables
	// inlineAsmPTX is written when nothing says which version the module's inline assembly needs.
	inlineAsmPTX = 87
)

// lastMinors gives the last minor version of each major version of PTX. The newest may still grow.
var lastMinors = [...]int{1: 5, 2: 3, 3: 2, 4: 3, 5: 0, 6: 5, 7: 8, 8: 8, 9: 9}

func isPTXVersion(ptx int) bool {
	major, minor := ptx/10, ptx%10
	return 0 < major && major < len(lastMinors) && minor <= lastMinors[major]
}

// cpu is a parsed name such as sm_90a.
type cpu struct {
	sm      int
	variant byte
}

func (c cpu) String() string {
	return "sm_" + strconv.Itoa(c.sm) + strings.TrimSuffix(string(rune(c.variant)), "\x00")
}

// outranks reports whether c is newer than other, or is a variant of it with more instructions.
func (c cpu) outranks(other cpu) bool {
	const variants = "\x00fa" // each has all that the one before has
	return cmp.Or(c.sm-other.sm, strings.IndexByte(variants, c.variant)-strings.IndexByte(variants, other.variant)) > 0
}

// firstPTX returns the version that brought c, or 0 if there is no such GPU.
func (c cpu) firstPTX() int {
	for _, row := range gpus {
		if row.sm == c.sm {
			switch c.variant {
			case 0:
				return row.plain
			case 'a':
				return row.archSpecific
			case 'f':
				return row.family
			}
		}
	}
	return 0
}

// guessCPU reads the number and the letter in a name, however the rest is spelled.
func guessCPU(name string) cpu {
	var c cpu
	digits := strings.TrimLeftFunc(strings.ToLower(name), func(r rune) bool { return r < '0' || r > '9' })
	c.sm, digits = cutNumber(strings.Replace(digits, ".", "", 1))
	if digits != "" {
		c.variant = digits[0]
	}
	return c
}

func parseCPU(name string) (cpu, bool) {
	c := guessCPU(name)
	return c, c.firstPTX() != 0 && c.String() == name
}

// unknownCPU explains that name is no GPU, and suggests the nearest.
func unknownCPU(d *diag.Diagnostic, name string) *diag.Diagnostic {
	c, best := guessCPU(name), gpus[0].sm
	distance := func(sm int) int { return max(sm-c.sm, c.sm-sm) }
	for _, row := range gpus {
		if distance(row.sm) < distance(best) {
			best = row.sm
		}
	}
	suggestion := cpu{best, c.variant}
	if c.sm == 0 {
		suggestion.sm = defaultSM
	}
	if suggestion.firstPTX() == 0 {
		suggestion.variant = 0
	}
	return d.WithHint("did you mean %s? The targets run from sm_%d to sm_%d", suggestion, gpus[0].sm, gpus[len(gpus)-1].sm)
}

func (t *Target) cpuName() string { return cpu{t.SM, t.Variant}.String() }

func versionName(ptx int) string { return strconv.Itoa(ptx/10) + "." + strconv.Itoa(ptx%10) }

// explainLack completes a diagnostic whose message names something that the target lacks.
func (t *Target) explainLack(d *diag.Diagnostic, sm, ptx int) *diag.Diagnostic {
	if t.SM < sm {
		ptx = max(ptx, cpu{sm: sm}.firstPTX())
		d.Message += " needs sm_" + strconv.Itoa(sm) + " and PTX " + versionName(ptx) + "; the target is " + t.cpuName()
		return d.WithHint("pass -mcpu=sm_%d or newer", sm)
	}
	d.Message += " needs PTX " + versionName(ptx) + " on sm_" + strconv.Itoa(cmp.Or(sm, t.SM)) + " or newer; the target is PTX " + versionName(t.PTX)
	return d.WithHint("pass -mattr=+ptx%d or newer, or leave -mattr out", ptx)
}
