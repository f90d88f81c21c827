// Package trial states the values that a kernel or a function must give, in one line:
//
//	add(i32 2, i32 3) = i32 5
//	scale<<<1, 4>>>(f32 2, f32[0 1 2 3 -> 0 2 4 6])
//
// It checks such a line against PTX, in the interpreter or on a GPU. docs/contributing/testing.md has the syntax.
package trial

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/ptxc/ptxc/internal/testkit/ptxsim"
)

// A Trial is one launch of a kernel or one call of a function, and what must come of it.
type Trial struct {
	Name   string
	Config ptxsim.Config

	args   []argument
	result *data
}

// An argument is a value, or a buffer with its contents before and after.
type argument struct {
	data
	after *data // nil for a value
}

// An Entry is the kernel that runs a function or a kernel, with the signature of that. The kernel for a function takes
// one more argument, a buffer for the result.
type Entry struct {
	Kernel string
	ptxsim.Signature
}

// Launchable returns PTX with an entry for each of the names that it defines.
func Launchable(ptx []byte, names ...string) ([]byte, map[string]Entry, error) {
	module, err := ptxsim.Load(ptx)
	if err != nil {
		return nil, nil, err
	}
	entries := map[string]Entry{}
	ptx = slices.Clip(ptx)
	for _, name := range names {
		if signature, ok := module.Signature(name); signature.IsKernel {
			entries[name] = Entry{name, signature}
		} else if ok {
			entries[name], ptx = Entry{callerPrefix + name, signature}, append(ptx, caller(name, signature)...)
		}
	}
	return ptx, entries, nil
}

// Check runs the trial on ptx.
func (t *Trial) Check(machine Machine, ptx []byte) error {
	ptx, entries, err := Launchable(ptx, t.Name)
	kernel, signature := entries[t.Name].Kernel, entries[t.Name].Signature
	switch {
	case err != nil:
		return err
	case kernel == "":
		return fmt.Errorf("the PTX does not define %s", t.Name)
	case len(signature.Params) != len(t.args):
		return fmt.Errorf("%s takes %d arguments", t.Name, len(signature.Params))
	case t.result != nil && !t.result.fits(signature.Result.Size):
		return fmt.Errorf("the result of %s has %d bytes", t.Name, signature.Result.Size)
	}
	var args []ptxsim.Arg
	for i, a := range t.args {
		if a.after != nil {
			args = append(args, &ptxsim.Buffer{Data: slices.Clone(a.bytes)})
		} else if value, err := a.inSlot(signature.Params[i]); err != nil {
			return fmt.Errorf("argument %d: %w", i+1, err)
		} else {
			args = append(args, value)
		}
	}
	result := &ptxsim.Buffer{Data: make([]byte, max(signature.Result.Size, 1))}
	if !signature.IsKernel {
		args = append(args, result)
	}
	if err := machine(ptx, kernel, t.Config, args...); err != nil {
		return err
	}
	var errs []error
	for i, a := range t.args {
		if a.after != nil {
			errs = append(errs, a.after.compare(fmt.Sprint("argument ", i+1), args[i].(*ptxsim.Buffer)))
		}
	}
	if t.result != nil {
		errs = append(errs, t.result.compare("the result", result))
	}
	return errors.Join(errs...)
}

func (d *data) fits(size int) bool {
	return !slices.ContainsFunc(d.numbers, func(n number) bool { return 8*n.offset+n.bits > 8*size })
}

// inSlot returns the bytes of a parameter. A lone integer is extended to fill a scalar one.
func (d *data) inSlot(p ptxsim.Param) (ptxsim.Value, error) {
	missing := p.Size - len(d.bytes)
	switch {
	case missing == 0:
		return d.bytes, nil
	case missing < 0 || len(d.numbers) != 1 && !p.IsArray:
		return nil, fmt.Errorf("it has %d bytes, and the parameter %d", len(d.bytes), p.Size)
	case d.numbers[0].class == 'i' && int8(d.bytes[len(d.bytes)-1]) < 0:
		return slices.Concat(d.bytes, bytes.Repeat([]byte{0xFF}, missing)), nil
	}
	return slices.Concat(d.bytes, make([]byte, missing)), nil
}

const callerPrefix = "trial$"

// caller returns a kernel that passes its parameters to a function, and stores the result through one more.
func caller(callee string, s ptxsim.Signature) []byte {
	var head, body, args bytes.Buffer
	for i, p := range s.Params {
		fmt.Fprintf(&head, "%s, ", declare(p, fmt.Sprint("in", i)))
		fmt.Fprintf(&body, "%s;\n", declare(p, fmt.Sprint("arg", i)))
		copyParam(&body, p, fmt.Sprint("in", i), "param", fmt.Sprint("arg", i))
		fmt.Fprintf(&args, ", arg%d", i)
	}
	list := bytes.TrimPrefix(args.Bytes(), []byte(", "))
	if s.Result.Size == 0 {
		fmt.Fprintf(&body, "call %s, (%s);\n", callee, list)
	} else {
		fmt.Fprintf(&body, "%s;\ncall (returned), %s, (%s);\n", declare(s.Result, "returned"), callee, list)
		copyParam(&body, s.Result, "returned", "global", "%out")
	}
	return fmt.Appendf(nil, `
.visible .entry %s(%s.param .u64 result) {
.reg .b64 %%out, %%word;
ld.param.u64 %%out, [result];
cvta.to.global.u64 %%out, %%out;
{
%s}
ret;
}
`, callerPrefix+callee, &head, &body)
}

func declare(p ptxsim.Param, name string) string {
	if p.IsArray {
		return fmt.Sprintf(".param .align %d .b8 %s[%d]", p.Align, name, p.Size)
	}
	return fmt.Sprintf(".param .b%d %s", 8*p.Size, name)
}

func copyParam(out *bytes.Buffer, p ptxsim.Param, from, space, to string) {
	unit := min(p.Align, p.Size&-p.Size, 8)
	for at := 0; at < p.Size; at += unit {
		fmt.Fprintf(out, "ld.param.b%d %%word, [%s+%d];\n", 8*unit, from, at)
		fmt.Fprintf(out, "st.%s.b%d [%s+%d], %%word;\n", space, 8*unit, to, at)
	}
}
