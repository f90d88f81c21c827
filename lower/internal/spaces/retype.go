package spaces

import (
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// rewrite gives the pointers the spaces that were found, and casts one back where a user needs it generic.
func (s *inference) rewrite() {
	f := s.f
	s.starts = dense.Reset(s.starts, f.NumBlocks())
	for _, v := range s.derived {
		s.pointers[v].retyped = s.spaceOf(v) != nvptx.Generic
	}
	for v := range s.pointers {
		if s.pointers[v].retyped {
			f.SetType(ir.Value(v), ir.Pointer(s.pointers[v].space))
		}
	}
	casts := s.stack[:0]
	for v := range f.AllInstrs() {
		if int(v) >= len(s.pointers) { // one of our own casts
			continue
		}
		if s.castsToOwnSpace(v) {
			casts = append(casts, v, s.specific(f.Arg(v, 0), f.Type(v)))
		} else if answer, known := s.answerTest(v); known {
			casts = append(casts, v, f.Bool(answer))
		} else {
			s.rewriteOperands(v)
		}
	}
	for i := 0; i < len(casts); i += 2 {
		f.Replace(casts[i], casts[i+1])
	}
	s.stack = casts
}

// castsToOwnSpace reports whether v casts a generic pointer to the space that it is known to be in.
func (s *inference) castsToOwnSpace(v ir.Value) bool {
	if s.f.Op(v) != ir.OpAddrSpaceCast {
		return false
	}
	space := s.spaceOf(s.f.Arg(v, 0))
	return space != nvptx.Generic && space == s.f.Type(v).Space()
}

func (s *inference) answerTest(v ir.Value) (answer, known bool) {
	if s.f.Op(v) != ir.OpIntrinsic || s.f.NumArgs(v) != 1 {
		return false, false
	}
	return nvptx.AnswerSpaceTest(s.f, v, s.spaceOf(s.f.Arg(v, 0)))
}

func (s *inference) rewriteOperands(v ir.Value) {
	f, op := s.f, s.f.Op(v)
	if s.pointers[v].retyped && op != ir.OpAlloca {
		for i := range f.NumArgs(v) {
			switch arg := f.Arg(v, i); {
			case op == ir.OpPtrAdd && i == 1:
				f.SetArg(v, i, s.narrowOffset(v, arg))
			case f.Type(arg).IsPointer():
				f.SetArg(v, i, s.specific(arg, f.Type(v)))
			}
		}
		return
	}
	comparesInOneSpace := op == ir.OpICmp && s.spaceOf(f.Arg(v, 0)) == s.spaceOf(f.Arg(v, 1))
	for i := range f.NumArgs(v) {
		arg := f.Arg(v, i)
		switch space := s.spaceOf(arg); {
		case space == nvptx.Generic:
		case comparesInOneSpace && s.w.Layout.Bits(ir.Pointer(space)) == s.w.Layout.Bits(ir.Ptr),
			accessesThrough(f, v, i, space),
			op == ir.OpIntrinsic && i == 0 && nvptx.NarrowIntrinsic(s.w, f, v, space):
			f.SetArg(v, i, s.specific(arg, ir.Pointer(space)))
		case s.pointers[arg].retyped:
			f.SetArg(v, i, s.cast(arg, ir.Ptr))
		}
	}
}

func (s *inference) narrowOffset(v, offset ir.Value) ir.Value {
	f, t := s.f, s.w.Layout.IntPtr(s.f.Type(v))
	if n, constant := f.Int(offset); constant {
		return f.SignedConst(t, n)
	}
	return f.Before(v).Resize(ir.OpSExt, offset, t)
}

// accessesThrough reports whether operand i of v is an address that can as well be in the given space.
func accessesThrough(f *ir.Body, v ir.Value, i int, space ir.Space) bool {
	op := f.Op(v)
	if op == ir.OpLoad || i == 1 && (op == ir.OpMemCpy || op == ir.OpMemMove) {
		return true
	}
	return op.HasAccess() && i == 0 && space != nvptx.Const && space != nvptx.Param
}

// specific returns v as a pointer of type t.
func (s *inference) specific(v ir.Value, t ir.Type) ir.Value {
	switch {
	case s.spaceOf(v) == nvptx.Generic: // undefined
		return s.f.Undef(t)
	case s.pointers[v].retyped:
		return v
	}
	return s.cast(v, t)
}

// cast returns the cast of v to t, which is made once, right after v.
func (s *inference) cast(v ir.Value, t ir.Type) ir.Value {
	p := &s.pointers[v]
	if p.cast == ir.None {
		p.cast = s.after(v).Op(ir.OpAddrSpaceCast, t, 0, v)
	}
	return p.cast
}

// after returns a builder at the first place where v can be used.
func (s *inference) after(v ir.Value) ir.Builder {
	f, b := s.f, s.f.BlockOf(v)
	if f.Op(v) != ir.OpPhi {
		return f.Before(firstUse(f, v))
	}
	if s.starts[b] == ir.None {
		s.starts[b] = firstUse(f, v)
	}
	return f.Before(s.starts[b])
}
