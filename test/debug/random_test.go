package debug

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/ptxc/ptxc/internal/testkit/randomir"
)

var (
	first = flag.Uint64("first", 1, "the first seed")
	keep  = flag.String("keep", "", "a folder into which to write the random programs")
	seeds = flag.Uint64("seeds", 3, "how many random programs to try")
)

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
