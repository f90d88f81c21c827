package ptxc

import (
	"cmp"
	"errors"

	"github.com/ptxc/ptxc/internal/diag"
)

// Errors other than these, and than that of a cancelled context, mean that the input cannot be compiled.
// They read "file:line:column: error: ...", with the line and a caret. Test for these with [errors.Is].
var (
	// ErrOptions marks an error in the [Options].
	ErrOptions = diag.ErrUsage
	// ErrInternal marks a fault of ptxc itself. The message names the function and the pass.
	ErrInternal = diag.ErrInternal
)

// An Error is an error or a warning of the compiler, in its parts. Get it with [errors.As].
type Error struct {
	File         string // the name of the input, or "" if the fault lies in none
	Line, Column int    // from 1, and the column in bytes; 0 for bitcode and for a module that was built in memory
	Within       string // the place in words, such as "@f, instruction 3 (add)", if there is no line
	Message      string
	Hint         string // what to try, or ""

	diagnostic *diag.Diagnostic
}

// Error gives the place, the message, the line with a caret under the column, and the hint.
func (e *Error) Error() string {
	var d diag.Diagnostic
	if e.diagnostic != nil {
		d = *e.diagnostic
	}
	d.Message, d.Hint = e.Message, e.Hint
	return d.Error()
}

// Unwrap returns the error as the commands word it, with flags in its hint where e has options.
func (e *Error) Unwrap() error {
	if e.diagnostic == nil {
		return nil
	}
	return e.diagnostic
}

func exported(d *diag.Diagnostic) *Error {
	e := &Error{Message: d.Message, Hint: cmp.Or(d.GoHint, d.Hint), diagnostic: d}
	if d.Source != nil {
		e.File = d.Source.Name
	}
	if e.Line, e.Column = d.LineColumn(); e.Line == 0 {
		e.Within = d.Within
	}
	return e
}

// contain, when deferred, keeps a panic of ours from reaching the host program, and makes a diagnostic an [Error].
func contain(err *error) {
	switch raised := recover().(type) {
	case nil:
	case *diag.Diagnostic:
		*err = raised
	default:
		*err = diag.Fault(diag.At(nil, 0, "%v", raised))
	}
	if d, ok := errors.AsType[*diag.Diagnostic](*err); ok {
		*err = exported(d)
	}
}

func badOption(format string, args ...any) *diag.Diagnostic {
	return diag.At(nil, 0, format, args...).WithSeverity(diag.Usage)
}
