// Package diag makes and prints the messages that users see: where, what, and what to try.
package diag

import (
	"errors"
	"fmt"
	"path"
	"runtime"
	"strings"
	"unicode"

	"github.com/ptxc/ptxc/ir"
)

// Severity says whose fault a diagnostic is, and whether compilation goes on.
type Severity uint8

const (
	Error    Severity = iota // the input cannot be compiled
	Warning                  // compilation goes on
	Usage                    // the options are wrong
	Internal                 // a fault of ptxc
)

var severityNames = [...]string{"error", "warning", "error", "internal error"}

// A Diagnostic is a message about a place. Line and column are worked out only when it is printed.
type Diagnostic struct {
	Severity Severity
	Source   *ir.Source
	Pos      ir.Pos // in the source's text, if it has any
	Within   string // the place in words, for a source without text
	Message  string
	Hint     string
	GoHint   string // stands for Hint, if that names a flag, when the compiler is called from Go
}

// At returns an error at a place in source, which may be nil.
func At(source *ir.Source, pos ir.Pos, format string, args ...any) *Diagnostic {
	return &Diagnostic{Source: source, Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// AtGlobal returns an error at the declaration of g.
func AtGlobal(g *ir.Global, format string, args ...any) *Diagnostic {
	source, pos := g.Source()
	d := At(source, pos, format, args...)
	d.Within = "@" + g.Name()
	return d
}

// AtValue returns an error at the instruction v of f, or at f's owner if v has no position.
func AtValue(f *ir.Body, v ir.Value, format string, args ...any) *Diagnostic {
	d := AtGlobal(f.Owner(), format, args...)
	if pos := f.Pos(v); pos != 0 && f.Op(v).IsInstruction() {
		d.Pos = pos
		if d.Source != nil && d.Source.Locate != nil {
			d.Within = fmt.Sprintf("%s (%s)", d.Source.Locate(pos), f.Op(v))
		} else {
			d.Within += fmt.Sprintf(", instruction %d (%s)", pos, f.Op(v))
		}
	}
	return d
}

// WithHint adds what to try.
func (d *Diagnostic) WithHint(format string, args ...any) *Diagnostic {
	d.Hint = fmt.Sprintf(format, args...)
	return d
}

// WithGoHint says what the hint does, but with the options of the Go API in place of flags.
func (d *Diagnostic) WithGoHint(format string, args ...any) *Diagnostic {
	d.GoHint = fmt.Sprintf(format, args...)
	return d
}

// WithSeverity changes the severity.
func (d *Diagnostic) WithSeverity(severity Severity) *Diagnostic {
	d.Severity = severity
	return d
}

// The errors that diagnostics of the severities Usage and Internal match.
var (
	ErrUsage    = errors.New("bad options")
	ErrInternal = errors.New("internal error")
)

// Is lets errors.Is tell whose fault d is.
func (d *Diagnostic) Is(target error) bool {
	return target == ErrUsage && d.Severity == Usage || target == ErrInternal && d.Severity == Internal
}

// LineColumn returns the place in the text, counted from 1, or zeros if there is none.
func (d *Diagnostic) LineColumn() (line, column int) {
	if d.Source == nil || d.Source.Text == "" || d.Pos == 0 {
		return 0, 0
	}
	before := d.Source.Text[:min(int(d.Pos)-1, len(d.Source.Text))]
	return strings.Count(before, "\n") + 1, len(before) - strings.LastIndexByte(before, '\n')
}

// Place spells where d points, as "file:line:column" if it can.
func (d *Diagnostic) Place() string {
	place := "ptxc"
	if d.Source != nil {
		place = d.Source.Name
	}
	if line, column := d.LineColumn(); line != 0 {
		return fmt.Sprintf("%s:%d:%d", place, line, column)
	}
	if d.Within != "" {
		return place + ": in " + d.Within
	}
	return place
}

func (d *Diagnostic) Error() string {
	text := printable(d.Place() + ": " + severityNames[d.Severity] + ": " + d.Message)
	if line, column := d.LineColumn(); line != 0 {
		text += "\n" + d.excerpt(column)
	}
	if d.Hint != "" {
		text += "\nhint: " + printable(d.Hint)
	}
	return text
}

// excerpt shows the line, or a window on a long one, with a caret under the column.
func (d *Diagnostic) excerpt(column int) string {
	const window = 120
	offset := min(int(d.Pos)-1, len(d.Source.Text))
	before := d.Source.Text[offset-column+1 : offset]
	after, _, _ := strings.Cut(d.Source.Text[offset:], "\n")
	if len(before) > window {
		before = "..." + before[len(before)-window:]
	}
	if after = strings.TrimSuffix(after, "\r"); len(after) > window {
		after = after[:window] + "..."
	}
	before = printable(before)
	indent := strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, before)
	return before + printable(after) + "\n" + indent + "^"
}

// printable keeps control characters of the input away from the terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// Catch, when deferred, stores in err a diagnostic that was raised with panic. Deeply nested code reports bad input
// that way. Any other panic goes on.
func Catch(err *error) {
	switch raised := recover().(type) {
	case nil:
	case *Diagnostic:
		*err = raised
	default:
		panic(raised)
	}
}

// Fault marks d as a fault of ptxc. Called while a panic is being recovered, it notes where that began.
func Fault(d *Diagnostic) *Diagnostic {
	var callers [32]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers[:])])
	var trail []string
	for panicked, more := false, true; more && len(trail) < 4; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if panicked && !strings.HasPrefix(frame.Function, "runtime.") {
			trail = append(trail, fmt.Sprintf("%s:%d", path.Base(frame.File), frame.Line))
		}
		panicked = panicked || frame.Function == "runtime.gopanic"
	}
	return d.WithSeverity(Internal).
		WithHint("this is a bug in ptxc (%s); please report it with the input", strings.Join(trail, ", "))
}
