package files

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
)

// An Output is a place to write to.
type Output struct {
	name     string      // as the user gave it
	path     string      // with symbolic links followed; empty for standard output
	existing fs.FileInfo // nil for a new file
	stream   bool        // a device, a pipe or an inherited descriptor, which cannot be replaced
}

// FindOutput works out where data written to name would go. It changes nothing.
func FindOutput(name string) (*Output, error) {
	o := &Output{name: name}
	if err := o.resolve(name); err != nil {
		return nil, o.failure(err)
	}
	return o, nil
}

func (o *Output) resolve(path string) error {
	const mostLinks = 40
	for range mostLinks {
		switch {
		case path == Standard || path == "/dev/stdout":
			return nil
		case IsDescriptor(path) || path == os.DevNull:
			o.path, o.stream = path, true
			return nil
		}
		info, err := os.Lstat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			o.path = path
			return nil
		case err != nil:
			return err
		case info.IsDir():
			return errors.New("it is a directory")
		case info.Mode()&fs.ModeSymlink == 0:
			o.path, o.existing, o.stream = path, info, !info.Mode().IsRegular()
			return nil
		}
		if path, err = follow(path); err != nil {
			return err
		}
	}
	return errors.New("too many levels of symbolic links")
}

// follow returns the path that a link names. It does not clean it, as ".." may come after another link.
func follow(link string) (string, error) {
	target, err := os.Readlink(link)
	if filepath.IsAbs(target) {
		return target, err
	}
	return beside(link, target), err
}

// beside returns the path of name in the directory that holds path.
func beside(path, name string) string {
	dir, _ := filepath.Split(path)
	return cmp.Or(dir, "./") + name
}

// Replaces reports whether writing would destroy the given file.
func (o *Output) Replaces(file fs.FileInfo) bool {
	return o.existing != nil && !o.stream && os.SameFile(o.existing, file)
}

// Write makes data the output's contents. A file gets all of it or stays as it was, even if the process is killed.
func (o *Output) Write(data []byte) (err error) {
	switch {
	case o.path == "":
		_, err = os.Stdout.Write(data)
	case o.stream:
		err = o.writeStream(data)
	default:
		err = o.writeFile(data)
	}
	if err != nil {
		return o.failure(err)
	}
	return nil
}

func (o *Output) writeStream(data []byte) error {
	file, err := open(o.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return cmp.Or(err, file.Close())
}

// writeFile fills a temporary file beside the output, and then gives it the output's name.
func (o *Output) writeFile(data []byte) (err error) {
	mode, install := fs.FileMode(0o666), os.Rename
	if o.existing != nil {
		if err := checkWritable(o.path); err != nil { // renaming asks only the directory for permission
			return err
		}
		mode, install = o.existing.Mode().Perm(), replace
	}
	temporary := beside(o.path, ".ptxc-"+strconv.FormatUint(rand.Uint64(), 36))
	file, err := open(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if _, err = file.Write(data); err == nil && o.existing != nil {
		file.Chmod(mode) // undoes the umask, on a file system that has modes
	}
	if err = cmp.Or(err, file.Close()); err == nil {
		err = install(temporary, o.path)
	}
	if err != nil {
		os.Remove(temporary)
	}
	return err
}

func (o *Output) failure(err error) error {
	name := o.name
	if name == Standard {
		name = "<stdout>"
	}
	return fmt.Errorf("cannot write %s: %w", name, cause(err))
}
