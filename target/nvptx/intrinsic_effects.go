package nvptx

import (
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/nvvm"
)

// DescribeIntrinsics gives each call to an NVVM intrinsic its true attributes, whatever its declaration said, and a
// bound on its result. It leaves alone the calls that are wrong, which are errors only if they reach the writer.
func DescribeIntrinsics(w *pass.Worker, f *ir.Body) {
	cache := pass.State[nvvm.Cache](w)
	for v := range f.InstrsOf(ir.OpIntrinsic) {
		if intrinsic.Of(f, v).ID != intrinsic.NVVM {
			continue
		}
		if in, err := cache.Lookup(f.Site(v)); err == nil {
			f.SetSite(v, in.Site)
			applyLaunchBounds(f, v)
		}
	}
}

// applyLaunchBounds uses what a kernel says about the size of its blocks, if v reads that size or a place in it.
func applyLaunchBounds(f *ir.Body, v ir.Value) {
	site := f.Site(v)
	register, axis := nvvm.Register(site.Name)
	if register != "tid" && register != "ntid" || axis > 2 || !f.Owner().Attrs().Has(ir.Kernel) {
		return
	}
	size, exact := blockSize(f.Owner(), "nvvm.reqntid")
	most := size[axis]
	if !exact {
		size, limited := blockSize(f.Owner(), "nvvm.maxntid")
		if !limited {
			return
		}
		most = size[0] * size[1] * size[2] // only the product is enforced
	}
	if register == "ntid" {
		if exact {
			f.Replace(v, f.Const(ir.I32, most))
			return
		}
		most++
	}
	narrowed := *site
	narrowed.Bound = min(site.Bound, most)
	f.SetSite(v, &narrowed)
}

// blockSize reads a property of the form "x,y,z", in which later numbers default to 1.
func blockSize(g *ir.Global, key string) (size [3]uint64, ok bool) {
	list, ok := g.Property(key)
	size = [3]uint64{1, 1, 1}
	for i := 0; ok && i < len(size) && (i == 0 || list != ""); i++ {
		var field string
		field, list, _ = strings.Cut(list, ",")
		n, err := strconv.ParseUint(strings.TrimSpace(field), 10, 16)
		size[i], ok = n, err == nil && n > 0
	}
	return size, ok
}
