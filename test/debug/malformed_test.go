package debug

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/internal/testkit/ptxsim"
)

var mutants = flag.Uint64("mutants", 60, "how many damaged copies of each input TestMalformed tries")

var (
	field      = regexp.MustCompile(`(?:\w: |[{(]|, )(!\d+|\d+|DW_TAG_\w+)[,)}]`)
	edgeFields = []string{"0", "1", "7", "65535", "4294967295"}
)

// damaged changes a few fields of the debug metadata, each to another of its sort, so that the text still parses.
func damaged(random *rand.Rand, ir string) string {
	start := strings.Index(ir, "\n!0 = ")
	for range 1 + random.IntN(3) {
		fields := field.FindAllStringSubmatchIndex(ir[start:], -1)
		pick := func() (from, to int) { m := fields[random.IntN(len(fields))]; return start + m[2], start + m[3] }
		from, to := pick()
		with := edgeFields[random.IntN(len(edgeFields))]
		for strings.ContainsAny(ir[from:from+1], "!D") && with[0] != ir[from] {
			a, b := pick()
			with = ir[a:b]
		}
		if with[0] == '!' && random.IntN(8) == 0 {
			with = "null"
		}
		ir = ir[:from] + with + ir[to:]
	}
	return ir
}

// TestMalformed requires that what compiles without -g also compiles with it, to DWARF that can be read.
func TestMalformed(t *testing.T) {
	for _, path := range append(others(), "../../examples/debug/smooth.cu.ll", "../../examples/debug/smooth.rs.ll") {
		ir := string(must(os.ReadFile(path)))
		for seed := *first; seed < *first+*mutants; seed++ {
			input := ptxc.Source(fmt.Sprint(path, ", seed ", seed), []byte(damaged(rand.New(rand.NewPCG(seed, 0)), ir)))
			level := []ptxc.Level{ptxc.O0, ptxc.O3}[seed%2]
			result, err := ptxc.Compile(t.Context(), ptxc.Options{Level: level, Debug: true, Verify: true}, input)
			if err != nil {
				if _, without := ptxc.Compile(t.Context(), ptxc.Options{Level: level}, input); without == nil {
					t.Errorf("%s, seed %d: %v", path, seed, err)
				}
			} else if module := must(ptxsim.Load(result.Code)); module.Section(".debug_info") != nil {
				readTree(module.Section)
			}
		}
	}
}
