package ptxc

import "github.com/ptxc/ptxc/internal/diag"

// Errors other than these, and than that of a cancelled context, mean that the input cannot be compiled.
// They read "file:line:column: error: ...", with the line and a caret. Test for these with [errors.Is].
var (
	// ErrOptions marks an error in the [Options].
	ErrOptions = diag.ErrUsage
	// ErrInternal marks a fault of ptxc itself. The message names the function and the pass.
	ErrInternal = diag.ErrInternal
)

// contain, when deferred, keeps a panic of ours from reaching the host program.
func contain(err *error) {
	switch raised := recover().(type) {
	case nil:
	case *diag.Diagnostic:
		*err = raised
	default:
		*err = diag.Fault(diag.At(nil, 0, "%v", raised))
	}
}

func badOption(format string, args ...any) *diag.Diagnostic {
	return diag.At(nil, 0, format, args...).WithSeverity(diag.Usage)
}
