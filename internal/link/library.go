package link

import (
	"strings"

	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// Needed defines what the unit's module uses and only declares, with internal copies from libs, and likewise what
// those use. Among the libraries the strongest definition wins, and then the first. A definition of the module's own
// wins over all. It reads only the bodies that it copies, and does not change the libraries.
func Needed(u *pass.Unit, libs ...*ir.Module) {
	if len(libs) == 0 {
		return
	}
	n := newNeeds(u, libs)
	n.copyAll()
	for _, job := range n.jobs {
		if !isForHost(job.copy) {
			makeInternal(job.copy)
		}
	}
}

// isForHost reports whether the host may look g up by name.
func isForHost(g *ir.Global) bool { return g.Kind() == ir.Variable && g.Attrs().Has(ir.Used) }

func newNeeds(u *pass.Unit, libs []*ir.Module) *needs {
	return &needs{importer: importer{Unit: u, copies: map[*ir.Global]*ir.Global{}}, libs: libs}
}

// copyAll supplies what the module's definitions use, and what that uses in turn.
func (n *needs) copyAll() {
	for _, g := range n.Module.Globals() {
		if g.IsDefined() {
			for _, used := range load(g).Globals() {
				n.supply(used)
			}
		}
	}
	n.copyBodies(n.rename)
	n.copyAsm()
	if n.moved {
		for _, g := range n.Module.Globals() {
			if g.IsDefined() {
				g.SetBody(load(g).Clone(g, func(g *ir.Global) *ir.Global { return g }))
			}
		}
	}
}

// Import returns an internal copy of the function that lib defines as name, or nil if there is none. It also copies
// what that reaches, each global once for the unit. Only what lib merely declares binds to the module's globals.
func Import(u *pass.Unit, lib *ir.Module, name string) *ir.Global {
	g := lib.Lookup(name)
	if g == nil || !g.IsDefined() {
		return nil
	}
	if u.Imported == nil {
		u.Imported = map[*ir.Global]*ir.Global{}
	}
	im := &importer{Unit: u, copies: u.Imported}
	imported := im.private(g)
	im.copyBodies(func(g *ir.Global) *ir.Global {
		if g.IsDefined() {
			return im.private(g)
		}
		own := im.bind(g)
		checkTypes(u.Layout, own, g)
		return own
	})
	return imported
}

// An importer copies globals of libraries into a unit.
type importer struct {
	*pass.Unit
	copies map[*ir.Global]*ir.Global
	jobs   []job
}

// A job is a body to copy.
type job struct{ original, copy *ir.Global }

// private returns the unit's copy of the library's g, which nothing can name.
func (im *importer) private(g *ir.Global) *ir.Global {
	if known := im.copies[g]; known != nil && im.Module.Lookup(known.Name()) == known { // it may have died since
		return known
	}
	added := addLike(im.Module, g)
	if im.copies[g] = added; g.IsDefined() {
		makeInternal(added)
		im.jobs = append(im.jobs, job{g, added})
	}
	return added
}

// bind returns the unit's global with the name of the library's g, which it declares if need be.
func (im *importer) bind(g *ir.Global) *ir.Global {
	if own := public(im.Module, g.Name()); own != nil {
		return own
	}
	added := addPublic(im.Module, g)
	if g.IsDefined() {
		added.SetLinkage(ir.External)
	}
	return added
}

func (im *importer) copyBodies(rename func(*ir.Global) *ir.Global) {
	for i := 0; i < len(im.jobs); i++ { // renaming adds jobs
		im.StopIfCancelled()
		job := im.jobs[i]
		job.copy.SetBody(load(job.original).Clone(job.copy, rename))
	}
}

// makeInternal lets g go once nothing uses it.
func makeInternal(g *ir.Global) {
	g.SetAttrs(g.Attrs() &^ ir.Used)
	if !g.Linkage().IsLocal() {
		g.SetLinkage(ir.Internal)
	}
}

// needs is the state of one call to Needed. What it supplies stays public until the end, so that it is found by name.
type needs struct {
	importer
	libs  []*ir.Module
	moved bool // some global is now in another address space than its users think
}

func (n *needs) rename(g *ir.Global) *ir.Global {
	if !isPublic(g) {
		return n.private(g)
	}
	own := n.bind(g)
	n.supply(own)
	if own.Space() != g.Space() || own.Type() != g.Type() {
		checkTypes(n.Layout, n.definition(own), g)
	}
	return own
}

// definition returns the global whose body the unit's g has or will have, or else g.
func (n *needs) definition(g *ir.Global) *ir.Global {
	chosen := g
	if !isPublic(g) || strengthOf(g) > availableExternally {
		return chosen
	}
	for _, lib := range n.libs {
		if other := public(lib, g.Name()); other != nil && other.IsDefined() && strengthOf(other) > strengthOf(chosen) {
			chosen = other
		}
	}
	return chosen
}

// supply arranges for the unit's g to be defined, if it is not and a library can do that.
func (n *needs) supply(g *ir.Global) {
	original := n.definition(g)
	if original == g || n.copies[original] != nil {
		return
	}
	checkTypes(n.Layout, original, g)
	declared := *g
	copyHeader(g, original)
	raiseAlign(n.Layout, g, &declared)
	n.moved = n.moved || g.Space() != declared.Space()
	n.copies[original], n.jobs = g, append(n.jobs, job{original, g})
}

// copyAsm adds the module-level assembly of each library that supplied something.
func (n *needs) copyAsm() {
	for _, lib := range n.libs {
		if strings.Contains(n.Module.Asm(), lib.Asm()) {
			continue
		}
		for _, job := range n.jobs {
			if lib.Lookup(job.original.Name()) == job.original {
				n.Module.SetAsm(n.Module.Asm() + lib.Asm())
				break
			}
		}
	}
}
