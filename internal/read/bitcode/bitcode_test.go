package bitcode_test

import (
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/read"
	"github.com/ptxc/ptxc/internal/read/bitcode"
	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/internal/testkit/irtest"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
	"github.com/ptxc/ptxc/ir"
)

var fixtures = []string{"modern.22.bc", "typed.7.bc", "typed.3.8.bc"}

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func open(t testing.TB, data []byte) *ir.Module {
	t.Helper()
	m, err := bitcode.Read(build.Input{Source: &ir.Source{Name: "in.bc"}}, data)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// readAll opens data and loads every body.
func readAll(data []byte) (*ir.Module, error) {
	return read.Module("in.bc", data, read.Options{})
}

func sameModule(t *testing.T, text, data []byte) {
	t.Helper()
	if diff := cmp.Diff(irtest.Print(t, irtest.Parse(t, string(text))), irtest.Print(t, open(t, data))); diff != "" {
		t.Errorf("the modules differ (-text +bitcode):\n%s", diff)
	}
}

func TestSameAsText(t *testing.T) {
	for _, name := range fixtures {
		t.Run(name, func(t *testing.T) {
			source, _, _ := strings.Cut(name, ".")
			sameModule(t, fixture(t, source+".ll"), fixture(t, name))
		})
	}
}

func TestSameAsDisassembly(t *testing.T) {
	data := testtool.Run(t, fixture(t, "modern.ll"), "opt-22", "-passes=default<O1>", "-module-summary")
	sameModule(t, testtool.Run(t, data, "llvm-dis-22"), data)
}

func wrap(data []byte, size int) []byte {
	header := []byte("\xDE\xC0\x17\x0B")
	for _, word := range [...]int{0, 20, size, 0} {
		header = binary.LittleEndian.AppendUint32(header, uint32(word))
	}
	return slices.Concat(header, data, make([]byte, 12))
}

func TestWrapper(t *testing.T) {
	data := fixture(t, "modern.22.bc")
	sameModule(t, fixture(t, "modern.ll"), wrap(data, len(data)))
	if _, err := readAll(wrap(data, 2*len(data))); err == nil || !strings.Contains(err.Error(), "wrapper") {
		t.Errorf("a wrapper that is too long gives %v", err)
	}
}

func TestIs(t *testing.T) {
	for data, want := range map[string]bool{"BC\xC0\xDE": true, string(wrap(nil, 0)): true, "BC": false, "; text": false} {
		if got := bitcode.Is([]byte(data)); got != want {
			t.Errorf("Is(%q) = %v, want %v", data, got, want)
		}
	}
}

func TestConcurrentLoads(t *testing.T) {
	data := fixture(t, "modern.22.bc")
	m := open(t, data)
	var loads sync.WaitGroup
	for _, g := range slices.Repeat(m.Globals(), 4) {
		loads.Go(func() {
			if _, err := g.Load(); err != nil {
				t.Error(err)
			}
		})
	}
	loads.Wait()
	if diff := cmp.Diff(irtest.Print(t, open(t, data)), irtest.Print(t, m)); diff != "" {
		t.Errorf("the modules differ (-in order +at once):\n%s", diff)
	}
}

func TestTruncated(t *testing.T) {
	for _, name := range fixtures {
		data := fixture(t, name)
		for size := len("BC\xC0\xDE"); size < len(data); size++ {
			if _, err := readAll(data[:size]); err == nil || !strings.Contains(err.Error(), "damaged bitcode") {
				t.Fatalf("the first %d bytes of %s give %v", size, name, err)
			}
		}
	}
}

// survive requires that data is either refused with a diagnostic, or is a module that can be worked with.
func survive(t *testing.T, data []byte) {
	t.Helper()
	m, err := readAll(data)
	if err == nil {
		irtest.Print(t, m)
	} else if d, ok := errors.AsType[*diag.Diagnostic](err); !ok || d.Severity != diag.Error {
		t.Fatalf("%v\ninput: %q", err, data)
	}
}

func TestFlippedBits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range fixtures {
		intact := fixture(t, name)
		for range 700 {
			data := slices.Clone(intact)
			for range 1 + random.IntN(2) {
				data[random.IntN(len(data))] ^= 1 << random.IntN(8)
			}
			survive(t, data)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, name := range fixtures {
		f.Add(fixture(f, name))
	}
	f.Fuzz(survive)
}

func BenchmarkRead(b *testing.B) {
	data := fixture(b, "modern.22.bc")
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		if _, err := readAll(data); err != nil {
			b.Fatal(err)
		}
	}
}

// libdevice returns the copy in the toolkit that ptxas belongs to.
func libdevice(t testing.TB) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(filepath.Dir(testtool.Path(t, "ptxas")), "../nvvm/libdevice/libdevice.10.bc"))
	if err != nil {
		testtool.Missing(t, err.Error())
	}
	return data
}

func TestLibdevice(t *testing.T) {
	m, err := readAll(libdevice(t))
	if err != nil {
		t.Fatal(err)
	}
	if g := m.Lookup("__nv_sinf"); g == nil || !g.IsDefined() || g.Type() != ir.Func(ir.Float, []ir.Type{ir.Float}, false) {
		t.Error("libdevice lacks float __nv_sinf(float)")
	}
}

func BenchmarkLibdeviceThreeFunctions(b *testing.B) {
	data := libdevice(b)
	for b.Loop() {
		m := open(b, data)
		for _, name := range [...]string{"__nv_sinf", "__nv_pow", "__nv_erff"} {
			if _, err := m.Lookup(name).Load(); err != nil {
				b.Fatal(err)
			}
		}
	}
}

func BenchmarkLibdeviceWhole(b *testing.B) {
	data := libdevice(b)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		if _, err := readAll(data); err != nil {
			b.Fatal(err)
		}
	}
}
