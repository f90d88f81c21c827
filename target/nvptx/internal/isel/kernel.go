package isel

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// launchBounds adds the directives that tell ptxas and the driver how a kernel is launched.
func (s *Selector) launchBounds() {
	if !s.directive(".reqntid", "nvvm.reqntid", 3) { // PTX forbids both, and this one says more
		s.directive(".maxntid", "nvvm.maxntid", 3)
	}
	s.directive(".minnctapersm", "nvvm.minctasm", 1)
	s.directive(".maxnreg", "nvvm.maxnreg", 1)
	if s.Target.SM < 90 { // clusters of one block are all that there is
		return
	}
	if size := s.bound("nvvm.cluster_dim", 3); size != nil {
		if _, ok := s.f.Owner().Property("nvvm.blocksareclusters"); ok {
			s.require(ir.None, "nvvm.blocksareclusters", 90, 90)
			s.addDirective(".blocksareclusters", nil)
		} else {
			s.addDirective(".explicitcluster", nil)
		}
		if s.directive(".reqnctapercluster", "nvvm.cluster_dim", 3) {
			return
		}
	}
	s.directive(".maxclusterrank", "nvvm.maxclusterrank", 1)
}

func (s *Selector) addDirective(name string, numbers []uint32) {
	s.code.Directives = append(s.code.Directives, ptx.Directive{Name: name, Numbers: numbers})
}

// directive adds the directive for the bound with that key, and reports whether the kernel sets it.
func (s *Selector) directive(name, key string, most int) bool {
	numbers := s.bound(key, most)
	if numbers == nil || numbers[0] == 0 { // as in CUDA, 0 sets no bound
		return false
	}
	if g := s.f.Owner(); slices.Contains(numbers, 0) {
		panic(diag.AtGlobal(g, "%s of @%s has a dimension of 0", key, g.Name()))
	}
	s.addDirective(name, numbers)
	return true
}

// bound returns the numbers of a launch bound, or nil if the kernel does not give it.
func (s *Selector) bound(key string, most int) []uint32 {
	g := s.f.Owner()
	text, given := g.Property(key)
	if !given {
		return nil
	}
	var numbers []uint32
	for i, field := range strings.Split(text, ",") {
		n, err := strconv.ParseUint(strings.TrimSpace(field), 10, 32)
		if err != nil || i >= most {
			panic(diag.AtGlobal(g, "%s of @%s must be at most %d numbers between commas, not %q", key, g.Name(), most,
				text))
		}
		numbers = append(numbers, uint32(n))
	}
	return numbers
}

// checkParamSpace refuses a kernel whose parameters take more bytes than a launch on the target can pass.
func (s *Selector) checkParamSpace() {
	const beforeVolta, small, large = 4096, 4352, 32764
	g, total := s.f.Owner(), uint64(0)
	for _, p := range s.signature.Params {
		if p.Size > 0 {
			total = datalayout.AlignUp(total, p.Align) + p.Size
		}
	}
	moreThan := func(bytes int) string {
		return "a kernel with more than " + strconv.Itoa(bytes) + " bytes of parameters"
	}
	switch {
	case total > large:
		panic(diag.AtGlobal(g, "the parameters of the kernel @%s take %d bytes, and a launch can pass %d", g.Name(),
			total, large).
			WithHint("put the data in global memory, and pass a pointer"))
	case total > beforeVolta && s.Target.SM < 70:
		s.require(ir.None, moreThan(beforeVolta), 70, 0)
	case total > small:
		s.require(ir.None, moreThan(small), 70, 81)
	}
}
