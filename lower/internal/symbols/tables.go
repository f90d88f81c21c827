package symbols

import (
	"slices"

	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/opt/simplify"
	"github.com/ptxc/ptxc/internal/pass"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

// ExpandSharedTables removes the tables that hold addresses of shared memory, which no PTX initialiser can name.
// clang makes one from a switch that picks a shared array. A load from a short table becomes selects:
//
//	%p = load ptr, ptr (@table + %offset)   =>   %p = select (%offset == 8), @green, @red
//
// A function that reads a table in any other way builds a copy on its stack. A table that is written, or whose address
// is kept, stays for the writer to refuse.
func ExpandSharedTables(u *pass.Unit) {
	isTable := make([]bool, u.Module.NumIndices())
	for _, g := range u.Module.Globals() {
		isTable[g.Index()] = holdsSharedAddress(g)
	}
	if !slices.Contains(isTable, true) {
		return
	}
	wanted := func(g *ir.Global) bool { return isTable[g.Index()] }
	users := slices.DeleteFunc(usersOf(u, wanted), func(g *ir.Global) bool { return g.Kind() != ir.Function })
	u.Each(users, func(w *pass.Worker, g *ir.Global) {
		f := g.Body()
		for v := range f.AllInstrs() {
			if f.Op(v) == ir.OpLoad && f.IsPlain(v) {
				selectEntry(u, f, v, wanted)
			}
		}
		copyTables(w, f, wanted)
		f.Compact() // which turns the tables' constant expressions into instructions
		simplify.Canonicalize(w, f)
	})
}

func holdsSharedAddress(g *ir.Global) bool {
	isShared := func(named *ir.Global) bool { return named.Space() == nvptx.Shared }
	return g.Kind() == ir.Variable && g.Linkage().IsLocal() && g.Body() != nil &&
		!g.Attrs().Has(ir.ExternallyInitialized) && slices.ContainsFunc(g.Body().Globals(), isShared)
}

// selectEntry replaces load if it reads one whole entry of a short table.
func selectEntry(u *pass.Unit, f *ir.Body, load ir.Value, isTable func(*ir.Global) bool) {
	const mostEntries = 16
	address := f.Arg(load, 0)
	if f.Op(address) != ir.OpPtrAdd {
		return
	}
	base, offset := f.Arg(address, 0), f.Arg(address, 1)
	if f.Op(base) == ir.OpAddrSpaceCast {
		base = f.Arg(base, 0)
	}
	if f.Op(base) != ir.OpGlobal || !isTable(f.Global(base)) {
		return
	}
	table, size := f.Global(base), u.Layout.Size(f.Type(load))
	t, data := table.Type(), table.Body()
	if t.Kind() != ir.ArrayKind || t.Elem() != f.Type(load) || t.Len() > mostEntries ||
		f.Align(load) < size || table.Align() != 0 && table.Align() < size {
		return
	}
	b, entries := f.Before(load), data.Args(data.Root())
	picked := f.CopyConstant(data, entries[0])
	for i := 1; i < len(entries); i++ {
		isWanted := b.Cmp(ir.EQ, offset, f.Const(f.Type(offset), uint64(i)*size))
		picked = b.Select(isWanted, f.CopyConstant(data, entries[i]), picked)
	}
	f.Replace(load, picked)
}

// copyTables makes f use a copy on its stack of each generic table that it reads, and only reads.
func copyTables(w *pass.Worker, f *ir.Body, isTable func(*ir.Global) bool) {
	const assumedAlign = 16 // what an optimiser may take a variable without an alignment to have
	var escapes analysis.Escapes
	escapes.Compute(f)
	copies := make([]ir.Value, f.NumValues()) // by the table's address
	for _, table := range f.Globals() {
		address := f.Addr(table)
		attrs := escapes.Attrs(address)
		if !isTable(table) || f.Type(address) != ir.Ptr || attrs.Has(ir.NoRead) || !attrs.Has(ir.NoWrite|ir.NoCapture) {
			continue
		}
		b, align := f.Before(f.First(ir.Entry)), max(table.Align(), w.Layout.Align(table.Type()), assumedAlign)
		slot := b.Alloca(ir.Ptr, table.Type(), f.Const(ir.I32, 1), align)
		b.Store(slot, f.CopyConstant(table.Body(), table.Body().Root()), align)
		copies[address] = slot
	}
	for v := range f.AllInstrs() {
		for i, arg := range f.Args(v) {
			if int(arg) < len(copies) && copies[arg] != ir.None {
				f.SetArg(v, i, copies[arg])
			}
		}
	}
}
