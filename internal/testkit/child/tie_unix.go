//go:build unix

package child

import (
	"context"
	"os/exec"
	"syscall"
)

// tie puts cmd in the process group of a shell that kills the group when its standard input ends. Only this process
// holds the other end of that pipe, so the system closes it however this process dies.
func tie(ctx context.Context, cmd *exec.Cmd) error {
	watchdog := exec.Command("/bin/sh", "-c", "read line; kill -s KILL 0")
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	pipe, err := watchdog.StdinPipe()
	if err != nil {
		return err
	}
	if err := watchdog.Start(); err != nil {
		return err
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: watchdog.Process.Pid}
	context.AfterFunc(ctx, func() {
		pipe.Close()
		watchdog.Wait()
	})
	return nil
}
