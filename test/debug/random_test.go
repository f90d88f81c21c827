package debug

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ptxc/ptxc/internal/testkit/randomir"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
)

var (
	first = flag.Uint64("first", 1, "the first seed")
	keep  = flag.String("keep", "", "a folder into which to write the random programs")
	seeds = flag.Uint64("seeds", 3, "how many random programs to try")
)

var (
	record  = regexp.MustCompile(`^ *#dbg_value\((.*) \S+, (!\d+), `) // its type and its variable
	mayStop = regexp.MustCompile(`^  (?:store|call) .*(!dbg !\d+)`)
)

// withVariables gives a program a variable for each value that is no pointer, and some stops. One value in three goes
// to an earlier variable of its type, so that paths meet with different values.
func withVariables(t *testing.T, p randomir.Program) []byte {
	random, earlier := rand.New(rand.NewPCG(p.Seed, 0)), map[string]string{}
	var out strings.Builder
	for line := range strings.Lines(string(testtool.Run(t, []byte(p.IR), "opt-22", "-S", "-passes=debugify"))) {
		switch m, stop := record.FindStringSubmatch(line), mayStop.FindStringSubmatch(line); {
		case strings.HasPrefix(line, "define"):
			clear(earlier)
		case stop != nil && random.IntN(3) == 0:
			fmt.Fprintln(&out, `  call void asm sideeffect "brkpt;", ""(),`, stop[1])
		case m == nil:
		case strings.Contains(m[1], "ptr"):
			continue
		case earlier[m[1]] != "" && random.IntN(3) == 0:
			line = strings.Replace(line, m[2]+",", earlier[m[1]]+",", 1)
		default:
			earlier[m[1]] = m[2]
		}
		out.WriteString(line)
	}
	return []byte(out.String())
}

func TestRandomPrograms(t *testing.T) {
	for seed := *first; seed < *first+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			p := randomir.Generate(seed)
			ir := withVariables(t, p)
			if *keep != "" {
				must(0, os.WriteFile(filepath.Join(*keep, fmt.Sprint(seed, ".ll")), ir, 0o666))
			}
			checkOptimised(t, ir, p.Threads, 0)
		})
	}
}
