package ir_test

import (
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ptxc/ptxc/internal/testkit/irtest"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
	"github.com/ptxc/ptxc/ir"
)

// printed returns a text with one of everything, spelled as Print spells it.
func printed(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile("testdata/printed.ll")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestPrintGivesBackItsOwnText(t *testing.T) {
	want := printed(t)
	if diff := cmp.Diff(want, irtest.Print(t, irtest.Parse(t, want))); diff != "" {
		t.Errorf("(-read +printed):\n%s", diff)
	}
}

func TestLLVMAcceptsPrintedText(t *testing.T) {
	// LLVM drops a line table that it finds broken, and goes on.
	if text := testtool.Run(t, []byte(printed(t)), "opt-22", "-passes=verify", "-S"); !strings.Contains(string(text), "inlinedAt") {
		t.Error("opt dropped the line table")
	}
}

func TestOpsThatLLVMLacksRun(t *testing.T) {
	m, f := newFunction(ir.I32)
	m.Rename(f.Owner(), "main")
	b := f.AtEnd(ir.Entry)
	x, y := f.SignedConst(ir.I32, -2), f.Const(ir.I32, 1<<30)
	slot := b.Alloca(ir.Ptr, vector, f.Const(ir.I32, 1), 0)
	b.Store(slot, b.Build(vector, b.Binary(ir.OpSMulHi, x, y), b.Binary(ir.OpUMulHi, x, y)), 0)
	signed, unsigned := b.Load(ir.I32, slot, 0), b.Load(ir.I32, b.PtrAdd(slot, f.Const(ir.I64, 4), ir.InBounds), 0)
	wrong := b.Binary(ir.OpOr, b.BinaryConst(ir.OpXor, signed, -1), b.BinaryConst(ir.OpXor, unsigned, 1<<30-1))
	b.Op(ir.OpRet, ir.Void, 0, b.Convert(ir.OpZExt, b.Cmp(ir.NE, wrong, f.Zero(ir.I32)), ir.I32))
	testtool.Run(t, []byte(irtest.Print(t, m)), "lli-22", "-mattr=-sse3") // which fails unless main returns 0
}

func TestFloatsAreExact(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	for _, typ := range []ir.Type{ir.Half, ir.BFloat, ir.Float, ir.Double} {
		for range 300 {
			bits := random.Uint64() >> (64 - typ.Bits())
			switch exponent := uint64(0x7FF) << (typ.Bits() - 12); random.IntN(4) {
			case 0:
				bits |= exponent
			case 1:
				bits &^= exponent
			}
			m, f := newFunction(typ)
			f.AtEnd(ir.Entry).Op(ir.OpRet, ir.Void, 0, f.Const(typ, bits))
			back := irtest.Parse(t, irtest.Print(t, m)).Lookup("f").Body()
			if got, _ := back.Uint(back.Arg(back.Last(ir.Entry), 0)); got != bits {
				t.Fatalf("%s %#x reads back as %#x", typ, bits, got)
			}
		}
	}
}

func TestNestedTypesStayShort(t *testing.T) {
	var m ir.Module
	typ := ir.I8
	for range 40 {
		typ = ir.Struct(false, typ, typ)
	}
	m.Add(ir.Variable, "g", typ, 0)
	if text := irtest.Print(t, &m); len(text) > 2000 {
		t.Errorf("the text has %d bytes", len(text))
	}
}

func TestPrintReportsFailedLoad(t *testing.T) {
	m, f := newFunction(ir.Void)
	f.Owner().Defer(func() (*ir.Body, error) { return nil, io.ErrUnexpectedEOF })
	if err := ir.Print(io.Discard, m); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
}
