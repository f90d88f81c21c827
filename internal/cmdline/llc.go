package cmdline

import (
	"errors"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc"
)

// LLCFlags are llc's rarer flags that change the code. The help leaves them out.
var LLCFlags = []Flag{
	{Name: "denormal-fp-math", Value: "=MODE",
		Set: func(c *Command, v string) error { return setDenormals(&c.Options.Denormals, v) }},
	{Name: "denormal-fp-math-f32", Value: "=MODE",
		Set: func(c *Command, v string) error { return setDenormals(&c.Options.FloatDenormals, v) }},
	{Name: "disable-nvptx-load-store-vectorizer",
		Set: func(c *Command, v string) error { return setBool(&c.Options.NoVectorize, v) }},
	{Name: "enable-no-infs-fp-math", Set: func(c *Command, v string) error { return setBool(&c.Options.NoInfs, v) }},
	{Name: "enable-no-nans-fp-math", Set: func(c *Command, v string) error { return setBool(&c.Options.NoNaNs, v) }},
	{Name: "enable-no-signed-zeros-fp-math",
		Set: func(c *Command, v string) error { return setBool(&c.Options.NoSignedZeros, v) }},
	{Name: "nvptx-approx-log2f32",
		Set: func(c *Command, v string) error { return setBool(&c.Options.ApproximateLog2, v) }},
	{Name: "nvptx-emit-init-fini-kernel", Set: setStructorKernels},
	{Name: "nvvm-reflect-add", Value: "=NAME=N", Set: addReflections},
	{Name: "target-abi", Value: "=shortptr", Set: setABI},
	{Name: "trap-unreachable", Set: func(c *Command, v string) error { return setBool(&c.Options.TrapUnreachable, v) }},
}

// llcDriverFlags are flags that build systems pass to llc, and that cannot change what the PTX does.
var llcDriverFlags = []Flag{
	{Name: "filetype", Value: "=asm|null",
		Set: func(c *Command, v string) error { return choose(&c.Discard, v, "asm null", false, true) }},
	{Name: "asm-verbose", Set: ignore},
	{Name: "code-model", Value: "=MODEL", Set: ignore},
	{Name: "data-sections", Set: ignore},
	{Name: "disable-post-ra", Set: ignore},
	{Name: "disable-verify", Set: ignore},
	{Name: "dwarf-version", Value: "=N", Set: ignore}, // PTX has only version 2
	{Name: "frame-pointer", Value: "=KIND", Set: ignore},
	{Name: "function-sections", Set: ignore},
	{Name: "nvptx-sched4reg", Set: ignore},
	{Name: "opaque-pointers", Set: ignore},
	{Name: "relocation-model", Value: "=MODEL", Set: ignore},
	{Name: "verify-machineinstrs", Set: ignore},
}

func setDenormals(to *ptxc.Denormals, v string) error {
	return choose(to, v, "ieee preserve-sign positive-zero dynamic", // a GPU's mode cannot change while it runs
		ptxc.DenormalsIEEE, ptxc.DenormalsPreserveSign, ptxc.DenormalsPositiveZero, ptxc.DenormalsIEEE)
}

func setStructorKernels(c *Command, v string) error {
	var wanted bool
	err := setBool(&wanted, v)
	c.Options.NoStructorKernels = !wanted
	return err
}

func setABI(c *Command, v string) error {
	if v == "" {
		return nil
	}
	return choose(&c.Options.ShortPointers, v, "shortptr", true)
}

func addReflections(c *Command, v string) error {
	if c.Options.Reflect == nil {
		c.Options.Reflect = map[string]int{}
	}
	for pair := range strings.SplitSeq(v, ",") {
		name, digits, _ := strings.Cut(pair, "=")
		n, err := strconv.Atoi(digits)
		if name == "" || err != nil {
			return errors.New("give a name and an integer, as in __CUDA_PREC_SQRT=1")
		}
		c.Options.Reflect[name] = n
	}
	return nil
}
