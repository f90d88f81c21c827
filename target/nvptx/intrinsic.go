package nvptx

import (
	"strings"

	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/nvvm"
)

// intrinsic writes a call to an NVVM intrinsic.
func (e *emitter) intrinsic(v ir.Value) {
	site := e.f.Site(v)
	in, err := e.intrinsics.Lookup(site)
	if err != nil {
		e.fail(v, "%v", err)
	}
	form, err := in.Form(e.f, v)
	if err != nil {
		e.fail(v, "%v", err)
	}
	if need := form.Need; !need.Admits(e.target.SM, e.target.Variant) {
		panic(diag.AtValue(e.f, v, "%s needs %v; the target is %v", site.Name, need, nvvm.Arch{SM: e.target.SM, Variant: e.target.Variant}))
	}
	e.require(v, site.Name, form.Need.SM, form.Need.PTX)
	e.template(v, e.safeBarrier(e.inDialect(v, form.Spell(e.f, v, e.layout))))
}

// inDialect deals with the instructions that later versions of PTX spell differently or lack.
func (e *emitter) inDialect(v ir.Value, text string) string {
	switch {
	case strings.HasPrefix(text, "wmma."):
		const alignedFrom = 63
		if !e.target.Has(0, alignedFrom) {
			return strings.Replace(text, ".aligned", "", 1)
		}
		e.require(v, "wmma", 0, alignedFrom)
		if strings.Contains(text, ".satfinite") && !strings.Contains(text, ".s32") {
			e.withdraw(v, 65, "%s does not exist from PTX 6.5 on; use it without satfinite")
		}
	case strings.HasPrefix(text, "shfl.") || strings.HasPrefix(text, "vote."):
		if e.target.SM >= 70 && !strings.HasPrefix(text[len("shfl"):], ".sync") {
			e.withdraw(v, 64, "%s does not exist on sm_70 or later from PTX 6.4 on; use its sync form")
		}
	}
	return text
}

// A withdrawal is an error if the module's version turns out to be ptx or later. Any function may still raise that.
type withdrawal struct {
	ptx    int
	call   ir.Value
	format string // takes the name of the intrinsic
}

func (e *emitter) withdraw(call ir.Value, ptx int, format string) {
	e.withdrawn = append(e.withdrawn, withdrawal{ptx, call, format})
}

func (m *moduleWriter) checkWithdrawals(f *ir.Body, withdrawn []withdrawal) {
	for _, w := range withdrawn {
		if m.version >= w.ptx {
			panic(diag.AtValue(f, w.call, w.format, f.Site(w.call).Name))
		}
	}
}
