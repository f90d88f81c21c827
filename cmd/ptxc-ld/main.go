// Ptxc-ld links Rust for the target nvptx64-nvidia-cuda, in place of llvm-bitcode-linker, whose arguments it takes.
//
// Usage:
//
//	rustc --target nvptx64-nvidia-cuda --crate-type cdylib -C linker=ptxc-ld kernels.rs
//
// docs/rust.md describes it.
package main

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/internal/cmdline"
)

const helpHead = `ptxc-ld links Rust's bitcode and compiles it to PTX. rustc runs it, given -C linker=ptxc-ld.

Usage: ptxc-ld [flags] objects and .rlib files -o kernels.ptx

It also takes the flags of ptxc, which -C link-arg=FLAG passes on.
`

// rustcDefaultCPU is what rustc names when the user has named no GPU. No current driver knows it.
const rustcDefaultCPU = "sm_30"

func main() {
	cmdline.Main("ptxc-ld", run)
}

func run(args []string) error {
	command, err := parse(args)
	switch {
	case err != nil:
		return err
	case command.Help:
		_, err = os.Stdout.WriteString(helpHead + cmdline.Help(linkerFlags(nil)))
		return err
	case command.Version:
		_, err = os.Stdout.WriteString("ptxc-ld " + cmdline.Version() + "\n")
		return err
	case command.Output == "":
		return cmdline.UsageError("-o must name the output\nhint: rustc runs this program, given -C linker=ptxc-ld")
	}
	return link(command)
}

func parse(args []string) (*cmdline.Command, error) {
	args, err := cmdline.Expand(args)
	if err != nil {
		return nil, err
	}
	var keepDebug bool
	args = append([]string{"-O0"}, args...) // the linker's default
	command, err := cmdline.Parse(args, append([]cmdline.Group{linkerFlags(&keepDebug)}, cmdline.Compiler...)...)
	// rustc passes --debug for optimised builds too, but ptxas would not optimise PTX that is marked for debugging.
	if err == nil && keepDebug && command.Options.Level == ptxc.O0 {
		command.Options.Debug = true
	}
	return command, err
}

func linkerFlags(keepDebug *bool) cmdline.Group {
	ignore := func(*cmdline.Command, string) error { return nil }
	return cmdline.Group{Heading: "Flags", Flags: []cmdline.Flag{
		cmdline.Alias("output", "o", "where to write the PTX; also -o"),
		cmdline.Alias("export-symbol", "export", "keep this definition visible; may be repeated"),
		cmdline.Alias("target", "mtriple", "the target triple"),
		cmdline.Alias("target-feature", "mattr", "the PTX version"),
		{Name: "target-cpu", Value: "=sm_90", Help: "the GPU; the default is sm_75", Set: setCPU},
		{Name: "O", Value: "0|1|2|3|s|z", Help: "all but 0 optimise across crates", Set: setLevel},
		{Name: "debug", Help: "at -O0, describe variables to the debugger",
			Set: func(*cmdline.Command, string) error { *keepDebug = true; return nil }},
		{Name: "L", Value: " DIR", Set: ignore}, // rustc gives each library's path
		{Name: "lto", Set: ignore},
		{Name: "v", Set: ignore},
		{Name: "verbose", Set: ignore},
	}}
}

func setCPU(c *cmdline.Command, name string) error {
	if name != rustcDefaultCPU {
		c.Options.CPU = name
	}
	return nil
}

func setLevel(c *cmdline.Command, level string) error {
	switch level {
	case "0":
		c.Options.Level = ptxc.O0
	case "1", "2", "3", "s", "z":
		c.Options.Level = ptxc.O3
	default:
		return errors.New("use 0, 1, 2, 3, s or z")
	}
	return nil
}

// link compiles the objects whole, with what they need from the archives.
func link(command *cmdline.Command) error {
	var objects []string
	for _, name := range command.Operands {
		if ext := filepath.Ext(name); ext == ".rlib" || ext == ".a" {
			command.Links = append(command.Links, name)
		} else {
			objects = append(objects, name)
		}
	}
	if command.Options.Exports == nil {
		command.Options.Exports = []string{} // nil would export everything
	}
	return command.Run(objects, command.Output, func(int) {})
}
