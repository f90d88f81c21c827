package ptxsim

// A pendingCopy is a cp.async that the thread has not waited for. Its destination is undefined until then.
type pendingCopy struct {
	to    location
	words [4]value
	size  int
	group int
}

const copyWord = 4 // bytes

// asyncCopy decodes cp.async, but not its bulk forms.
func asyncCopy(s *spelling) *form {
	s.require(s.take("async"))
	switch s.oneOf("commit_group", "wait_group", "wait_all", "mbarrier") {
	case "commit_group":
		return acting(func(th *thread, _ *instr) { th.copyGroups++ })
	case "wait_group":
		return acting(func(th *thread, in *instr) { th.completeCopies(th.copyGroups - int(th.arg(in, 0).bits)) }, src(u32))
	case "wait_all":
		return acting(func(th *thread, _ *instr) { th.completeCopies(th.copyGroups + 1) })
	case "mbarrier":
		where, _ := lookUp(s, spaces)
		s.require(s.take("arrive") && s.scalar() == u64)
		arrivals := int(truth(s.take("noinc")))
		return acting(func(th *thread, in *instr) {
			th.completeCopies(th.copyGroups + 1)
			th.changeBarrier(where, in, 0, func(b *memoryBarrierState) { b.pending -= arrivals })
		}, pointer(where))
	}
	s.require(s.oneOf("ca", "cg") != "" && s.oneOf("shared", "shared::cta") != "" && s.take("global"))
	s.oneOf("L2::64B", "L2::128B", "L2::256B")
	roles := []role{pointer(shared), pointer(global), src(u32)}
	isPartial := s.operands() > len(roles)
	if isPartial {
		roles = append(roles, src(u32))
	}
	return acting(func(th *thread, in *instr) {
		c := pendingCopy{size: int(th.arg(in, 2).bits), group: th.copyGroups}
		given := c.size
		if isPartial {
			given = int(th.need(th.arg(in, 3), "the size"))
		}
		if given > 0 {
			from := th.locate(global, th.address(in, 1), c.size)
			for at := 0; at < min(given, c.size); at += copyWord {
				c.words[at/copyWord] = from.read(from.at+at, min(copyWord, given-at))
			}
		}
		c.to = th.locate(shared, th.address(in, 0), c.size)
		c.to.mustAllowStore(c.size)
		c.to.forget(c.to.at, c.size)
		th.copies = append(th.copies, c)
	}, roles...)
}

// completeCopies finishes the copies of the groups before the given one.
func (th *thread) completeCopies(group int) {
	for ; len(th.copies) > 0 && th.copies[0].group < group; th.copies = th.copies[1:] {
		c := th.copies[0]
		for at := 0; at < c.size; at += copyWord {
			c.to.write(c.to.at+at, copyWord, c.words[at/copyWord])
		}
	}
}

// A memoryBarrierState is the contents of an mbarrier object, which holds each field in 16 bits.
type memoryBarrierState struct{ expected, pending, bytes, phase int }

func (b memoryBarrierState) pack() uint64 {
	return uint64(uint16(b.expected)) | uint64(uint16(b.pending))<<16 | uint64(uint16(b.bytes))<<32 | uint64(b.phase)<<48
}

func unpackBarrier(x uint64) memoryBarrierState {
	return memoryBarrierState{int(uint16(x)), int(uint16(x >> 16)), int(uint16(x >> 32)), int(x >> 48)}
}

// changeBarrier applies change to the mbarrier at argument i, and returns the state that it had.
func (th *thread) changeBarrier(where space, in *instr, i int, change func(*memoryBarrierState)) memoryBarrierState {
	l := th.locate(where, th.address(in, i), u64.size())
	before := unpackBarrier(th.need(l.read(l.at, u64.size()), "the mbarrier"))
	b := before
	if change(&b); b.pending < 0 {
		failf("more threads arrive than the mbarrier expects")
	}
	if b.pending == 0 && uint16(b.bytes) == 0 {
		b.pending, b.phase = b.expected, b.phase+1
	}
	l.write(l.at, u64.size(), value{bits: b.pack()})
	return before
}

func memoryBarrier(s *spelling) *form {
	a := s.access()
	at, size := pointer(a.space), u64.size()
	switch name := s.oneOf("init", "inval", "arrive", "arrive_drop", "expect_tx", "complete_tx", "test_wait", "try_wait",
		"pending_count"); name {
	case "init":
		return acting(func(th *thread, in *instr) {
			l, count := th.locate(a.space, th.address(in, 0), size), int(th.need(th.arg(in, 1), "the count"))
			l.mustAllowStore(size)
			l.write(l.at, size, value{bits: memoryBarrierState{expected: count, pending: count}.pack()})
		}, at, src(u32))
	case "inval":
		return acting(func(th *thread, in *instr) {
			l := th.locate(a.space, th.address(in, 0), size)
			l.mustAllowStore(size)
			l.forget(l.at, size)
		}, at)
	case "pending_count":
		return computing(func(x, _, _ uint64) uint64 { return uint64(unpackBarrier(x).pending) }, everywhere, dst(u32), src(u64))
	case "expect_tx", "complete_tx":
		sign := 1 - 2*int(truth(name == "complete_tx"))
		return acting(func(th *thread, in *instr) {
			th.changeBarrier(a.space, in, 0, func(b *memoryBarrierState) { b.bytes += sign * int(th.arg(in, 1).bits) })
		}, at, src(u32))
	case "arrive", "arrive_drop":
		return arriveAtMemoryBarrier(s, a.space, name == "arrive_drop")
	case "test_wait", "try_wait":
		return testMemoryBarrier(s, a.space)
	}
	return nil
}

func arriveAtMemoryBarrier(s *spelling, where space, drops bool) *form {
	s.take("noComplete")
	expects, roles := s.take("expect_tx"), []role{dst(u64), pointer(where), src(u32)}
	roles = roles[:min(s.operands(), len(roles))]
	return acting(func(th *thread, in *instr) {
		before := th.changeBarrier(where, in, 1, func(b *memoryBarrierState) {
			arrivals, operand := 1, int(th.need(th.arg(in, 2), "the count"))
			if expects {
				b.bytes += operand
			} else if len(roles) > 2 {
				arrivals = operand
			}
			if b.pending -= arrivals; drops {
				b.expected -= arrivals
			}
		})
		th.set(in, 0, value{bits: before.pack()})
	}, roles...)
}

func testMemoryBarrier(s *spelling, where space) *form {
	byParity, roles := s.take("parity"), []role{dst(pred), pointer(where), src(u64), src(u32)}
	if byParity {
		roles[2] = src(u32)
	}
	return acting(func(th *thread, in *instr) {
		if th.givesWay() {
			return
		}
		now, phase := th.changeBarrier(where, in, 1, func(*memoryBarrierState) {}), th.need(th.arg(in, 2), "the phase")
		if !byParity {
			phase = uint64(unpackBarrier(phase).phase)
		}
		th.set(in, 0, value{bits: truth(uint64(now.phase)%2 != phase%2)})
	}, roles[:min(max(s.operands(), 3), len(roles))]...)
}
