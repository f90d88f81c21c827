// A process this brief need not read its cgroup or watch the number of processors, nor name its mappings.
//go:debug containermaxprocs=0
//go:debug updatemaxprocs=0
//go:debug decoratemappings=0

package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// A heapBudget puts off the first garbage collection. Much of what a compilation allocates lives until the process
// ends, so collecting is wasted work until the heap outgrows what the size of the input explains.
type heapBudget struct {
	input int // bytes so far
}

const (
	defaultFirstGoal = 4 << 20 // where the runtime first collects; it scales with the GC percentage
	smallInput       = 5 << 10
	mediumInput      = 20 << 10 // below this, huge pages gain nothing and now and then double the time
	largeInput       = 1 << 20
	baseBudget       = 32 << 20
	budgetPerByte    = 3 // at 6, peak memory on a 16 MB module reaches that of llc
)

// expect makes room for compiling size more bytes of input.
func (h *heapBudget) expect(size int) {
	before := h.input
	// A small input is done before the first collection, and changing the percentage stops the world.
	if h.input += size; h.input < smallInput || os.Getenv("GOGC") != "" {
		return
	}
	budget := baseBudget + budgetPerByte*h.input
	debug.SetGCPercent(budget / (defaultFirstGoal / 100))
	if before < mediumInput && h.input >= mediumInput {
		skipToHugePages()
	}
	if before < largeInput && h.input >= largeInput {
		reserveHugePages(budget / 10 * 9)
		// The next collection finds this garbage, and later ones come at the usual pace.
		runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, 100)
	}
}

// growStack has the runtime enlarge the stack once, while there is next to nothing on it. To move a stack the runtime
// reads the tables of each function there, and those page faults would add 5% to the compile of a small kernel.
//
//go:noinline
func growStack(touch bool) {
	if touch {
		var frame [24 << 10]byte
		runtime.KeepAlive(&frame)
	}
}
