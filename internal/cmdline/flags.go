package cmdline

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc"
)

// Compiler holds all the flags of the ptxc command.
var Compiler = []Group{
	{"Output", outputFlags},
	{"Target", TargetFlags},
	{"Code", CodeFlags},
	{"Looking inside", inspectionFlags},
	{"", LLCFlags},
	{"", llcDriverFlags},
	{"About", AboutFlags},
}

var outputFlags = []Flag{
	{"o", " FILE", "where to write; the default for kernel.ll is kernel.ptx",
		func(c *Command, v string) error { c.Output = v; return checkFileName(v) }},
	{"emit-llvm", "", "write the lowered IR, by default to standard output",
		func(c *Command, v string) error { return setBool(&c.Options.EmitLLVM, v) }},
	{"print-datalayout", "", "print the target's data layout and stop",
		func(c *Command, v string) error { return setBool(&c.PrintLayout, v) }},
	{"j", " N", "compile at most N functions at once; the output is the same", setJobs},
}

// TargetFlags say what to compile for.
var TargetFlags = []Flag{
	{"mcpu", "=sm_90a", "the GPU; the default is the functions' target-cpu, else sm_75",
		func(c *Command, v string) error { c.Options.CPU = v; return nil }},
	{"mattr", "=+ptx87", "the PTX version; the default is what the module needs", addFeatures},
	{"mtriple", "=TRIPLE", "overrides the module's; the default is nvptx64-nvidia-cuda,\nand nvptx64-nvidia-nvcl is OpenCL",
		func(c *Command, v string) error { c.Options.Triple = v; return nil }},
	{"march", "=nvptx|nvptx64", "overrides just the triple's architecture",
		func(c *Command, v string) error { c.Options.Arch = v; return nil }},
	{"nvptx-short-ptr", "", "make shared, constant and local pointers 32 bits wide",
		func(c *Command, v string) error { return setBool(&c.Options.ShortPointers, v) }},
}

// CodeFlags say what code to make.
var CodeFlags = []Flag{
	{"O", "0|1|2|3", "0: only what correctness needs\n1, 2 (default): for IR that is already optimised\n" +
		"3: also inline and optimise loops, for raw IR",
		func(c *Command, v string) error {
			return choose(&c.Options.Level, v, "0 1 2 3", ptxc.O0, ptxc.O1, ptxc.O2, ptxc.O3)
		}},
	{"g", "", "describe variables, types and frames for cuda-gdb",
		func(c *Command, v string) error { return setBool(&c.Options.Debug, v) }},
	{"link", " FILE", "take what is needed from a library or archive; may be repeated",
		func(c *Command, v string) error { c.Links = append(c.Links, v); return checkFileName(v) }},
	{"export", " NAME", "keep only the definitions named so visible; may be repeated",
		func(c *Command, v string) error { c.Options.Exports = append(c.Options.Exports, v); return nil }},
	{"libdevice", "", "link the CUDA toolkit's libdevice, found through CUDA_HOME,\nCUDA_PATH or the ptxas on the PATH",
		func(c *Command, v string) error { return setBool(&c.Libdevice, v) }},
	{"relaxed-atomics", "",
		"let atomicrmw ignore its ordering and flush subnormals, as\nllc does; pass it for clang's CUDA output",
		func(c *Command, v string) error { return setBool(&c.Options.RelaxedAtomics, v) }},
	{Name: "native-atomics", Set: func(c *Command, v string) error { return setBool(&c.Options.NativeAtomics, v) }},
	{"fp-contract", "=on|fast|off", "fuse multiplies and adds where flags allow (default),\neverywhere, or nowhere",
		func(c *Command, v string) error {
			return choose(&c.Options.Contract, v, "on fast off", ptxc.ContractOn, ptxc.ContractFast, ptxc.ContractOff)
		}},
	{"nvptx-fma-level", "=0|1|2", "0 is -fp-contract=off; 1 and 2 are -fp-contract=fast",
		func(c *Command, v string) error {
			return choose(&c.Options.Contract, v, "0 1 2", ptxc.ContractOff, ptxc.ContractFast, ptxc.ContractFast)
		}},
	{"nvptx-prec-divf32", "=0|1|2|3", "float division: approximate, within 2 ulp, exact, or exact with subnormals",
		func(c *Command, v string) error {
			return choose(&c.Options.Divide, v, "0 1 2 3", ptxc.Approximate, ptxc.TwoULP, ptxc.Exact, ptxc.ExactUnflushed)
		}},
	{"nvptx-prec-sqrtf32", "", "exact float square roots; with =0, approximate ones", setSqrt},
}

var inspectionFlags = []Flag{
	{"verify", "", "check the IR after every pass",
		func(c *Command, v string) error { return setBool(&c.Options.Verify, v) }},
	{"print-after", "=PASS", "print the IR after a pass, to standard error",
		func(c *Command, v string) error { c.Options.PrintAfter = v; return nil }},
	{"time-passes", "", "print each pass's name and time, to standard error",
		func(c *Command, v string) error { return setBool(&c.Options.TimePasses, v) }},
	{"reader", "=llir|native", "force one of the two readers of textual IR",
		func(c *Command, v string) error {
			return choose(&c.Options.Reader, v, "llir native auto", ptxc.LLIRReader, ptxc.NativeReader, ptxc.AutoReader)
		}},
}

// AboutFlags ask a command about itself.
var AboutFlags = []Flag{
	{"version", "", "print the version and stop", func(c *Command, v string) error { return setBool(&c.Version, v) }},
	{"h", "", "print this help and stop", setHelp},
	{Name: "help", Set: setHelp},
}

// Alias returns one of the [Compiler]'s flags under another name.
func Alias(name, original, help string) Flag {
	flag := find(Compiler, original)
	return Flag{name, flag.Value, help, flag.Set}
}

func ignore(*Command, string) error { return nil }

func checkFileName(name string) error {
	if name == "" {
		return errors.New("name a file")
	}
	return nil
}

func setHelp(c *Command, v string) error { return setBool(&c.Help, v) }

func setBool(to *bool, v string) (err error) {
	if *to, err = strconv.ParseBool(v); err != nil {
		return errors.New("use true, false, 1 or 0")
	}
	return nil
}

func setJobs(c *Command, v string) (err error) {
	if c.Options.Jobs, err = strconv.Atoi(v); err != nil || c.Options.Jobs < 0 {
		return errors.New("use a count, or 0 for one job on each processor")
	}
	return nil
}

func setSqrt(c *Command, v string) error {
	var exact bool
	err := setBool(&exact, v)
	if c.Options.Sqrt = ptxc.Approximate; exact {
		c.Options.Sqrt = ptxc.Exact
	}
	return err
}

func addFeatures(c *Command, v string) error {
	c.Options.Features = strings.Trim(c.Options.Features+","+v, ",")
	return nil
}

// choose sets *to to the value that stands where word stands among the spellings.
func choose[T any](to *T, word, spellings string, values ...T) error {
	words := strings.Fields(spellings)
	i := slices.Index(words, word)
	if i < 0 {
		return errors.New("use " + strings.Join(words, " or "))
	}
	*to = values[i]
	return nil
}
