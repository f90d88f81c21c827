package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ptxc/ptxc"
)

// A job is one program at one level.
type job struct {
	Path    string
	Options ptxc.Options
}

// A verdict is a worker's answer to a job.
type verdict struct {
	Problem string // empty if the result is right
	Fatal   bool   // the worker's GPU context is lost
}

func runCases(args []string) error {
	flags := flag.NewFlagSet("run", flag.ExitOnError)
	workers := flags.Int("j", runtime.NumCPU(), "how many `processes` share the programs")
	patience := flags.Duration("timeout", time.Minute, "how long one program may take")
	cpu := flags.String("mcpu", "", "the GPU to compile for, if not the one at hand")
	short := flags.Bool("nvptx-short-ptr", false, "use 32-bit pointers to shared, constant and local memory")
	if err := flags.Parse(args); err != nil {
		return err
	}
	jobs, err := listJobs(flags.Args(), ptxc.Options{CPU: *cpu, ShortPointers: *short, Verify: true, Jobs: 1})
	if err != nil {
		return err
	}
	var group sync.WaitGroup
	var next, wrong atomic.Int64
	for range *workers {
		group.Go(func() {
			var w worker
			defer w.stop()
			for i := next.Add(1) - 1; i < int64(len(jobs)); i = next.Add(1) - 1 {
				if err := w.do(jobs[i], *patience); err != nil {
					wrong.Add(1)
					fmt.Printf("%s -O%d: %v\n", jobs[i].Path, jobs[i].Options.Level-ptxc.O0, err)
				}
			}
		})
	}
	group.Wait()
	if wrong.Load() > 0 {
		return fmt.Errorf("%d of %d runs went wrong", wrong.Load(), len(jobs))
	}
	fmt.Printf("all %d runs are right\n", len(jobs))
	return nil
}

func listJobs(folders []string, options ptxc.Options) (jobs []job, err error) {
	for _, folder := range folders {
		paths, err := filepath.Glob(filepath.Join(folder, "*.ll"))
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			for _, options.Level = range []ptxc.Level{ptxc.O0, ptxc.O2, ptxc.O3} {
				jobs = append(jobs, job{path, options})
			}
		}
	}
	if len(jobs) == 0 {
		return nil, errors.New("run needs a folder with .ll files")
	}
	return jobs, nil
}

// A worker is a process that does one job after another. A kernel that faults or hangs takes only that process with
// it, and the next job starts another.
type worker struct {
	cmd      *exec.Cmd
	jobs     *json.Encoder
	verdicts *json.Decoder
}

func (w *worker) start() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, "work")
	cmd.Env, cmd.Stderr = append(os.Environ(), "CUDA_CACHE_DISABLE=1"), os.Stderr
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return err
	}
	*w = worker{cmd, json.NewEncoder(in), json.NewDecoder(out)}
	return nil
}

func (w *worker) stop() {
	if w.cmd != nil {
		w.cmd.Process.Kill()
		w.cmd.Wait()
		w.cmd = nil
	}
}

func (w *worker) do(j job, patience time.Duration) error {
	if w.cmd == nil {
		if err := w.start(); err != nil {
			return err
		}
	}
	process := w.cmd.Process
	timer := time.AfterFunc(patience, func() { process.Kill() })
	var v verdict
	if err := errors.Join(w.jobs.Encode(j), w.verdicts.Decode(&v)); err != nil {
		v = verdict{"the process died", true}
	}
	if !timer.Stop() {
		v = verdict{fmt.Sprint("no result after ", patience), true}
	}
	if v.Fatal {
		w.stop()
	}
	if v.Problem != "" {
		return errors.New(v.Problem)
	}
	return nil
}
