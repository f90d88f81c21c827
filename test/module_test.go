package test

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ptxc/ptxc/internal/testkit/child"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
)

const modulePath = "github.com/ptxc/ptxc"

// output runs a program in dir, with more environment variables, and returns what it prints.
func output(t *testing.T, dir string, env []string, name string, args ...string) string {
	t.Helper()
	cmd := child.Command(t.Context(), testtool.Path(t, name), args...)
	var stderr strings.Builder
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), env...), &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", name, strings.Join(args, " "), err, &stderr)
	}
	return strings.TrimSpace(string(stdout))
}

// TestCommandStaysLight guards what makes ptxc a static program that starts quickly.
func TestCommandStaysLight(t *testing.T) {
	imports := output(t, "..", []string{"CGO_ENABLED=1"}, "go", "list", "-deps", "./cmd/ptxc")
	for path := range strings.FieldsSeq(imports) {
		switch path {
		case modulePath + "/gpu", "runtime/cgo", "net", "os/signal", "testing":
			t.Errorf("cmd/ptxc depends on %s", path)
		}
	}
}

const userModule = "module example.com/user\n\ngo 1.26\n\nrequire " + modulePath + " v0.0.1\n"

// TestUseFromAnotherModule publishes the working tree as a local git repository, and fetches it for a module that
// requires it. The packages and the commands must then have the same files to build as the tests have.
func TestUseFromAnotherModule(t *testing.T) {
	t.Parallel()
	tree, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	origin, user := t.TempDir(), t.TempDir()
	settings := strings.Split(output(t, tree, nil, "go", "env", "GOMODCACHE", "GOPROXY"), "\n")
	env := []string{
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url." + fileURL(origin) + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + modulePath,
		"GOPRIVATE=" + modulePath, "GOSUMDB=off", "GOWORK=off",
		// The made-up version stays out of the real module cache, which serves the dependencies.
		"GOMODCACHE=" + t.TempDir(), "GOFLAGS=-mod=mod -modcacherw",
		"GOPROXY=" + fileURL(filepath.Join(settings[0], "cache", "download")) + "," + settings[1],
	}

	git := func(args ...string) {
		output(t, tree, env, "git", append([]string{"--git-dir=" + origin, "--work-tree=" + tree}, args...)...)
	}
	output(t, origin, env, "git", "init", "--bare")
	git("add", "--all")
	git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--message=Publish")
	git("tag", "v0.0.1")

	if err := os.WriteFile(filepath.Join(user, "go.mod"), []byte(userModule), 0o666); err != nil {
		t.Fatal(err)
	}
	const files = "{{.ImportPath}} {{.GoFiles}} {{.CgoFiles}} {{.CFiles}} {{.HFiles}} {{.SFiles}} {{.EmbedFiles}}"
	list := []string{"list", "-deps", "-pgo=off", "-f", files, modulePath, modulePath + "/gpu", modulePath + "/cmd/..."}
	here, fetched := output(t, tree, nil, "go", list...), output(t, user, env, "go", list...)
	if err := difference("the working tree", []byte(here), []byte(fetched)); err != nil {
		t.Error(err)
	}
}

func fileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}
