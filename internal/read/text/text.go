// Package text reads LLVM's textual IR, from version 7 on.
//
// A first pass reads the top level. It skips function bodies and initialisers, and notes only where each metadata
// node is. The bodies are then read in parallel, or when they are first needed, and a node when an instruction asks
// what it means. Names and strings are slices of the source.
package text

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/ir"
)

// Dialect tells which spellings a file uses, of those that another reader may not know.
type Dialect struct {
	TypedPointers  bool // i8*
	OpaquePointers bool // ptr
	LaneAddresses  bool // a getelementptr that steps into a vector
}

func (d *Dialect) add(other Dialect) {
	d.TypedPointers = d.TypedPointers || other.TypedPointers
	d.OpaquePointers = d.OpaquePointers || other.OpaquePointers
	d.LaneAddresses = d.LaneAddresses || other.LaneAddresses
}

// Read reads the text of the input on up to jobs goroutines. All bodies are verified and compact.
func Read(ctx context.Context, in build.Input, jobs int) (m *ir.Module, dialect Dialect, err error) {
	defer build.Catch(in.Source, &err)
	p := newParser(&file{Input: in})
	p.index()
	if err := p.readDefinitions(ctx, jobs); err != nil {
		return nil, dialect, err
	}
	return p.file.module, p.dialect, build.FinishModule(p.file.module)
}

// ReadLazily reads the top level of the input, and defers all bodies. An error in one shows only when it is loaded.
func ReadLazily(in build.Input) (m *ir.Module, err error) {
	defer build.Catch(in.Source, &err)
	file := &file{Input: in}
	p := newParser(file)
	p.index()
	var idle atomic.Pointer[parser]
	idle.Store(p)
	for i := range file.definitions {
		def := &file.definitions[i]
		def.global.Defer(func() (body *ir.Body, err error) {
			defer build.Catch(in.Source, &err)
			p := idle.Swap(nil)
			if p == nil {
				p = newParser(file)
			}
			body = p.definition(def)
			idle.Store(p)
			return body, nil
		})
	}
	return file.module, build.FinishModule(file.module)
}

// bytesPerJob is the least text that repays starting a thread.
const bytesPerJob = 64 << 10

// readDefinitions reads all bodies. If several have errors, it returns that of the first in the file.
func (p *parser) readDefinitions(ctx context.Context, jobs int) error {
	definitions := p.file.definitions
	workers := make([]worker, max(1, min(jobs, len(definitions), len(p.src)/bytesPerJob)))
	var next atomic.Int64
	var others sync.WaitGroup
	for i := 1; i < len(workers); i++ {
		workers[i].parser = newParser(p.file)
		others.Go(func() { workers[i].drain(ctx, &next) })
	}
	workers[0].parser = p
	workers[0].drain(ctx, &next)
	others.Wait()

	first := &workers[0]
	for i := range workers {
		w := &workers[i]
		p.dialect.add(w.dialect)
		if w.err != nil && (first.err == nil || w.current < first.current) {
			first = w
		}
	}
	return first.err
}

type worker struct {
	*parser
	current int64 // the definition that it took last
	err     error
}

func (w *worker) drain(ctx context.Context, next *atomic.Int64) {
	definitions := w.file.definitions
	defer next.Add(int64(len(definitions))) // after a failure all earlier ones are taken, and later ones do not matter
	defer build.Catch(w.source, &w.err)
	for w.current = next.Add(1) - 1; w.current < int64(len(definitions)); w.current = next.Add(1) - 1 {
		if w.err = ctx.Err(); w.err != nil {
			return
		}
		def := &definitions[w.current]
		def.global.SetBody(w.definition(def))
	}
}
