// Package build holds what readers do once they have decoded a piece of input: check it against the limits, and
// build its one form in package ir.
package build

import (
	"errors"
	"fmt"

	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/internal/read/metadata"
	"github.com/ptxc/ptxc/ir"
)

// An Input says what a reader reads, and how.
type Input struct {
	Source *ir.Source
	Types  *ir.TypeOwner   // nil keeps them for good
	Debug  *metadata.Debug // nil if only lines are wanted
}

// A Body builds one body after another in the same storage. The zero value is ready.
type Body struct {
	f         ir.Body
	verifier  ir.Verifier
	lifetimes []ir.Value // the markers in the body
	entries   []uint32   // by Block: where the current phi has its entry, if that entry agrees
}

// Start returns an empty body for g, which holds until the next Start.
func (s *Body) Start(g *ir.Global) *ir.Body {
	s.f.Reset(g)
	s.lifetimes = s.lifetimes[:0]
	return &s.f
}

// Finish returns a compact copy of the body. It panics with a diagnostic if that is not valid.
func (s *Body) Finish() *ir.Body {
	f, g := &s.f, s.f.Owner()
	if g.Kind() == ir.Function && f.NumValues() > limit.FunctionSize {
		panic(diag.AtGlobal(g, "@%s has more values than the limit of %d", g.Name(), limit.FunctionSize))
	}
	s.resolveLifetimes()
	if fault, ok := errors.AsType[*ir.VerifyError](s.verifier.Check(f)); ok {
		panic(diag.AtValue(f, fault.Value, "%s", fault.Message))
	}
	return f.Clone(g, nil)
}

// Phi adds a phi with one entry for each distinct predecessor. It overwrites the slices.
func (s *Body) Phi(b ir.Builder, t ir.Type, values []ir.Value, preds []ir.Block) (ir.Value, error) {
	s.entries = dense.Extend(s.entries, s.f.NumBlocks())
	kept := uint32(0)
	for i, pred := range preds {
		if first := s.entries[pred]; first < kept && preds[first] == pred {
			if !s.isSame(values[first], values[i]) {
				return ir.None, fmt.Errorf("entry %d of the phi names an earlier entry's block with another value", i+1)
			}
			continue
		}
		s.entries[pred], values[kept], preds[kept] = kept, values[i], pred
		kept++
	}
	return b.Phi(t, values[:kept], preds[:kept]), nil
}

// isSame also knows two spellings of one aggregate or constant expression, which are not interned.
func (s *Body) isSame(x, y ir.Value) bool {
	f := &s.f
	if x == y {
		return true
	}
	if f.BlockOf(x) != ir.NoBlock || f.BlockOf(y) != ir.NoBlock || f.NumArgs(x) == 0 ||
		f.Op(x) != f.Op(y) || f.Type(x) != f.Type(y) || f.NumArgs(x) != f.NumArgs(y) || f.ElemType(x) != f.ElemType(y) {
		return false
	}
	for i := range f.NumArgs(x) {
		if !s.isSame(f.Arg(x, i), f.Arg(y, i)) {
			return false
		}
	}
	return true
}

// Catch, when deferred, stores in err a diagnostic that was raised with panic. Any other panic becomes a fault of ptxc.
func Catch(source *ir.Source, err *error) {
	switch raised := recover().(type) {
	case nil:
	case *diag.Diagnostic:
		*err = raised
	default:
		*err = diag.Fault(diag.At(source, 0, "reading: %v", raised))
	}
}
