package bitcode

import (
	"fmt"

	"github.com/ptxc/ptxc/internal/diag"
)

// A fault says why the input cannot be read. It is raised with panic, and given its place by catch.
type fault string

func (f fault) Error() string { return string(f) }

func refuse(format string, args ...any) fault { return fault(fmt.Sprintf(format, args...)) }

func damaged(format string, args ...any) fault { return "damaged bitcode: " + refuse(format, args...) }

// check raises err, if there is one, as a fault.
func check(err error) {
	if err != nil {
		panic(fault(err.Error()))
	}
}

func must[T any](result T, err error) T {
	check(err)
	return result
}

// catch, when deferred, stores in err what was raised. A fault gets the place that at gives it.
func catch(err *error, at func(message string) *diag.Diagnostic) {
	switch raised := recover().(type) {
	case nil:
	case fault:
		*err = at(string(raised))
	case *diag.Diagnostic:
		*err = raised
	default:
		*err = diag.Fault(at(fmt.Sprint("reading: ", raised)))
	}
}

// element returns entry id of a table of the things called what.
func element[T any](table []T, id uint64, what string) *T {
	if id >= uint64(len(table)) {
		panic(damaged("there is no %s number %d", what, id))
	}
	return &table[id]
}
