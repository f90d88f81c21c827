package nvvm

import (
	"strings"

	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
)

// A Need says which targets have an instruction.
type Need struct {
	SM, PTX int    // the first versions that have it: 80, 70 for sm_80 and PTX 7.0
	Only    []Arch // if any, the instruction is specific to these
}

// An Arch is a target with a variant. With 'a' it is that GPU alone; with 'f' also the later ones of its family.
type Arch arch.CPU

// String spells the need of an instruction that is specific to some targets.
func (n Need) String() string {
	names := make([]string, len(n.Only))
	for i, only := range n.Only {
		if names[i] = arch.CPU(only).String(); only.Variant == 'f' {
			names[i] = "the " + names[i] + " family"
		}
	}
	return strings.Join(names, " or ") + ", and PTX " + arch.VersionName(n.PTX)
}

// Admits reports whether the variant of a target is one that the need allows.
func (n Need) Admits(c arch.CPU) bool {
	if c.SM == 101 { // PTX 9.0 renamed it
		c.SM = 110
	}
	for _, only := range n.Only {
		if only.Variant == 'a' && c.Variant == 'a' && c.SM == only.SM ||
			only.Variant == 'f' && c.Variant != 0 && c.SM/10 == only.SM/10 && c.SM >= only.SM {
			return true
		}
	}
	return n.Only == nil
}

// The needs that many rows share.
var (
	always = Need{}
	sm80   = Need{80, 70, nil}
	sm90   = Need{90, 78, nil}
	sm90v8 = Need{90, 80, nil} // much of what sm_90 has came with PTX 8.0

	hopperOn   = []Arch{{90, 'a'}, {100, 'f'}, {110, 'f'}, {120, 'f'}}
	blackwell  = []Arch{{100, 'f'}, {110, 'f'}, {120, 'f'}}
	datacentre = []Arch{{100, 'f'}, {110, 'f'}} // the Blackwell GPUs that have tensor memory
	consumer   = []Arch{{120, 'f'}}
)

// A need that rows share must name its list, or Go copies it into them at start-up.
var (
	only90a      = []Arch{{90, 'a'}}
	only100a103a = []Arch{{100, 'a'}, {103, 'a'}}
	only100a110a = []Arch{{100, 'a'}, {110, 'a'}}
	only100f     = []Arch{{100, 'f'}}
	only120a121a = []Arch{{120, 'a'}, {121, 'a'}}
)
