package cmdline

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/internal/diag"
)

// Main calls run with the process's arguments. An error or a panic becomes a message and an exit status.
func Main(program string, run func(args []string) error) {
	if err := guard(run, os.Args[1:]); err != nil {
		os.Stderr.WriteString(Describe(program, err) + "\n")
		os.Exit(ExitStatus(err))
	}
}

func guard(run func([]string) error, args []string) (err error) {
	defer func() {
		if raised := recover(); raised != nil {
			err = diag.Fault(diag.At(nil, 0, "%v", raised))
		}
	}()
	return run(args)
}

// A usageError is a mistake on the command line.
type usageError struct{ error }

func (usageError) Is(target error) bool { return target == ptxc.ErrOptions }

// UsageError returns an error that matches [ptxc.ErrOptions].
func UsageError(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// ExitStatus returns 0 for nil, 2 for bad usage, 3 for a fault of ptxc, and 1 for any other error.
func ExitStatus(err error) int {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, ptxc.ErrOptions):
		return 2
	case errors.Is(err, ptxc.ErrInternal):
		return 3
	}
	return 1
}

// Describe words an error for the user of the given program. Diagnostics already say where they come from.
func Describe(program string, err error) string {
	if d, ok := errors.AsType[*diag.Diagnostic](err); ok {
		return d.Error() // with flags in its hint, where the Go API names options
	}
	return program + ": error: " + err.Error()
}

// Version returns the version of the module that the program was built from.
func Version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "(unknown)"
	}
	return info.Main.Version + " (" + info.GoVersion + ")"
}
