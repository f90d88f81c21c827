//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/ptxc/ptxc/internal/testkit/testtool"
)

// shell returns a command that runs script, in which "$0" is ptxc.
func (s sandbox) shell(script string) *exec.Cmd {
	cmd := s.command()
	cmd.Path, cmd.Args = "/bin/sh", []string{"sh", "-c", script, cmd.Path}
	return cmd
}

func TestModes(t *testing.T) {
	s := newSandbox(t)
	s.must(os.Chmod(s.path("old.ptx"), 0o764))
	s.expect(s.shell(`umask 027; "$0" good.ll -o old.ptx && "$0" good.ll`), 0, "")
	for name, want := range map[string]os.FileMode{"old.ptx": 0o764, "good.ptx": 0o640} {
		s.wantPTX(name)
		info, err := os.Stat(s.path(name))
		if s.must(err); info.Mode() != want {
			t.Errorf("%s has mode %v, want %v", name, info.Mode(), want)
		}
	}
}

func TestReadOnlyOutput(t *testing.T) {
	s := newSandbox(t)
	s.must(os.Chmod(s.path("old.ptx"), 0o444))
	cmd := s.command("good.ll", "-o", "old.ptx")
	if os.Geteuid() == 0 { // root may write anything, so another user runs a copy
		self, err := os.ReadFile(cmd.Path)
		s.must(err)
		cmd.Path = filepath.Join(t.TempDir(), "ptxc")
		syscall.ForkLock.RLock() // a child of another test must not inherit the file while it is open for writing
		err = os.WriteFile(cmd.Path, self, 0o755)
		syscall.ForkLock.RUnlock()
		s.must(err)
		s.must(os.Chmod(s.dir, 0o777))
		s.must(os.Chmod(filepath.Dir(s.dir), 0o755))
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	}
	s.expect(cmd, 1, "cannot write old.ptx: permission denied")
	s.wantFiles()
}

func TestLinks(t *testing.T) {
	s := newSandbox(t)
	s.must(os.MkdirAll(s.path("deep/er"), 0o777))
	s.write("deep/target", "old")
	for link, target := range map[string]string{
		"short": "deep/er", "deep/er/up": "../target", "chain": "short/up",
		"dangling": "made", "loop": "loop", "alias": "good.ll",
	} {
		s.must(os.Symlink(target, s.path(link)))
	}
	s.must(os.Link(s.path("good.ll"), s.path("twin")))

	for link, target := range map[string]string{"chain": "deep/target", "dangling": "made"} {
		s.expect(s.command("good.ll", "-o", link), 0, "")
		s.wantPTX(target)
		_, err := os.Readlink(s.path(link))
		s.must(err)
	}
	s.expect(s.command("good.ll", "-o", "loop"), 1, "too many levels")
	s.expect(s.command("good.ll", "-o", "alias"), 2, "would overwrite")
	s.expect(s.command("good.ll", "-o", "twin"), 2, "would overwrite")
	s.expect(s.shell(`"$0" - -o good.ll <good.ll`), 2, "would overwrite the input <stdin>")
	s.wantFiles("deep", "short", "chain", "dangling", "made", "loop", "alias", "twin")
}

func TestDescriptorsAreNotReplaced(t *testing.T) {
	for _, line := range []string{"-o /dev/stdout >>old.ptx", "-o /dev/stderr 2>>old.ptx", "-o /dev/fd/3 3>>old.ptx"} {
		t.Run(line, func(t *testing.T) {
			s := newSandbox(t)
			s.expect(s.shell(`"$0" good.ll `+line), 0, "")
			if s.wantPTX("old.ptx"); !strings.HasPrefix(s.read("old.ptx"), "old") {
				t.Error("the file has lost what it held")
			}
		})
	}
}

func TestInputFromDescriptor(t *testing.T) {
	s := newSandbox(t)
	s.expect(s.shell(`"$0" /dev/fd/3 3<good.ll`), 0, entry)
}

func TestNamedPipes(t *testing.T) {
	testtool.Path(t, "mkfifo")
	s := newSandbox(t)
	s.expect(s.shell(`mkfifo in out; cat good.ll >in & "$0" in -o out & cat out; wait; test -p out`), 0, entry)
}

func TestFullDisk(t *testing.T) {
	s := newSandbox(t)
	s.write("long.ll", "@text = constant [4096 x i8] c\""+strings.Repeat("x", 4096)+"\"\n")
	for _, output := range []string{"old.ptx", "new.ptx"} { // the limit lets the first block through
		s.expect(s.shell(`ulimit -f 1; "$0" long.ll -o `+output), 1, "cannot write "+output+": file too large")
	}
	s.wantFiles("long.ll")
	if runtime.GOOS == "linux" {
		s.expect(s.command("good.ll", "-o", "/dev/full"), 1, "cannot write /dev/full: no space left")
		s.expect(s.shell(`"$0" - >/dev/full`), 1, "cannot write <stdout>: no space left")
	}
}

func TestClosedPipe(t *testing.T) {
	s := newSandbox(t)
	syscall.ForkLock.RLock() // a child of another test must not inherit the reading end
	r, w, err := os.Pipe()
	r.Close()
	syscall.ForkLock.RUnlock()
	s.must(err)
	defer w.Close()
	cmd := s.command("-")
	cmd.Stdout = w
	s.expect(cmd, -1, "")
	if signal := cmd.ProcessState.Sys().(syscall.WaitStatus).Signal(); signal != syscall.SIGPIPE {
		t.Errorf("ended by %v, want SIGPIPE", signal)
	}
}

func TestKilled(t *testing.T) {
	s := newSandbox(t)
	cmd := s.command("-", "-o", "old.ptx")
	cmd.Stdin = nil
	stdin, err := cmd.StdinPipe()
	s.must(err)
	s.must(cmd.Start())
	_, err = stdin.Write(make([]byte, 1<<20)) // more than a pipe holds, so ptxc is at work when this returns
	s.must(err)
	s.must(cmd.Process.Kill())
	if cmd.Wait() == nil {
		t.Error("ptxc was not killed")
	}
	s.wantFiles()
}
