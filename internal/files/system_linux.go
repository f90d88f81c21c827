package files

import (
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// open is os.OpenFile without the eight system calls that it spends on offering the file to the network poller.
func open(path string, flag int, mode fs.FileMode) (*os.File, error) {
	for {
		fd, err := unix.Open(path, flag|unix.O_CLOEXEC, uint32(mode))
		if err == nil {
			return os.NewFile(uintptr(fd), path), nil
		}
		if err != unix.EINTR {
			return nil, err
		}
	}
}

func checkWritable(path string) error { return unix.Access(path, unix.W_OK) }

// replace moves a file over an existing one, in one atomic step. ext4 makes a plain rename of that kind start writing
// to the disk, which takes longer than compiling a small kernel; swapping the two does not.
func replace(from, to string) error {
	if unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_EXCHANGE) != nil {
		return os.Rename(from, to) // not every file system can swap
	}
	unix.Unlink(from) // the output is in place whether or not this works
	return nil
}
