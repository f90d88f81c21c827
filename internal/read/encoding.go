package read

import (
	"bytes"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
)

// decode returns the text in UTF-8 without a byte-order mark. Only UTF-16 is copied.
func decode(data []byte) (string, error) {
	if bytes.HasPrefix(data, []byte("\xFF\xFE")) || bytes.HasPrefix(data, []byte("\xFE\xFF")) {
		var err error
		if data, err = unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Bytes(data); err != nil {
			return "", err
		}
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	return unsafe.String(unsafe.SliceData(data), len(data)), nil
}
