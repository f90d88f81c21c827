package nvvm

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/ir"
)

type signature struct {
	results []ir.Type
	params  []param
}

type param struct {
	typ      ir.Type
	readOnly bool
	register bool
	values   interval // of an immediate; zero for any other operand
}

// An interval holds the multiples of step from min to max.
type interval struct{ min, max, step uint64 }

func (r interval) contains(n uint64) bool { return r.min <= n && n <= r.max && n%r.step == 0 }

func (r interval) String() string {
	switch {
	case r.max == math.MaxUint64:
		return "a constant"
	case r.min == r.max:
		return fmt.Sprintf("the constant %d", r.min)
	case r.step > 1:
		return fmt.Sprintf("a constant multiple of %d from %d to %d", r.step, r.min, r.max)
	}
	return fmt.Sprintf("a constant from %d to %d", r.min, r.max)
}

// parseSignature reads "results = parameters", two lists of types. Several results make a struct.
//
//	f32*3          three floats
//	&p1            a pointer into space 1 that is only read through
//	%i32           an operand that stays in a register, since ptxas refuses some literals for it
//	i32:           an immediate
//	i32:24..256/8  an immediate from 24 to 256 that is a multiple of 8
func parseSignature(text string) signature {
	var sig signature
	results, params, _ := strings.Cut(text, "=")
	for _, result := range parseParams(results) {
		sig.results = append(sig.results, result.typ)
	}
	sig.params = parseParams(params)
	return sig
}

func parseParams(text string) []param {
	params := make([]param, 0, 4)
	for word := range strings.FieldsSeq(text) {
		var p param
		word, p.readOnly = strings.CutPrefix(word, "&")
		word, p.register = strings.CutPrefix(word, "%")
		word, count, _ := strings.Cut(word, "*")
		word, values, immediate := strings.Cut(word, ":")
		if immediate {
			values, step, _ := strings.Cut(values, "/")
			low, high, _ := strings.Cut(values, "..")
			p.values = interval{number(low, 0), number(high, number(low, math.MaxUint64)), number(step, 1)}
		}
		var ok bool
		if p.typ, ok = parseType(word); !ok {
			panic("nvvm: a row names the unknown type " + word)
		}
		for range number(count, 1) {
			params = append(params, p)
		}
	}
	return params
}

// number reads a decimal from the table, where it may be left out.
func number(text string, absent uint64) uint64 {
	if text == "" {
		return absent
	}
	n, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		panic(err)
	}
	return n
}

// parseType reads a type as LLVM mangles it, or as PTX names it.
func parseType(word string) (ir.Type, bool) {
	switch word {
	case "f16":
		return ir.Half, true
	case "bf16":
		return ir.BFloat, true
	case "f32":
		return ir.Float, true
	case "f64":
		return ir.Double, true
	case "f16x2":
		return ir.Vector(2, ir.Half), true
	case "bf16x2":
		return ir.Vector(2, ir.BFloat), true
	case "":
		return ir.Void, false
	}
	rest := strings.TrimLeft(word[1:], "0123456789")
	n, err := strconv.ParseUint(word[1:len(word)-len(rest)], 10, 8)
	switch {
	case err != nil:
	case word[0] == 'v' && rest != "" && rest[0] != 'v':
		lane, ok := parseType(rest)
		return ir.Vector(int(n), lane), ok
	case word[0] == 'p' && rest == "":
		return ir.Pointer(ir.Space(n)), true
	case strings.Contains("isub", word[:1]) && rest == "":
		return ir.Int(int(n)), true
	}
	return ir.Void, false
}

func (s signature) funcType() ir.Type {
	params := make([]ir.Type, len(s.params))
	for i, p := range s.params {
		params[i] = p.typ
	}
	switch len(s.results) {
	case 0:
		return ir.Func(ir.Void, params, false)
	case 1:
		return ir.Func(s.results[0], params, false)
	}
	return ir.Func(ir.Struct(false, s.results...), params, false)
}

func (s signature) accepts(t ir.Type) bool {
	var results []ir.Type
	switch result := t.Result(); {
	case result.Kind() == ir.StructKind && result.Len() > 0:
		results = result.Fields()
	case result != ir.Void:
		results = []ir.Type{result}
	}
	return !t.IsVariadic() && slices.EqualFunc(s.results, results, fits) &&
		slices.EqualFunc(s.params, t.Params(), func(p param, got ir.Type) bool { return fits(p.typ, got) })
}

// fits allows for the types that older LLVM used, which a register holds in the same way: integers for bfloat, and
// pointers to the block's shared memory for pointers to the cluster's.
func fits(want, got ir.Type) bool {
	switch want {
	case ir.BFloat:
		return got == want || got == ir.I16
	case ir.Vector(2, ir.BFloat):
		return got == want || got == ir.I32
	case ir.Pointer(7):
		return got == want || got == ir.Pointer(3)
	}
	return got == want
}

// attributes describes the pointer parameters. No intrinsic keeps a pointer, unless by returning it.
func (s signature) attributes() []ir.Param {
	if slices.ContainsFunc(s.results, ir.Type.IsPointer) {
		return nil
	}
	var attrs []ir.Param
	for i, p := range s.params {
		if !p.typ.IsPointer() {
			continue
		}
		attrs = append(attrs, make([]ir.Param, i+1-len(attrs))...)
		attrs[i].Attrs = ir.NoCapture
		if p.readOnly {
			attrs[i].Attrs |= ir.NoWrite
		}
	}
	return attrs
}

// operandList spells the results and then the operands, for a template that is only an opcode.
func (s signature) operandList() string {
	list := make([]string, 0, 8)
	if len(s.results) > 0 {
		list = append(list, "$d0")
	}
	for i, p := range s.params {
		marker := "$r" // PTX has no literals for the other types
		switch {
		case p.values.step != 0:
			marker = "?"
		case p.typ.IsPointer():
			marker = "$m"
		case p.typ.Bits() >= 32 && !p.register:
			marker = "$"
		}
		list = append(list, marker+strconv.Itoa(i))
	}
	if len(list) == 0 {
		return ""
	}
	return " " + strings.Join(list, ", ")
}
