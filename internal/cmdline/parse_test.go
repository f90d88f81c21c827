package cmdline

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ptxc/ptxc"
)

func TestParse(t *testing.T) {
	for line, want := range map[string]Command{
		"":                                        {},
		"a.ll -o x - --o=y b.bc":                  {Operands: []string{"a.ll", "-", "b.bc"}, Output: "y"},
		"-o - -- -O3 --":                          {Operands: []string{"-O3", "--"}, Output: "-"},
		"-link a --link=b=c -libdevice":           {Links: []string{"a", "b=c"}, Libdevice: true},
		"-h -version -print-datalayout":           {Help: true, Version: true, PrintLayout: true},
		"-mcpu= -mattr= a.ll":                     {Operands: []string{"a.ll"}},
		"--help":                                  {Help: true},
		"-O0":                                     {Options: ptxc.Options{Level: ptxc.O0}},
		"-O0 -O=1":                                {Options: ptxc.Options{Level: ptxc.O1}},
		"--O3 -j4":                                {Options: ptxc.Options{Level: ptxc.O3, Jobs: 4}},
		"-O 3 -j 2":                               {Options: ptxc.Options{Level: ptxc.O3, Jobs: 2}},
		"-mcpu sm_90a -march=nvptx":               {Options: ptxc.Options{CPU: "sm_90a", Arch: "nvptx"}},
		"-mattr=+ptx87 -mattr +sm_90":             {Options: ptxc.Options{Features: "+ptx87,+sm_90"}},
		"-mtriple=t -nvptx-short-ptr":             {Options: ptxc.Options{Triple: "t", ShortPointers: true}},
		"-verify -verify=false -emit-llvm":        {Options: ptxc.Options{EmitLLVM: true}},
		"-fp-contract=fast":                       {Options: ptxc.Options{Contract: ptxc.ContractFast}},
		"-nvptx-fma-level=0":                      {Options: ptxc.Options{Contract: ptxc.ContractOff}},
		"-nvptx-prec-divf32=1":                    {Options: ptxc.Options{Divide: ptxc.TwoULP}},
		"-nvptx-prec-sqrtf32=0":                   {Options: ptxc.Options{Sqrt: ptxc.Approximate}},
		"-nvptx-prec-sqrtf32 a.ll":                {Options: ptxc.Options{Sqrt: ptxc.Exact}, Operands: []string{"a.ll"}},
		"-reader=llir -relaxed-atomics":           {Options: ptxc.Options{Reader: ptxc.LLIRReader, RelaxedAtomics: true}},
		"-print-after sroa -time-passes":          {Options: ptxc.Options{PrintAfter: "sroa", TimePasses: true}},
		"-filetype asm -asm-verbose=false":        {},
		"-relocation-model=pic -code-model small": {},
	} {
		got, err := Parse(strings.Fields(line), Compiler...)
		if diff := cmp.Diff(&want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", line, err, diff)
		}
	}
}

func TestParseErrors(t *testing.T) {
	for line, want := range map[string]string{
		"-mcup=sm_90":         "unknown flag -mcup\nhint: did you mean -mcpu?",
		"--emit_llvm":         "unknown flag -emit_llvm\nhint: did you mean -emit-llvm?",
		"-q":                  "unknown flag -q\nhint: -h lists the flags",
		"a.ll -o":             "-o needs a value",
		"-o= a.ll":            `-o cannot be "": name a file`,
		"-O4":                 `-O cannot be "4": use 0 or 1 or 2 or 3`,
		"-j -1":               `-j cannot be "-1": use a count, or 0 for one job on each processor`,
		"-verify=maybe":       `-verify cannot be "maybe": use true, false, 1 or 0`,
		"-filetype=obj":       `-filetype cannot be "obj": use asm or null`,
		"-fp-contract=always": `-fp-contract cannot be "always": use on or fast or off`,
	} {
		_, err := Parse(strings.Fields(line), Compiler...)
		if err == nil || Describe("ptxc", err) != "ptxc: error: "+want || ExitStatus(err) != 2 {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}

func TestExitStatus(t *testing.T) {
	fault := guard(func(args []string) error { return errors.New(args[0]) }, nil)
	for want, err := range []error{nil, errors.New("bad input"), UsageError("bad usage"), fault} {
		if got := ExitStatus(err); got != want {
			t.Errorf("ExitStatus(%v) = %d, want %d", err, got, want)
		}
	}
}

func TestEveryFlagIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/command.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, group := range Compiler {
		for _, flag := range group.Flags {
			if !strings.Contains(string(page), "`-"+flag.Name) {
				t.Errorf("docs/command.md lacks -%s", flag.Name)
			}
		}
	}
}
