package intrinsic

import (
	"regexp"
	"testing"

	"github.com/ptxc/ptxc/ir"
)

// Every row must be found whatever its suffixes, which also shows that the table is sorted.
func TestEveryRowIsFound(t *testing.T) {
	wellFormed := regexp.MustCompile(`^[TVIFPevmnfqksoxiltp*-]\([TVIFPevmnfqkicltbp*]*\.?\)$`)
	var hasRow [NumIDs]bool
	for i, row := range table {
		if hasRow[row.ID] = true; Number(i) < firstSortedRow {
			continue
		}
		for _, suffix := range []string{"", ".v4i32.p0", ".float", ".f32.1"} {
			if name := Prefix + row.Name + suffix; Lookup(name) != Number(i) {
				t.Errorf("%s finds the row of %q", name, table[Lookup(name)].Name)
			}
		}
		if !wellFormed.MatchString(string(row.Signature)) {
			t.Errorf("%s has the signature %q", row.Name, row.Signature)
		}
	}
	for id, found := range hasRow {
		if !found {
			t.Errorf("no row has the ID %d", id)
		}
	}
}

func TestOtherNames(t *testing.T) {
	for name, want := range map[string]ID{"llvm.sinus.f32": Unknown, "llvm.": Unknown, "llvm.nvvm.sin": NVVM} {
		if got := OfSite(&ir.Site{Name: name}).ID; got != want {
			t.Errorf("%s has the ID %d, want %d", name, got, want)
		}
	}
}

func TestSignatures(t *testing.T) {
	floats, ints, mask := ir.Vector(4, ir.Float), ir.Vector(4, ir.I32), ir.Vector(4, ir.I1)
	for _, test := range []struct {
		signature Signature
		result    ir.Type
		params    []ir.Type
		want      bool
	}{
		{"F(FF)", floats, []ir.Type{floats, floats}, true},
		{"F(FF)", floats, []ir.Type{floats, ir.Float}, false},
		{"F(FF)", ir.Float, []ir.Type{ir.Float}, false},
		{"F(Fk)", floats, []ir.Type{floats, ir.I16}, true},
		{"F(Fk)", floats, []ir.Type{floats, ints}, true},
		{"F(Fk)", ir.Float, []ir.Type{ir.Float, ints}, false},
		{"o(II)", ir.Struct(false, ints, mask), []ir.Type{ints, ints}, true},
		{"o(II)", ir.Struct(false, ints, ir.I1), []ir.Type{ints, ints}, false},
		{"x(F)", ir.Struct(true, floats, ints), []ir.Type{floats}, false},
		{"e(I)", ir.I32, []ir.Type{ir.I32}, false},
		{"I(Ib)", ir.I32, []ir.Type{ir.I32, ir.I1}, false}, // a parameter is no constant
		{"T(T.)", ir.Ptr, []ir.Type{ir.Ptr, ir.I8, ir.I8}, true},
		{"T(T.)", ir.Ptr, nil, false},
	} {
		f := ir.NewBody(new(ir.Module).Add(ir.Function, "f", ir.Func(ir.Void, test.params, false), 0))
		var args []ir.Value
		for i := range test.params {
			args = append(args, f.Param(i))
		}
		if got := test.signature.Accepts(f, test.result, args); got != test.want {
			t.Errorf("%s accepts %v %v: %v", test.signature, test.result, test.params, got)
		}
	}
}
