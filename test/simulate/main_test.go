package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReportsWrongFiles(t *testing.T) {
	const stores = "(ptr %p) {\n  store i8 7, ptr %p\n  ret void\n}\n"
	folder := t.TempDir()
	for name, text := range map[string]string{
		"right.ll":  "; OUT: 0700\ndefine ptx_kernel void @test" + stores,
		"wrong.ll":  "; OUT: 0701\ndefine ptx_kernel void @test" + stores,
		"run.ll":    "; RUN: f(i8[-> 8])\ndefine void @f" + stores,
		"launch.ll": "; LAUNCH: block=2 args=u8[4]<5\ndefine ptx_kernel void @k" + stores,
		"idle.ptx":  ".address_size 64\n.entry k(.param .u64 p) { ret; }",
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var out strings.Builder
	err := run([]string{"-j=1", "-O=2", "-as", filepath.Join(folder, "launch.ll"), folder, filepath.Join(folder, "idle.ptx")}, &out)
	if err == nil || err.Error() != "3 of 5 runs went wrong" {
		t.Errorf("got %v and\n%s", err, &out)
	}
	for _, want := range []string{"wrong.ll -O2: wrong bytes [1]", "run.ll -O2: f(", "idle.ptx: argument 1: [0]"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("the report lacks %q:\n%s", want, &out)
		}
	}
}
