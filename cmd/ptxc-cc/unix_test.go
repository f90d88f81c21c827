//go:build unix

package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// withAssembler returns a command in which a shell script stands for ptxas.
func (p *project) withAssembler(script string) []string {
	p.write("assembler", script)
	return cuda("-c k.cu", "--ptxas-path="+filepath.Join(p.dir, "assembler"))
}

func TestInterruption(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT} {
		t.Run(signal.String(), func(t *testing.T) {
			p := newProject(t, simple)
			cmd := p.launched(p.withAssembler("#!/bin/sh\n: >\"$TMPDIR/junk\"\necho $$\nexec sleep 600\n")...)
			stdout, _ := cmd.StdoutPipe()
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			var tool int
			if _, err := fmt.Fscanln(bufio.NewReader(stdout), &tool); err != nil {
				t.Fatal(err)
			}
			cmd.Process.Signal(signal)
			cmd.Wait()
			if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != signal {
				t.Errorf("it ends with %v", cmd.ProcessState)
			}
			if syscall.Kill(tool, 0) == nil {
				t.Error("the tool still runs")
			}
		})
	}
}

func TestKilledTool(t *testing.T) {
	p := newProject(t, simple)
	p.expect(p.launched(p.withAssembler("#!/bin/sh\nkill -9 $$\n")...), 128+9, "assembler failed (signal: killed)")
}

func TestClosedPipe(t *testing.T) {
	p := newProject(t, simple)
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	reader.Close()
	defer writer.Close()
	cmd := p.launched(printPTX("")...)
	if cmd.Stdout = writer; cmd.Run() == nil {
		t.Error("it succeeds, with nowhere to write")
	}
}
