package ptxsim

import "slices"

// A thread is the state of one thread of the running block.
type thread struct {
	launch  *launch
	index   int // in the block
	status  status
	frame           // of the running function
	callers []frame // the kernel first
	storage

	gaveWay    bool   // others have had their turn before the next instruction
	waitsAt    *instr // a warp operation or a barrier
	members    uint32 // the lanes that it waits for
	copies     []pendingCopy
	copyGroups int
}

// storage is the memory of a thread, which passes to another when it ends.
type storage struct {
	values []value // the slots of all its frames
	stack  region
}

type status uint8

const (
	running status = iota
	ready
	meeting    // it waits for the members of a warp operation
	converging // it waits for whichever lanes come
	atBarrier
	exited
)

// A frame is one call of a function.
type frame struct {
	f         *function
	pc        int
	slots     []value
	firstSlot int // in values
	base      int // of its variables in the stack
}

// A callSite has the parameters of a call.
type callSite struct {
	args     []*symbol
	result   *symbol
	isDirect bool
}

func (th *thread) arg(in *instr, i int) value { return th.slots[in.args[i]] }

func (th *thread) set(in *instr, i int, v value) { th.slots[in.args[i]] = v.masked(in.mask) }

// need returns the bits of a value that must be defined.
func (th *thread) need(v value, what string) uint64 {
	if v.undefined != 0 && !th.launch.AllowUndefined {
		failUndefined(what)
	}
	return v.bits
}

func failUndefined(what string) { failf("%s depends on an undefined value", what) }

func (f *form) apply(a, b, c value) value {
	v := value{bits: f.compute(a.bits, b.bits, c.bits)}
	if a.undefined|b.undefined|c.undefined != 0 {
		v.undefined = f.spread(a, b, c)
	}
	return v
}

// run executes instructions until the thread waits, gives way or ends.
func (th *thread) run() {
	l := th.launch
	l.current, th.status = th, running
	for th.status == running {
		in, slots := &th.f.code[th.pc], th.slots
		th.pc++
		if l.steps--; l.steps < 0 {
			failf("the kernel has not ended within its limit of steps")
		}
		if in.guard != zeroSlot && (th.need(slots[in.guard], "the guard") == 0) != in.negated {
			continue
		}
		if in.compute == nil {
			in.act(th, in)
			continue
		}
		args := in.args[:4]
		a, b, c := slots[args[1]], slots[args[2]], slots[args[3]]
		result := value{bits: in.compute(a.bits, b.bits, c.bits) & in.mask}
		if a.undefined|b.undefined|c.undefined != 0 {
			result.undefined = in.spread(a, b, c) & in.mask
		}
		slots[args[0]] = result
	}
}

// givesWay lets the other threads run before the current instruction, which is then tried again.
func (th *thread) givesWay() bool {
	if th.gaveWay = !th.gaveWay; th.gaveWay {
		th.pc--
		th.status = ready
	}
	return th.gaveWay
}

// enter starts a frame above the current one.
func (th *thread) enter(f *function) {
	const deepest, leastAlign = 1 << 14, 16
	if len(th.callers) > deepest {
		failf("the calls are nested too deeply")
	}
	first := len(th.values)
	th.values = append(th.values, f.slots...)
	// Twice the alignment keeps each variable at an odd multiple of its own.
	base := int(alignUp(uint64(len(th.stack.data)), 2*max(f.frame.align, leastAlign)))
	th.stack.assign(base, &f.frame)
	th.frame = frame{f: f, slots: th.values[first:], firstSlot: first, base: base}
	for _, a := range f.frameAddresses {
		th.slots[a.slot].bits = localBase + uint64(base) + a.offset + truth(a.outgoing)*f.outgoing
	}
}

// offsetOf returns where a parameter is in the stack.
func (f *frame) offsetOf(s *symbol) int {
	return f.base + int(s.address+truth(s.outgoing)*f.f.outgoing)
}

var (
	branchForm = acting(func(th *thread, in *instr) { th.pc = in.targets[0] })

	indexedBranchForm = acting(func(th *thread, in *instr) {
		index := th.need(th.arg(in, 0), "the index")
		if index >= uint64(len(in.targets)) {
			failf("the index %d is past the end of the table", index)
		}
		th.pc = in.targets[index]
	})

	// forgetForm stands for the declaration of a call's parameter, whose size is the instruction's offset.
	forgetForm = acting(func(th *thread, in *instr) { th.stack.forget(int(th.arg(in, 0).bits-localBase), int(in.offset)) })

	callForm = acting((*thread).call)
)

func (th *thread) call(in *instr) {
	address := th.need(th.arg(in, 0), "the callee")
	index := (address - functionBase) / functionAlign
	if index >= uint64(len(th.launch.functions)) || address%functionAlign != 0 {
		failf("%#x is not the address of a function", address)
	}
	callee, site := th.launch.functions[index], in.call
	site.mustSuit(callee)
	if callee.code == nil {
		th.systemCall(callee.name, site)
		return
	}
	caller := th.frame
	th.callers = append(th.callers, caller)
	th.enter(callee)
	for i, arg := range site.args[:min(len(site.args), len(callee.params))] {
		p := callee.params[i]
		th.stack.copy(th.offsetOf(p), &th.stack, caller.offsetOf(arg), min(p.Size, arg.Size))
	}
}

// mustSuit checks a call against its callee. Through a pointer, only parameters of the same size must agree.
func (site *callSite) mustSuit(callee *function) {
	agree := func(given, wanted *symbol) bool {
		if given == nil || wanted == nil {
			return given == wanted || !site.isDirect
		}
		return given.Param == wanted.Param || !site.isDirect && (given.Size != wanted.Size || given.IsArray != wanted.IsArray)
	}
	switch {
	case callee.isKernel:
		failf("the kernel %s is called", callee.name)
	case !site.isDirect && len(site.args) != len(callee.params):
	case !slices.EqualFunc(site.args, callee.params, agree) || !agree(site.result, callee.result):
		failf("the call disagrees with the parameters or the result of %s", callee.name)
	}
}

func (th *thread) ret(*instr) {
	if len(th.callers) == 0 {
		th.status = exited
		return
	}
	callee, last := th.frame, len(th.callers)-1
	th.frame, th.callers = th.callers[last], th.callers[:last]
	th.values = th.values[:callee.firstSlot]
	th.slots = th.values[th.firstSlot:]
	if to, from := th.f.code[th.pc-1].call.result, callee.f.result; to != nil && from != nil {
		th.stack.copy(th.offsetOf(to), &th.stack, callee.offsetOf(from), min(to.Size, from.Size))
	}
	th.stack.resize(callee.base)
}

// leave decodes ret, exit, trap and brkpt.
func leave(s *spelling) *form {
	switch s.name {
	case "ret":
		s.take("uni")
		return acting((*thread).ret)
	case "exit":
		return acting(func(th *thread, _ *instr) { th.status = exited })
	case "brkpt":
		return acting((*thread).breakpoint)
	}
	return failing("the kernel traps")
}

// stackOperation decodes alloca, stacksave and stackrestore.
func stackOperation(s *spelling) *form {
	t := s.scalar()
	switch s.name {
	case "stacksave":
		return acting(func(th *thread, in *instr) { th.set(in, 0, value{bits: th.stack.end()}) }, dst(t))
	case "stackrestore":
		return acting(func(th *thread, in *instr) {
			size := int(th.need(th.arg(in, 0), "the stack pointer") - localBase)
			if size < th.base+len(th.f.frame.data) || size > len(th.stack.data) {
				failf("the stack pointer was not saved in this frame")
			}
			th.stack.resize(size)
		}, src(t))
	}
	return acting(func(th *thread, in *instr) {
		const leastAlign = 8
		size, align := th.need(th.arg(in, 1), "the size"), max(th.arg(in, 2).bits, leastAlign)
		th.set(in, 0, value{bits: th.stack.allocate(int(size), int(align))})
	}, []role{dst(t), src(t), src(u32)}[:min(max(s.operands(), 2), 3)]...)
}
