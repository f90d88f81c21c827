package test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/ptxc/ptxc/internal/cmdline"
	"github.com/ptxc/ptxc/internal/testkit/filecheck"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
)

var update = flag.Bool("update", false, "rewrite the golden outputs in testdata")

// TestCases runs each txtar file under testdata.
func TestCases(t *testing.T) {
	err := fs.WalkDir(os.DirFS("testdata"), ".", func(path string, _ fs.DirEntry, err error) error {
		if name, ok := strings.CutSuffix(path, ".txtar"); ok {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				runCase(t, filepath.Join("testdata", path))
			})
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// A testCase is one txtar file.
type testCase struct {
	path     string
	text     string
	archive  *txtar.Archive
	previous []byte // the output of the last run
	programs []program
	varied   []string // the files whose variants have been tried
}

func runCase(t *testing.T, path string) {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) // as git may check it out on Windows
	c := &testCase{path: path, text: string(data), archive: txtar.Parse(data)}
	runs, err := parseRuns(c.text, string(c.archive.Comment))
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	for _, r := range runs {
		output, err := c.run(t, r)
		if err != nil {
			t.Errorf("%s: %s\n%v\n%s", path, r.line, err, numbered(output))
		}
	}
	c.checkValues(t)
	if !t.Failed() {
		t.Run("variants", func(t *testing.T) {
			for _, r := range runs {
				c.checkVariants(t, r)
			}
		})
	}
}

// run does one run, and returns what it printed.
func (c *testCase) run(t *testing.T, r run) (printed []byte, err error) {
	var log bytes.Buffer
	var code []byte
	command, err := cmdline.Parse(r.args, cmdline.Compiler...)
	if err == nil {
		code, err = c.compile(t, command, &log)
	}
	if err != nil {
		fmt.Fprintln(&log, cmdline.Describe("ptxc", err))
	}
	printed = append(log.Bytes(), code...)
	previous := c.previous
	c.previous = printed
	if status := cmdline.ExitStatus(err); status != r.status {
		return printed, fmt.Errorf("the exit status is %d, want %d", status, r.status)
	}

	var errs []error
	if len(r.prefixes) > 0 {
		errs = append(errs, filecheck.Check(c.text, string(printed), r.prefixes...))
	}
	if r.golden != "" {
		errs = append(errs, c.compareGolden(r.golden, printed))
	}
	if r.same {
		errs = append(errs, difference("the previous run", previous, printed))
	}
	if err == nil && !r.unverified && !validate(t, code, command.Options.EmitLLVM) {
		errs = append(errs, errors.New("the output is not valid"))
	}
	if err == nil {
		errs = append(errs, c.addPrograms(t, r))
	}
	return printed, errors.Join(errs...)
}

// compile runs a command line on the archive's files, with the verifier on. What the command would write to standard
// error goes to log.
func (c *testCase) compile(t *testing.T, command *cmdline.Command, log *bytes.Buffer) ([]byte, error) {
	command.Options.Verify, command.Options.Log = true, log
	result, err := command.Compile(t.Context(), c.inputs(command), func(name string) ([]byte, error) {
		file := c.file(name)
		if file == nil {
			t.Fatalf("%s has no file %s", c.path, name)
		}
		return file.Data, nil
	})
	if err != nil {
		return nil, err
	}
	for _, warning := range result.Warnings {
		fmt.Fprintln(log, warning)
	}
	return result.Code, nil
}

func (c *testCase) inputs(command *cmdline.Command) []string {
	if len(command.Operands) == 0 && len(c.archive.Files) > 0 {
		return []string{c.archive.Files[0].Name}
	}
	return command.Operands
}

func (c *testCase) file(name string) *txtar.File {
	i := slices.IndexFunc(c.archive.Files, func(f txtar.File) bool { return f.Name == name })
	if i < 0 {
		return nil
	}
	return &c.archive.Files[i]
}

func (c *testCase) compareGolden(name string, got []byte) error {
	if c.file(name) == nil {
		c.archive.Files = append(c.archive.Files, txtar.File{Name: name})
	}
	golden := c.file(name)
	if *update && !bytes.Equal(golden.Data, got) {
		golden.Data = got
		return os.WriteFile(c.path, txtar.Format(c.archive), 0o666)
	}
	return difference(name+", which -update refreshes", golden.Data, got)
}

func difference(what string, want, got []byte) error {
	if diff := cmp.Diff(strings.Split(string(want), "\n"), strings.Split(string(got), "\n")); diff != "" {
		return fmt.Errorf("the output (+) differs from %s (-):\n%s", what, diff)
	}
	return nil
}

// validate has an outside tool judge the output, in a subtest that can be skipped alone.
func validate(t *testing.T, code []byte, isIR bool) bool {
	switch {
	case isIR:
		return t.Run("opt", func(t *testing.T) { testtool.Run(t, code, "opt-22", "-passes=verify", "-disable-output") })
	case bytes.Contains(code, []byte(".address_size 64")): // ptxas has dropped 32-bit addresses
		return t.Run("ptxas", func(t *testing.T) { testtool.Assemble(t, code) })
	}
	return true
}

// numbered returns the first lines of text, with their numbers.
func numbered(text []byte) string {
	const most = 400
	var out strings.Builder
	n := 0
	for line := range bytes.Lines(text) {
		if n++; n > most {
			return out.String() + "..."
		}
		fmt.Fprintf(&out, "%4d  %s", n, line)
	}
	return out.String()
}
