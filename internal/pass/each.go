package pass

import (
	"cmp"
	"sync"
	"sync/atomic"

	"github.com/ptxc/ptxc/ir"
)

// Each calls work for every global, in parallel. If any call fails, Each fails as the first in order did.
func (u *Unit) Each(globals []*ir.Global, work func(*Worker, *ir.Global)) {
	jobs, lead := u.divide(globals)
	for len(u.workers) < jobs {
		u.workers = append(u.workers, &Worker{Unit: u})
	}
	q := &queue{globals: globals, work: work, lead: lead}
	q.end.Store(int64(len(globals)))
	var others sync.WaitGroup
	for _, w := range u.workers[1:jobs] {
		others.Go(func() { q.drain(w, q.take()) })
	}
	q.drain(u.workers[0], lead)
	others.Wait()
	if q.err != nil {
		panic(failure{q.err})
	}
}

// divide returns how many workers the globals can keep busy for long enough to repay waking them, and the global to
// start with. If there are several workers that is the largest, so that the others are done beside it.
func (u *Unit) divide(globals []*ir.Global) (jobs int, lead int64) {
	const valuesPerJob, guessedValues = 400, 100
	total, most := 0, 0
	for i, g := range globals {
		values := guessedValues
		if f := g.Body(); f != nil {
			values = f.NumValues()
		}
		if total += values; values > most {
			most, lead = values, int64(i)
		}
	}
	jobs = min(u.Jobs, len(globals), 1+(total-most)/valuesPerJob)
	if jobs <= 1 || u.DumpAfter != "" { // functions are printed in order
		return 1, 0
	}
	return jobs, lead
}

// A queue hands out globals by their indices: one ahead of its turn, and the others in order.
type queue struct {
	globals []*ir.Global
	work    func(*Worker, *ir.Global)
	lead    int64
	next    atomic.Int64
	end     atomic.Int64 // the first that has failed, or else their number

	failing sync.Mutex
	err     error
}

func (q *queue) take() int64 {
	index := q.next.Add(1) - 1
	if index == q.lead {
		return q.take()
	}
	return index
}

func (q *queue) drain(w *Worker, index int64) {
	defer func() {
		if raised := recover(); raised != nil {
			q.fail(index, asError(raised, q.globals[index], cmp.Or(w.current, w.Unit.current)))
		}
	}()
	for ; index < q.end.Load(); index = q.take() {
		w.StopIfCancelled()
		q.work(w, q.globals[index])
	}
}

func (q *queue) fail(index int64, err error) {
	q.failing.Lock()
	defer q.failing.Unlock()
	if index < q.end.Load() {
		q.end.Store(index)
		q.err = err
	}
}
