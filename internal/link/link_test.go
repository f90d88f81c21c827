package link_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/link"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/internal/read"
	"github.com/ptxc/ptxc/internal/testkit/irtest"
	"github.com/ptxc/ptxc/ir"
)

// modules reads the texts as a.ll, b.ll and so on.
func modules(t *testing.T, texts ...string) []*ir.Module {
	t.Helper()
	var mods []*ir.Module
	for i, text := range texts {
		mods = append(mods, irtest.ParseFile(t, fmt.Sprintf("%c.ll", 'a'+i), text))
	}
	return mods
}

// expect requires a valid module that is the text want, or if that starts with a place, an error that starts so.
func expect(t *testing.T, m *ir.Module, err error, want string) {
	t.Helper()
	if place, _, _ := strings.Cut(want, ":"); strings.HasSuffix(place, ".ll") {
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		return
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, g := range m.Globals() {
		if g.IsDefined() {
			if err := new(ir.Verifier).Check(g.Body()); err != nil {
				t.Errorf("@%s: %v", g.Name(), err)
			}
		}
	}
	if diff := cmp.Diff(irtest.Print(t, irtest.Parse(t, want)), irtest.Print(t, m)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestStrongestWinsInEitherOrder(t *testing.T) {
	rising := []string{
		"@g = extern_weak global i8", "@g = external global i8", "@g = available_externally global i8 1",
		"@g = linkonce_odr global i8 2", "@g = weak global i8 3", "@g = common global i8 0", "@g = global i8 4",
	}
	for i, stronger := range rising {
		for _, weaker := range rising[:i] {
			for _, texts := range [][]string{{weaker, stronger}, {stronger, weaker}} {
				m, err := link.Modules(nil, modules(t, texts...)...)
				expect(t, m, err, stronger)
			}
		}
	}
}

func TestModules(t *testing.T) {
	for _, test := range []struct{ name, a, b, want string }{
		{
			"calls go both ways",
			"declare void @g()\ndefine void @f() { call void @g() ret void }",
			"declare void @f()\ndefine void @g() { call void @f() ret void }",
			"define void @g() { call void @f() ret void }\ndefine void @f() { call void @g() ret void }",
		},
		{"first weak wins", "@g = weak global i8 1", "@g = weak global i8 2", "@g = weak global i8 1"},
		{"largest common wins", "@g = common global i8 0, align 16", "@g = common global i32 0", "@g = common global i32 0, align 16"},
		{
			"an internal name gives way",
			"@x = internal global i8 1\n@p = global ptr @x", "@x = global i8 2\n@q = global ptr @x",
			"@x.0 = internal global i8 1\n@p = global ptr @x.0\n@x = global i8 2\n@q = global ptr @x",
		},
		{"internal names do not bind", "@x = external global i8", "@x = private global i8 2", "@x = external global i8\n@x.1 = private global i8 2"},
		{"numbers do not bind", "@0 = global i8 1", "@0 = global i8 2", "@0 = global i8 1\n@\"0.1\" = global i8 2"},
		{
			"appending",
			"@x = internal global i8 1\n@l = appending global [1 x ptr] [ptr @x]", "@l = appending global [2 x ptr] zeroinitializer",
			"@x = internal global i8 1\n@l = appending global [3 x ptr] [ptr @x, ptr null, ptr null]",
		},
		{
			"a generic declaration", "@g = external global i8\n@p = global ptr @g", "@g = addrspace(1) global i8 1",
			"@g = addrspace(1) global i8 1\n@p = global ptr addrspacecast (ptr addrspace(1) @g to ptr)",
		},
		{"an array without a length", "@g = external global [0 x i8]", `@g = global [2 x i8] c"hi"`, `@g = global [2 x i8] c"hi"`},
		{"no prototype", "declare void @f(...)", "define void @f(i8) { ret void }", "define void @f(i8) { ret void }"},
		{
			"an alias defines a function", "declare void @f()", "@f = alias void (), ptr @g\ndefine void @g() { ret void }",
			"@f = alias void (), ptr @g\ndefine void @g() { ret void }",
		},
		{"an address that one module compares", "@g = unnamed_addr constant i8 1", "@g = external constant i8", "@g = constant i8 1"},
		{
			"headers",
			"module asm \"a\"\n!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"k\", i32 1}",
			"target triple = \"nvptx-a-b\"\ntarget datalayout = \"e\"\nmodule asm \"b\"\n!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"k\", i32 2}",
			"target triple = \"nvptx-a-b\"\ntarget datalayout = \"e\"\nmodule asm \"a\\0Ab\"\n!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"k\", i32 1}",
		},
		{"vendor and OS", `target triple = "nvptx64-a-b"`, `target triple = "nvptx64-c-d"`, `target triple = "nvptx64-a-b"`},

		{
			"architectures", `target triple = "nvptx64-a-b"`, `target triple = "nvptx-a-b"`,
			"b.ll:1:17: error: this module is for nvptx, but the one at a.ll:1:17 is for nvptx64",
		},
		{"defined twice", "\n@g = global i8 1", "@g = global i8 1", "b.ll:1:1: error: @g is defined twice: here, and at a.ll:2:1"},
		{
			"function types", "declare void @f(i8)", "define void @f() { ret void }",
			"a.ll:1:14: error: @f is a function of type void (i8) here, but a function of type void () at b.ll:1:13",
		},
		{"variable types", "@g = global i32 0", "@g = external global float", "b.ll:1:1: error: @g is a variable of type float here"},
		{"array lengths", "@g = global [2 x i8] undef", "@g = external global [3 x i8]", "b.ll:1:1: error: @g is a variable of type [3 x i8] here"},
		{"kinds", "declare void @g()", "@g = external global i8", "b.ll:1:1: error: @g is a variable of type i8 here, but a function"},
		{"spaces", "@g = addrspace(1) global i8 0", "@g = external addrspace(3) global i8", "b.ll:1:1: error: @g is a variable of type i8 in address space 3"},
		{"appended types", "@l = appending global [1 x i8] undef", "@l = appending global [1 x i16] undef", "b.ll:1:1: error: @l is a variable of type [1 x i16] here, and cannot"},
	} {
		t.Run(test.name, func(t *testing.T) {
			m, err := link.Modules(nil, modules(t, test.a, test.b)...)
			expect(t, m, err, test.want)
		})
	}
}

func TestOneModuleIsReturned(t *testing.T) {
	only := irtest.Parse(t, "@g = global i8 0")
	if m, err := link.Modules(nil, only); m != only || err != nil {
		t.Errorf("got %p, %v", m, err)
	}
}

func inUnit(t *testing.T, m *ir.Module, work func(*pass.Unit)) error {
	layout, err := datalayout.Parse("")
	if err != nil {
		return err
	}
	u := &pass.Unit{Context: t.Context(), Module: m, Layout: layout}
	return u.Run([]pass.Pass{{Name: "link", Module: work}})
}

func TestNeeded(t *testing.T) {
	const uses = "@p = global ptr @x\n@x = external global ptr\n"
	for _, test := range []struct {
		name  string
		texts []string
		want  string
	}{
		{
			"only what is reached",
			[]string{uses + "@unused = external global i8", "@x = global ptr @y\n@y = weak global i8 1\n@z = global i8 2\n@unused = global i8 3"},
			"@p = global ptr @x\n@x = internal global ptr @y\n@unused = external global i8\n@y = internal global i8 1",
		},
		{
			"libraries in any order",
			[]string{uses, "@y = global ptr @z\n@z = external global ptr", "@x = global ptr @y\n@y = external global ptr\n@z = global ptr @x"},
			"@p = global ptr @x\n@x = internal global ptr @y\n@y = internal global ptr @z\n@z = internal global ptr @x",
		},
		{
			"the strongest and then the first",
			[]string{uses, "@x = weak global ptr null", "@x = global ptr undef", "@x = global ptr @x"},
			"@p = global ptr @x\n@x = internal global ptr undef",
		},
		{
			"the module's definition wins",
			[]string{uses + "@y = weak global i8 1", "@x = global ptr @y\n@y = global i8 2"},
			"@p = global ptr @x\n@x = internal global ptr @y\n@y = weak global i8 1",
		},
		{
			"internal names do not bind",
			[]string{uses + "@y = internal global i8 1\n@z = global i8 2", "@x = global ptr @y\n@y = global ptr @z\n@z = private global i8 3"},
			"@p = global ptr @x\n@x = internal global ptr @y\n@y.2 = internal global i8 1\n@z = global i8 2\n@y = internal global ptr @z.5\n@z.5 = private global i8 3",
		},
		{
			"what no library defines stays declared",
			[]string{uses, "module asm \"a\"\n@x = global ptr @y\n@y = external global i8", "module asm \"b\""},
			"module asm \"a\"\n@p = global ptr @x\n@x = internal global ptr @y\n@y = external global i8",
		},
		{
			"another address space", []string{uses, "@x = addrspace(1) global ptr null"},
			"@p = global ptr addrspacecast (ptr addrspace(1) @x to ptr)\n@x = internal addrspace(1) global ptr null",
		},
		{
			"an alias", []string{uses, "@y = global ptr null\n@x = alias ptr, ptr @y"},
			"@p = global ptr @x\n@y = internal global ptr null\n@x = internal alias ptr, ptr @y",
		},
		{"a clash", []string{uses, "@x = global i8 0"}, "a.ll:2:1: error: @x is a variable of type ptr here, but a variable of type i8 at b.ll:1:1"},
		{
			"a clash with what a library uses", []string{uses + "@y = global i8 0", "@x = global ptr @y\n@y = external global float"},
			"b.ll:2:1: error: @y is a variable of type float here, but a variable of type i8 at a.ll:3:1",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			mods := modules(t, test.texts...)
			err := inUnit(t, mods[0], func(u *pass.Unit) { link.Needed(u, mods[1:]...) })
			expect(t, mods[0], err, test.want)
		})
	}
}

const library = `
declare void @hook()
define void @outer() { call void @inner() ret void }
define void @inner() { call void @hook() ret void }
define void @broken() { ret i8 0 }`

func lazily(t *testing.T) *ir.Module {
	t.Helper()
	lib, err := read.Module("lib.ll", []byte(library), read.Options{Lazy: true})
	if err != nil {
		t.Fatal(err)
	}
	return lib
}

func TestLibraryServesUnitsAtOnce(t *testing.T) {
	lib := lazily(t)
	var units sync.WaitGroup
	for range 8 {
		m := irtest.Parse(t, "declare void @outer()\n@p = global ptr @outer")
		units.Go(func() {
			if err := inUnit(t, m, func(u *pass.Unit) { link.Needed(u, lib) }); err != nil || m.Lookup("inner").Linkage() != ir.Internal {
				t.Errorf("@inner is not brought in: %v", err)
			}
		})
	}
	units.Wait()
	if inner := lib.Lookup("inner"); inner.Linkage() != ir.External || inner.Body() != nil {
		t.Error("the library has changed")
	}
}

func TestFaultInLibraryShowsWhenReached(t *testing.T) {
	m := irtest.Parse(t, "declare void @broken()\n@p = global ptr @broken")
	expect(t, m, inUnit(t, m, func(u *pass.Unit) { link.Needed(u, lazily(t)) }), "lib.ll:5:")
}

func TestImport(t *testing.T) {
	lib, m := lazily(t), irtest.Parse(t, "declare i8 @inner(i8)\ndefine void @hook() { ret void }")
	err := inUnit(t, m, func(u *pass.Unit) {
		inner := link.Import(u, lib, "inner")
		dead := link.Import(u, lib, "outer")
		m.RemoveFunc(func(g *ir.Global) bool { return g == dead })
		if link.Import(u, lib, "outer") == dead || link.Import(u, lib, "inner") != inner {
			t.Error("a function is not imported exactly while the module lacks it")
		}
		if link.Import(u, lib, "hook") != nil || link.Import(u, lib, "absent") != nil {
			t.Error("a function that the library does not define is imported")
		}
	})
	expect(t, m, err, `
declare i8 @inner(i8)
define void @hook() { ret void }
define internal void @inner.2() { call void @hook() ret void }
define internal void @outer() { call void @inner.2() ret void }`)
}
