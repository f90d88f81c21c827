package files

import (
	"bytes"
	"testing"
	"testing/iotest"
)

func TestReadStream(t *testing.T) {
	data := bytes.Repeat([]byte("0123456789"), 30_000) // several chunks
	var expected int
	got, err := readStream(iotest.HalfReader(bytes.NewReader(data)), len(data), func(size int) { expected = size })
	if err != nil || !bytes.Equal(got, data) || expected != len(data) {
		t.Errorf("read %d bytes, announced %d: %v", len(got), expected, err)
	}
	if _, err := readStream(bytes.NewReader(data), len(data)-1, nil); err == nil {
		t.Error("a stream past the limit is accepted")
	}
	if _, err := readStream(iotest.ErrReader(iotest.ErrTimeout), 1, nil); err != iotest.ErrTimeout {
		t.Errorf("a broken stream gives %v", err)
	}
}
