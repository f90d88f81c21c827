package upgrade

import (
	"math/bits"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/ir"
)

// Annotation applies one key of nvvm.annotations to g. Only "grid_constant" has more than one value.
// Keys that do not bear on compilation are skipped.
func Annotation(g *ir.Global, key string, values []uint64) {
	for _, n := range values {
		annotate(g, key, n)
	}
}

func annotate(g *ir.Global, key string, n uint64) {
	number := strconv.FormatUint(n, 10)
	switch key {
	case "kernel":
		if n != 0 && g.Kind() == ir.Function {
			g.SetAttrs(g.Attrs() | ir.Kernel)
		}
	case "align":
		if align := n & 0xFFFF; bits.OnesCount64(align) == 1 {
			changeParam(g, n>>16, func(p *ir.Param) { p.StackAlign = align })
		}
	case "grid_constant":
		if n > 0 {
			changeParam(g, n, func(p *ir.Param) { p.Attrs |= ir.GridConstant })
		}
	case "maxntidx", "maxntidy", "maxntidz", "reqntidx", "reqntidy", "reqntidz",
		"cluster_dim_x", "cluster_dim_y", "cluster_dim_z":
		last := len(key) - 1
		setDimension(g, "nvvm."+strings.TrimSuffix(key[:last], "_"), int(key[last]-'x'), number)
	case "minctasm", "maxnreg", "maxclusterrank", "managed", "texture", "surface":
		g.SetProperty("nvvm."+key, number)
	case "cluster_max_blocks":
		g.SetProperty("nvvm.maxclusterrank", number)
	case "sampler", "rdoimage", "wroimage", "rdwrimage":
		if list, ok := g.Property("nvvm." + key); ok {
			number = list + "," + number
		}
		g.SetProperty("nvvm."+key, number)
	}
}

// changeParam edits the attributes of the result, at position 0, or of a parameter, from position 1.
func changeParam(g *ir.Global, position uint64, change func(*ir.Param)) {
	switch {
	case g.Kind() != ir.Function || position > uint64(len(g.Type().Params())):
	case position == 0:
		p := g.Result()
		change(&p)
		g.SetResult(p)
	default:
		p := g.Param(int(position - 1))
		change(&p)
		g.SetParam(int(position-1), p)
	}
}

// setDimension sets one of the numbers in a property of the form "x,y,z". Those before it are 1 unless given.
func setDimension(g *ir.Global, key string, axis int, number string) {
	var sizes []string
	if list, ok := g.Property(key); ok {
		sizes = strings.Split(list, ",")
	}
	for len(sizes) <= axis {
		sizes = append(sizes, "1")
	}
	sizes[axis] = number
	g.SetProperty(key, strings.Join(sizes, ","))
}

// Finish marks what llvm.used and llvm.compiler.used name as [ir.Used], and removes those lists.
func Finish(m *ir.Module) error {
	for _, name := range [...]string{"llvm.used", "llvm.compiler.used"} {
		list := m.Lookup(name)
		if list == nil || list.Kind() != ir.Variable {
			continue
		}
		body, err := list.Load()
		if err != nil {
			return err
		}
		if body != nil {
			for _, g := range body.Globals() {
				g.SetAttrs(g.Attrs() | ir.Used)
			}
		}
		m.RemoveFunc(func(g *ir.Global) bool { return g == list })
	}
	return nil
}
