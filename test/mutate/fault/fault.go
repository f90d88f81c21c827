// Package fault switches on one of the faults that test/mutate has planted, and reports which of them a test reaches.
package fault

import (
	"fmt"
	"os"
	"strconv"
	"sync"
	"time"
)

// The variables of the environment.
const (
	Active = "PTXC_FAULT"     // the number of the fault to switch on
	Log    = "PTXC_FAULT_LOG" // the file to which [Reach] appends
)

// Reached is the format of a line that [Reach] writes.
const Reached = "=== FAULT %d\n"

var (
	active, _ = strconv.Atoi(os.Getenv(Active))
	log, _    = os.OpenFile(os.Getenv(Log), os.O_WRONLY|os.O_APPEND, 0)
	mutex     sync.Mutex
	reported  = map[int]time.Time{}
)

// On reports whether fault n is switched on.
func On(n int) bool { return n == active }

// Pick returns the value of a variable that holds fault n.
func Pick[T any](n int, wrong, right T) T {
	Reach(n)
	if On(n) {
		return wrong
	}
	return right
}

// Reach logs that the place of fault n was reached, but not more often than tests can start.
func Reach(n int) {
	if log == nil {
		return
	}
	mutex.Lock()
	defer mutex.Unlock()
	if time.Since(reported[n]) > time.Millisecond {
		reported[n] = time.Now()
		fmt.Fprintf(log, Reached, n)
	}
}
