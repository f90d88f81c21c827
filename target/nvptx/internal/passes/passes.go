// Package passes improves a list of machine instructions, and makes it ready to print.
package passes

import "github.com/ptxc/ptxc/target/nvptx/internal/ptx"

// A Runner keeps the tables of the passes from one function to the next. The zero value is ready for use.
type Runner struct {
	defUse    ptx.DefUse
	coalescer coalescer
	copies    copyExpander
}

// Run runs the passes, in their order.
func (r *Runner) Run(f *ptx.Func, optimise bool) {
	if optimise {
		r.invertComparisons(f) // while each predicate has one definition
	}
	if r.coalescer.run(f) {
		r.copies.expand(f) // what the coalescer has left
	}
}
