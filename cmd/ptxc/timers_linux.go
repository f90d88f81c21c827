package main

import (
	"syscall"
	"time"
)

// setTimerSlack lets the kernel wake each thread of the process that much later than it asked. 0 is the default.
// In a build with cgo it does nothing.
func setTimerSlack(slack time.Duration) {
	syscall.AllThreadsSyscall(syscall.SYS_PRCTL, syscall.PR_SET_TIMERSLACK, uintptr(slack), 0)
}
