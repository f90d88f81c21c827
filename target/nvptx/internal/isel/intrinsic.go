package isel

import (
	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
	"github.com/ptxc/ptxc/target/nvptx/internal/nvvm"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// genericTemplates has those of LLVM's own intrinsics that are one instruction on every target.
var genericTemplates = [...]string{
	intrinsic.Trap:              "trap",
	intrinsic.DebugTrap:         "brkpt",
	intrinsic.ReadCycleCounter:  "mov.u64 $d0, %clock64",
	intrinsic.ReadSteadyCounter: "mov.u64 $d0, %globaltimer",
}

// intrinsic selects a call to an intrinsic. The readers have checked the signatures of LLVM's own.
func (s *Selector) intrinsic(v ir.Value) {
	f, name := s.f, s.f.Site(v).Name
	switch in := intrinsic.Of(f, v); {
	case in.ID == intrinsic.NVVM:
		s.nvvmIntrinsic(v)
	case int(in.ID) < len(genericTemplates) && genericTemplates[in.ID] != "":
		s.template(v, genericTemplates[in.ID])
	case in.ID == intrinsic.Maths && in.Name == "tanh" && f.Type(v) == ir.Float: // left only where it may be approximate
		s.require(v, name, 75, 70)
		s.template(v, "tanh.approx.f32 $d0, $0")
	case in.ID == intrinsic.StackSave:
		s.require(v, name, 52, 73)
		c := s.class(ir.Pointer(arch.Local))
		s.bind(v, s.inSpace(v, s.compute(c, opcode{ptx.Stacksave, c.Integer(false)}), arch.Local, f.Type(v).Space()))
	case in.ID == intrinsic.StackRestore:
		s.require(v, name, 52, 73)
		saved := s.inSpace(v, s.reg(f.Arg(v, 0)), f.Type(f.Arg(v, 0)).Space(), arch.Local)
		s.emit(opcode{ptx.Stackrestore, saved.Class.Integer(false)}, saved)
	default:
		s.fail(v, "the intrinsic %s is unknown, or has no meaning on a GPU", name)
	}
}

// nvvmIntrinsic emits the template that package nvvm has for the call v.
func (s *Selector) nvvmIntrinsic(v ir.Value) {
	site := s.f.Site(v)
	in, err := s.intrinsics.Lookup(site)
	if err != nil {
		s.fail(v, "%v", err)
	}
	form, err := in.Form(s.f, v)
	if err != nil {
		s.fail(v, "%v", err)
	}
	if !form.Need.Admits(s.Target.CPU) {
		s.fail(v, "%s needs %v; the target is %v", site.Name, form.Need, s.Target.CPU)
	}
	s.require(v, site.Name, form.Need.SM, form.Need.PTX)
	if w := form.Withdrawal; w != nil && s.Target.SM >= w.SM {
		s.needs.withdrawn = append(s.needs.withdrawn, withdrawnCall{v, w})
	}
	text, version := nvvm.InVersion(form.Spell(s.f, v, s.Layout), s.Target)
	s.require(v, site.Name, 0, version)
	s.template(v, text)
}
