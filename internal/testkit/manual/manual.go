// Package manual runs the commands that a page under docs/ gives, so that the page cannot go stale.
package manual

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ptxc/ptxc/internal/testkit/child"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
)

// Commands that need a GPU or the network stand in blocks of another kind, such as "console".
var shellBlock = regexp.MustCompile("(?ms)^```sh\n(.*?)^```$")

// A Shell runs commands in a scratch folder that looks like the project's root.
type Shell struct {
	Dir       string
	root, bin string
}

// NewShell returns a shell that has the named programs of cmd/ on its PATH. It may write in examples/ and python/.
func NewShell(t *testing.T, programs ...string) *Shell {
	t.Helper()
	module := strings.TrimSpace(string(testtool.Run(t, nil, "go", "env", "GOMOD")))
	s := &Shell{Dir: t.TempDir(), root: filepath.Dir(module), bin: t.TempDir()}
	for _, program := range programs {
		testtool.Run(t, nil, "go", "build", "-C", s.root, "-pgo=off", "-o", s.bin, "./cmd/"+program)
	}
	entries, err := os.ReadDir(s.root)
	for i := 0; i < len(entries) && err == nil; i++ {
		from, to := filepath.Join(s.root, entries[i].Name()), filepath.Join(s.Dir, entries[i].Name())
		switch name := entries[i].Name(); {
		case name == "examples" || name == "python":
			err = os.CopyFS(to, os.DirFS(from))
		case entries[i].IsDir() && name[0] != '.', filepath.Ext(name) == ".go", strings.HasPrefix(name, "go."):
			err = os.Symlink(from, to)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// RunPage runs the sh blocks of a page, such as "rust.md", as one script, and returns what they print.
func (s *Shell) RunPage(t *testing.T, page string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(s.root, "docs", page))
	if err != nil {
		t.Fatal(err)
	}
	var script strings.Builder
	for _, block := range shellBlock.FindAllSubmatch(text, -1) {
		script.Write(block[1])
	}
	if script.Len() == 0 {
		t.Fatalf("%s has no commands", page)
	}
	return s.Run(t, script.String())
}

// Run returns what a script prints. The test fails if any command of it does.
func (s *Shell) Run(t *testing.T, script string) string {
	t.Helper()
	cmd := child.Command(t.Context(), testtool.Path(t, "bash"), "-e", "-o", "pipefail", "-c", script)
	cmd.Dir = s.Dir
	cmd.Env = append(os.Environ(), "PATH="+s.bin+string(filepath.ListSeparator)+os.Getenv("PATH"),
		"GOFLAGS=-trimpath") // so that Go's build cache serves any scratch folder
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s%v\n%s", script, err, output)
	}
	return string(output)
}

// Read returns a file that the commands have made.
func (s *Shell) Read(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(s.Dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}
