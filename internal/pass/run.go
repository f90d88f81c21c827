package pass

import (
	"cmp"
	"time"

	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/parallel"
	"github.com/ptxc/ptxc/ir"
)

// Observer holds the hooks through which a caller watches the passes. Each may be nil.
type Observer struct {
	Timed     func(pass string, spent time.Duration) // called concurrently
	Check     func(*ir.Body) error                   // called concurrently, after every pass
	DumpAfter string
	Dump      func(*ir.Module) // called after each pass named DumpAfter; after a nested one, with just its function
}

// Run runs the passes of the unit's level in order. A function goes through neighbouring function passes in one
// go, while it is in the cache.
func (u *Unit) Run(passes []Pass) (err error) {
	defer func() {
		if raised := recover(); raised != nil {
			err = asError(raised, nil, u.current)
		}
	}()
	var group []Pass
	flush := func() {
		if len(group) > 0 {
			u.Each(u.Functions(), func(w *Worker, g *ir.Global) { w.run(group, g.Body(), false) })
			group = group[:0]
		}
	}
	for _, p := range passes {
		switch {
		case p.Level > u.Level:
			continue
		case p.Module == nil:
			group = append(group, p)
		default:
			flush()
			u.runModulePass(p)
		}
		if p.Name == u.DumpAfter {
			flush()
			u.Dump(u.Module)
		}
	}
	flush()
	return nil
}

func (u *Unit) runModulePass(p Pass) {
	u.current = p.Name
	start := time.Now()
	p.Module(u)
	if u.Timed != nil {
		u.Timed(p.Name, time.Since(start))
	}
	if u.Check != nil {
		u.Each(u.Functions(), func(w *Worker, g *ir.Global) { w.check(g.Body()) })
	}
}

// Run runs the steps of a module pass on f.
func (w *Worker) Run(steps []Pass, f *ir.Body) { w.run(steps, f, true) }

func (w *Worker) run(passes []Pass, f *ir.Body, nested bool) {
	level := w.Level
	if f.Owner().Attrs().Has(ir.OptNone) {
		level = min(level, optNoneLevel)
	}
	var restarts []uint8
	for i := 0; i < len(passes); i++ {
		p := &passes[i]
		if p.Level > level {
			continue
		}
		changed := w.runPass(p, f)
		if nested && p.Name == w.DumpAfter {
			w.Dump(Excerpt(f))
		}
		if !changed || p.Then == nil {
			continue
		}
		w.run(p.Then, f, true)
		f.Compact() // or the tables of every later pass would grow with all that was ever removed
		if restarts = dense.Extend(restarts, len(passes)); restarts[i] < p.Restarts {
			restarts[i]++
			i = -1
		}
	}
}

// runPass runs one pass, and reports whether it is a Try that changed f.
func (w *Worker) runPass(p *Pass, f *ir.Body) (changed bool) {
	w.StopIfCancelled()
	w.current = p.Name
	var start time.Time
	if w.Timed != nil {
		start = time.Now()
	}
	if p.Try != nil {
		changed = p.Try(w, f)
	} else {
		p.Func(w, f)
	}
	f.ResolveAll()
	if w.Timed != nil {
		w.Timed(p.Name, time.Since(start))
	}
	if w.Check != nil {
		w.check(f)
	}
	w.current = ""
	return changed
}

// Excerpt returns a module that defines only the function of f, and declares what it uses.
func Excerpt(f *ir.Body) *ir.Module {
	m := new(ir.Module)
	declare := func(g *ir.Global) *ir.Global {
		if m.Lookup(g.Name()) == nil {
			declared := m.Add(g.Kind(), g.Name(), g.Type(), g.Space())
			declared.CopyFrom(g)
			declared.SetLinkage(ir.External)
		}
		return m.Lookup(g.Name())
	}
	g := declare(f.Owner())
	g.SetBody(f.Clone(g, declare))
	return m
}

// optNoneLevel keeps the optimiser off a function marked optnone. It is still given registers and address spaces.
const optNoneLevel = 2

func (w *Worker) check(f *ir.Body) {
	if err := w.Check(f); err != nil {
		panic("invalid IR: " + err.Error())
	}
}

// StopIfCancelled ends the compilation if its context is done.
func (u *Unit) StopIfCancelled() {
	if err := u.Context.Err(); err != nil {
		panic(failure{err})
	}
}

// failure carries an error from a worker up to Run.
type failure struct{ err error }

// Each calls work for every global, in parallel. If any call fails, Each fails as the first in order did.
func (u *Unit) Each(globals []*ir.Global, work func(*Worker, *ir.Global)) {
	sizes, jobs := u.shareOut(globals)
	for len(u.workers) < jobs {
		u.workers = append(u.workers, &Worker{Unit: u})
	}
	err := parallel.Each(jobs, sizes, func(worker, i int) (err error) {
		w := u.workers[worker]
		defer func() {
			if raised := recover(); raised != nil {
				err = asError(raised, globals[i], cmp.Or(w.current, u.current))
				*w = Worker{Unit: u} // the pass may have left its tables in any state
			}
		}()
		u.StopIfCancelled()
		work(w, globals[i])
		return nil
	})
	if err != nil {
		panic(failure{err})
	}
}

// shareOut returns the size of each global, and how many workers they keep busy for long enough to repay waking them.
func (u *Unit) shareOut(globals []*ir.Global) (sizes []int, jobs int) {
	const valuesPerJob, guessedValues = 3000, 100
	sizes, values := make([]int, len(globals)), 0
	if u.DumpAfter != "" { // functions are printed in order
		return sizes, 1
	}
	for i, g := range globals {
		if sizes[i] = guessedValues; g.Body() != nil {
			sizes[i] = g.Body().NumValues()
		}
		values += sizes[i]
	}
	return sizes, max(1, min(u.Jobs, len(globals), values/valuesPerJob))
}

// asError turns what a pass panicked with into an error. Anything unplanned is a fault of ours.
func asError(raised any, g *ir.Global, pass string) error {
	switch raised := raised.(type) {
	case failure:
		return raised.err
	case *diag.Diagnostic:
		return raised
	}
	if g == nil {
		return diag.Fault(diag.At(nil, 0, "pass %s: %v", pass, raised))
	}
	return diag.Fault(diag.AtGlobal(g, "pass %s on @%s: %v", pass, g.Name(), raised))
}
