package bitcode

import (
	"slices"
	"strings"
	"testing"

	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/ir"
)

// A writer makes bitcode that LLVM would not, without abbreviations.
type writer struct {
	data []byte
	bits int
}

// An item is a record, or a block of items.
type item func(*writer)

func (w *writer) fixed(n uint64, width int) {
	for i := range width {
		if w.bits%8 == 0 {
			w.data = append(w.data, 0)
		}
		w.data[w.bits/8] |= byte(n>>i&1) << (w.bits % 8)
		w.bits++
	}
}

func (w *writer) variable(n uint64, width int) {
	for more := uint64(1) << (width - 1); n >= more; n >>= width - 1 {
		w.fixed(n|more, width)
	}
	w.fixed(n, width)
}

func (w *writer) align() { w.fixed(0, -w.bits&31) }

const codeWidth = 2

func rec(code uint64, operands ...uint64) item {
	return func(w *writer) {
		w.fixed(unabbreviated, codeWidth)
		for _, n := range append([]uint64{code, uint64(len(operands))}, operands...) {
			w.variable(n, 6)
		}
	}
}

func block(id uint64, items ...item) item {
	return func(w *writer) {
		var inner writer
		for _, write := range items {
			write(&inner)
		}
		inner.fixed(endBlock, codeWidth)
		inner.align()
		w.fixed(enterBlock, codeWidth)
		w.variable(id, 8)
		w.variable(codeWidth, 4)
		w.align()
		w.fixed(uint64(inner.bits/32), 32)
		w.data, w.bits = append(w.data, inner.data...), w.bits+inner.bits
	}
}

func moduleOf(items ...item) []byte {
	w := writer{[]byte(magic), 8 * len(magic)}
	block(moduleBlock, append([]item{rec(moduleVersion, 1)}, items...)...)(&w)
	return w.data
}

// withVariable declares a variable whose type is the first of those given.
func withVariable(types ...item) []byte {
	return moduleOf(block(typeBlock, types...), rec(moduleVariable, 0, 2, 0, 0))
}

// withBody defines "i32 @0(i32)". Type 0 is i32, and the parameter is value 1.
func withBody(body ...item) []byte {
	types := block(typeBlock, rec(typeInt, 32), rec(typeFunction, 0, 0, 0), rec(typeFloat))
	return moduleOf(types, rec(moduleFunction, 1, 0, 0, 0), block(functionBlock, body...))
}

// withInitialiser defines an i32 as the first of the constants, which is value 1.
func withInitialiser(constants ...item) []byte {
	return moduleOf(block(typeBlock, rec(typeInt, 32)), rec(moduleVariable, 0, 2, 2, 0), block(constantsBlock, constants...))
}

// doubling is a chain of n records that each refer twice to the next, and then last.
func doubling(n uint64, link func(next uint64) item, last item) []item {
	var items []item
	for i := range n {
		items = append(items, link(i+1))
	}
	return append(items, last)
}

func TestFaults(t *testing.T) {
	one, ret := rec(funcBlocks, 1), rec(instRet, 1)
	pair := func(next uint64) item { return rec(typeStruct, 0, next, next) }
	sum := func(next uint64) item { return rec(constBinary, 0, next+1, next+1) }
	for _, test := range []struct {
		name string
		data []byte
		want string
	}{
		{"version", moduleOf(rec(moduleVersion, 3)), "in.bc: error: the module has version 3"},
		{"two modules", append(moduleOf(), moduleOf()[len(magic):]...), "more than one module"},
		{"ifunc", moduleOf(rec(moduleIFunc)), "ifunc is not supported"},
		{"endless record", moduleOf(func(w *writer) { w.fixed(unabbreviated, codeWidth); w.variable(1, 6); w.variable(1<<40, 6) }), "runs past the end"},
		{"missing type", withVariable(), "there is no type number 0"},
		{"wide integer", withVariable(rec(typeInt, limit.IntBits+1)), "limit"},
		{"long vector", withVariable(rec(typeVector, limit.VectorLanes+1, 1), rec(typeFloat)), "limit"},
		{"huge array", withVariable(rec(typeArray, 1<<63, 1), rec(typeFloat)), "limit"},
		{"scalable vector", withVariable(rec(typeVector, 4, 1, 1), rec(typeFloat)), "scalable"},
		{"foreign type", withVariable(rec(typeArray, 2, 1), rec(typeX86FP80)), "x86_fp80 is not supported"},
		{"type in itself", withVariable(rec(typeStruct, 0, 0)), "contains itself"},
		{"doubling type", withVariable(doubling(30, pair, rec(typeFloat))...), "limit"},
		{"constant in itself", withInitialiser(rec(constBinary, 0, 1, 1)), "in @0: error: a constant contains itself"},
		{"doubling constant", withInitialiser(doubling(60, sum, rec(constInt, 2))...), "a constant holds more than"},
		{"float as integer", withInitialiser(rec(constFloat, 0)), "cannot have type i32"},
		{"too many blocks", withBody(rec(funcBlocks, 1<<40)), "the number of blocks is wrong"},
		{"too few blocks", withBody(one, ret, ret), "instruction 2: error: damaged bitcode: an instruction follows the last block"},
		{"open block", withBody(rec(funcBlocks, 2), ret), "ends before its last block"},
		{"far value", withBody(one, rec(instRet, 1<<31, 0)), "there is no value number"},
		{"undefined value", withBody(one, rec(instRet, 0, 0)), "instruction 1 (ret): error: a value is used but never defined"},
		{"retyped value", withBody(one, rec(instUnary, 1<<32-1, 2, 0), rec(instBinary, 2, 2, 0), ret), "was used as float"},
		{"missing block", withBody(one, rec(instBr, 7)), "there is no block number 7"},
		{"indirectbr", withBody(one, rec(instIndirectBr)), "indirectbr is not supported"},
		{"newer instruction", withBody(one, rec(200)), "unknown code 200"},
	} {
		t.Run(test.name, func(t *testing.T) {
			m, err := Read(build.Input{Source: &ir.Source{Name: "in.bc"}}, test.data)
			if err == nil {
				_, err = m.Globals()[0].Load()
			}
			if err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want an error with %q", err, test.want)
			}
		})
	}
}

func TestSharedConstantsAreBounded(t *testing.T) {
	const variables = 200
	items := []item{block(typeBlock, rec(typeVector, limit.VectorLanes, 1), rec(typeInt, 8))}
	items = append(items, slices.Repeat([]item{rec(moduleVariable, 0, 2, variables+1, 0)}, variables)...)
	m, err := Read(build.Input{Source: &ir.Source{}}, moduleOf(append(items, block(constantsBlock, rec(constSetType, 0), rec(constInt, 2)))...))
	for i := 0; err == nil && i < variables; i++ {
		_, err = m.Globals()[i].Load()
	}
	if err == nil || !strings.Contains(err.Error(), "unpacks to more than the limit") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyWhatIsUsedIsJudged(t *testing.T) {
	types := block(typeBlock, rec(typeVoid), rec(typeFunction, 0, 0), rec(typePPCFP128))
	function := rec(moduleFunction, 1, 0, 0, 0)
	m, err := Read(build.Input{Source: &ir.Source{}}, moduleOf(types, function, function,
		block(functionBlock, rec(200)), block(functionBlock, rec(funcBlocks, 1), rec(instRet))))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := m.Lookup("0").Load(); err == nil {
		t.Error("the damaged function loads")
	}
	if f, err := m.Lookup("1").Load(); err != nil || f.Op(f.First(ir.Entry)) != ir.OpRet {
		t.Errorf("the sound function does not load after the damaged one: %v", err)
	}
}

// Zig defines an abbreviation with two arrays, which LLVM minds only if a record uses it.
func TestAbbreviationWithTwoArrays(t *testing.T) {
	define := func(w *writer) {
		w.fixed(defineAbbrev, codeWidth)
		fields := []encoding{char6, array, char6, array, char6}
		w.variable(uint64(len(fields)), 5)
		for _, e := range fields {
			w.fixed(uint64(e)<<1, 4)
		}
	}
	if _, err := Read(build.Input{Source: &ir.Source{}}, moduleOf(define)); err != nil {
		t.Errorf("defining it gives %v", err)
	}
	const wider = 3 // room for the number of an abbreviation
	var w writer
	w.fixed(firstAbbrev, wider)
	defer func() {
		if raised, _ := recover().(fault); !strings.Contains(string(raised), "a list in the wrong place") {
			t.Errorf("using it gives %q", raised)
		}
	}()
	c := cursor{data: w.data, extent: extent{end: 8, width: wider}, abbrevs: []abbrev{nil}}
	c.next(new(record))
}
