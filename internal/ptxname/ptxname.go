// Package ptxname spells the names of IR as identifiers of PTX, for the writer and for those who look them up.
package ptxname

import (
	"fmt"
	"slices"
	"strings"
)

// Clash is added to a spelling that another global of the module has as its own name.
const Clash = "$"

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isNameByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '$'
}

// reservedWords look like identifiers, but ptxas does not take them for one.
var reservedWords = [...]string{"", "_", "$", "A7", "WARP_SZ", "function_name", "inlined_at"}

// Of spells a name as PTX allows. It depends on the name alone, so modules that are compiled apart agree.
func Of(name string) string {
	name = strings.TrimPrefix(name, "\x01") // LLVM's mark for "do not mangle"
	if slices.Contains(reservedWords[:], name) || isDigit(name[0]) {
		name = "_$" + name
	}
	legal := 0
	for legal < len(name) && isNameByte(name[legal]) {
		legal++
	}
	if legal == len(name) {
		return name
	}
	spelled := []byte(name[:legal])
	for _, c := range []byte(name[legal:]) {
		switch {
		case isNameByte(c):
			spelled = append(spelled, c)
		case c == '.':
			spelled = append(spelled, "_$_"...)
		default:
			spelled = fmt.Appendf(spelled, "$%02X", c)
		}
	}
	return string(spelled)
}
