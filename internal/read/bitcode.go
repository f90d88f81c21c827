package read

import (
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/internal/read/bitcode"
	"github.com/ptxc/ptxc/ir"
)

// bitcodePerJob is the least bitcode, in bytes, that repays starting a thread.
const bitcodePerJob = 16 << 10

func readBitcode(source *ir.Source, data []byte, opts Options) (*ir.Module, error) {
	m, err := bitcode.Read(opts.input(source), data)
	if err != nil || opts.Lazy {
		return m, err
	}
	u := &pass.Unit{Context: opts.Context, Module: m, Jobs: min(opts.Jobs, len(data)/bitcodePerJob)}
	if err := u.Run([]pass.Pass{{Name: "read", Module: loadAll}}); err != nil {
		return nil, err
	}
	return m, nil
}

func loadAll(u *pass.Unit) {
	u.Each(u.Module.Globals(), func(_ *pass.Worker, g *ir.Global) {
		body, err := g.Load()
		if err != nil {
			panic(err)
		}
		g.SetBody(body)
	})
}
