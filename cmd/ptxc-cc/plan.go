package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/internal/cmdline"
)

// A plan is what clang's driver would do for a command.
type plan struct {
	version  int    // clang's major version
	messages string // the driver's own diagnostics
	jobs     []job
}

// These match the parts of what "clang -###" prints. A job is a line of quoted words, which may hold line breaks.
var (
	jobLine      = regexp.MustCompile(`(?ms)^(?: "(?:[^"\\]|\\.)*")+\r?\n|^ \(in-process\)\r?\n`)
	clangVersion = regexp.MustCompile(`clang version (\d+)`)
	bannerLine   = regexp.MustCompile(`(?m)^(.*clang version |Target: |Thread model: |InstalledDir: |Build config: |` +
		`(System c|User c|C)onfiguration file).*\n`)
)

// plan asks the driver for its jobs. For a compiler other than clang there are none.
func (l *launch) plan(ctx context.Context) (plan, error) {
	var listing strings.Builder
	cmd := l.driver(ctx, "-###")
	cmd.Stderr = &listing
	err := cmd.Run()
	if _, ran := errors.AsType[*exec.ExitError](err); err != nil && !ran {
		return plan{}, err
	}
	p := parsePlan(listing.String(), l.isVerbose())
	switch {
	case err == nil && listing.Len() == 0: // a question such as --version, which clang answers in place of compiling
		return plan{}, nil
	case p.version == 0 && slices.ContainsFunc(l.words, func(word string) bool { return strings.HasSuffix(word, ".cu") }):
		return plan{}, fmt.Errorf("%s is not clang, so ptxc cannot be its back end\n"+
			"hint: compile CUDA with clang++; in CMake, set CMAKE_CUDA_COMPILER", l.command[0])
	case p.version == 0:
		return plan{}, nil
	case err != nil:
		os.Stderr.WriteString(p.messages)
		return plan{}, statusOf(cmd.ProcessState)
	}
	return p, nil
}

func parsePlan(listing string, keepBanner bool) (p plan) {
	if match := clangVersion.FindStringSubmatch(listing); match != nil {
		p.version, _ = strconv.Atoi(match[1])
	}
	p.messages = jobLine.ReplaceAllStringFunc(listing, func(line string) string {
		if line[1] == '"' {
			p.jobs = append(p.jobs, cmdline.Words(line))
		}
		return ""
	})
	if !keepBanner {
		p.messages = bannerLine.ReplaceAllString(p.messages, "")
	}
	return p
}

// writeDatabase has the driver write the entries of a compilation database that -MJ asks for, as -### does not.
func (l *launch) writeDatabase(ctx context.Context) error {
	if !slices.ContainsFunc(l.words, func(word string) bool { return strings.HasPrefix(word, "-MJ") }) {
		return nil
	}
	if output, err := l.driver(ctx, "-fdriver-only").CombinedOutput(); err != nil {
		return fmt.Errorf("-MJ failed: %w\n%s", err, output)
	}
	return nil
}

// driver returns the user's command with one more flag. That goes where the flags begin, since the compiler may stand
// behind another launcher, and "--" may end them.
func (l *launch) driver(ctx context.Context, flag string) *exec.Cmd {
	at := slices.IndexFunc(l.command, func(word string) bool { return strings.IndexAny(word, "-@") == 0 })
	if at < 1 {
		at = len(l.command)
	}
	return l.confine(command(ctx, slices.Insert(slices.Clone(l.command), at, flag)))
}
