package ptxsim

import "math"

const allLanes = math.MaxUint32

func (th *thread) lane() int { return th.index % warpSize }

func (th *thread) wait(in *instr, how status, members uint32) {
	th.status, th.waitsAt, th.members = how, in, members
}

// warpOperation returns a form whose threads wait for each other, and then do collective. If isSynchronised, a last
// operand names them, and they may be at any instructions of the same kind.
func warpOperation(s *spelling, kind string, isSynchronised bool, collective func([]*thread), roles ...role) *form {
	f := acting(func(th *thread, in *instr) { th.wait(in, converging, 0) }, roles...)
	f.meeting, f.collective = kind, collective
	if isSynchronised {
		last := -1
		for _, elements := range s.shape {
			last += int(elements)
		}
		f.roles = append(f.roles, src(u32))
		f.act = func(th *thread, in *instr) {
			members := uint32(th.need(th.arg(in, last), "the member mask"))
			if members>>th.lane()&1 == 0 {
				failf("the member mask %#x leaves out the thread itself", members)
			}
			th.wait(in, meeting, members)
		}
	}
	return f
}

// pair returns the role of a result d, or d|p.
func pair(t scalar) role {
	r := dst(t)
	r.withPred = true
	return r
}

// source returns an operand of the instruction that the thread waits at, counted from the first after its results.
func (th *thread) source(i int) value { return th.arg(th.waitsAt, th.waitsAt.results+i) }

// answer sets the results of the instruction that the thread waits at.
func (th *thread) answer(d value, p bool) {
	th.set(th.waitsAt, 0, d)
	if th.waitsAt.results > 1 {
		th.slots[th.waitsAt.args[1]] = value{bits: truth(p)}
	}
}

func lanesOf(group []*thread, holds func(*thread) bool) (lanes uint64) {
	for _, th := range group {
		lanes |= truth(holds(th)) << th.lane()
	}
	return lanes
}

func anyThread(*thread) bool { return true }

func shuffle(s *spelling) *form {
	mode := s.oneOf("up", "down", "bfly", "idx")
	s.require(mode != "" && s.scalar() == u32)
	return warpOperation(s, "shfl."+mode, s.take("sync"), func(group []*thread) {
		var offered [warpSize]value
		fill(offered[:], value{junk, allOnes})
		for _, th := range group {
			offered[th.lane()] = th.source(0)
		}
		for _, th := range group {
			const laneBits = warpSize - 1
			b, c := int(th.need(th.source(1).masked(laneBits), "the lane")), int(th.need(th.source(2), "the clamp"))
			lane, segment := th.lane(), c>>8&laneBits
			bound := lane&segment | c&laneBits&^segment
			from := lane&segment | b&^segment
			switch mode {
			case "up":
				from = lane - b
			case "down":
				from = lane + b
			case "bfly":
				from = lane ^ b
			}
			inRange := from == bound || (from > bound) == (mode == "up")
			if !inRange {
				from = lane
			}
			th.answer(offered[from], inRange)
		}
	}, pair(u32), src(u32), src(u32), src(u32))
}

func vote(s *spelling) *form {
	mode, t := s.oneOf("all", "any", "uni", "ballot"), s.scalar()
	s.require(mode != "" && (t == u32) == (mode == "ballot"))
	return warpOperation(s, "vote."+mode, s.take("sync"), func(group []*thread) {
		all := lanesOf(group, anyThread)
		result := value{
			lanesOf(group, func(th *thread) bool { return th.source(0).bits != 0 }),
			lanesOf(group, func(th *thread) bool { return th.source(0).undefined != 0 }),
		}
		switch ballot, undefined := result.bits, truth(result.undefined != 0); mode {
		case "all":
			result = value{truth(ballot == all), undefined}
		case "any":
			result = value{truth(ballot != 0), undefined}
		case "uni":
			result = value{truth(ballot == all || ballot == 0), undefined}
		}
		for _, th := range group {
			th.answer(result, false)
		}
	}, dst(t), src(pred))
}

func match(s *spelling) *form {
	mode, t := s.oneOf("any", "all"), s.scalar()
	s.require(mode != "" && s.take("sync"))
	return warpOperation(s, "match."+mode, true, func(group []*thread) {
		var alike [warpSize]uint64
		for _, th := range group {
			own := th.need(th.source(0), "the value to match")
			alike[th.lane()] = lanesOf(group, func(other *thread) bool { return other.source(0).bits == own })
		}
		for _, th := range group {
			lanes := alike[th.lane()]
			if mode == "all" && lanes != lanesOf(group, anyThread) {
				lanes = 0
			}
			th.answer(value{bits: lanes}, lanes != 0)
		}
	}, pair(u32), src(t))
}

// reduce decodes redux.
func reduce(s *spelling) *form {
	t, keeps := s.scalar(), allOnes
	var combine *form
	if t.format == nil {
		combine = s.update(t)
	} else {
		greatest, keepsNaN := s.oneOf("min", "max") == "max", s.take("NaN")
		keeps &^= truth(s.take("abs")) * single.sign()
		combine = computing(func(a, b, _ uint64) uint64 {
			return single.extreme(single.decode(a), single.decode(b), greatest, keepsNaN)
		}, everywhere)
	}
	s.require(combine != nil && s.take("sync"))
	return warpOperation(s, "redux", true, func(group []*thread) {
		total := group[0].source(0).masked(keeps)
		for _, th := range group[1:] {
			total = combine.apply(total, th.source(0).masked(keeps), value{}).masked(t.mask())
		}
		for _, th := range group {
			th.answer(total, false)
		}
	}, dst(t), src(t))
}

func activeMask(s *spelling) *form {
	return warpOperation(s, "activemask", false, func(group []*thread) {
		for _, th := range group {
			th.answer(value{bits: lanesOf(group, anyThread)}, false)
		}
	}, dst(s.scalar()))
}

func elect(s *spelling) *form {
	s.require(s.take("sync"))
	return warpOperation(s, "elect", true, func(group []*thread) {
		for _, th := range group {
			th.answer(value{bits: uint64(group[0].lane())}, th == group[0])
		}
	}, pair(u32))
}
