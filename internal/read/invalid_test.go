package read_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/read"
)

// here marks the place that a diagnostic must point to. Without it, the diagnostic may point anywhere.
const here = "»"

func inFunction(body string) string {
	return "define void @f(i32 %x, ptr %p) {\n" + body + "\nret void\n}\n"
}

// repeat joins n pieces. In the format, the first argument counts from 1 and the second from 0.
func repeat(n int, format string) string {
	var s strings.Builder
	for i := range n {
		fmt.Fprintf(&s, format, i+1, i)
	}
	return s.String()
}

var faults = []struct{ text, message string }{
	{inFunction("%a = add i32 »%y, %z"), "undefined value %y"},
	{inFunction("br label »%out\nb:"), "undefined label %out"},
	{inFunction("call void »@g()"), "undefined global @g"},
	{inFunction("alloca »%T"), "undefined type %T"},
	{inFunction("load i8, ptr %p, !dbg »!3"), "undefined metadata !3"},
	{inFunction("»%x = add i32 1, 2"), "redefinition of %x"},
	{inFunction("%5 = add i32 1, 2\n»%4 = add i32 1, 2"), "the next free number is %6"},
	{inFunction("add i64 »%x, 1"), "%x has type i32, but i64 is expected"},
	{inFunction("add i64 »%y, 1\n%y = add i32 1, 2"), "%y has type i32, but i64 is expected"},
	{inFunction("%a = »add i32 %b, 1\n%b = add i32 1, 2"), "used before"},
	{inFunction("%a = bitcast ptr »%a to ptr"), "in terms of itself"},
	{inFunction("br label »%x\nb:"), "%x is a value"},
	{inFunction("»%a = store i32 1, ptr %p"), "gives no value"},
	{inFunction("add i32 1, 2\n»b:"), "terminator"},
	{inFunction("call void @f(i32 1, ptr %p)\n»stor i32 1, ptr %p"), "unknown instruction 'stor'"},
	{inFunction("call void @f(i32 »tru, ptr %p)"), "expected a value, found 'tru'"},
	{inFunction("add »exact i32 1, 2"), "add cannot be marked exact"},
	{inFunction("icmp »oeq i32 1, 2"), "integer predicate"},
	{inFunction("»trunc i32 %x to i32"), "trunc cannot convert"},
	{inFunction("extractvalue »{i8} undef, 1"), "has no member 1"},
	{inFunction("load i8, ptr %p, align »3"), "power of two"},
	{inFunction("fence syncscope(»\"agent\") acquire"), "unknown synchronisation scope"},
	{inFunction("store ptr »@llvm.trap, ptr %p"), "has no address"},
	{inFunction("»indirectbr ptr %p, []"), "does not exist on this target"},
	{inFunction("switch i32 %x, label %b [i32 1, label %b]\nb: phi »i8 [1, %0], [2, %0]"), "another value"},
	{"declare void @f() @g = global i8 0 declare void »@f()", "redefinition of @f"},
	{"%T = type i8 »%T = type i8", "redefinition of type %T"},
	{"!0 = !{} »!0 = !{}", "redefinition of metadata"},
	{"%T = type {i8, [1 x »%T]}", "contains itself"},
	{"%T = type {»%U*}", "undefined type %U"},
	{"»@a = alias i8, ptr @b @b = alias i8, ptr @a", "stands for itself"},
	{"define »flaot @f() { ret void }", "expected a type, found 'flaot'"},
	{"declare void @f()\n»defne void @g()", "found 'defne'"},
	{"define void @f() »{\nret void", "never closed"},
	{"@g = global [1 x i8] c»\"a", "never closed"},
	{"»/* a", "never closed"},
	{"@g = global»", "found the end of the file"},
	{"@g = global [2 x i8] »[i8 1]", "needs 2 members, not 1"},
	{"@g = global [1 x i8] [»i16 1]", "this member has type i16"},
	{"@g = global float »1", "not a value of type float"},
	{"@g = global float »0x3FB999999999999A", "cannot hold"},
	{"@g = global half »65520.0", "too large for half"},
	{"@g = global double »1.0e999999999999", "too large for double"},
	{"@g = global float +nan(»0x400000)", "not the payload"},
	{"@g = global »x86_fp80 undef", "does not exist on this target"},

	{"@g = global »i8193 0", "limit of 8192 bits"},
	{"@g = global »<65537 x i8> undef", "limit of 65536 lanes"},
	{"@g = global »[1099511627776 x i16] undef", "limit of 1099511627776 bytes"},
	{"@g = global »[18446744073709551615 x {}] undef", "limit of 1099511627776 bytes"},
	{"declare »void @f([65537 x i8])", "limit of 65536"},
	{"@g = global i8 »" + strings.Repeat("1", 20000), "limit of 16384 characters"},
	{"@g = global " + strings.Repeat("{", 1000), "limit of 256 levels"},
	{"!0 = " + strings.Repeat("!{", 1000), "limit of 256 levels"},
	{inFunction("freeze i8 " + strings.Repeat("add (i8 ", 300) + strings.Repeat(")", 300)), "limit of 256 levels"},
	{"%t0 = type i8 " + repeat(300, "%%t%d = type {%%t%d} "), "limit of 256 levels"},
	{repeat(300, "%%t%[2]d = type %%t%[1]d ") + "%t300 = type i8", "limit of 256 levels"},
	{"%t0 = type i8 " + repeat(30, "%%t%d = type {%%t%[2]d, %%t%[2]d} "), "limit of 1048576"},
	{"declare void @f()" + repeat(2000, ` "%d"="%d"`), "limit of 1024"},
	{"define void @f() { ret void, !dbg !0 } !0 = !DILocation(scope: !1, inlinedAt: !0) !1 = !DISubprogram()", "limit of 256 levels"},

	{"", "the input is empty"},
	{"//\n// Generated\n//\n».version 8.0\n", "this is PTX"},
	{"/* a */\n»#include <stdio.h>\n", "this is C or C++ source"},
	{"\x7FELF\x02\x01", "this is an ELF file"},
	{"\x01\x00\x02", "binary file"},
}

func wantFault(t *testing.T, marked, message string, reader read.Reader) {
	t.Helper()
	_, err := read.Module("in.ll", []byte(strings.Replace(marked, here, "", 1)), read.Options{Reader: reader})
	d, ok := errors.AsType[*diag.Diagnostic](err)
	place := strings.Index(marked, here)
	if !ok || d.Severity != diag.Error || !strings.Contains(d.Message, message) || place >= 0 && int(d.Pos) != place+1 {
		t.Errorf("%.200s\ngives: %v\nwant:  %s", marked, err, message)
	}
}

func TestFaults(t *testing.T) {
	for _, c := range faults {
		wantFault(t, c.text, c.message, read.Auto)
	}
}

func TestWhatLLIRCannotHold(t *testing.T) {
	for _, text := range []string{
		"@g = global ptr null",
		"@p = global i8* null »@g = global float 0x7FF8000020000000",
		"@p = global i8* null @g = global fp128 1.5",
		"define void @f(i32* %p) { %x = »atomicrmw add i32* %p, i32 1 monotonic, align 8 ret void }",
		"define void @f(<2 x i8>* %p) { %x = getelementptr <2 x i8>, <2 x i8>* %p, i32 0, i32 1 ret void }",
		"define void @f(i8* %p) { %x = or disjoint i8 1, 2 ret void }",
	} {
		wantFault(t, text, "llir/llvm cannot hold this input exactly", read.LLIR)
		text = strings.Replace(text, here, "", 1)
		if printed(t, text, read.Options{}) != printed(t, text, read.Options{Reader: read.Native}) {
			t.Errorf("%s is not left to the native reader", text)
		}
	}
}

func TestLazyFaultsWait(t *testing.T) {
	m, err := read.Module("in.ll", []byte("define void @bad() { oops } define void @good() { ret void }"), read.Options{Lazy: true})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := m.Lookup("bad").Load(); err == nil || !strings.Contains(err.Error(), "in.ll:1:22:") {
		t.Errorf("loading @bad gives %v", err)
	}
	if _, err := m.Lookup("good").Load(); err != nil {
		t.Error(err)
	}
}

func TestCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := read.Module("in.ll", []byte(inFunction("")), read.Options{Context: ctx}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// FuzzText checks that any text is either refused as bad input, or read as a module on which both readers agree,
// and whose printed form reads again.
func FuzzText(f *testing.F) {
	f.Add(withMetadata)
	f.Add(generate(1, true))
	for _, c := range spellings {
		f.Add(c.text)
	}
	for _, c := range faults {
		if len(c.text) < 500 {
			f.Add(strings.Replace(c.text, here, "", 1))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := read.Module("in.ll", []byte(text), read.Options{}); err != nil {
			if d, ok := errors.AsType[*diag.Diagnostic](err); !ok || d.Severity != diag.Error {
				t.Fatal(err)
			}
			return
		}
		native := read.Options{Reader: read.Native}
		want := printed(t, text, native)
		if got := printed(t, text, read.Options{}); got != want {
			t.Fatalf("the readers differ:\n%s\n%s", got, want)
		}
		printed(t, want+"\n", native)
	})
}
