package edit

import (
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// A Repair restores SSA form once some instructions have stand-ins on other paths, such as their copies.
type Repair struct {
	w *pass.Worker
	f *ir.Body

	standIns  []standIn
	variables []Variable // by Value
}

type standIn struct {
	original, value ir.Value
	block           ir.Block
}

// NewRepair starts a repair of f.
func NewRepair(w *pass.Worker, f *ir.Body) *Repair {
	r := pass.State[Repair](w)
	r.w, r.f, r.standIns = w, f, r.standIns[:0]
	return r
}

// Define says that value stands for the instruction original from the end of b on. The original may be removed.
func (r *Repair) Define(original, value ir.Value, b ir.Block) {
	r.standIns = append(r.standIns, standIn{original, value, b})
}

// Apply gives each use of an original, outside its own block, the definition that reaches it. The control flow must
// be final. It removes the blocks that are no longer reachable.
func (r *Repair) Apply() {
	if len(r.standIns) == 0 {
		return
	}
	f, ssa := r.f, NewSSA(r.w, r.f)
	r.variables = dense.Reset(r.variables, f.NumValues())
	for _, s := range r.standIns {
		if r.variables[s.original] == 0 {
			r.variables[s.original] = ssa.NewVariable(f.Type(s.original), true)
			ssa.Define(r.variables[s.original], f.BlockOf(s.original), s.original)
		}
	}
	// A stand-in that is itself an original is a use like any other. A temporary instruction makes it one.
	var temporaries []ir.Value
	for _, s := range r.standIns {
		if r.variables[s.value] != 0 && ssa.cfg.IsReachable(s.block) {
			s.value = f.Before(f.FirstNonPhi(s.block)).Unary(ir.OpFreeze, s.value)
			temporaries = append(temporaries, s.value)
		}
		ssa.Define(r.variables[s.original], s.block, s.value)
	}
	for _, b := range ssa.cfg.Order() {
		for v := range f.Instrs(b) {
			r.rewriteOperands(v, ssa)
		}
	}
	ssa.Finish()
	r.rewriteRecords(ssa)
	for _, v := range temporaries {
		f.Replace(v, f.Arg(v, 0))
	}
	Prune(r.w, f)
}

func (r *Repair) rewriteOperands(v ir.Value, ssa *SSA) {
	f := r.f
	for i := range f.NumArgs(v) {
		switch arg := f.Arg(v, i); {
		case int(arg) >= len(r.variables) || r.variables[arg] == 0:
		case f.Op(v) == ir.OpPhi:
			if pred := f.Blocks(v)[i]; ssa.cfg.IsReachable(pred) {
				f.SetArg(v, i, ssa.AtEnd(r.variables[arg], pred))
			}
		case f.BlockOf(arg) != f.BlockOf(v):
			f.SetArg(v, i, ssa.AtStart(r.variables[arg], f.BlockOf(v)))
		}
	}
}
