package nvptx

import (
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/ir"
)

// defaultSizes is the part of LLVM 22's data layout that is not about pointers.
const defaultSizes = "-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"

// resolveLayout follows the module's own data layout, which the host program shares, in all but the widths of
// pointers. Those are the target's, though the module may narrow the ones that can be short.
func (t *Target) resolveLayout(r Request, m *ir.Module) {
	text, pos := m.Layout()
	own, err := datalayout.Parse(text)
	if err != nil {
		panic(diag.At(m.Source(), pos, "%v", err))
	}
	if own.IsBigEndian() {
		panic(diag.At(m.Source(), pos, "this data layout is big-endian, and NVIDIA's GPUs are not"))
	}
	resolved := "e" + t.pointerItems(r, own) + sizeItems(text)
	if t.Layout = own; resolved != text {
		t.Layout, _ = datalayout.Parse(resolved) // well formed by construction
	}
}

func (t *Target) pointerItems(r Request, own *datalayout.Layout) (items string) {
	if !strings.HasPrefix(t.Triple, arch64) {
		return "-p:32:32-p6:32:32-p7:32:32"
	}
	narrows := func(space ir.Space) bool {
		return r.ShortPointers || own.Bits(ir.Pointer(space)) == 32 && own.Bits(ir.Ptr) == 64
	}
	if align := own.Align(ir.Ptr); own.Bits(ir.Ptr) == 64 && align != own.StoreSize(ir.Ptr) {
		items = "-p:64:" + strconv.FormatUint(8*align, 10)
	}
	for _, space := range [...]ir.Space{Shared, Const, Local, Tensor, SharedCluster} {
		if narrows(space) || space == Tensor || space == SharedCluster && narrows(Shared) {
			items += "-p" + strconv.Itoa(int(space)) + ":32:32"
		}
	}
	return items
}

// sizeItems returns the items of a valid layout that are about integers, floats, vectors and aggregates.
func sizeItems(layout string) string {
	if layout == "" {
		return defaultSizes
	}
	var items strings.Builder
	for item := range strings.SplitSeq(layout, "-") {
		if strings.IndexByte("ifvan", item[0]) >= 0 && item != "ve" && !strings.HasPrefix(item, "ni:") {
			items.WriteString("-" + item)
		}
	}
	return items.String()
}
