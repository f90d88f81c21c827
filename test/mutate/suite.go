package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ptxc/ptxc/internal/testkit/child"
	"github.com/ptxc/ptxc/test/mutate/fault"
)

// A binary is the compiled tests of one package, with all the faults in it.
type binary struct {
	path, dir string
	seconds   map[string]float64      // by test
	reaches   map[int]map[string]bool // by fault, the tests that reach it; "" stands for initialisation
}

// buildSuite builds the tests of each package, and runs them once with no fault to see what each reaches.
func buildSuite(overlay, dir string) (suite []*binary) {
	list := exec.Command("go", "list", "-f", "{{if or .TestGoFiles .XTestGoFiles}}{{.Dir}}{{end}}", "./...")
	for folder := range strings.Lines(string(must(list.Output()))) {
		b := &binary{path: filepath.Join(dir, fmt.Sprintf("%d.test", len(suite))), dir: strings.TrimSpace(folder)}
		if output, err := exec.Command("go", "test", "-c", "-vet=off", "-overlay", overlay, "-o", b.path, b.dir).CombinedOutput(); err != nil {
			log.Fatalf("%v\n%s", err, output)
		}
		b.trace()
		suite = append(suite, b)
	}
	return suite
}

// command runs the tests with no program on the path but Go.
func (b *binary) command(ctx context.Context, setting string, args ...string) *exec.Cmd {
	cmd := child.Command(ctx, b.path, append(args, "-test.short", "-test.parallel=1", "-test.failfast")...)
	cmd.Dir, cmd.Env = b.dir, append(os.Environ(), setting, "PATH="+filepath.Dir(must(exec.LookPath("go"))))
	return cmd
}

func (b *binary) trace() {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	file := must(os.OpenFile(b.path+".log", os.O_CREATE|os.O_TRUNC|os.O_WRONLY|os.O_APPEND, 0o666))
	defer file.Close()
	cmd := b.command(ctx, fault.Log+"="+file.Name(), "-test.v=test2json")
	cmd.Stdout = file
	if err := cmd.Run(); err != nil {
		log.Fatalf("the tests of %s fail with no fault: see %s", b.dir, file.Name())
	}
	b.seconds, b.reaches = map[string]float64{}, map[int]map[string]bool{}
	test := ""
	for line := range strings.Lines(string(must(os.ReadFile(file.Name())))) {
		line = strings.TrimLeft(line, "\x16 ")
		var n int
		var name string
		var seconds float64
		if _, err := fmt.Sscanf(line, fault.Reached, &n); err == nil {
			if b.reaches[n] == nil {
				b.reaches[n] = map[string]bool{}
			}
			b.reaches[n][test] = true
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
	test    string
	pattern []string
	seconds float64
}

func (b *binary) selections(n int) (all []selection) {
	names := slices.Sorted(maps.Keys(b.seconds))
	for _, test := range names {
		if strings.Contains(test, "/") {
			continue
		}
		s := selection{binary: b, test: test}
		isWhole := b.reaches[n][""] || b.reaches[n][test]
		for _, name := range names {
			if name != test && !strings.HasPrefix(name, test+"/") {
				continue
			}
			if isWhole || b.reaches[n][name] {
				s.seconds += b.seconds[name]
				s.pattern = append(s.pattern, "^"+strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^")+"$")
			}
		}
		if isWhole {
			s.pattern = s.pattern[:1]
		}
		if s.pattern != nil {
			all = append(all, s)
		}
	}
	return all
}

// judge runs the tests that reach a fault, the quickest first, and says how the fault fared.
func judge(suite []*binary, n int) (verdict string, isCaught bool) {
	var all []selection
	for _, b := range suite {
		all = append(all, b.selections(n)...)
	}
	if all == nil {
		return "SURVIVES, as no test reaches it", false
	}
	slices.SortStableFunc(all, func(a, b selection) int { return cmp.Compare(a.seconds, b.seconds) })
	for _, s := range all {
		ctx, cancel := context.WithTimeout(context.Background(), time.Duration(20+5*s.seconds)*time.Second)
		err := s.command(ctx, fmt.Sprint(fault.Active, "=", n), "-test.run="+strings.Join(s.pattern, "|")).Run()
		hangs := ctx.Err() != nil
		cancel()
		if hangs {
			return "hangs " + s.test, true
		} else if _, fails := err.(*exec.ExitError); fails {
			return "fails " + s.test, true
		}
		check(err)
	}
	return "SURVIVES", false
}
