package nvvm

import (
	"strings"

	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
)

// A Withdrawal says that an instruction is gone from a version of PTX on, for the GPUs from an SM on.
type Withdrawal struct {
	SM, PTX int
	Message string // follows the name of the intrinsic
}

var (
	withoutSync   = Withdrawal{70, 64, "does not exist on sm_70 or later from PTX 6.4 on; use its sync form"}
	saturatedWMMA = Withdrawal{0, 65, "does not exist from PTX 6.5 on; use it without satfinite"}
)

// withdrawalOf returns the withdrawal of the instruction in a template, or nil.
func withdrawalOf(template string) *Withdrawal {
	switch operation, modifiers, _ := strings.Cut(template, "."); {
	case (operation == "shfl" || operation == "vote") && !strings.HasPrefix(modifiers, "sync"):
		return &withoutSync
	case operation == "wmma" && strings.Contains(modifiers, ".satfinite") && !strings.Contains(modifiers, ".s32"):
		return &saturatedWMMA
	}
	return nil
}

// InVersion respells an instruction that older versions of PTX have under another name, if the target is held to one
// of those. It also returns the first version that has the spelling, or 0 if there is only one.
func InVersion(text string, target arch.Target) (spelled string, ptx int) {
	const alignedFrom = 63
	switch {
	case !strings.HasPrefix(text, "wmma."):
		return text, 0
	case target.Has(0, alignedFrom):
		return text, alignedFrom
	}
	return strings.Replace(text, ".aligned", "", 1), 0
}
