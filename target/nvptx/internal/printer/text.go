package printer

import (
	"strconv"

	"github.com/ptxc/ptxc/target/nvptx/internal/ptx"
)

func appendAll(out []byte, texts ...string) []byte {
	for _, text := range texts {
		out = append(out, text...)
	}
	return out
}

func appendWord(out []byte, w ptx.Word) []byte { return append(append(out, '.'), w.String()...) }

func appendExtent(out []byte, size uint64) []byte {
	return append(appendInt(append(out, '['), int64(size)), ']')
}

// appendInt is strconv.AppendInt with a short cut for register numbers, which make up most of the text.
func appendInt(out []byte, n int64) []byte {
	switch u := uint64(n); {
	case u < 10:
		return append(out, '0'+byte(u))
	case u < 100:
		return append(out, '0'+byte(u/10), '0'+byte(u%10))
	case u < 1000:
		return append(out, '0'+byte(u/100), '0'+byte(u/10%10), '0'+byte(u%10))
	}
	return strconv.AppendInt(out, n, 10)
}

func appendHex(out []byte, n uint64, digits int) []byte {
	for shift := 4 * (digits - 1); shift >= 0; shift -= 4 {
		out = append(out, "0123456789ABCDEF"[n>>shift&15])
	}
	return out
}
