// Package arch says what NVIDIA's GPUs and the versions of PTX have: names, address spaces, registers and float modes.
package arch

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/ir"
)

// A Target is a GPU, and the PTX that is wanted for it. Versions of PTX are numbers such as 87, for 8.7.
type Target struct {
	CPU
	PTX    int  // the lowest version to write
	PinPTX bool // the user chose the version, so no instruction may raise it
	OpenCL bool
}

// Has reports whether an instruction that came with the given SM and PTX versions may be used.
func (t Target) Has(sm, ptx int) bool { return t.SM >= sm && (t.PTX >= ptx || !t.PinPTX) }

// HasAlready is Has for an optional instruction, which is not worth raising the version for.
func (t Target) HasAlready(sm, ptx int) bool { return t.SM >= sm && t.PTX >= ptx }

// ExplainLack completes a diagnostic whose message names something that the target lacks.
func (t Target) ExplainLack(d *diag.Diagnostic, sm, ptx int) *diag.Diagnostic {
	if t.SM < sm {
		ptx = max(ptx, CPU{SM: sm}.FirstPTX())
		d.Message += fmt.Sprintf(" needs sm_%d and PTX %s; the target is %v", sm, VersionName(ptx), t.CPU)
		return d.WithHint("pass -mcpu=sm_%d or newer", sm).WithGoHint("set Options.CPU to sm_%d or newer", sm)
	}
	d.Message += fmt.Sprintf(" needs PTX %s on sm_%d or newer; the target is PTX %s",
		VersionName(ptx), cmp.Or(sm, t.SM), VersionName(t.PTX))
	return d.WithHint("pass -mattr=+ptx%d or newer, or leave -mattr out", ptx).
		WithGoHint("set Options.Features to +ptx%d or newer, or leave it empty", ptx)
}

// Require refuses g unless the target has what came with the given SM and PTX versions. It returns ptx.
func (t Target) Require(g *ir.Global, what string, sm, ptx int) int {
	if !t.Has(sm, ptx) {
		panic(t.ExplainLack(diag.AtGlobal(g, "%s", what), sm, ptx))
	}
	return ptx
}

// lastMinors gives the last minor version of each major version of PTX. The newest may still grow.
var lastMinors = [...]int{1: 5, 2: 3, 3: 2, 4: 3, 5: 0, 6: 5, 7: 8, 8: 8, 9: 9}

// IsVersion reports whether there is such a version of PTX.
func IsVersion(ptx int) bool {
	major, minor := ptx/10, ptx%10
	return 0 < major && major < len(lastMinors) && 0 <= minor && minor <= lastMinors[major]
}

// VersionName spells a version of PTX with its dot.
func VersionName(ptx int) string { return strconv.Itoa(ptx/10) + "." + strconv.Itoa(ptx%10) }
