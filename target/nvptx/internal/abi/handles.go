package abi

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/ir"
)

var handleParams = [...]struct{ key, kind string }{
	{"nvvm.rdoimage", ".texref"}, {"nvvm.wroimage", ".surfref"}, {"nvvm.rdwrimage", ".surfref"}, {"nvvm.sampler", Sampler},
}

// HandleKind returns the opaque type of a kernel parameter that is an image or a sampler, or "".
func HandleKind(g *ir.Global, i int) string {
	for _, row := range handleParams {
		if indices, ok := g.Property(row.key); ok && slices.Contains(strings.Split(indices, ","), strconv.Itoa(i)) {
			return row.kind
		}
	}
	return ""
}

var handleVariables = [...]struct{ key, kind string }{
	{"nvvm.texture", ".texref"}, {"nvvm.surface", ".surfref"}, {"nvvm.sampler", Sampler},
}

// Sampler is the opaque type of a sampler.
const Sampler = ".samplerref"

// VariableHandleKind returns the opaque type of a variable that is a texture, a surface or a sampler, or "".
func VariableHandleKind(g *ir.Global) string {
	for _, row := range handleVariables {
		if _, ok := g.Property(row.key); ok {
			return row.kind
		}
	}
	return ""
}
