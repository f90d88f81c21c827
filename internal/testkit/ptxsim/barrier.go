package ptxsim

import "slices"

// A blockBarrier is one of a block's numbered barriers, which count whole warps.
type blockBarrier struct {
	warps, expected int // expected is 0 for all that have not ended
	waiting         []*thread
	votes, voters   int
}

// A barrierUse is what the modifiers say of one barrier instruction.
type barrierUse struct {
	isAligned, waits bool
	reduction        string
	number, count    int // the arguments that give these, or -1
	vote             int
}

// barrier decodes bar and barrier.
func barrier(s *spelling) *form {
	if s.take("warp") {
		s.require(s.take("sync"))
		return warpOperation(s, "bar.warp", true, func([]*thread) {})
	}
	s.take("cta")
	b := barrierUse{isAligned: s.take("aligned") || s.name == "bar", waits: !s.take("arrive"), count: -1}
	var roles []role
	switch {
	case s.take("cluster"): // of one block, for which the wait alone will do
		if s.oneOf("release", "relaxed", "acquire"); !b.waits {
			return ignored
		}
		s.require(s.take("wait"))
		b.number = -1
		return b.form()
	case s.take("red"):
		b.reduction, b.number = s.oneOf("popc", "and", "or"), 1
		roles = append(roles, dst(s.scalar()))
	default:
		s.require(s.take("sync") == b.waits)
	}
	roles = append(roles, src(u32))
	if s.operands() > len(roles)+b.number {
		b.count, roles = len(roles), append(roles, src(u32))
	}
	if b.reduction != "" {
		b.vote, roles = len(roles), append(roles, src(pred))
	}
	return b.form(roles...)
}

func (b barrierUse) form(roles ...role) *form {
	f := acting(func(th *thread, in *instr) { th.wait(in, meeting, allLanes) }, roles...)
	f.meeting, f.barrier, f.collective = "barrier", &b, arriveAtBarrier
	return f
}

// arriveAtBarrier counts a warp in.
func arriveAtBarrier(warp []*thread) {
	first := warp[0]
	l, number := first.launch, first.barrierNumber()
	b, use := &l.barriers[number], first.waitsAt.barrier
	if b.warps++; use.count >= 0 {
		count := int(first.need(first.arg(first.waitsAt, use.count), "the number of threads"))
		if b.expected = count / warpSize; count == 0 || count%warpSize != 0 {
			failf("%d threads are not a number of warps", count)
		}
	}
	for _, th := range warp {
		in := th.waitsAt
		if th.barrierNumber() != number || in != first.waitsAt && (use.isAligned || in.barrier.isAligned) {
			failf("the warp does not reach the barrier together: thread %d is at %s", th.index, l.describe(int(in.place)))
		}
		if in.barrier.reduction != "" {
			b.votes, b.voters = b.votes+int(th.need(th.arg(in, in.barrier.vote), "the vote")), b.voters+1
		}
		if in.barrier.waits {
			th.status, b.waiting = atBarrier, append(b.waiting, th)
		}
	}
	if b.warps == b.expected {
		b.release()
	}
}

func (th *thread) barrierNumber() int {
	cluster := len(th.launch.barriers) - 1
	if th.waitsAt.barrier.number < 0 {
		return cluster
	}
	number := th.need(th.arg(th.waitsAt, th.waitsAt.barrier.number), "the barrier's number")
	if number >= uint64(cluster) {
		failf("there is no barrier %d", number)
	}
	return int(number)
}

// releaseBarriers opens those that wait for the whole block, if it has come.
func (l *launch) releaseBarriers() (moved bool) {
	live := 0
	for warp := range slices.Chunk(l.threads, warpSize) {
		for i := range warp {
			if warp[i].status != exited {
				live++
				break
			}
		}
	}
	for i := range l.barriers {
		if b := &l.barriers[i]; b.warps > 0 && b.expected == 0 && b.warps >= live {
			b.release()
			moved = true
		}
	}
	return moved
}

func (b *blockBarrier) release() {
	for _, th := range b.waiting {
		switch th.status = ready; th.waitsAt.barrier.reduction {
		case "popc":
			th.set(th.waitsAt, 0, value{bits: uint64(b.votes)})
		case "and":
			th.set(th.waitsAt, 0, value{bits: truth(b.votes == b.voters)})
		case "or":
			th.set(th.waitsAt, 0, value{bits: truth(b.votes > 0)})
		}
	}
	*b = blockBarrier{waiting: b.waiting[:0]}
}
