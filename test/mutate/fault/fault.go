// Package fault switches on one of the faults that test/mutate has planted, and reports which of them a test reaches.
package fault

import (
	"fmt"
	"os"
	"sync"
	"time"
)

// The variables of the environment.
const (
	Active = "PTXC_FAULT"     // the ID of the fault to switch on
	Log    = "PTXC_FAULT_LOG" // the file to which [Reach] appends
)

// Reached is the format of a line that [Reach] writes.
const Reached = "=== FAULT %s\n"

var (
	active   = os.Getenv(Active)
	log, _   = os.OpenFile(os.Getenv(Log), os.O_WRONLY|os.O_APPEND, 0)
	mutex    sync.Mutex
	reported = map[string]time.Time{}
)

// On reports whether a fault is switched on.
func On(id string) bool { return id == active }

// Pick returns the value of a variable that holds a fault.
func Pick[T any](id string, wrong, right T) T {
	Reach(id)
	if On(id) {
		return wrong
	}
	return right
}

// Reach logs that the place of a fault was reached, but not more often than tests can start.
func Reach(id string) {
	if log == nil {
		return
	}
	mutex.Lock()
	defer mutex.Unlock()
	if time.Since(reported[id]) > time.Millisecond {
		reported[id] = time.Now()
		fmt.Fprintf(log, Reached, id)
	}
}
