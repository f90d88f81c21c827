package testtool

import (
	"fmt"
	"testing"
)

// A recorder notes how a test would have ended.
type recorder struct {
	testing.TB
	endings []string
}

func (r *recorder) Skip(args ...any) { r.endings = append(r.endings, "skip: "+fmt.Sprint(args...)) }

func (r *recorder) Fatalf(format string, args ...any) {
	r.endings = append(r.endings, "fail: "+fmt.Sprintf(format, args...))
}

func TestMissingProgram(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for required, want := range map[string]string{
		"":  "skip: ptxas is not on the PATH",
		"1": "fail: ptxas is not on the PATH, and PTXC_REQUIRE_TOOLS is set",
	} {
		t.Setenv(requireTools, required)
		r := &recorder{TB: t}
		Path(r, "ptxas")
		if len(r.endings) == 0 || r.endings[0] != want {
			t.Errorf("with %s=%q the test ends with %q, want %q", requireTools, required, r.endings, want)
		}
	}
}

func TestAssemblerArch(t *testing.T) {
	for target, want := range map[string]string{
		"sm_52":                      "sm_75",
		"sm_90a":                     "sm_90a",
		"sm_100":                     "sm_100",
		"sm_80, texmode_independent": "sm_80",
	} {
		if got := assemblerArch([]byte(".version 8.7\n.target " + target + "\n")); got != want {
			t.Errorf("assemblerArch(%q) = %q, want %q", target, got, want)
		}
	}
}
