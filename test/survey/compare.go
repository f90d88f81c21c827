package main

import (
	"bytes"
	"context"
	"debug/elf"
	"errors"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ptxc/ptxc"
)

type target struct {
	cpu      string
	features string // for llc; ptxc picks the lowest version that it can
	retry    bool   // whether to try again what llc refused on an older target
}

// From the oldest that ptxas knows. The first keeps the shuffles and votes that PTX 6.4 removed.
var targets = []target{
	{"sm_75", "+ptx63", false}, {"sm_75", "+ptx90", true}, {"sm_80", "+ptx90", true}, {"sm_86", "+ptx90", false},
	{"sm_89", "+ptx90", false}, {"sm_90", "+ptx90", false}, {"sm_90a", "+ptx90", false}, {"sm_100", "+ptx90", false},
	{"sm_100f", "+ptx90", false}, {"sm_100a", "+ptx90", true}, {"sm_103a", "+ptx90", false},
	{"sm_120f", "+ptx90", false}, {"sm_120a", "+ptx90", true},
}

// A compiler turns a module into PTX.
type compiler func(module []byte, t target) ([]byte, error)

func withPtxc(module []byte, t target) ([]byte, error) {
	result, err := ptxc.Compile(context.Background(), ptxc.Options{CPU: t.cpu, Verify: true}, ptxc.Source("survey.ll", module))
	if err != nil {
		return nil, err
	}
	return result.Code, nil
}

func withLlc(module []byte, t target) ([]byte, error) {
	return command(module, "llc-22", "-mcpu="+t.cpu, "-mattr="+t.features)
}

// A refusal is the complaint of a program that did run.
type refusal string

func (r refusal) Error() string { return string(r) }

func command(stdin []byte, name string, args ...string) ([]byte, error) {
	cmd := exec.Command(name, args...)
	cmd.Stdin, cmd.Env = bytes.NewReader(stdin), append(os.Environ(), "LLVM_DISABLE_SYMBOLIZATION=1")
	stdout, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		line, _, _ := strings.Cut(string(exit.Stderr), "\n")
		return nil, refusal(line)
	}
	return stdout, err
}

var version = regexp.MustCompile(`\.version (\S+)`)

// compare settles the outcome of each kernel, on the first target where both compilers give code that assembles.
func compare(dir string, kernels []*kernel) error {
	for _, t := range targets {
		batches := map[string][]*kernel{} // by version, so that none gains from what another needs
		for _, k := range kernels {
			if k.outcome != invalid && (k.outcome != alone || !t.retry) {
				continue
			}
			ptx, err := withPtxc(module([]*kernel{k}), t)
			if err != nil {
				if k.outcome == invalid {
					k.note, _, _ = strings.Cut(err.Error(), "\n")
				}
				continue
			}
			if v := string(version.FindSubmatch(ptx)[1]); t.features != "+ptx63" || v == "6.3" {
				batches[v+k.triple()] = append(batches[v+k.triple()], k)
			}
		}
		for _, key := range slices.Sorted(maps.Keys(batches)) {
			if err := compareOn(dir, t, batches[key]); err != nil {
				return err
			}
		}
	}
	return findRefused(dir, kernels)
}

// compareOn leaves a kernel for a later target if ptxas takes it from neither compiler, as it crashes on a few.
func compareOn(dir string, t target, kernels []*kernel) error {
	note := func(k *kernel, err error) { k.note = t.cpu + ": " + err.Error() }
	ours, err := build(dir, withPtxc, t, kernels, note)
	if err != nil {
		return err
	}
	theirs, err := build(dir, withLlc, t, kernels, note)
	for _, k := range kernels {
		switch ours, theirs := ours[k.name], theirs[k.name]; {
		case ours == nil && theirs == nil:
		case ours == nil:
			k.outcome = rejected
		case theirs == nil:
			k.outcome = alone
		case bytes.Equal(ours, theirs):
			k.outcome = identical
		default:
			k.outcome, k.note = differs, t.cpu
		}
	}
	return err
}

// findRefused asks llc about the kernels that ptxc took on no target.
func findRefused(dir string, kernels []*kernel) error {
	kernels = slices.DeleteFunc(slices.Clone(kernels), func(k *kernel) bool { return k.outcome != invalid })
	theirs, err := build(dir, withLlc, target{cpu: "sm_100a", features: "+ptx90"}, kernels, func(*kernel, error) {})
	for _, k := range kernels {
		if _, ok := theirs[k.name]; ok {
			k.outcome = refused
		}
	}
	return err
}

// build returns the machine code of kernels by name. It splits a batch that fails until it finds those to blame.
func build(dir string, compile compiler, t target, kernels []*kernel, blame func(*kernel, error)) (map[string][]byte, error) {
	const batch, ways = 256, 4
	code := map[string][]byte{}
	for queue := slices.Collect(slices.Chunk(kernels, batch)); len(queue) > 0; queue = queue[1:] {
		some := queue[0]
		ptx, err := compile(module(some), t)
		if err == nil {
			err = assemble(dir, ptx, t, code)
		}
		switch _, isRefusal := errors.AsType[refusal](err); {
		case err == nil:
		case !isRefusal:
			return nil, err
		case len(some) == 1:
			blame(some[0], err)
		default:
			queue = slices.AppendSeq(queue, slices.Chunk(some, (len(some)+ways-1)/ways))
		}
	}
	return code, nil
}

// assemble adds the machine code of each kernel in ptx to code.
func assemble(dir string, ptx []byte, t target, code map[string][]byte) error {
	source, object := filepath.Join(dir, "survey.ptx"), filepath.Join(dir, "survey.cubin")
	if err := os.WriteFile(source, ptx, 0o666); err != nil {
		return err
	}
	if _, err := command(nil, "ptxas", "-w", "-arch="+t.cpu, source, "-o", object); err != nil {
		return err
	}
	file, err := elf.Open(object)
	if err != nil {
		return err
	}
	defer file.Close()
	for _, section := range file.Sections {
		if name, ok := strings.CutPrefix(section.Name, ".text."); ok {
			if code[name], err = io.ReadAll(section.Open()); err != nil {
				return err
			}
		}
	}
	return nil
}
