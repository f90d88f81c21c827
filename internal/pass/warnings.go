package pass

import (
	"cmp"
	"slices"
	"sync"

	"github.com/ptxc/ptxc/internal/diag"
)

type warnings struct {
	sync.Mutex
	list []*diag.Diagnostic
}

func (w *warnings) add(d *diag.Diagnostic) {
	w.Lock()
	defer w.Unlock()
	w.list = append(w.list, d)
}

// Warnings returns what Warn was given, in an order that does not depend on scheduling.
func (u *Unit) Warnings() []*diag.Diagnostic {
	slices.SortFunc(u.warnings.list, func(a, b *diag.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Pos, b.Pos), cmp.Compare(a.Within, b.Within), cmp.Compare(a.Message, b.Message))
	})
	return u.warnings.list
}
