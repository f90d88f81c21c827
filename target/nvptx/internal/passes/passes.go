// Package passes improves a list of machine instructions, and makes it ready to print.
package passes

import "github.com/ptxc/ptxc/target/nvptx/internal/ptx"

// A Runner keeps the tables of the passes from one function to the next. The zero value is ready for use.
type Runner struct {
	defUse    ptx.DefUse
	coalescer coalescer
	copies    copyExpander
}

// Run runs the passes, in their order. It shows inspect the list before the coalescer renames anything,
// with the name that each register is going to have, or nil if all keep theirs. That may add labels.
func (r *Runner) Run(f *ptx.Func, optimise bool, inspect func(names []ptx.Reg)) {
	if optimise {
		r.invertComparisons(f) // while each predicate has one definition
	}
	names := r.coalescer.run(f)
	inspect(names)
	if names != nil {
		f.Rename(names)
		r.copies.expand(f) // what the coalescer has left
	}
}
