//go:build !linux

package files

import (
	"io/fs"
	"os"
)

func open(path string, flag int, mode fs.FileMode) (*os.File, error) {
	return os.OpenFile(path, flag, mode)
}

func checkWritable(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return file.Close()
}

// replace moves a file over an existing one.
func replace(from, to string) error { return os.Rename(from, to) }
