package test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
)

// firstVersions gives the targets that each version of PTX brought. ptxc writes none before 6.0.
var firstVersions = map[int]string{
	60: "50 52 53 60 61 62 70", 61: "72", 63: "75", 70: "80", 71: "86", 74: "87", 78: "89 90",
	80: "90a", 86: "100 100a 101 101a", 87: "120 120a", 88: "100f 101f 103 103a 103f 120f 121 121a 121f",
	90: "88 110 110a 110f",
}

// TestTargets requires that exactly these GPUs exist, each from its version of PTX on.
func TestTargets(t *testing.T) {
	compile := func(cpu, features string) (*ptxc.Result, error) {
		return ptxc.Compile(t.Context(), ptxc.Options{CPU: "sm_" + cpu, Features: features}, ptxc.Source("in.ll", []byte("@g = global i32 0")))
	}
	var known []string
	for version, cpus := range firstVersions {
		for cpu := range strings.FieldsSeq(cpus) {
			known = append(known, cpu)
			result, err := compile(cpu, fmt.Sprint("+ptx", version))
			if err != nil {
				t.Fatal(err)
			}
			if want := fmt.Sprintf(".version %d.%d\n.target sm_%s\n", version/10, version%10, cpu); !strings.Contains(string(result.Code), want) {
				t.Errorf("want %q in\n%s", want, result.Code)
			}
			if _, err := compile(cpu, fmt.Sprint("+ptx", version-1)); err == nil {
				t.Errorf("sm_%s is taken with a version before %d", cpu, version)
			}
			if !strings.HasPrefix(cpu, "101") { // which CUDA 13 calls sm_110
				t.Run("sm_"+cpu, func(t *testing.T) { testtool.Assemble(t, result.Code) })
			}
		}
	}
	for sm := range 130 {
		for _, variant := range []string{"", "a", "f"} {
			cpu := fmt.Sprint(sm, variant)
			if _, err := compile(cpu, ""); err == nil && !slices.Contains(known, cpu) {
				t.Errorf("sm_%s is taken for a GPU", cpu)
			}
		}
	}
}
