// Package text reads LLVM's textual IR, from version 7 on.
//
// A first pass reads the top level. It skips function bodies and initialisers, and notes only where each metadata
// node is. The bodies are then read in parallel, or when they are first needed, and a node when an instruction asks
// what it means. Names and strings are slices of the source.
package text

import (
	"context"
	"sync/atomic"

	"github.com/ptxc/ptxc/internal/parallel"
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
		def.global.Defer(func() (*ir.Body, error) {
			p := idle.Swap(nil)
			if p == nil {
				p = newParser(file)
			}
			body, err := p.tryDefinition(def)
			if err == nil {
				idle.Store(p)
			}
			return body, err
		})
	}
	return file.module, build.FinishModule(file.module)
}

// bytesPerJob is the least text that repays starting a thread.
const bytesPerJob = 64 << 10

// readDefinitions reads all bodies. If several have errors, it returns that of the first in the file.
func (p *parser) readDefinitions(ctx context.Context, jobs int) error {
	definitions := p.file.definitions
	sizes := make([]int, len(definitions))
	for i, def := range definitions {
		sizes[i] = def.end - def.start
	}
	parsers := []*parser{p}
	for len(parsers) < min(jobs, len(definitions), len(p.src)/bytesPerJob) {
		parsers = append(parsers, newParser(p.file))
	}
	err := parallel.Each(len(parsers), sizes, func(worker, i int) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		body, err := parsers[worker].tryDefinition(&definitions[i])
		if err != nil {
			parsers[worker] = newParser(p.file)
			return err
		}
		definitions[i].global.SetBody(body)
		return nil
	})
	for _, other := range parsers {
		p.dialect.add(other.dialect)
	}
	return err
}

// tryDefinition is definition with an error in place of a panic. A parser that has failed cannot be used again.
func (p *parser) tryDefinition(def *definition) (body *ir.Body, err error) {
	defer build.Catch(p.source, &err)
	return p.definition(def), nil
}
