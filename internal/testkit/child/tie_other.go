//go:build !unix

package child

import (
	"context"
	"os/exec"
)

func tie(context.Context, *exec.Cmd) error { return nil }
