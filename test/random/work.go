package main

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/gpu"
	"github.com/ptxc/ptxc/internal/testkit/randomir"
)

// work is the main function of a worker. It answers each job on its input with a verdict.
func work([]string) error {
	device, err := gpu.Open(gpu.CUDA, 0)
	if err != nil {
		return err
	}
	jobs, verdicts := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var j job
		if err := jobs.Decode(&j); errors.Is(err, io.EOF) {
			return device.Close()
		} else if err != nil {
			return err
		}
		if err := verdicts.Encode(judge(device, j)); err != nil {
			return err
		}
	}
}

func judge(device *gpu.Device, j job) verdict {
	source, err := os.ReadFile(j.Path)
	if err != nil {
		return verdict{Problem: err.Error()}
	}
	want, wantErr := hex.DecodeString(header(source, "OUT"))
	threads, threadsErr := strconv.Atoi(cmp.Or(header(source, "THREADS"), "1"))
	if wantErr != nil || threadsErr != nil || len(want) == 0 {
		return verdict{Problem: "its OUT or THREADS line is missing or malformed"}
	}
	j.Options.CPU = cmp.Or(j.Options.CPU, device.Info().CPU())
	result, err := ptxc.Compile(context.Background(), j.Options, ptxc.Source(j.Path, source))
	if err != nil {
		return verdict{Problem: err.Error()}
	}
	got, err := launch(device, result.Code, threads)
	if err != nil {
		return verdict{Problem: err.Error(), Fatal: true}
	}
	if err := randomir.Compare(got, want); err != nil {
		return verdict{Problem: err.Error()}
	}
	return verdict{}
}

// header returns the rest of the line that starts with "; KEY:".
func header(source []byte, key string) string {
	_, rest, _ := strings.Cut(string(source), "; "+key+":")
	line, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(line)
}

func launch(device *gpu.Device, ptx []byte, threads int) ([]byte, error) {
	module, err := device.Load(ptx)
	if err != nil {
		return nil, err
	}
	defer module.Close()
	kernel, err := module.Kernel("test")
	if err != nil {
		return nil, err
	}
	buffer, err := gpu.NewBuffer[byte](device, randomir.BufferSize)
	if err != nil {
		return nil, err
	}
	defer buffer.Free()
	if _, err := kernel.Launch(gpu.Linear(threads, threads), buffer); err != nil {
		return nil, err
	}
	return buffer.Read()
}
