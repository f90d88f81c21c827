package cmdline

import (
	"context"
	"errors"
	"os"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/internal/files"
)

// Run compiles the named files into the output, and prints the warnings. It tells expect the size of each file before
// it reads that.
func (c *Command) Run(names []string, outputName string, expect func(size int)) error {
	output, err := files.FindOutput(outputName)
	if err != nil {
		return err
	}
	read := func(name string) ([]byte, error) {
		data, info, err := files.Read(name, expect)
		if err == nil && output.Replaces(info) {
			return nil, UsageError("the output would overwrite the input %s", files.InputName(name))
		}
		return data, err
	}
	c.Options.Log = os.Stderr
	result, err := c.Compile(context.Background(), names, read)
	if err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		os.Stderr.WriteString(warning.Error() + "\n")
	}
	if c.Discard {
		return nil
	}
	return output.Write(result.Code)
}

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
