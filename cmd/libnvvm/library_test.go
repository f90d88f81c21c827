// These tests compile all of ptxc again as a shared library, which takes a minute, so they wait for their tag.

//go:build cshared && linux

package main

import (
	"testing"

	"github.com/ptxc/ptxc/internal/testkit/manual"
	"github.com/ptxc/ptxc/internal/testkit/trial"
)

func TestFromC(t *testing.T) {
	shell := manual.NewShell(t)
	shell.RunPage(t, "libnvvm.md")
	answer, err := trial.Parse("answer(i32[-> 42])")
	if err == nil {
		err = answer.Check(trial.Interpreter, shell.Read(t, "answer.ptx"))
	}
	if err != nil {
		t.Error(err)
	}
	shell.Run(t, "cc -I cmd/libnvvm cmd/libnvvm/testdata/client.c $PWD/libnvvm.so -pthread -o client && ./client")
}

func TestFromNumba(t *testing.T) {
	shell := manual.NewShell(t)
	shell.RunPage(t, "numba.md")
	shell.Run(t, "PYTHONPATH=python:examples/numba python3 -m unittest test_ptxc_numba")
}
