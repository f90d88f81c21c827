//go:build unix

package child

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"testing"
)

const asParent = "PTXC_TEST_AS_PARENT"

// family is a child with a child of its own. Both hold standard output open while they live, and the second writes to
// it if it lives long.
func family(ctx context.Context) *exec.Cmd {
	return Command(ctx, "/bin/sh", "-c", "(command -p sleep 30; echo survived) & echo started; wait")
}

func TestMain(m *testing.M) {
	if os.Getenv(asParent) == "" {
		m.Run()
		return
	}
	cmd := family(context.Background())
	cmd.Stdout = os.Stdout
	cmd.Run()
}

// expectEnd starts cmd, calls end when the family is complete, and waits for the last of it to die.
func expectEnd(t *testing.T, cmd *exec.Cmd, end func()) {
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	defer cmd.Wait()
	output := bufio.NewReader(pipe)
	if line, err := output.ReadString('\n'); line != "started\n" {
		t.Fatalf("the child wrote %q: %v", line, err)
	}
	end()
	if rest, _ := io.ReadAll(output); len(rest) > 0 {
		t.Errorf("the grandchild %s", rest)
	}
}

func TestContextEnds(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	expectEnd(t, family(ctx), cancel)
}

func TestParentIsKilled(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	parent := Command(t.Context(), self)
	parent.Env = append(os.Environ(), asParent+"=1")
	expectEnd(t, parent, func() { parent.Process.Kill() })
}
