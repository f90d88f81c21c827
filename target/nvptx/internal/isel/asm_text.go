package isel

import (
	"strings"

	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

// firstVariant keeps a of each $(a$|b$) in the text. PTX has one dialect, which counts as the first.
func (s *Selector) firstVariant(v ir.Value, text string) string {
	if !strings.Contains(text, "$(") {
		return text
	}
	const outside = -1
	var kept []byte
	variant := outside
	for text != "" {
		token := text[:1]
		if token == "$" {
			token = text[:min(2, len(text))]
		}
		switch text = text[len(token):]; {
		case token == "$(" && variant != outside:
			s.fail(v, "this inline assembly has variants within variants")
		case token == "$(", token == "$|" && variant != outside:
			variant++
		case token == "$)" && variant != outside:
			variant = outside
		case variant <= 0:
			kept = append(kept, token...)
		}
	}
	return string(kept)
}

// expandAsm lists the pieces of the text with $N, ${N}, ${N:modifier}, ${:uid} and the escapes filled in.
func (s *Selector) expandAsm(v ir.Value, text string, operands []asmOperand) {
	unique := s.newLabel()
	for {
		before, rest, found := strings.Cut(text, "$")
		if s.appendText(before); !found {
			return
		}
		var name, modifier string
		switch {
		case rest == "":
			s.fail(v, "this inline assembly ends in a lone $")
		case strings.IndexByte("$)|", rest[0]) >= 0:
			s.appendText(strings.Replace(rest[:1], ")", "}", 1))
			text = rest[1:]
			continue
		case rest[0] == '{':
			name, text, _ = strings.Cut(rest[1:], "}")
			name, modifier, _ = strings.Cut(name, ":")
		default:
			_, text = cutNumber(rest)
			name = rest[:len(rest)-len(text)]
		}
		index, junk := cutNumber(name)
		switch {
		case name == "" && modifier == "uid":
			s.list = append(s.list, ptx.Imm(b32, int64(unique.ID)))
		case name == "" && modifier == "comment":
			s.appendText("//")
		case name == "" || junk != "" || index >= len(operands):
			s.fail(v, "this inline assembly names an operand that it does not have; write $$ for a dollar sign")
		case modifier == "n" && operands[index].Kind == ptx.Integer:
			s.list = append(s.list, ptx.Imm(b64, -operands[index].N))
		default:
			s.list = append(s.list, operands[index].inText())
		}
	}
}
