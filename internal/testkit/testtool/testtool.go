// Package testtool finds the outside programs that some tests use, such as ptxas and lli.
package testtool

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ptxc/ptxc/internal/testkit/child"
)

// requireTools names the environment variable that turns a missing program from a skip into a failure.
const requireTools = "PTXC_REQUIRE_TOOLS"

// Path returns where the program called name is on the PATH. Without it the test is skipped, or fails if
// PTXC_REQUIRE_TOOLS is set.
func Path(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name+" is not on the PATH")
	}
	return path
}

// Missing skips the test for the given reason, or fails it if PTXC_REQUIRE_TOOLS is set.
func Missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv(requireTools) != "" {
		t.Fatalf("%s, and %s is set", reason, requireTools)
	}
	t.Skip(reason)
}

// Run gives stdin to the program called name, which it finds as Path does, and returns its standard output.
// The test fails unless the program succeeds.
func Run(t testing.TB, stdin []byte, name string, args ...string) []byte {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cmd := child.Command(ctx, Path(t, name), args...)
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = bytes.NewReader(stdin), &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", name, strings.Join(args, " "), err, &stderr)
	}
	return stdout
}

// Assemble fails the test unless ptxas accepts ptx as relocatable code for the GPU that it names.
func Assemble(t testing.TB, ptx []byte) {
	t.Helper()
	dir := t.TempDir()
	source := filepath.Join(dir, "out.ptx")
	if err := os.WriteFile(source, ptx, 0o666); err != nil {
		t.Fatal(err)
	}
	Run(t, nil, "ptxas", "-c", "-O0", "-arch="+assemblerArch(ptx), source, "-o", filepath.Join(dir, "out.cubin"))
}

// assemblerArch returns the GPU that ptx names, or sm_75 for the older ones that current toolkits have dropped.
func assemblerArch(ptx []byte) string {
	const oldest = "sm_75"
	_, rest, _ := bytes.Cut(ptx, []byte(".target "))
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	arch, _, _ := strings.Cut(string(line), ",")
	if len(arch) <= len(oldest) && arch < oldest {
		return oldest
	}
	return arch
}
