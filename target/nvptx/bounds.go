package nvptx

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/ir"
)

// launchBounds writes the directives that tell ptxas and the driver how a kernel is launched.
func (e *emitter) launchBounds() {
	if !e.directive(".reqntid", "nvvm.reqntid", 3) { // PTX forbids both, and this one says more
		e.directive(".maxntid", "nvvm.maxntid", 3)
	}
	e.directive(".minnctapersm", "nvvm.minctasm", 1)
	e.directive(".maxnreg", "nvvm.maxnreg", 1)
	if e.target.SM < 90 { // clusters of one block are all that there is
		return
	}
	if size := e.bound("nvvm.cluster_dim", 3); size != nil {
		if _, ok := e.f.Owner().Property("nvvm.blocksareclusters"); ok {
			e.require(ir.None, "nvvm.blocksareclusters", 90, 90)
			e.write("\n.blocksareclusters")
		} else {
			e.write("\n.explicitcluster")
		}
		if e.directive(".reqnctapercluster", "nvvm.cluster_dim", 3) {
			return
		}
	}
	e.directive(".maxclusterrank", "nvvm.maxclusterrank", 1)
}

func (e *emitter) directive(name, key string, most int) bool {
	numbers := e.bound(key, most)
	if numbers == nil || numbers[0] == "0" { // as in CUDA, 0 sets no bound
		return false
	}
	if g := e.f.Owner(); slices.Contains(numbers, "0") {
		panic(diag.AtGlobal(g, "%s of @%s has a dimension of 0", key, g.Name()))
	}
	e.write("\n", name, " ", strings.Join(numbers, ", "))
	return true
}

// bound returns the numbers of a launch bound, or nil if the kernel does not give it.
func (e *emitter) bound(key string, most int) []string {
	g := e.f.Owner()
	text, given := g.Property(key)
	if !given {
		return nil
	}
	numbers := strings.Split(text, ",")
	for i, field := range numbers {
		n, err := strconv.ParseUint(strings.TrimSpace(field), 10, 32)
		if err != nil || i >= most {
			panic(diag.AtGlobal(g, "%s of @%s must be at most %d numbers between commas, not %q", key, g.Name(), most, text))
		}
		numbers[i] = strconv.FormatUint(n, 10)
	}
	return numbers
}
