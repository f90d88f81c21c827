//go:build mutate

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ptxc/ptxc/internal/testkit/child"
	"github.com/ptxc/ptxc/test/mutate/fault"
)

// A binary is the compiled tests of one package, with all the faults in it.
type binary struct {
	path, dir string
	cpu       float64                    // seconds, for all its tests
	seconds   map[string]float64         // by test
	reaches   map[string]map[string]bool // by fault, the tests that reach it; "" stands for initialisation
}

func goCommand(args ...string) string {
	cmd := exec.Command("go", args...)
	cmd.Stderr = os.Stderr
	return strings.TrimSpace(string(must(cmd.Output())))
}

// buildSuite builds the tests that have a fault in them, and runs them once with none on to see what each reaches.
func buildSuite(overlay string) (suite []*binary) {
	// With only this on the path, no test finds LLVM or ptxas.
	check(os.Setenv("PATH", filepath.Join(goCommand("env", "GOROOT"), "bin")))
	const format = `{{if eq .Name "main"}}{{.ImportPath}}|{{.Dir}}|{{.Deps}}{{end}}`
	for line := range strings.Lines(goCommand("list", "-test", "-overlay", overlay, "-f", format, "./...")) {
		fields := strings.Split(line, "|")
		if !strings.HasSuffix(fields[0], ".test") || !strings.Contains(fields[2], faultPackage) {
			continue
		}
		b := &binary{path: filepath.Join(filepath.Dir(overlay), strings.ReplaceAll(fields[0], "/", "_")), dir: fields[1]}
		goCommand("test", "-c", "-vet=off", "-pgo=off", "-ldflags=-s", "-overlay", overlay, "-o", b.path, b.dir)
		b.trace()
		suite = append(suite, b)
	}
	return suite
}

// command runs the tests one after another. A fault may make them endless, so their memory and their time are limited.
// That is time on the CPU, or a busy machine would seem to catch faults.
func (b *binary) command(ctx context.Context, seconds float64, setting string, args ...string) *exec.Cmd {
	limits := fmt.Sprintf(`ulimit -t %.0f; ulimit -d 3000000; exec "$@"`, seconds)
	args = append([]string{"-c", limits, "sh", b.path, "-test.short", "-test.parallel=1", "-test.failfast"}, args...)
	cmd := child.Command(ctx, "/bin/sh", args...)
	cmd.Dir, cmd.Env = b.dir, append(os.Environ(), setting)
	return cmd
}

func (b *binary) trace() {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	file := must(os.OpenFile(b.path+".log", os.O_CREATE|os.O_TRUNC|os.O_WRONLY|os.O_APPEND, 0o666))
	defer file.Close()
	cmd := b.command(ctx, 600, fault.Log+"="+file.Name(), "-test.v=test2json")
	cmd.Stdout = file
	if err := cmd.Run(); err != nil {
		log.Fatalf("the tests of %s fail with no fault: see %s", b.dir, file.Name())
	}
	b.cpu = (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
	b.seconds, b.reaches = map[string]float64{}, map[string]map[string]bool{}
	test := ""
	for line := range strings.Lines(string(must(os.ReadFile(file.Name())))) {
		line = strings.TrimLeft(line, "\x16 ")
		var id, name string
		var seconds float64
		if _, err := fmt.Sscanf(line, fault.Reached, &id); err == nil {
			if b.reaches[id] == nil {
				b.reaches[id] = map[string]bool{}
			}
			b.reaches[id][test] = true
		} else if _, err := fmt.Sscanf(line, "--- PASS: %s (%fs)", &name, &seconds); err == nil {
			b.seconds[name] = seconds
		} else if words := strings.Fields(line); len(words) == 3 && words[0] == "===" {
			test = words[2]
		}
	}
}

// A selection is the parts of one test that reach a fault.
type selection struct {
	*binary
	test     string
	patterns []string
	seconds  float64
}

func (b *binary) selections(id string) (all []selection) {
	names := slices.Sorted(maps.Keys(b.seconds))
	for _, test := range names {
		if strings.Contains(test, "/") {
			continue
		}
		s := selection{binary: b, test: test}
		isWhole := b.reaches[id][""] || b.reaches[id][test]
		for _, name := range names {
			if (name == test || strings.HasPrefix(name, test+"/")) && (isWhole || b.reaches[id][name]) {
				s.seconds += b.seconds[name]
				s.patterns = append(s.patterns, "^"+strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^")+"$")
			}
		}
		if isWhole {
			s.patterns = s.patterns[:1]
		}
		if s.patterns != nil {
			all = append(all, s)
		}
	}
	return all
}

var failLine = regexp.MustCompile(`--- FAIL: (\S+)`)

// failure returns the name of the test that a fault makes fail, or "".
func (s selection) failure(id string) string {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	output, err := s.command(ctx, 5+3*s.cpu, fault.Active+"="+id, "-test.run="+strings.Join(s.patterns, "|")).Output()
	if _, fails := errors.AsType[*exec.ExitError](err); !fails {
		check(err)
		return ""
	}
	if lines := failLine.FindAllSubmatch(output, -1); lines != nil {
		return string(lines[len(lines)-1][1])
	}
	return s.test + ", which crashes or does not end"
}

// judge runs the tests that reach a fault, the quickest first, and says how the fault fared.
func judge(suite []*binary, id string) (verdict string, isCaught bool) {
	var all []selection
	for _, b := range suite {
		all = append(all, b.selections(id)...)
	}
	if all == nil {
		return "SURVIVES, as no test reaches it", false
	}
	slices.SortStableFunc(all, func(a, b selection) int { return cmp.Compare(a.seconds, b.seconds) })
	for _, s := range all {
		if name := s.failure(id); name != "" {
			return "fails " + filepath.Base(s.dir) + "." + name, true
		}
	}
	return "SURVIVES", false
}
