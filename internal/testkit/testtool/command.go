package testtool

import (
	"os"
	"os/exec"
	"testing"

	"github.com/ptxc/ptxc/internal/testkit/child"
)

// asCommand names the environment variable that makes a test binary behave as the program that it tests.
const asCommand = "PTXC_TEST_AS_COMMAND"

// Main is the TestMain of a program whose tests use Command.
func Main(m *testing.M, main func()) {
	if os.Getenv(asCommand) != "" {
		main()
		os.Exit(0)
	}
	m.Run()
}

// Command returns a command that runs the program under test in a process of its own.
func Command(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := child.Command(t.Context(), self, args...)
	cmd.Env = append(os.Environ(), asCommand+"=1")
	return cmd
}
