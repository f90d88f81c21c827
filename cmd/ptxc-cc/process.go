package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"
)

// An exitStatus is the failure of a tool, which has said what is wrong.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// signalled is what a shell adds to the number of a fatal signal.
const signalled = 128

func statusOf(state *os.ProcessState) exitStatus {
	if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
		return signalled + exitStatus(status.Signal())
	}
	return exitStatus(state.ExitCode())
}

// An interruption is a signal that ends the process once its temporary files are gone.
type interruption struct{ syscall.Signal }

func (i interruption) Error() string { return i.String() }

// delivery is ample time for a signal to reach a process.
const delivery = 100 * time.Millisecond

// interruptible returns a context that a fatal signal cancels, with an [interruption] as the cause.
func interruptible() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	caught := make(chan os.Signal, 1)
	for _, s := range [...]os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(caught, s)
		}
	}
	go func() { cancel(interruption{(<-caught).(syscall.Signal)}) }()
	return ctx
}

// raise ends the process by the signal itself where it can, since only that stops a shell's script too.
func (i interruption) raise() {
	signal.Reset()
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(i.Signal) == nil {
		time.Sleep(delivery)
	}
	os.Exit(signalled + int(i.Signal))
}

// command returns a process to which an interruption is passed on.
func command(ctx context.Context, words []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.WaitDelay = 5 * time.Second
	cmd.Cancel = func() error {
		// A terminal signals the tool as well, and a second signal would cut short its own cleaning up.
		time.Sleep(delivery)
		stop, _ := errors.AsType[interruption](context.Cause(ctx))
		return cmd.Process.Signal(stop.Signal)
	}
	return cmd
}

// confine makes a process keep its temporary files with ours.
func (l *launch) confine(cmd *exec.Cmd) *exec.Cmd {
	cmd.Env = append(os.Environ(), "TMPDIR="+l.scratch, "TMP="+l.scratch)
	return cmd
}

// wait runs a process on our standard streams.
func wait(cmd *exec.Cmd) error {
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	err := cmd.Run()
	if _, failed := errors.AsType[*exec.ExitError](err); failed {
		return statusOf(cmd.ProcessState)
	}
	return err
}

// longestLine is a little under what Windows allows a command, which is the least of any system.
const longestLine = 32_000

// execute runs one of the driver's jobs.
func (l *launch) execute(ctx context.Context, j job) error {
	if l.isVerbose() {
		fmt.Fprintln(os.Stderr, j)
	}
	words := j
	if len(j.String()) > longestLine {
		name := filepath.Join(l.scratch, "arguments")
		if err := os.WriteFile(name, []byte(j[1:].String()), 0o666); err != nil {
			return err
		}
		words = job{j[0], "@" + name}
	}
	cmd := l.confine(command(ctx, words))
	err := wait(cmd)
	if status, failed := errors.AsType[exitStatus](err); failed && ctx.Err() == nil && !(j.isFrontEnd() && status == 1) {
		fmt.Fprintf(os.Stderr, "%s: error: %s failed (%v); -v shows its command\n", program, filepath.Base(j[0]), cmd.ProcessState)
	}
	return err
}
