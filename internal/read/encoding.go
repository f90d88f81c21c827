package read

import (
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// decode returns the text without a byte-order mark, and in UTF-8 if the mark says UTF-16.
func decode(data []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return unsafe.String(unsafe.SliceData(text), len(text)), err
}
