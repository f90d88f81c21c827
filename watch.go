package ptxc

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
)

// A watch does what Verify, PrintAfter and TimePasses ask for.
type watch struct {
	opts     *Options
	start    time.Time
	logError error

	mutex sync.Mutex
	spent map[string]time.Duration
}

func newWatch(opts *Options) *watch {
	w := &watch{opts: opts}
	if opts.TimePasses {
		w.start, w.spent = time.Now(), map[string]time.Duration{}
	}
	return w
}

func (w *watch) noteReading() {
	if w.opts.TimePasses {
		w.note("read", time.Since(w.start))
	}
}

func (w *watch) note(name string, spent time.Duration) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.spent[name] += spent
}

func (w *watch) observer(passes []pass.Pass) pass.Observer {
	var o pass.Observer
	if w.opts.TimePasses {
		o.Timed = w.note
	}
	if w.opts.Verify {
		o.Check = verify
	}
	if o.DumpAfter = cmp.Or(formerNames[w.opts.PrintAfter], w.opts.PrintAfter); o.DumpAfter != "" {
		mustNamePass(o.DumpAfter, pass.Names(passes))
		o.Dump = func(m *ir.Module) {
			_, err := fmt.Fprintf(w.opts.Log, "; after %s\n", w.opts.PrintAfter)
			w.logError = cmp.Or(w.logError, err, ir.Print(w.opts.Log, m))
		}
	}
	return o
}

// verify also refuses constant expressions, which are valid in what is read but which no pass expects.
func verify(f *ir.Body) error {
	for v := range f.AllInstrs() {
		for _, arg := range f.Args(v) {
			if f.Op(arg).IsInstruction() && f.BlockOf(arg) == ir.NoBlock {
				return fmt.Errorf("a %s uses a %s that is in no block", f.Op(v), f.Op(arg))
			}
		}
	}
	return new(ir.Verifier).Check(f)
}

// formerNames gives today's name for each that a release has taken in PrintAfter.
var formerNames = map[string]string{
	"split-allocas":  "sroa",
	"divide":         "divide-constant",
	"divisions":      "divide-long",
	"propagate":      "sccp",
	"unroll-partly":  "unroll-runtime",
	"unroll":         "unroll-runtime",
	"offsets":        "strength-reduce",
	"strength":       "strength-reduce",
	"guard-counters": "dead-globals",
}

func mustNamePass(name string, names []string) {
	if slices.Contains(names, name) {
		return
	}
	problem := badOption("there is no pass %q", name)
	if closest := diag.Closest(name, names); closest != "" {
		panic(problem.WithHint("did you mean %s?", closest))
	}
	panic(problem.WithHint("the passes are %s", strings.Join(names, ", ")))
}

// finish writes the times, slowest first. Those of function passes are summed over all workers.
func (w *watch) finish() error {
	if !w.opts.TimePasses {
		return w.logError
	}
	var table strings.Builder
	row := func(name string, spent time.Duration) {
		fmt.Fprintf(&table, "%10.3f ms  %s\n", spent.Seconds()*1e3, name)
	}
	slowestFirst := func(a, b string) int { return cmp.Compare(w.spent[b], w.spent[a]) }
	for _, name := range slices.SortedFunc(maps.Keys(w.spent), slowestFirst) {
		row(name, w.spent[name])
	}
	row("total, by the clock", time.Since(w.start))
	_, err := fmt.Fprint(w.opts.Log, table.String())
	return cmp.Or(w.logError, err)
}
