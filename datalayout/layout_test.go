package datalayout_test

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
	"github.com/ptxc/ptxc/ir"
)

const (
	current = "e-p3:32:32-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
	older   = "e-i64:64-v16:16-v32:32-n16:32:64"
	older32 = "e-p:32:32-i64:64-v16:16-v32:32-n16:32:64"
	oldest  = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
	foreign = "E-m:e-p:32:32:64:16-p270:64:64-i16:32:64-f64:32:64-f80:128-v96:32-a:32:128-Fi8-S128-P1-A5-G1-ni:7:8"
)

var layouts = []string{"", current, older, older32, oldest, strings.Replace(oldest, "p:64:64:64", "p:32:32:32", 1), foreign}

func parse(t testing.TB, text string) *datalayout.Layout {
	t.Helper()
	l, err := datalayout.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestParse(t *testing.T) {
	for _, text := range layouts {
		if l := parse(t, text); l.String() != text || l.IsBigEndian() != (text == foreign) {
			t.Errorf("%q prints as %q, and big-endian is %v", text, l, l.IsBigEndian())
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, item := range []string{
		"", "x", "ee", "i32", "i0:8", "i32:24", "i32:4", "i32:64:32", "i32:32:32:32", "i:8", "f32:x", "v16777216:8",
		"p", "p:64", "p:0:8", "p:64:64:64:64:64", "p:16384:8", "p16777216:64:64", "a:3", "m:", "n", "n8:", "S", "Fx8",
	} {
		if _, err := datalayout.Parse("e-" + item); err == nil || !strings.Contains(err.Error(), fmt.Sprintf("%q", item)) {
			t.Errorf("the item %q gives %v", item, err)
		}
	}
}

func TestSizes(t *testing.T) {
	for _, test := range []struct {
		layout                        string
		typ                           ir.Type
		store, size, align, preferred uint64
	}{
		{"", ir.I64, 8, 8, 4, 8},
		{current, ir.I1, 1, 1, 1, 1},
		{current, ir.Int(24), 3, 4, 4, 4},
		{current, ir.Int(65), 9, 16, 16, 16},
		{current, ir.Int(1000), 125, 128, 32, 32},
		{older, ir.I128, 16, 16, 8, 8},
		{current, ir.Pointer(3), 4, 4, 4, 4},
		{current, ir.Pointer(1), 8, 8, 8, 8},
		{older32, ir.Pointer(1), 4, 4, 4, 4},
		{current, ir.Vector(3, ir.Float), 12, 16, 16, 16},
		{current, ir.Vector(9, ir.I1), 2, 2, 2, 2},
		{current, ir.Array(3, ir.Int(24)), 12, 12, 4, 4},
		{current, ir.Struct(false), 0, 0, 1, 8},
		{current, ir.Struct(false, ir.I8, ir.I32, ir.I8), 12, 12, 4, 8},
		{current, ir.Struct(true, ir.I8, ir.I32, ir.I8), 6, 6, 1, 8},
		{current, ir.Array(1<<40, ir.Array(1<<40, ir.I8)), 1 << 62, 1 << 62, 1, 1},
	} {
		l := parse(t, test.layout)
		got := [...]uint64{l.StoreSize(test.typ), l.Size(test.typ), l.Align(test.typ), l.PreferredAlign(test.typ)}
		if want := [...]uint64{test.store, test.size, test.align, test.preferred}; got != want {
			t.Errorf("%s in %q: store size, size, alignment and preferred one are %v, want %v", test.typ, test.layout, got, want)
		}
	}
}

func TestIntPtr(t *testing.T) {
	if got, want := parse(t, current).IntPtr(ir.Vector(2, ir.Pointer(3))), ir.Vector(2, ir.I32); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAlignAt(t *testing.T) {
	for _, test := range [][3]uint64{{16, 0, 16}, {16, 4, 4}, {4, 48, 4}, {16, 7, 1}, {16, 1<<64 - 8, 8}} {
		if got := datalayout.AlignAt(test[0], test[1]); got != test[2] {
			t.Errorf("AlignAt(%d, %d) = %d, want %d", test[0], test[1], got, test[2])
		}
	}
}

func randomType(random *rand.Rand, depth int) ir.Type {
	scalars := [...]ir.Type{ir.Int(1 + random.IntN(300)), ir.I8, ir.I16, ir.I64, ir.Half, ir.Double, ir.FP128, ir.Ptr, ir.Pointer(3)}
	switch scalar := scalars[random.IntN(len(scalars))]; random.IntN(2 + min(depth, 2)) {
	case 0:
		return scalar
	case 1:
		return ir.Vector(1+random.IntN(6), scalar)
	case 2:
		return ir.Struct(random.IntN(4) == 0, randomType(random, depth-1), randomType(random, depth-1))
	}
	return ir.Array(random.Uint64N(4), randomType(random, depth-1))
}

// LLVM folds an address computed from null to its offset.
func TestAgainstLLVM(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, text := range layouts {
		l := parse(t, text)
		program := fmt.Sprintf("target datalayout = %q\ndeclare void @offset(i64)\ndefine void @f() {\n", text)
		var questions, want []string
		ask := func(question string, answer uint64) {
			program += fmt.Sprintf("call void @offset(i64 ptrtoint (ptr getelementptr (%s) to i64))\n", question)
			questions, want = append(questions, question), append(want, fmt.Sprint(answer))
		}
		for len(want) < 200 {
			if typ := ir.Struct(false, randomType(random, 2), randomType(random, 2)); l.Size(typ) < 1<<14 {
				ask(typ.String()+", ptr null, i32 1", l.Size(typ))
				ask(typ.String()+", ptr null, i32 0, i32 1", l.Offset(typ, 1))
			}
		}
		folded := testtool.Run(t, []byte(program+"ret void\n}"), "opt-22", "-S", "-passes=instcombine")
		got := strings.Split(string(folded), "@offset(i64 ")[1:]
		for i := range want {
			if answer, _, _ := strings.Cut(got[i], ")"); answer != want[i] {
				t.Errorf("in %q, getelementptr (%s) is %s for LLVM, but %s here", text, questions[i], answer, want[i])
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range layouts {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		l, err := datalayout.Parse(text)
		if err != nil {
			return
		}
		random := rand.New(rand.NewPCG(2, 2))
		for range 20 {
			typ := randomType(random, 2)
			size, align := l.Size(typ), l.Align(typ)
			if bits.OnesCount64(align) != 1 || size%align != 0 || size < l.StoreSize(typ) || l.PreferredAlign(typ) < align {
				t.Fatalf("%s has size %d, store size %d, alignment %d and prefers %d", typ, size, l.StoreSize(typ), align, l.PreferredAlign(typ))
			}
		}
	})
}
