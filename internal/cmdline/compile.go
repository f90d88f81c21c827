package cmdline

import (
	"context"
	"errors"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/internal/files"
)

// Compile does what c asks with the named inputs. It gets the contents of each file from read.
// For -print-datalayout the result's code is the layout, as a line.
func (c *Command) Compile(
	ctx context.Context, names []string, read func(name string) ([]byte, error),
) (*ptxc.Result, error) {
	inputs, err := readAll(names, read)
	if err != nil {
		return nil, err
	}
	options := c.Options
	if c.PrintLayout {
		layout, err := ptxc.DataLayout(options, inputs...)
		return &ptxc.Result{Code: []byte(layout + "\n")}, err
	}
	if options.Libraries, err = c.loadLibraries(read); err != nil {
		return nil, err
	}
	result, err := ptxc.Compile(ctx, options, inputs...)
	if err != nil {
		return nil, err
	}
	for i, warning := range result.Warnings {
		result.Warnings[i] = errors.Unwrap(warning) // whose hint names flags
	}
	return result, nil
}

func (c *Command) loadLibraries(read func(string) ([]byte, error)) ([]*ptxc.Library, error) {
	names := c.Links
	if c.Libdevice {
		path, err := ptxc.FindLibdevice()
		if err != nil {
			return nil, err
		}
		names = append(names[:len(names):len(names)], path)
	}
	inputs, err := readAll(names, read)
	libraries := make([]*ptxc.Library, len(inputs))
	for i := 0; i < len(inputs) && err == nil; i++ {
		libraries[i], err = ptxc.LoadLibrary(inputs[i])
	}
	return libraries, err
}

func readAll(names []string, read func(string) ([]byte, error)) ([]ptxc.Input, error) {
	inputs := make([]ptxc.Input, len(names))
	for i, name := range names {
		data, err := read(name)
		if err != nil {
			return nil, err
		}
		inputs[i] = ptxc.Source(files.InputName(name), data)
	}
	return inputs, nil
}
