package pass

import (
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/ir"
)

// newUnit returns a unit with a declaration and n functions, which are called by their numbers.
func newUnit(t *testing.T, n, jobs int) *Unit {
	m := ir.NewModule(&ir.Source{Name: "in"})
	for i := range n {
		g := m.Add(ir.Function, strconv.Itoa(i), ir.Func(ir.Void, nil, false), 0)
		g.SetBody(ir.NewBody(g))
	}
	m.Add(ir.Function, "declared", ir.Func(ir.Void, nil, false), 0)
	return &Unit{Context: t.Context(), Module: m, Level: 2, Jobs: jobs}
}

// newLargeUnit is newUnit with enough work for every job. Its functions grow in size, so the last is taken first.
func newLargeUnit(t *testing.T, n, jobs int) *Unit {
	u := newUnit(t, n, jobs)
	for i, g := range u.Functions() {
		for range 600 + i {
			g.Body().Placeholder(ir.I32)
		}
	}
	if _, workers := u.shareOut(u.Functions()); workers != jobs {
		t.Fatalf("the unit keeps %d of %d workers busy", workers, jobs)
	}
	return u
}

func TestOrder(t *testing.T) {
	var log []string
	each := func(name string, level int) Pass {
		return Pass{Name: name, Level: level, Func: func(_ *Worker, f *ir.Body) { log = append(log, name+f.Owner().Name()) }}
	}
	passes := []Pass{each("a", 0), each("b", 2), each("c", 3), {Name: "M", Module: func(*Unit) { log = append(log, "M") }}, each("d", 1)}
	for _, test := range []struct {
		level     int
		dumpAfter string
		want      string
	}{
		{0, "", "a0 a1 M"},
		{2, "", "a0 b0 a1 b1 M d0 d1"},
		{2, "a", "a0 a1 dump b0 b1 M d0 d1"},
		{3, "M", "a0 b0 c0 a1 b1 M dump d0 d1"},
	} {
		u := newUnit(t, 2, 1)
		u.Module.Lookup("1").SetAttrs(ir.OptNone)
		u.Level, u.DumpAfter, u.Dump, log = test.level, test.dumpAfter, func(*ir.Module) { log = append(log, "dump") }, nil
		if err := u.Run(passes); err != nil || strings.Join(log, " ") != test.want {
			t.Errorf("level %d runs %q with error %v, want %q", test.level, log, err, test.want)
		}
	}
}

func TestEachFunctionOnceAndTimed(t *testing.T) {
	u := newLargeUnit(t, 100, 4)
	var visits [100]int
	var timed atomic.Int32
	u.Timed = func(string, time.Duration) { timed.Add(1) }
	err := u.Run([]Pass{{Name: "count", Func: func(w *Worker, f *ir.Body) {
		visits[f.Owner().Index()]++
		*State[int](w)++
	}}})
	kept := 0
	for _, w := range u.workers {
		kept += *State[int](w)
	}
	for i, n := range visits {
		if n != 1 {
			t.Errorf("function %d is visited %d times", i, n)
		}
	}
	if err != nil || kept != len(visits) || int(timed.Load()) != len(visits) {
		t.Errorf("the workers count %d visits, %d are timed, and the error is %v", kept, timed.Load(), err)
	}
}

func TestFirstErrorAndWarningsDoNotDependOnScheduling(t *testing.T) {
	for range 50 {
		u := newLargeUnit(t, 40, 8)
		err := u.Run([]Pass{
			{Name: "warn", Func: func(w *Worker, f *ir.Body) { w.Warn(diag.At(nil, ir.Pos(40-f.Owner().Index()), "odd")) }},
			{Name: "between", Module: func(*Unit) {}},
			{Name: "refuse", Func: func(_ *Worker, f *ir.Body) {
				if f.Owner().Index() >= 17 {
					panic(diag.AtGlobal(f.Owner(), "bad"))
				}
			}},
		})
		if err == nil || err.Error() != "in: in @17: error: bad" || len(u.Warnings()) != 40 {
			t.Fatalf("got %v after %d warnings", err, len(u.Warnings()))
		}
		for i, d := range u.Warnings() {
			if d.Pos != ir.Pos(i+1) || d.Severity != diag.Warning {
				t.Fatalf("warning %d is %+v", i, *d)
			}
		}
	}
}

func TestFaults(t *testing.T) {
	crash := func(*Worker, *ir.Body) { panic("broken") }
	for want, p := range map[string]Pass{
		"pass p on @0: broken":          {Func: crash},
		"pass p: broken":                {Module: func(*Unit) { panic("broken") }},
		"pass p on @0: invalid IR: EOF": {Func: func(*Worker, *ir.Body) {}},
		"pass p on @0: invalid IR":      {Module: func(*Unit) {}},
	} {
		u := newUnit(t, 1, 1)
		p.Name, u.Check = "p", func(*ir.Body) error { return io.EOF }
		if d, ok := errors.AsType[*diag.Diagnostic](u.Run([]Pass{p})); !ok || d.Severity != diag.Internal || !strings.HasPrefix(d.Message, want) {
			t.Errorf("got %v, want the internal error %q", d, want)
		}
	}
}

func TestCancel(t *testing.T) {
	u := newUnit(t, 10, 1)
	var cancel context.CancelFunc
	u.Context, cancel = context.WithCancel(u.Context)
	defer cancel()
	runs := 0
	err := u.Run([]Pass{{Name: "cancel", Func: func(*Worker, *ir.Body) { runs++; cancel() }}})
	if !errors.Is(err, context.Canceled) || runs != 1 {
		t.Errorf("got %v after %d functions", err, runs)
	}
}
