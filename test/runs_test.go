package test

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ptxc/ptxc/internal/testkit/trial"
)

// A run is one command line of a case, and what is expected of it.
type run struct {
	line       string
	args       []string
	status     int      // the exit status
	prefixes   []string // of the check lines that the output must satisfy
	golden     string   // the file that the output must equal
	same       bool     // the output must equal that of the previous run
	agrees     bool     // each function must have been compared with its IR
	unverified bool     // ptxas or opt would refuse the output for a reason of their own
}

const defaultPrefix = "CHECK"

var (
	runLine      = regexp.MustCompile(`(?m)^\$ .*`)
	defaultCheck = regexp.MustCompile(`[^\w-]` + defaultPrefix + `(-[A-Z]+)?:`)
)

// parseRuns returns the runs in the comment at the head of a case.
func parseRuns(text, comment string) ([]run, error) {
	lines := runLine.FindAllString(comment, -1)
	if len(lines) == 0 {
		lines = []string{"$ ptxc"}
	}
	var runs []run
	for _, line := range lines {
		r, err := parseRun(line)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", line, err)
		}
		if r.prefixes == nil && r.golden == "" && !r.same && !r.agrees && (trial.Lines(text) == nil || defaultCheck.MatchString(text)) {
			r.prefixes = []string{defaultPrefix}
		}
		runs = append(runs, r)
	}
	if defaultCheck.MatchString(text) && !slices.ContainsFunc(runs, func(r run) bool { return slices.Contains(r.prefixes, defaultPrefix) }) {
		return nil, errors.New("no run uses the CHECK lines")
	}
	return runs, nil
}

func parseRun(line string) (run, error) {
	stages := strings.Split(line, "|")
	words := strings.Fields(stages[0])
	if len(words) < 2 || words[1] != "ptxc" {
		return run{}, errors.New("a run must start with ptxc")
	}
	r := run{line: line, args: words[2:]}
	for _, stage := range stages[1:] {
		verb, operand, _ := strings.Cut(strings.TrimSpace(stage), " ")
		switch {
		case verb == "check" && operand != "":
			r.prefixes = append(r.prefixes, strings.Fields(operand)...)
		case verb == "golden" && operand != "":
			r.golden = operand
		case verb == "same" && operand == "":
			r.same = true
		case verb == "agrees" && operand == "":
			r.agrees = true
		case verb == "exit" && (operand == "1" || operand == "2"):
			r.status = int(operand[0] - '0')
		case verb == "unverified" && operand != "":
			r.unverified = true
		default:
			return run{}, fmt.Errorf("%q is not check PREFIX..., golden FILE, same, agrees, exit 1, exit 2 or unverified REASON", stage)
		}
	}
	return r, nil
}

func TestParseRuns(t *testing.T) {
	const head = "Prose.\n$ ptxc -O3 a.ll\n$ ptxc | exit 1 | check A B\n$ ptxc | golden out.ptx | same | unverified too new\n"
	got, err := parseRuns(head, head)
	for i := range got {
		got[i].line = ""
	}
	want := []run{
		{args: []string{"-O3", "a.ll"}, prefixes: []string{"CHECK"}},
		{args: []string{}, status: 1, prefixes: []string{"A", "B"}},
		{args: []string{}, golden: "out.ptx", same: true, unverified: true},
	}
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(run{})); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
	for _, bad := range []string{"$ llc", "$ ptxc | chekc A", "$ ptxc | exit 3", "$ ptxc | unverified", "$ ptxc | check A\n; CHECK: x"} {
		if _, err := parseRuns(bad, bad); err == nil {
			t.Errorf("%q is accepted", bad)
		}
	}
}
