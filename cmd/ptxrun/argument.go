package main

import (
	"encoding/hex"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/gpu"
	"github.com/ptxc/ptxc/internal/cmdline"
)

// An argument is a word of the command line that stands for an argument of the kernel.
type argument struct {
	value gpu.Arg // for a buffer, set by upload

	// Only a buffer has these.
	element element
	length  int
	fill    func(i int) uint64 // gives the bits of each element; nil for zeros
	data    []byte             // made from fill, once the GPU has found room for the buffer
	buffer  *gpu.Buffer[byte]
}

func parseArguments(words []string) ([]*argument, error) {
	args := make([]*argument, len(words))
	for i, word := range words {
		args[i] = new(argument)
		if err := args[i].parse(word, rand.New(rand.NewPCG(uint64(i), 0))); err != nil {
			return nil, cmdline.UsageError("argument %d cannot be %q: %v", i+1, word, err)
		}
	}
	return args, nil
}

func (a *argument) parse(word string, random *rand.Rand) error {
	if name, rest, ok := strings.Cut(word, "["); ok {
		return a.parseBuffer(name, rest, random)
	}
	switch name, text, ok := strings.Cut(word, ":"); {
	case word == "null":
		return nil
	case !ok:
		return errors.New("use a form such as i32:5 or f32[1024]; -h lists them")
	case name == "bytes":
		data, err := hex.DecodeString(text)
		if a.value = gpu.Bytes(data); err != nil {
			return errors.New("use pairs of hexadecimal digits")
		}
		return nil
	case name == "local":
		var size int
		err := setCount(&size, 1)(text)
		a.value = gpu.Local(size)
		return err
	default:
		e, err := parseElement(name)
		if err != nil {
			return err
		}
		bits, err := e.parse(text)
		a.value = e.argument(bits)
		return err
	}
}

// parseBuffer reads "LENGTH]" and perhaps "=CONTENTS".
func (a *argument) parseBuffer(name, rest string, random *rand.Rand) (err error) {
	if a.element, err = parseElement(name); err != nil {
		return err
	}
	rest, contents, filled := strings.Cut(rest, "=")
	length, closed := strings.CutSuffix(rest, "]")
	var listed []uint64
	switch {
	case !filled:
	case contents == "iota":
		a.fill = a.element.fromIndex
	case contents == "random":
		a.fill = func(int) uint64 { return a.element.random(random) }
	default:
		for text := range strings.SplitSeq(contents, ",") {
			bits, err := a.element.parse(text)
			if listed = append(listed, bits); err != nil {
				return err
			}
		}
		a.fill = func(i int) uint64 { return listed[i%len(listed)] }
	}
	if length == "" && listed != nil {
		length = strconv.Itoa(len(listed))
	}
	n, err := strconv.ParseUint(length, 0, 48)
	if a.length = int(n); err != nil || !closed {
		return errors.New("the brackets must hold the length")
	}
	if len(listed) > a.length {
		return fmt.Errorf("%d numbers do not fit", len(listed))
	}
	return nil
}

// upload puts a fresh copy of a buffer on the GPU.
func (a *argument) upload(device *gpu.Device) (err error) {
	if a.element == (element{}) {
		return nil
	}
	if a.buffer != nil {
		if err := a.buffer.Free(); err != nil {
			return err
		}
	}
	if a.buffer, err = gpu.NewBuffer[byte](device, a.length*a.element.size()); err != nil {
		return err
	}
	a.value = a.buffer
	return a.buffer.Write(a.contents())
}

// contents returns the bytes that a buffer starts with, or none for zeros.
func (a *argument) contents() []byte {
	if a.fill != nil && a.data == nil {
		a.data = make([]byte, 0, a.length*a.element.size())
		for i := range a.length {
			a.data = a.element.append(a.data, a.fill(i))
		}
	}
	return a.data
}
