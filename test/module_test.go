package test

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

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

const (
	userModule = "module example.com/user\n\ngo 1.26\n\nrequire " + modulePath + " v0.0.1\n"
	userMain   = `package main

import (
	"context"
	"fmt"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/gpu"
)

func main() {
	kernel := ptxc.Source("k.ll", []byte("define ptx_kernel void @k() { ret void }"))
	result, err := ptxc.Compile(context.Background(), ptxc.Options{Triple: gpu.CUDA.Triple()}, kernel)
	if err != nil {
		panic(err)
	}
	fmt.Printf("%s", result.Code)
}
`
)

// TestUseFromAnotherModule publishes the working tree as a local git repository, and builds a module that requires it.
func TestUseFromAnotherModule(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the whole module again")
	}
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
		"GOPRIVATE=" + modulePath, "GOSUMDB=off", "GOWORK=off", "CGO_ENABLED=0",
		// The made-up version stays out of the real module cache, which serves the dependencies.
		"GOMODCACHE=" + t.TempDir(), "GOFLAGS=-mod=mod -modcacherw -trimpath",
		"GOPROXY=" + fileURL(filepath.Join(settings[0], "cache", "download")) + "," + settings[1],
	}

	git := func(args ...string) {
		output(t, tree, env, "git", append([]string{"--git-dir=" + origin, "--work-tree=" + tree}, args...)...)
	}
	output(t, origin, env, "git", "init", "--bare")
	git("add", "--all")
	git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--message=Publish")
	git("tag", "v0.0.1")

	if err := os.CopyFS(user, fstest.MapFS{"go.mod": {Data: []byte(userModule)}, "main.go": {Data: []byte(userMain)}}); err != nil {
		t.Fatal(err)
	}
	if ptx := output(t, user, env, "go", "run", "."); !strings.Contains(ptx, ".visible .entry k(") {
		t.Errorf("the program prints:\n%s", ptx)
	}
}

func fileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}
