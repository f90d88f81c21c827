// Package libcall replaces the operations that PTX lacks with calls to the routines of package routines: division
// above 64 bits, conversions between floats and such integers, frem, fp128 arithmetic and the elementary functions.
package libcall

import (
	"slices"
	"strings"

	"github.com/ptxc/ptxc/internal/link"
	"github.com/ptxc/ptxc/internal/opt/calls"
	"github.com/ptxc/ptxc/internal/opt/simplify"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/internal/routines"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// Routines returns the pass that rewrites what needs a routine, adds the routines to the module, and inlines the short
// ones. It must run while wide integers and fp128 are still whole.
//
//	fmul fp128 %x, %y   =>   call fp128 @__ptxc_multiply_fp128(fp128 %x, fp128 %y)
func Routines(target *nvptx.Target) func(*pass.Unit) {
	return func(u *pass.Unit) { (&linker{Unit: u, target: target, helpers: findHelpers(u)}).run() }
}

func (s *linker) run() {
	u := s.Unit
	callers := s.rewrite(u.Functions())
	if len(callers) == 0 {
		return
	}
	firstRoutine := u.Module.NumIndices()
	s.helpers, s.libraries = nil, map[routines.Library]*ir.Module{} // a helper might need the routine that calls it
	for pending := callers; len(pending) > 0; {
		added := s.link(pending)
		u.Each(added, func(w *pass.Worker, g *ir.Global) { simplify.Canonicalize(w, g.Body()) })
		pending = s.rewrite(added)
	}
	limitInlining(u, callers, firstRoutine)
	calls.InlineAlways(u)
}

// A linker brings into the module the routines that its functions come to call.
type linker struct {
	*pass.Unit
	target    *nvptx.Target
	helpers   *helpers
	requests  [][]request // by Global.Index
	libraries map[routines.Library]*ir.Module
}

// A request is a call whose callee is still to be imported. Functions are rewritten in parallel, and only one
// goroutine may add to the module.
type request struct {
	call    ir.Value
	library routines.Library
	name    string
}

// rewrite rewrites functions, and returns those that now have requests.
func (s *linker) rewrite(functions []*ir.Global) []*ir.Global {
	s.requests = make([][]request, s.Module.NumIndices())
	s.Each(functions, func(w *pass.Worker, g *ir.Global) {
		if needsRewriting(g.Body()) {
			s.requests[g.Index()] = pass.State[rewriter](w).run(s, w, g.Body())
		}
	})
	return slices.DeleteFunc(functions, func(g *ir.Global) bool { return s.requests[g.Index()] == nil })
}

// link answers the requests of callers, and returns the functions that this adds to the module.
func (s *linker) link(callers []*ir.Global) (added []*ir.Global) {
	for _, caller := range callers {
		f := caller.Body()
		for _, r := range s.requests[caller.Index()] {
			known := len(s.Module.Globals())
			routine := link.Import(s.Unit, s.open(r.library), r.name)
			f.SetArg(r.call, f.NumArgs(r.call)-1, f.Addr(routine))
			for _, g := range s.Module.Globals()[known:] {
				name, _, _ := strings.Cut(g.Name(), ".") // a number follows if the module has that name
				s.Module.Rename(g, "__ptxc_"+name+"_"+r.library.Type.String())
				if g.Kind() == ir.Function {
					g.SetAttrs(g.Attrs() | ir.Pure) // a routine reads only constants
					added = append(added, g)
				}
			}
		}
	}
	return added
}

func (s *linker) open(library routines.Library) *ir.Module {
	if s.libraries[library] == nil {
		m, err := library.Open()
		if err != nil {
			panic(err.Error())
		}
		s.libraries[library] = m
	}
	return s.libraries[library]
}
