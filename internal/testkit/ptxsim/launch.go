package ptxsim

import (
	"fmt"
	"slices"
)

const (
	warpSize   = 32
	maxThreads = 1024
)

// A launch is a running kernel.
type launch struct {
	*Module
	Config
	kernel *function
	params region
	steps  int64 // that are left

	block                      [3]int
	blockShared, dynamicShared region
	threads                    []thread
	barriers                   [17]blockBarrier // the last is the cluster's
	spare                      []storage
	current                    *thread
}

func (l *launch) place() string {
	th := l.current
	if th == nil {
		return l.kernel.name
	}
	return fmt.Sprintf("%s, in %s, thread %v of block %v",
		l.describe(int(th.f.code[max(th.pc-1, 0)].place)), th.f.name, coordinates(th.index, l.Block), l.block)
}

func (l *launch) prepare(args []Arg) {
	f, threads := l.kernel, volume(l.Block)
	switch {
	case len(args) != len(f.params):
		failf("it takes %d arguments, not %d", len(f.params), len(args))
	case threads > maxThreads || f.maxThreads > 0 && threads > f.maxThreads,
		f.requiredBlock != [3]int{} && f.requiredBlock != l.Block:
		failf("it does not allow blocks of %v threads", l.Block)
	case f.needsClusters:
		failf("the interpreter does not run clusters of several blocks")
	}
	for _, r := range l.globals { // what earlier launches wrote has reached every cache
		for i, state := range r.state {
			r.state[i] = min(state, mapped)
		}
	}
	l.threads = make([]thread, threads)
	l.blockShared.base, l.dynamicShared.base, l.params.base = sharedBase, dynamicSharedBase, paramBase
	l.dynamicShared.resize(l.Shared)
	fill(l.dynamicShared.state, mapped)
	l.params.assign(0, &f.paramMemory)
	for i, p := range f.params {
		image := args[i].pass(l)
		if _, isLocal := args[i].(Local); isLocal {
			image = image[:min(p.Size, len(image))]
		}
		if len(image) != p.Size {
			failf("argument %d has %d bytes, not %d", i+1, len(image), p.Size)
		}
		l.params.initialise(p.address, p.Size, image)
	}
}

// runBlock gives each thread a turn, again and again, until all have ended.
func (l *launch) runBlock(block [3]int) {
	l.block = block
	clear(l.barriers[:])
	l.blockShared.assign(0, &l.shared)
	l.dynamicShared.forget(0, len(l.dynamicShared.data))
	for i := range l.threads {
		l.threads[i] = thread{launch: l, index: i, status: ready, callers: l.threads[i].callers[:0]}
	}
	for round, moved := 1, true; moved; round++ {
		moved = false
		for warp := range slices.Chunk(l.threads, warpSize) {
			moved = l.runWarp(warp, round) || moved
		}
		moved = l.releaseBarriers() || moved
	}
	for i := range l.threads {
		if l.current = &l.threads[i]; l.current.status != exited {
			failf("it waits for threads that never come")
		}
	}
}

// runWarp reports whether anything happened.
func (l *launch) runWarp(warp []thread, round int) (moved bool) {
	for i := range warp {
		if th := &warp[i]; th.status == ready {
			l.takeTurn(th)
			moved = true
		}
	}
	for i := range warp {
		if warp[i].status == meeting {
			moved = l.meet(warp, &warp[i]) || moved
		}
	}
	const patience = 64 // rounds, for which a lane that spins can hold up the others
	if !moved || round%patience == 0 {
		moved = l.converge(warp) || moved
	}
	return moved
}

func (l *launch) takeTurn(th *thread) {
	if th.f == nil {
		if last := len(l.spare) - 1; last >= 0 {
			th.storage, l.spare = l.spare[last], l.spare[:last]
		}
		th.values, th.stack.base = th.values[:0], localBase
		th.stack.resize(0)
		th.enter(l.kernel)
	}
	if th.run(); th.status == exited {
		l.spare = append(l.spare, th.storage)
	}
}

// meet does the operation that first waits at, if all its members that have not ended wait at the like.
func (l *launch) meet(warp []thread, first *thread) bool {
	group := make([]*thread, 0, warpSize)
	for i := range warp {
		switch th := &warp[i]; {
		case first.members>>i&1 == 0 || th.status == exited:
		case th.status != meeting || th.members != first.members || th.waitsAt.meeting != first.waitsAt.meeting:
			return false
		default:
			group = append(group, th)
		}
	}
	l.proceed(slices.Clone(group))
	return true
}

// converge lets the lanes go on that wait at the earliest instruction, so that they can catch up with the others.
func (l *launch) converge(warp []thread) bool {
	var group []*thread
	for i := range warp {
		switch th := &warp[i]; {
		case th.status != converging:
		case group == nil || th.isBehind(group[0]):
			group = append(group[:0], th)
		case th.waitsAt == group[0].waitsAt:
			group = append(group, th)
		}
	}
	if group != nil {
		l.proceed(group)
	}
	return group != nil
}

func (th *thread) isBehind(other *thread) bool {
	return len(th.callers) > len(other.callers) || th.f == other.f && th.pc < other.pc
}

func (l *launch) proceed(group []*thread) {
	for _, th := range group {
		th.status = ready
	}
	l.current = group[0]
	group[0].waitsAt.collective(group)
}
