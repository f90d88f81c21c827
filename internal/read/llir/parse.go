package llir

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/llir/llvm/asm"
	ll "github.com/llir/llvm/ir"

	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/internal/read/text"
	"github.com/ptxc/ptxc/ir"
)

// Parse reads with llir the text that ptxc's own reader has checked and made model of. It fails unless llir gives
// the same module, and then adds the positions, which llir does not keep.
func Parse(ctx context.Context, in build.Input, model *ir.Module, dialect text.Dialect) (*ir.Module, error) {
	source := model.Source()
	switch {
	case dialect.OpaquePointers:
		return nil, inexact(diag.At(source, 0, "it has no opaque pointers"))
	case dialect.LaneAddresses: // llir would write a warning to the program's log
		return nil, inexact(diag.At(source, 0, "it does not take a getelementptr into a vector"))
	}
	parsed, err := parse(source.Text)
	if err != nil {
		return nil, inexact(diag.At(source, 0, "%s", firstLine(err.Error())))
	}
	m, err := convert(ctx, parsed, in, model)
	if d, ok := errors.AsType[*diag.Diagnostic](err); ok {
		return nil, inexact(diag.At(source, 0, "%s", d.Message))
	}
	if err != nil {
		return nil, err
	}
	if d := adopt(m, model); d != nil {
		return nil, inexact(d)
	}
	return m, nil
}

func parse(text string) (m *ll.Module, err error) {
	defer func() {
		if raised := recover(); raised != nil {
			err = fmt.Errorf("%v", raised)
		}
	}()
	return asm.ParseString("", text)
}

func firstLine(message string) string {
	const longest = 200
	line, _, _ := strings.Cut(strings.TrimPrefix(message, `unable to parse "" into an AST: `), "\n")
	return line[:min(len(line), longest)]
}

func inexact(d *diag.Diagnostic) error {
	d.Message = "llir/llvm cannot hold this input exactly: " + d.Message
	return d.WithHint("leave out -reader=llir, and ptxc reads it itself").
		WithGoHint("leave Options.Reader unset, and ptxc reads it itself")
}

// adopt gives m the source and the positions of model, or tells where the two differ.
func adopt(m, model *ir.Module) *diag.Diagnostic {
	triple, triplePos := model.Triple()
	layout, layoutPos := model.Layout()
	gotTriple, _ := m.Triple()
	gotLayout, _ := m.Layout()
	if triple != gotTriple || layout != gotLayout || m.Asm() != model.Asm() || !slices.Equal(m.Flags(), model.Flags()) ||
		len(m.Globals()) != len(model.Globals()) {
		return diag.At(model.Source(), 0, "it changes the top level")
	}
	*m.Source() = *model.Source()
	m.SetTriple(triple, triplePos)
	m.SetLayout(layout, layoutPos)
	for i, want := range model.Globals() {
		g := m.Globals()[i]
		if !sameGlobal(g, want) {
			return diag.AtGlobal(want, "it changes @%s", want.Name())
		}
		_, pos := want.Source()
		if g.SetSource(m.Source(), pos); g.IsDefined() {
			if d := adoptBody(g.Body(), want.Body()); d != nil {
				return d
			}
		}
	}
	return nil
}

func sameGlobal(x, y *ir.Global) bool {
	same := x.Name() == y.Name() && x.Kind() == y.Kind() && x.Type() == y.Type() && x.Linkage() == y.Linkage() &&
		x.Space() == y.Space() && x.Attrs() == y.Attrs() && x.Align() == y.Align() && x.Result() == y.Result() &&
		x.IsDefined() == y.IsDefined() && slices.Equal(x.Properties(), y.Properties()) && sameLoc(x.Loc(), y.Loc())
	if same && x.Kind() == ir.Function {
		for i := range x.Type().Params() {
			same = same && x.Param(i) == y.Param(i)
		}
	}
	return same
}

func sameLoc(x, y *ir.Loc) bool {
	for x != nil && y != nil && x.Line == y.Line && x.Column == y.Column && sameScope(x.Scope, y.Scope) {
		x, y = x.InlinedAt, y.InlinedAt
	}
	return x == nil && y == nil
}

func sameScope(x, y *ir.Subprogram) bool {
	return x.Name == y.Name && x.Directory == y.Directory && x.File == y.File
}

// adoptBody relies on both bodies being compact: equal ones have equal IDs.
func adoptBody(f, model *ir.Body) *diag.Diagnostic {
	for v := ir.Value(1); int(v) < model.NumValues(); v++ {
		if int(v) < f.NumValues() && f.Op(v) == model.Op(v) {
			restoreAlign(f, model, v)
		}
		if int(v) >= f.NumValues() || !sameValue(f, model, v) {
			return diag.AtValue(model, v, "it changes a %s of type %s", model.Op(v), model.Type(v))
		}
		f.SetPos(v, model.Pos(v))
	}
	if f.NumValues() != model.NumValues() || f.Root() != model.Root() {
		return diag.AtGlobal(model.Owner(), "it changes @%s", model.Owner().Name())
	}
	return nil
}

// restoreAlign puts back the alignment of an atomic operation, which llir drops, if it only spells the default.
func restoreAlign(f, model *ir.Body, v ir.Value) {
	if op := model.Op(v); op == ir.OpAtomicRMW || op == ir.OpCmpXchg {
		const widestPointer = 8
		t, align := model.Type(model.Arg(v, 1)), model.Align(v)
		if t.IsPointer() && align == widestPointer || align == uint64(t.Bits()/8) {
			f.SetAlign(v, align)
		}
	}
}

func sameValue(f, g *ir.Body, v ir.Value) bool {
	op := f.Op(v)
	if op != g.Op(v) || f.Type(v) != g.Type(v) || f.Flags(v) != g.Flags(v) || f.Pred(v) != g.Pred(v) ||
		f.Unroll(v) != g.Unroll(v) || f.BlockOf(v) != g.BlockOf(v) || f.Next(v) != g.Next(v) ||
		!slices.Equal(f.Args(v), g.Args(v)) || !slices.Equal(f.Blocks(v), g.Blocks(v)) || !sameLoc(f.Loc(v), g.Loc(v)) ||
		!reflect.DeepEqual(f.Meta(v), g.Meta(v)) {
		return false
	}
	switch {
	case op == ir.OpGlobal:
		return f.Global(v).Name() == g.Global(v).Name()
	case op == ir.OpBytes:
		return f.Image(v) == g.Image(v)
	case op == ir.OpConst:
		x, small := f.Uint(v)
		y, _ := g.Uint(v)
		return x == y && (small || f.Big(v).Cmp(g.Big(v)) == 0)
	case op.HasSite():
		return build.SameSite(f.Site(v), g.Site(v))
	case op.HasAccess():
		return f.Access(v) == g.Access(v) && f.RMW(v) == g.RMW(v) && f.AliasClass(v) == g.AliasClass(v)
	case op == ir.OpAlloca || op == ir.OpGEP:
		return f.ElemType(v) == g.ElemType(v) && f.Align(v) == g.Align(v)
	case op == ir.OpExtractValue || op == ir.OpInsertValue:
		return f.Index(v) == g.Index(v)
	}
	return true
}
