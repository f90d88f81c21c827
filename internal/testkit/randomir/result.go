package randomir

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/ptxc/ptxc/internal/read"
	"github.com/ptxc/ptxc/internal/testkit/irsim"
)

// Result runs the program in the interpreter of IR, with the given byte in undef and in fresh memory. The program may
// also be one that has been lowered.
func (p Program) Result(junk byte) ([]byte, error) {
	module, err := read.Module("random.ll", []byte(p.IR), read.Options{Reader: read.Native, Jobs: 1})
	if err != nil {
		return nil, err
	}
	machine := irsim.Machine{Layout: irsim.NVPTX64(), Steps: 1e8, Junk: junk}
	data := make([]byte, BufferSize)
	buffer, hasPoison := machine.Buffer(data)
	if err := machine.Launch(module.Lookup("test").Body(), p.Threads, buffer); err != nil {
		return nil, err
	}
	if hasPoison(ResultSize) {
		return nil, errors.New("the result has poison")
	}
	return bytes.Clone(data[:ResultSize]), nil
}

// Compare names the words of want that differ in got. Each is the slot of some calls to @observe.
func Compare(got, want []byte) error {
	var words []int
	for i, b := range want {
		if i >= len(got) || got[i] != b {
			words = append(words, i/4)
		}
	}
	if len(words) > 0 {
		return fmt.Errorf("wrong words %v", slices.Compact(words))
	}
	return nil
}
