package arch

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

// OldestSM is the first GPU that can be a target, and DefaultSM the target if nothing names one.
const OldestSM, DefaultSM = 50, 75

// A CPU is what -mcpu names, such as sm_90a.
type CPU struct {
	SM      int
	Variant byte // 'a' for this GPU alone, 'f' for it and the later ones of its family, or 0 for it and all later ones
}

func (c CPU) String() string {
	if c.Variant == 0 {
		return "sm_" + strconv.Itoa(c.SM)
	}
	return "sm_" + strconv.Itoa(c.SM) + string(c.Variant)
}

// Outranks reports whether c is newer than other, or is a variant of it with more instructions.
func (c CPU) Outranks(other CPU) bool {
	const variants = "\x00fa" // each has all that the one before has
	return cmp.Or(c.SM-other.SM, strings.IndexByte(variants, c.Variant)-strings.IndexByte(variants, other.Variant)) > 0
}

// FirstPTX returns the version that brought c, or 0 if there is no such GPU.
func (c CPU) FirstPTX() int {
	for _, row := range gpus {
		if row.sm == c.SM {
			switch c.Variant {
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

// ParseCPU reads the number and the letter in a name, however the rest is spelled, and reports whether the name is
// exactly that of a GPU.
func ParseCPU(name string) (c CPU, ok bool) {
	digits := strings.TrimLeftFunc(strings.ToLower(name), func(r rune) bool { return r < '0' || r > '9' })
	digits = strings.Replace(digits, ".", "", 1)
	letters := strings.TrimLeft(digits, "0123456789")
	sm, _ := strconv.ParseUint(digits[:len(digits)-len(letters)], 10, 16) // too large a number gives the largest
	if c.SM = int(sm); letters != "" {
		c.Variant = letters[0]
	}
	return c, c.FirstPTX() != 0 && c.String() == name
}

// SuggestCPU gives a diagnostic about a name that is no GPU a hint with the nearest one.
func SuggestCPU(d *diag.Diagnostic, name string) *diag.Diagnostic {
	c, _ := ParseCPU(name)
	suggestion := CPU{OldestSM, c.Variant}
	distance := func(sm int) int { return max(sm-c.SM, c.SM-sm) }
	for _, row := range gpus {
		if distance(row.sm) < distance(suggestion.SM) {
			suggestion.SM = row.sm
		}
	}
	if c.SM == 0 {
		suggestion.SM = DefaultSM
	}
	if suggestion.FirstPTX() == 0 {
		suggestion.Variant = 0
	}
	return d.WithHint("did you mean %s? The targets run from sm_%d to sm_%d", suggestion, OldestSM, gpus[len(gpus)-1].sm)
}
