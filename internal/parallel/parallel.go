// Package parallel shares out the functions of a module among goroutines.
package parallel

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
)

// Each calls work for each item, on that many workers at once. The first worker is the caller's goroutine.
// If any call fails, Each returns the error of the first such item, and may leave out the items after that.
//
// The largest items go first. So no worker is left alone with a large one at the end, and the tables that a worker
// keeps from one item to the next seldom grow.
func Each(workers int, sizes []int, work func(worker, item int) error) error {
	q := &queue{order: make([]int, len(sizes)), work: work}
	for i := range q.order {
		q.order[i] = i
	}
	slices.SortFunc(q.order, func(a, b int) int { return cmp.Or(sizes[b]-sizes[a], a-b) })
	q.failed.Store(int64(len(sizes)))

	var others sync.WaitGroup
	for worker := 1; worker < workers; worker++ {
		others.Go(func() { q.drain(worker) })
	}
	q.drain(0)
	others.Wait()
	return q.err
}

type queue struct {
	order []int
	work  func(worker, item int) error
	taken atomic.Int64

	failing sync.Mutex
	failed  atomic.Int64 // the first item that has failed, or the number of items
	err     error
}

func (q *queue) drain(worker int) {
	for next := q.taken.Add(1) - 1; next < int64(len(q.order)); next = q.taken.Add(1) - 1 {
		if item := q.order[next]; int64(item) < q.failed.Load() {
			if err := q.work(worker, item); err != nil {
				q.fail(item, err)
			}
		}
	}
}

func (q *queue) fail(item int, err error) {
	q.failing.Lock()
	defer q.failing.Unlock()
	if int64(item) < q.failed.Load() {
		q.failed.Store(int64(item))
		q.err = err
	}
}
