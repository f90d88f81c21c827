package isel

import (
	"strings"

	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// template emits the instructions for the intrinsic call v, one for each line of text. In text,
//
//	$dN   is register N of the result
//	$N    is operand N, as a register or an immediate
//	$rN   is operand N in a register
//	$N.K  is register K of operand N
//	$mN   is the pointer operand N as an address
//	$sN   is operand N by its name if it has one, or else in a register
//	$$    is a dollar sign
func (s *Selector) template(v ir.Value, text string) {
	results := s.defineAll(v)
	for line := range strings.SplitSeq(text, "\n") {
		switch line {
		case "{":
			s.emit(opcode{ptx.BeginScope})
		case "}":
			s.emit(opcode{ptx.EndScope})
		default:
			s.templateLine(v, line, results)
		}
	}
}

func (s *Selector) templateLine(v ir.Value, line string, results []operand) {
	op := ptx.Verbatim
	if strings.HasPrefix(line, "bar.") && !strings.HasPrefix(line, "bar.warp") {
		op, line = ptx.Bar, strings.TrimPrefix(line, "bar")
	}
	s.list = s.list[:0]
	for line != "" {
		before, after, found := strings.Cut(line, "$")
		if s.appendText(before); !found {
			break
		}
		var ref reference
		if ref, line = parseReference(after); ref.form == '$' {
			s.appendText("$")
		} else {
			s.list = append(s.list, s.referent(v, ref, results))
		}
	}
	s.emit(opcode{op}, s.list...)
}

func (s *Selector) appendText(text string) {
	if text != "" {
		s.list = append(s.list, s.code.NewText(text))
	}
}

type reference struct {
	form        byte // 'd', 'r', 'm', 's', '$', or 0
	index, part int
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// cutNumber reads the digits that text starts with. A huge number comes out as one that is merely too large.
func cutNumber(text string) (n int, rest string) {
	for ; text != "" && isDigit(text[0]); text = text[1:] {
		n = min(10*n+int(text[0]-'0'), 1<<24)
	}
	return n, text
}

func parseReference(text string) (ref reference, rest string) {
	if !isDigit(text[0]) {
		if ref.form, text = text[0], text[1:]; ref.form == '$' {
			return ref, text
		}
	}
	ref.index, text = cutNumber(text)
	if ref.form != 'd' && len(text) > 1 && text[0] == '.' && isDigit(text[1]) {
		ref.form = 'r'
		ref.part, text = cutNumber(text[1:])
	}
	return ref, text
}

func (s *Selector) referent(v ir.Value, ref reference, results []operand) operand {
	if ref.form == 'd' {
		return results[ref.index].With(ptx.Defined)
	}
	arg := s.f.Arg(v, ref.index)
	switch t := s.f.Type(arg); {
	case ref.form == 'm':
		return s.address(arg)
	case ref.form == 's' && s.raw(arg).IsSymbol() && s.raw(arg).N == 0:
		return s.raw(arg)
	case ref.form == 'r' || ref.form == 's':
		return s.inRegister(s.parts(arg)[ref.part])
	case t.Scalar().IsFloat():
		return s.floatValue(arg)
	case t.IsInt() && s.raw(arg).IsImmediate() && t != ir.I1:
		return s.raw(arg)
	}
	return s.value(arg)
}
