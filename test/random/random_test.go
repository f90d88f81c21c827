package main

import (
	"fmt"
	"os"
	"testing"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/internal/testkit/randomir"
)

func TestMadeCasesBecomeJobs(t *testing.T) {
	folder := t.TempDir()
	if err := makeCases([]string{folder, "1", "2"}); err != nil {
		t.Fatal(err)
	}
	jobs, err := listJobs([]string{folder}, ptxc.Options{})
	if err != nil || len(jobs) != 6 {
		t.Fatalf("got %d jobs and %v, want each of two programs at three levels", len(jobs), err)
	}

	second := randomir.Generate(2)
	result, err := second.Result(0)
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(jobs[5].Path)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := header(source, "THREADS")+" "+header(source, "OUT"), fmt.Sprintf("%d %x", second.Threads, result); got != want {
		t.Errorf("the file says %s, want %s", got, want)
	}
}

func TestEmptyFolder(t *testing.T) {
	if err := runCases([]string{t.TempDir()}); err == nil {
		t.Error("a run of no programs passed")
	}
}
