package cmdline

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/ptxc/ptxc/internal/files"
)

// Expand replaces each argument @FILE with the words of that file, which may name more such files. As in GCC and
// LLVM, the argument stays if there is no such file.
func Expand(args []string) ([]string, error) { return expand(args, nil) }

func expand(args, open []string) (expanded []string, err error) {
	for _, arg := range args {
		name, isFile := strings.CutPrefix(arg, "@")
		if !isFile {
			expanded = append(expanded, arg)
			continue
		}
		if slices.Contains(open, name) {
			return nil, UsageError("the response file %s includes itself", name)
		}
		words := []string{arg}
		text, _, err := files.Read(name, func(int) {})
		if err == nil {
			words, err = expand(Words(string(text)), append(open, name))
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		expanded = append(expanded, words...)
	}
	return expanded, nil
}

// Words splits text at white space. Single or double quotes keep a word together, and a backslash takes the next
// character as it is.
func Words(text string) (words []string) {
	var word []byte // nil between words
	var quote byte
	for i := 0; i < len(text); i++ {
		c := text[i]
		if quote == 0 && strings.IndexByte(" \t\r\n", c) >= 0 {
			if word != nil {
				words, word = append(words, string(word)), nil
			}
			continue
		}
		if word == nil {
			word = []byte{}
		}
		switch {
		case c == '\\' && i+1 < len(text):
			i++
			word = append(word, text[i])
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != 0 && c == quote:
			quote = 0
		default:
			word = append(word, c)
		}
	}
	if word != nil {
		words = append(words, string(word))
	}
	return words
}
