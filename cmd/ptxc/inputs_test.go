package main

import (
	"fmt"
	"strings"
	"testing"
)

func archiveOf(members ...string) string {
	text := "!<arch>\n"
	for i, member := range members {
		text += fmt.Sprintf("%-48s%-10d`\n%s", fmt.Sprintf("m%d.ll/", i), len(member), member)
		text += strings.Repeat("\n", len(member)%2)
	}
	return text
}

func TestArchives(t *testing.T) {
	s := newSandbox(t)
	s.write("user.ll", "declare void @f()\ndefine void @user() {\n call void @f()\n ret void\n}\n")
	s.write("lib.a", archiveOf(goodIR, "define void @f() {\n ret void\n}\n"))
	s.write("bad.a", archiveOf(goodIR, badIR))
	s.write("empty.a", archiveOf())
	s.write("cut.a", archiveOf(goodIR)[:80])
	s.expect(s.command("lib.a", "-o", "-"), 0, ".visible .func f(")
	s.expect(s.command("-O0", "user.ll", "-link", "lib.a", "-link", "empty.a", "-o", "-"), 0, "\n.func f(")
	s.expect(s.command("empty.a", "-o", "-"), 0, ".target")
	s.expect(s.command("bad.a"), 1, "bad.a(m1.ll):2:")
	s.expect(s.command("cut.a"), 1, "cut.a: error: damaged archive")
}

func TestResponseFiles(t *testing.T) {
	s := newSandbox(t)
	s.write("a b.ll", goodIR)
	s.write("@literal.ll", goodIR)
	s.write("outer", "-mcpu=sm_90\n@inner -o '-'")
	s.write("inner", `"a"\ b.ll`)
	s.write("loop", "@loop")
	s.expect(s.command("@outer"), 0, ".target sm_90")
	s.expect(s.command("@literal.ll", "-o", "-"), 0, entry)
	s.expect(s.command("@loop"), 2, "includes itself")
}

func TestFileTypeNull(t *testing.T) {
	s := newSandbox(t)
	s.expect(s.command("good.ll", "-filetype=null", "-o", "old.ptx"), 0, "")
	s.expect(s.command("bad.ll", "-filetype=null"), 1, "bad.ll:2:")
	if got := s.read("old.ptx"); got != "old" {
		t.Errorf("the output now holds %q", got)
	}
}
