package ir_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/ptxc/ptxc/ir"
)

func TestTypeProperties(t *testing.T) {
	pair := ir.Struct(false, ir.I8, ir.Vector(4, ir.Float))
	for _, test := range []struct {
		typ    ir.Type
		text   string
		sized  bool
		depth  int
		weight uint64
	}{
		{ir.Void, "void", false, 0, 1},
		{ir.Int(8191), "i8191", true, 0, 1},
		{ir.BFloat, "bfloat", true, 0, 1},
		{ir.Pointer(1<<24 - 1), "ptr addrspace(16777215)", true, 0, 1},
		{ir.Vector(65536, ir.I1), "<65536 x i1>", true, 0, 65536},
		{pair, "{ i8, <4 x float> }", true, 1, 5},
		{ir.Struct(true, pair), "<{ { i8, <4 x float> } }>", true, 2, 5},
		{ir.Array(3, ir.Struct(false)), "[3 x {}]", true, 2, 3},
		{ir.Array(0, pair), "[0 x { i8, <4 x float> }]", true, 2, 1},
		{ir.Array(1<<40, ir.Array(1<<40, ir.I8)), "[1099511627776 x [1099511627776 x i8]]", true, 2, 1 << 62},
		{ir.Array(2, ir.Struct(false, ir.Opaque)), "[2 x { opaque }]", false, 2, 2},
		{ir.Func(ir.Void, nil, true), "void (...)", false, 1, 1},
		{ir.Func(ir.I1, []ir.Type{ir.Ptr, ir.Half}, true), "i1 (ptr, half, ...)", false, 1, 1},
	} {
		typ := test.typ
		if typ.String() != test.text || typ.IsSized() != test.sized || typ.Depth() != test.depth || typ.Weight() != test.weight {
			t.Errorf("got %s, sized %v, depth %d, weight %d; want %+v", typ, typ.IsSized(), typ.Depth(), typ.Weight(), test)
		}
	}
}

// Short vectors of small types live in their handle and the others in the table, which must not show.
func TestVectorsKeepTheirShape(t *testing.T) {
	seen := map[ir.Type]bool{}
	for _, n := range []int{1, 2, 8191, 8192, 8193, 65536} {
		for _, lane := range []ir.Type{ir.I1, ir.Int(1023), ir.Int(1024), ir.FP128, ir.Pointer(1023), ir.Pointer(1024)} {
			v := ir.Vector(n, lane)
			if !v.IsVector() || v.Len() != n || v.Elem() != lane || v.Scalar() != lane || v.Bits() != 0 || seen[v] {
				t.Errorf("Vector(%d, %s) is %s", n, lane, v)
			}
			if seen[v] = true; v.WithScalar(ir.I8) != ir.Vector(n, ir.I8) {
				t.Errorf("%s with lanes of i8 is %s", v, v.WithScalar(ir.I8))
			}
		}
	}
}

func TestDistinctTypesHaveDistinctHandles(t *testing.T) {
	one := []ir.Type{ir.I32}
	seen := map[ir.Type]bool{}
	for _, typ := range []ir.Type{
		ir.Array(1, ir.I32), ir.Array(2, ir.I32), ir.Vector(1, ir.I32), ir.Struct(false, one...), ir.Struct(true, one...),
		ir.Func(ir.I32, nil, false), ir.Func(ir.I32, nil, true), ir.Func(ir.Void, one, false), ir.Half, ir.BFloat, ir.I16,
	} {
		if seen[typ] {
			t.Errorf("two types share the handle of %s", typ)
		}
		seen[typ] = true
	}
}

func TestConcurrentInterning(t *testing.T) {
	var results [4][200]ir.Type
	var makers sync.WaitGroup
	for i := range results {
		makers.Go(func() {
			for n := range results[i] {
				results[i][n] = ir.Struct(false, ir.Array(uint64(n), ir.Int(77)))
			}
		})
	}
	makers.Wait()
	for n, typ := range results[0] {
		if typ.Member(0).Len() != n || results[1][n] != typ || results[2][n] != typ || results[3][n] != typ {
			t.Fatalf("goroutines disagree on %s", typ)
		}
	}
}

func TestLongTypeIsCutShort(t *testing.T) {
	typ := ir.I8
	for range 50 {
		typ = ir.Struct(false, typ, typ)
	}
	if text := typ.String(); len(text) > 2000 || !strings.Contains(text, "...") {
		t.Errorf("the type is spelled in %d bytes", len(text))
	}
}

func TestPredicates(t *testing.T) {
	holds := func(p ir.Pred, x, y int8) bool {
		a, b := int(uint8(x)), int(uint8(y))
		if p.IsSigned() {
			a, b = int(x), int(y)
		}
		name := p.String()
		if name == "ne" {
			return a != b
		}
		return a == b && strings.Contains(name, "e") || a < b && name[1] == 'l' || a > b && name[1] == 'g'
	}
	for p := ir.EQ; p <= ir.SLE; p++ {
		for _, xy := range [][2]int8{{1, 1}, {1, 2}, {2, 1}, {-1, 1}, {1, -1}} {
			x, y := xy[0], xy[1]
			if holds(p.Negated(), x, y) == holds(p, x, y) || holds(p.Swapped(), y, x) != holds(p, x, y) {
				t.Errorf("%s on %d and %d: negated is %s, swapped is %s", p, x, y, p.Negated(), p.Swapped())
			}
		}
	}
	for p := ir.FFalse; p <= ir.FTrue; p++ {
		mirrored := strings.NewReplacer("gt", "lt", "lt", "gt", "ge", "le", "le", "ge").Replace(p.String())
		if p.Swapped().String() != mirrored || p|p.Negated() != ir.FTrue || p&p.Negated() != ir.FFalse {
			t.Errorf("%s: negated is %s, swapped is %s", p, p.Negated(), p.Swapped())
		}
	}
}
