// Package files reads the inputs of a command and writes its output, in few system calls, and so that a failure never
// leaves a damaged file.
package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/ptxc/ptxc/internal/limit"
)

// Standard is the name that stands for standard input or output.
const Standard = "-"

// IsDescriptor reports whether name stands for a file that the process inherited, and not for a place in a directory.
func IsDescriptor(name string) bool {
	switch name {
	case Standard, "/dev/stdin", "/dev/stdout", "/dev/stderr":
		return true
	}
	return strings.HasPrefix(name, "/dev/fd/") || strings.HasPrefix(name, "/proc/self/fd/")
}

// Read returns the contents of a file, or of standard input, and which file it is. It tells expect the size before it
// allocates the contents.
func Read(name string, expect func(size int)) ([]byte, fs.FileInfo, error) {
	data, info, err := read(name, expect)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read %s: %w", InputName(name), cause(err))
	}
	return data, info, nil
}

// InputName returns what messages call an input.
func InputName(name string) string {
	if name == Standard {
		return "<stdin>"
	}
	return name
}

func read(name string, expect func(int)) (data []byte, info fs.FileInfo, err error) {
	file := os.Stdin
	if name != Standard {
		if file, err = open(name, os.O_RDONLY, 0); err != nil {
			return nil, nil, err
		}
		defer file.Close()
	}
	switch info, err = file.Stat(); {
	case err != nil:
		return nil, nil, err
	case info.IsDir():
		return nil, nil, errors.New("it is a directory")
	case info.Size() > limit.FileSize:
		return nil, nil, tooLarge()
	case info.Mode().IsRegular() && info.Size() > 0 && name != Standard:
		expect(int(info.Size()))
		data = make([]byte, info.Size())
		_, err = io.ReadFull(file, data)
		return data, info, err
	}
	data, err = readStream(file, limit.FileSize, expect)
	return data, info, err
}

// readStream reads to the end of r, which must come within most bytes. Unlike io.ReadAll it joins its chunks only
// once it knows that, so refusing an endless stream takes half the memory.
func readStream(r io.Reader, most int, expect func(int)) ([]byte, error) {
	var chunks [][]byte
	for size, total := 64<<10, 0; ; size = min(2*size, 4<<20) {
		chunk := make([]byte, size)
		n, err := io.ReadFull(r, chunk)
		chunks, total = append(chunks, chunk[:n]), total+n
		switch {
		case total > most:
			return nil, tooLarge()
		case err == io.EOF || err == io.ErrUnexpectedEOF:
			expect(total)
			return bytes.Join(chunks, nil), nil
		case err != nil:
			return nil, err
		}
	}
}

func tooLarge() error {
	return fmt.Errorf("it is past the limit on file size, %d MiB", limit.FileSize>>20)
}

// cause drops the operation and the path that package os puts in its errors: the path may be a temporary one.
func cause(err error) error {
	switch err := err.(type) {
	case *fs.PathError:
		return err.Err
	case *os.LinkError:
		return err.Err
	}
	return err
}
