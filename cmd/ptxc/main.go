// Ptxc compiles LLVM IR to PTX, the assembly language of NVIDIA's GPUs.
//
// Usage:
//
//	ptxc [flags] kernel.ll [more inputs to link] [-o kernel.ptx]
//
// "ptxc -h" lists the flags, and docs/command.md describes them.
package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/ptxc/ptxc/internal/cmdline"
	"github.com/ptxc/ptxc/internal/files"
)

const helpHead = `ptxc compiles LLVM IR, as text or bitcode, to PTX for NVIDIA GPUs.

Usage: ptxc [flags] kernel.ll [more inputs to link] [-o kernel.ptx]

No flag is needed. Flags are spelled as llc spells them and may follow the inputs.
"-" is standard input or output, and @FILE stands for the arguments in that file.
`

const helpTail = `
More of llc's flags work than are shown here; docs/command.md lists them.

Examples:
  ptxc kernel.ll                          writes kernel.ptx
  ptxc -O3 -libdevice raw.ll -o -         links, optimises and prints
  ptxc -mcpu=sm_90a a.bc b.ll -o ab.ptx   links two modules for one GPU

Exit status: 0 done, 1 bad input or output, 2 bad usage, 3 a fault of ptxc.
A run that fails leaves the output file as it was.
`

func main() {
	growStack(false)
	cmdline.Main("ptxc", run)
}

func run(args []string) error {
	args, err := cmdline.Expand(args)
	if err != nil {
		return err
	}
	command, err := cmdline.Parse(args, cmdline.Compiler...)
	switch {
	case err != nil:
		return err
	case command.Help:
		_, err = os.Stdout.WriteString(helpHead + cmdline.Help(cmdline.Compiler...) + helpTail)
		return err
	case command.Version:
		_, err = os.Stdout.WriteString("ptxc " + cmdline.Version() + "\n")
		return err
	case len(command.Operands) == 0 && !command.PrintLayout:
		return cmdline.UsageError("no input\nhint: name a .ll or .bc file, or - for standard input; -h lists the flags")
	}
	return command.Run(command.Operands, outputName(command), new(tuner).expect)
}

// outputName returns the value of -o, or the default for the first input.
func outputName(command *cmdline.Command) string {
	if command.Output != "" && !command.Discard {
		return command.Output
	}
	if command.Discard || command.PrintLayout || command.Options.EmitLLVM || files.IsDescriptor(command.Operands[0]) {
		return files.Standard
	}
	input := command.Operands[0]
	if ext := filepath.Ext(input); ext == ".ll" || ext == ".bc" {
		input = strings.TrimSuffix(input, ext)
	}
	return input + ".ptx"
}
