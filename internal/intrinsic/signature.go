package intrinsic

import (
	"strings"

	"github.com/ptxc/ptxc/ir"
)

// A Signature has a letter for the result of an intrinsic and, in brackets, one for each operand, as in "F(FF)".
// All capitals stand for the same type, the subject:
//
//	T  anything        V  a vector        I  integers        F  floats          P  pointers
//
// These go with the subject:
//
//	e  its element     v  a vector of its element, of any length
//	m  i1 for each lane; likewise n for integers, f for floats and q for pointers
//	k  one integer, or one for each lane
//	s  { subject, subject }               o  { subject, m }                     x  { subject, n }
//
// These stand alone:
//
//	i  an integer      c  a constant one  l  i64             t  i1              b  a constant i1
//	p  a pointer       -  void            *  anything        .  any further operands
type Signature string

// Accepts reports whether a call with the given result and operands has the signature.
func (s Signature) Accepts(f *ir.Body, result ir.Type, args []ir.Value) bool {
	params, isOpen := strings.CutSuffix(string(s[len("r("):len(s)-len(")")]), ".")
	if len(args) < len(params) || len(args) > len(params) && !isOpen {
		return false
	}
	subject := result
	for i := range len(params) {
		if 'A' <= params[i] && params[i] <= 'Z' {
			subject = f.Type(args[i])
			break
		}
	}
	for i := range len(params) {
		if !matches(params[i], f.Type(args[i]), subject) {
			return false
		}
		if _, isConstant := f.Uint(args[i]); !isConstant && (params[i] == 'c' || params[i] == 'b') {
			return false
		}
	}
	return matches(s[0], result, subject)
}

func matches(letter byte, t, subject ir.Type) bool {
	lane := t.Scalar()
	switch letter {
	case 'T':
		return t == subject
	case 'V':
		return t == subject && t.IsVector()
	case 'I':
		return t == subject && lane.IsInt()
	case 'F':
		return t == subject && lane.IsFloat()
	case 'P':
		return t == subject && lane.IsPointer()
	case 'e':
		return subject.IsVector() && t == subject.Elem()
	case 'v':
		return subject.IsVector() && t.IsVector() && lane == subject.Elem()
	case 'm':
		return t == subject.WithScalar(ir.I1)
	case 'n':
		return lane.IsInt() && t == subject.WithScalar(lane)
	case 'f':
		return lane.IsFloat() && t == subject.WithScalar(lane)
	case 'q':
		return lane.IsPointer() && t == subject.WithScalar(lane)
	case 'k':
		return t.IsInt() || matches('n', t, subject)
	case 's':
		return isPair(t, subject, 'T')
	case 'o':
		return isPair(t, subject, 'm')
	case 'x':
		return isPair(t, subject, 'n')
	case 'i', 'c':
		return t.IsInt()
	case 'l':
		return t == ir.I64
	case 't', 'b':
		return t == ir.I1
	case 'p':
		return t.IsPointer()
	case '-':
		return t == ir.Void
	}
	return letter == '*'
}

// isPair reports whether t is a struct of the subject and what the letter stands for.
func isPair(t, subject ir.Type, second byte) bool {
	return t.Kind() == ir.StructKind && !t.IsPacked() && t.Len() == 2 &&
		t.Member(0) == subject && matches(second, t.Member(1), subject)
}
