package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

const (
	crate = `
declare i32 @helper()
define ptx_kernel void @kernel(ptr %p) "target-cpu"="sm_30" {
  %x = call i32 @helper()
  store i32 %x, ptr %p
  ret void
}
define void @hidden() { ret void }
`
	dependency = `
define i32 @helper() { ret i32 7 }
define ptx_kernel void @theirs() { ret void }
define void @unused() { ret void }
`
	// What rustc always passes.
	usual = "crate.o libdep.rlib -L raw-dylibs --target nvptx64-nvidia-cuda --target-cpu sm_30 -o out.ptx "
)

func TestLink(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", fstest.MapFS{
		"crate.o":     {Data: []byte(crate)},
		"libdep.rlib": {Data: fmt.Appendf(nil, "!<arch>\n%-48s%-10d`\n%s", "dep.o/", len(dependency), dependency)},
		"arguments":   {Data: []byte("--export-symbol\ntheirs\n")},
	}); err != nil {
		t.Fatal(err)
	}
	for flags, want := range map[string]struct{ has, lacks []string }{
		"--export-symbol kernel --debug": {
			[]string{".target sm_75", ".visible .entry kernel(", "call"}, []string{".visible .func", "theirs", "unused"}},
		"--export-symbol kernel -Os --lto -v":               {[]string{" 7;"}, []string{"helper", "hidden"}},
		"@arguments -O3":                                    {[]string{".visible .entry theirs("}, []string{".visible .entry kernel"}},
		"--target-cpu sm_80 --target-feature=+ptx70,+ptx80": {[]string{".version 8.0", ".target sm_80"}, []string{".visible"}},
		"--export-symbol kernel -emit-llvm":                 {[]string{"define ptx_kernel void @kernel"}, nil},
	} {
		if err := run(strings.Fields(usual + flags)); err != nil {
			t.Fatalf("%s: %v", flags, err)
		}
		ptx, err := os.ReadFile("out.ptx")
		if err != nil {
			t.Fatal(err)
		}
		for _, text := range append(want.has, want.lacks...) {
			if wanted := slices.Contains(want.has, text); strings.Contains(string(ptx), text) != wanted {
				t.Errorf("with %s, %q should be there: %v\n%s", flags, text, wanted, ptx)
			}
		}
	}
	for args, want := range map[string]string{
		usual + "--export-symbol absent": `"absent" is to be exported`,
		usual + "missing.rlib":           "missing.rlib",
		usual + "-O4":                    "use 0, 1, 2, 3, s or z",
		usual + "-o crate.o":             "would overwrite",
		"crate.o":                        "-o must name",
		"libdep.rlib -o out.ptx":         "no input",
	} {
		if err := run(strings.Fields(args)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want an error with %q", args, err, want)
		}
	}
}

func TestDebugging(t *testing.T) {
	for flags, want := range map[string]bool{"-O0": false, "-O0 --debug": true, "-O3 --debug": false, "-O3 --debug -g": true} {
		command, err := parse(strings.Fields(flags))
		if err != nil || command.Options.Debug != want {
			t.Errorf("%s gives %v, and Debug should be %v", flags, err, want)
		}
	}
}
