package legalize

import (
	"strings"

	"github.com/ptxc/ptxc/ir"
)

// A signature has a letter for the result of an intrinsic, and one for each argument. All capitals stand for the same
// type, the subject:
//
//	V  a vector        I  integers        F  floats          P  pointers
//
// These go with the subject:
//
//	e  its element     v  a vector of its element, of any length
//	m  i1 for each lane; likewise n for integers, f for floats and q for pointers
//
// These stand alone:
//
//	i  an integer      c  a constant one  p  a pointer       -  void       *  anything
type signature string

func (s signature) accepts(f *ir.Body, result ir.Type, args []ir.Value) bool {
	if len(s) != 1+len(args) {
		return false
	}
	subject := result
	if i := strings.IndexAny(string(s), "VIFP"); i > 0 {
		subject = f.Type(args[i-1])
	}
	for i, arg := range args {
		if _, known := f.Uint(arg); !matches(s[i+1], f.Type(arg), subject) || s[i+1] == 'c' && !known {
			return false
		}
	}
	return matches(s[0], result, subject)
}

func matches(letter byte, t, subject ir.Type) bool {
	lane := t.Scalar()
	sameShape := subject.WithScalar(lane) == t
	switch letter {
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
		return sameShape && lane == ir.I1
	case 'n':
		return sameShape && lane.IsInt()
	case 'f':
		return sameShape && lane.IsFloat()
	case 'q':
		return sameShape && lane.IsPointer()
	case 'i', 'c':
		return t.IsInt()
	case 'p':
		return t.IsPointer()
	case '-':
		return t == ir.Void
	}
	return true
}
