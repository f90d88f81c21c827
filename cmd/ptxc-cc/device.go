package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/internal/cmdline"
	"github.com/ptxc/ptxc/internal/files"
)

// compileDevice does a job that writes PTX: clang stops at bitcode, and ptxc makes the file that the next job expects.
func (l *launch) compileDevice(ctx context.Context, j job) error {
	bitcode := filepath.Join(l.scratch, "device.bc")
	front := slices.Clone(j)
	front[slices.Index(j, "-S")], front[slices.Index(j, "-o")+1] = "-emit-llvm-bc", bitcode
	level := "-O2"
	if cmp.Or(j.joined("-O"), "0") == "0" {
		level = "-O0"
	} else if l.optimize {
		front, level = front.with("-disable-llvm-passes"), "-O3"
	}
	if err := l.execute(ctx, front); err != nil {
		return err
	}

	flags := append(backEndFlags(j), level)
	if l.isVerbose() {
		fmt.Fprintf(os.Stderr, " (in-process)\n%v\n", slices.Concat(job{"ptxc"}, flags, job{bitcode, "-o", j.value("-o")}))
	}
	parsed, err := cmdline.Parse(flags, cmdline.Compiler...)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(bitcode)
	if err != nil {
		return err
	}
	result, err := ptxc.Compile(ctx, parsed.Options, ptxc.Source(j[len(j)-1], data)) // the source is the last word
	if err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		if !j.has("-w") {
			fmt.Fprintln(os.Stderr, warning)
		}
	}
	output, err := files.FindOutput(j.value("-o"))
	if err != nil {
		return err
	}
	return output.Write(result.Code)
}

// backEndFlags says in ptxc's flags what the job would have told LLVM's back end. The flushing of subnormals and
// -ffast-math need none, since clang writes them into the IR.
func backEndFlags(j job) []string {
	flags := []string{
		"-mtriple=" + j.value("-triple"),
		"-native-atomics",
		"-nvvm-reflect-add=__CUDA_PREC_SQRT=0,__CUDA_PREC_DIV=0", // LLVM's answers, which make sqrtf approximate
	}
	if cpu := j.value("-target-cpu"); cpu != "" { // else clang's PTX version is too old for ptxc's default GPU
		flags = append(flags, "-mcpu="+cpu, "-mattr="+strings.Join(j.values("-target-feature"), ","))
	}
	contract := j.joined("-ffp-contract=")
	if contract == "fast" || contract == "" && strings.HasPrefix(j.value("-x"), "cuda") {
		flags = append(flags, "-fp-contract=fast")
	}
	if kind := j.joined("-debug-info-kind="); kind != "" && kind != "line-directives-only" {
		flags = append(flags, "-g")
	}
	for _, flag := range j.values("-mllvm") {
		if !strings.Contains(flag, "nvptx-") && !strings.Contains(flag, "nvvm-") {
			continue // for LLVM's optimiser
		}
		if _, err := cmdline.Parse([]string{flag}, cmdline.Compiler...); err == nil {
			flags = append(flags, flag)
		} else {
			fmt.Fprintf(os.Stderr, "%s: warning: ptxc ignores -mllvm %s\n", program, flag)
		}
	}
	return flags
}
