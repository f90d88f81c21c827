package diag

import "testing"

func TestClosest(t *testing.T) {
	candidates := []string{"mcpu", "mattr", "emit-llvm", "sm_90", "sm_90a"}
	for word, want := range map[string]string{
		"cpu": "mcpu", "mcup": "mcpu", "mattrs": "mattr", "emitllmv": "emit-llvm", "sm90a": "sm_90a", "help": "", "": "",
	} {
		if got := Closest(word, candidates); got != want {
			t.Errorf("Closest(%q) = %q, want %q", word, got, want)
		}
	}
}
