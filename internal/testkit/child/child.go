// Package child starts processes that cannot outlive the one that starts them.
package child

import (
	"context"
	"os/exec"
)

// Command is like [exec.CommandContext]. On Unix, the program and all that it starts are killed when ctx is done or
// when this process ends, even by a signal or a test's timeout. The caller must see that ctx is done in the end.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	if cmd.Err == nil {
		cmd.Err = tie(ctx, cmd)
	}
	return cmd
}
