package nvvm

import (
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/ir"
)

// A Form is an intrinsic with a range of immediate operands that all need the same of the target.
type Form struct {
	Need       Need
	Withdrawal *Withdrawal // or nil
	params     []param
	template   string
}

// firstMisfit returns the position of the first immediate of the call v that the form does not take, or -1.
func (form *Form) firstMisfit(f *ir.Body, v ir.Value) int {
	for i, p := range form.params {
		if p.values.step == 0 {
			continue
		}
		if n, ok := f.Uint(f.Arg(v, i)); !ok || !p.values.contains(n) {
			return i
		}
	}
	return -1
}

// Spell returns the template that the PTX writer fills in for the call v. The writer's markers start with "$".
// Those that Spell itself resolves are:
//
//	?N         the value of the immediate N, or the width of the pointer N
//	?N(a|b|c)  the choice that the immediate N counts off, from 0
func (form *Form) Spell(f *ir.Body, v ir.Value, layout *datalayout.Layout) string {
	before, text, more := strings.Cut(form.template, "?")
	if !more {
		return before
	}
	out := append(make([]byte, 0, len(form.template)), before...)
	for more {
		rest := strings.TrimLeft(text, "0123456789")
		arg := f.Arg(v, int(number(text[:len(text)-len(rest)], 0)))
		n, _ := f.Uint(arg)
		if t := f.Type(arg); t.IsPointer() {
			n = uint64(layout.Bits(t))
		}
		if list, ok := strings.CutPrefix(rest, "("); ok {
			list, rest, _ = strings.Cut(list, ")")
			out = append(out, strings.Split(list, "|")[n]...)
		} else {
			out = strconv.AppendUint(out, n, 10)
		}
		before, text, more = strings.Cut(rest, "?")
		out = append(out, before...)
	}
	return string(out)
}

// An operandList builds a signature and the matching pieces of a template.
type operandList struct {
	results string
	params  []string
}

func (o *operandList) signature() string { return o.results + " = " + strings.Join(o.params, " ") }

// next adds a parameter and returns its position.
func (o *operandList) next(typ string) string {
	o.params = append(o.params, typ)
	return strconv.Itoa(len(o.params) - 1)
}

func (o *operandList) address(typ string) string { return "$m" + o.next(typ) }
func (o *operandList) value(typ string) string   { return "$r" + o.next(typ) }

// values adds n parameters.
func (o *operandList) values(typ string, n int) []string {
	list := make([]string, n)
	for i := range list {
		list[i] = o.value(typ)
	}
	return list
}

// lanes adds one parameter of n 32-bit lanes, and returns its registers.
func (o *operandList) lanes(n int) string {
	if n == 1 {
		return vector(o.values("i32", 1))
	}
	return numbered("$"+o.next("v"+strconv.Itoa(n)+"i32")+".", n)
}

// choice adds an immediate with the given type and values, and returns the marker that chooses from list by it.
func (o *operandList) choice(typ, list string) string { return choose(o.next(typ), list) }

func choose(position, list string) string { return "?" + position + "(" + list + ")" }

// returns makes the result n values of one type, and returns their registers.
func (o *operandList) returns(typ string, n int) string {
	o.results = typ + "*" + strconv.Itoa(n)
	return numbered("$d", n)
}

func numbered(marker string, n int) string {
	list := make([]string, n)
	for i := range list {
		list[i] = marker + strconv.Itoa(i)
	}
	return vector(list)
}

func vector(list []string) string { return "{" + strings.Join(list, ", ") + "}" }

func instruction(opcode string, operands ...string) string {
	return opcode + " " + strings.Join(operands, ", ")
}
