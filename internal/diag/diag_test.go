package diag

import (
	"strings"
	"testing"

	"github.com/ptxc/ptxc/ir"
)

// caretAt returns an error at the ^ in text, which is taken out.
func caretAt(text string) *Diagnostic {
	return At(&ir.Source{Name: "in.ll", Text: strings.Replace(text, "^", "", 1)}, ir.Pos(strings.Index(text, "^")+1), "bad")
}

func TestError(t *testing.T) {
	long := strings.Repeat("x", 120)
	g := ir.NewModule(&ir.Source{Name: "in.bc"}).Add(ir.Function, "f", ir.Func(ir.Void, nil, false), 0)
	f := ir.NewBody(g)
	ret := f.AtEnd(f.NewBlock()).At(7).Op(ir.OpRet, ir.Void, 0)
	for want, d := range map[string]*Diagnostic{
		"ptxc: error: no 1":                             At(nil, 0, "no %d", 1),
		"ptxc: warning: no\nhint: try 2":                At(nil, 0, "no").WithSeverity(Warning).WithHint("try %d", 2),
		"in.ll:1:1: error: bad\nab\n^":                  caretAt("^ab\ncd"),
		"in.ll:2:3: error: bad\n\tcd\n\t ^":             caretAt("ab\r\n\tc^d\r\nef"),
		"in.ll:2:1: error: bad\n\n^":                    caretAt("ab\n^"),
		"in.ll:1:3: error: bad\néa\n ^":                 caretAt("é^a"),
		"in.ll:1:2: error: bad\n\uFFFD[2J\n ^":          caretAt("\x1B^[2J"),
		"in.bc: in @f: error: bad":                      AtGlobal(g, "bad"),
		"in.bc: in @f: error: constant":                 AtValue(f, f.Zero(ir.I8), "constant"),
		"in.bc: in @f, instruction 7 (ret): error: bad": AtValue(f, ret, "bad"),
		"in.ll:1:241: error: bad\n..." + long + long + "...\n" + strings.Repeat(" ", 123) + "^": caretAt(long + long + "^" + long + long),
	} {
		if got := d.Error(); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestCatch(t *testing.T) {
	raise := func(value any) (err error) {
		defer Catch(&err)
		panic(value)
	}
	if d := At(nil, 0, "bad"); raise(d) != d {
		t.Error("a diagnostic is not caught")
	}
	defer func() {
		if raised := recover(); raised != "other" {
			t.Errorf("another panic goes on as %v", raised)
		}
	}()
	t.Errorf("another panic is caught as %v", raise("other"))
}

func TestFaultNamesWhereThePanicBegan(t *testing.T) {
	defer func() {
		d := Fault(At(nil, 0, "%v", recover()))
		if d.Severity != Internal || !strings.Contains(d.Hint, "(diag_test.go:") {
			t.Errorf("got %v", d)
		}
	}()
	panic("broken")
}
