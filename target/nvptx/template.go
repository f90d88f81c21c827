package nvptx

import (
	"strings"

	"github.com/ptxc/ptxc/ir"
)

// template writes the instructions for the intrinsic call v, one for each line of text. In text,
//
//	$dN   is register N of the result
//	$N    is operand N, as a register or an immediate
//	$rN   is operand N in a register
//	$N.K  is register K of operand N
//	$mN   is the pointer operand N as an address
//	$sN   is operand N by its name if it has one, or else in a register
//	$$    is a dollar sign
func (e *emitter) template(v ir.Value, text string) {
	results := e.defineAll(v)

	// An operand may need instructions of its own, which must come first.
	operands := e.templateOperands[:0]
	for rest := text; ; {
		_, after, found := strings.Cut(rest, "$")
		if !found {
			break
		}
		var ref reference
		if ref, rest = parseReference(after); ref.form != '$' {
			operands = append(operands, e.referent(v, ref, results))
		}
	}
	e.templateOperands = operands
	e.trace.tick()
	if strings.Contains(text, "\n") { // a later line may read what an earlier one has not yet finished with
		for _, result := range results {
			e.trace.touch(result)
		}
	}

	for line := range strings.SplitSeq(text, "\n") {
		e.trace.tick()
		e.write("\t")
		for rest, found := line, true; found; {
			var before string
			before, rest, found = strings.Cut(rest, "$")
			if e.write(before); !found {
				break
			}
			var ref reference
			if ref, rest = parseReference(rest); ref.form == '$' {
				e.write("$")
			} else {
				e.writeOperand(operands[0])
				operands = operands[1:]
			}
		}
		if line != "{" && line != "}" {
			e.write(";")
		}
		e.write("\n")
	}
	for _, result := range results {
		e.trace.touch(result)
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

func (e *emitter) referent(v ir.Value, ref reference, results []operand) operand {
	if ref.form == 'd' {
		return results[ref.index]
	}
	arg := e.f.Arg(v, ref.index)
	switch t := e.f.Type(arg); {
	case ref.form == 'm':
		return e.address(arg)
	case ref.form == 's' && e.raw(arg).isSymbol() && e.raw(arg).n == 0:
		return e.raw(arg)
	case ref.form == 'r' || ref.form == 's':
		return e.inRegister(e.parts(arg)[ref.part])
	case t.Scalar().IsFloat():
		return e.floatValue(arg)
	case t.IsInt() && e.raw(arg).isImmediate() && t != ir.I1:
		return e.raw(arg)
	}
	return e.value(arg)
}
