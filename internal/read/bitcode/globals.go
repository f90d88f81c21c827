package bitcode

import (
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/ir"
)

// A symbol is a global or an intrinsic. Symbols are the first values of a module.
type symbol struct {
	kind     ir.GlobalKind
	name     string
	operands operands
	global   *ir.Global // nil for an intrinsic
	attrs    *attrList  // of an intrinsic
	row      intrinsic.Number
}

// The operands that the records of variables, functions and aliases have after their name.
const (
	variableType        = 0
	variableFlags       = 1
	variableInitialiser = 2
	variableLinkage     = 3
	variableAlign       = 4
	variableThreadLocal = 7
	variableUnnamedAddr = 8
	variableExternal    = 9

	functionTypeID      = 0
	functionConvention  = 1
	functionIsDeclared  = 2
	functionLinkage     = 3
	functionAttrs       = 4
	functionAlign       = 5
	functionUnnamedAddr = 9
	functionSpace       = 16

	aliasType        = 0
	aliasSpace       = 1
	aliasTarget      = 2
	aliasLinkage     = 3
	aliasThreadLocal = 6
	aliasUnnamedAddr = 7
)

// linkages has those of all versions, by their numbers. The gaps are obsolete, and mean external.
var linkages = [...]ir.Linkage{
	1: ir.WeakAny, 2: ir.Appending, 3: ir.Internal, 4: ir.LinkOnceAny, 7: ir.ExternWeak, 8: ir.Common, 9: ir.Private,
	10: ir.WeakODR, 11: ir.LinkOnceODR, 12: ir.AvailableExternally, 13: ir.Private, 14: ir.Private, 16: ir.WeakAny,
	17: ir.WeakODR, 18: ir.LinkOnceAny, 19: ir.LinkOnceODR,
}

// declareGlobals adds the globals in the order of LLVM's text, and numbers those without a name as that does.
func (f *file) declareGlobals() {
	f.readNames()
	unnamed := 0
	for _, kind := range [...]ir.GlobalKind{ir.Variable, ir.Alias, ir.Function} {
		for i := range f.symbols {
			s := &f.symbols[i]
			if s.kind != kind {
				continue
			}
			if s.name == "" {
				s.name = strconv.Itoa(unnamed)
				unnamed++
			}
			f.declare(s)
		}
	}
	if len(f.bodyBlocks) > 0 {
		panic(damaged("there are more bodies than functions"))
	}
}

func (f *file) readNames() {
	const valueName, functionName = 1, 3
	if f.version == 1 {
		for r := range f.blocks[symbolBlock].records(&f.record) {
			if r.code == valueName || r.code == functionName {
				s := element(f.symbols, r.next(), "global")
				if r.code == functionName {
					r.next() // where its body is
				}
				s.name = r.text()
			}
		}
		return
	}
	for i := range f.symbols {
		s := &f.symbols[i]
		offset, size := s.operands.next(), s.operands.next()
		if have := uint64(len(f.stringTable)); offset > have || size > have-offset {
			panic(refuse("truncated or damaged bitcode: a name lies outside the table of strings"))
		}
		s.name = f.stringTable[offset : offset+size]
		f.spendBytes(len(s.name))
	}
}

func (f *file) declare(s *symbol) {
	if len(s.operands) <= aliasLinkage {
		panic(errShortRecord)
	}
	switch s.kind {
	case ir.Variable:
		f.declareVariable(s, s.operands)
	case ir.Alias:
		f.declareAlias(s, s.operands)
	default:
		f.declareFunction(s, s.operands)
	}
}

func (f *file) add(s *symbol, t ir.Type, space ir.Space, linkage uint64) *ir.Global {
	s.global = f.module.Add(s.kind, s.name, t, space)
	if s.global.Name() != s.name && strings.Trim(s.name, "0123456789") != "" { // a name may look like a number
		panic(damaged("two globals are called @%s", s.name))
	}
	s.global.SetLinkage(*element(linkages[:], linkage, "linkage"))
	return s.global
}

// unnamedAddr is the value of that operand which is not merely local_unnamed_addr.
const unnamedAddr = 1

func (f *file) declareVariable(s *symbol, o operands) {
	const isConstant, explicitType = 1, 2
	t, space := f.typ(o[variableType]), must(build.Space(o[variableFlags]>>2))
	if o[variableFlags]&explicitType == 0 {
		t, space = f.pointee(o[variableType]), t.Space()
	}
	check(build.CheckVariable(t, o[variableInitialiser] != 0))
	g := f.add(s, t, space, o[variableLinkage])
	g.SetAlign(alignment(o.at(variableAlign)))
	g.SetAttrs(build.When(o[variableFlags]&isConstant != 0, ir.Constant) |
		build.When(o.at(variableThreadLocal) != 0, ir.ThreadLocal) |
		build.When(o.at(variableUnnamedAddr) == unnamedAddr, ir.UnnamedAddr) |
		build.When(o.at(variableExternal) != 0, ir.ExternallyInitialized))
	if id := o[variableInitialiser]; id != 0 {
		f.deferConstant(g, id-1)
	} else if g.Linkage() != ir.External && g.Linkage() != ir.ExternWeak {
		panic(damaged("@%s has %s linkage but no initialiser", s.name, g.Linkage()))
	}
}

func (f *file) declareAlias(s *symbol, o operands) {
	g := f.add(s, f.typ(o[aliasType]), must(build.Space(o[aliasSpace])), o[aliasLinkage])
	g.SetAttrs(build.When(o.at(aliasThreadLocal) != 0, ir.ThreadLocal) |
		build.When(o.at(aliasUnnamedAddr) == unnamedAddr, ir.UnnamedAddr))
	f.deferConstant(g, o[aliasTarget])
}

func (f *file) deferConstant(g *ir.Global, id uint64) {
	g.Defer(func() (*ir.Body, error) {
		return f.load(g, func(d *decoder) { d.f.SetRoot(d.constant(id, 0)) })
	})
}

func (f *file) declareFunction(s *symbol, o operands) {
	const kernelConvention = 71
	attrs, defined := element(f.attrLists, o.at(functionAttrs), "list of attributes"), o[functionIsDeclared] == 0
	if intrinsic.IsName(s.name) {
		if s.attrs, s.row = attrs, intrinsic.Lookup(s.name); defined {
			panic(refuse("the intrinsic @%s cannot be defined", s.name))
		}
		return
	}
	typeID := f.functionTypeID(o[functionTypeID])
	_, params := f.signature(typeID)
	f.spend(len(params) + len(attrs.params))
	g := f.add(s, f.typ(typeID), must(build.Space(o.at(functionSpace))), o[functionLinkage])
	check(build.CheckFuncLinkage(g.Linkage(), defined))
	g.SetAlign(alignment(o.at(functionAlign)))
	g.SetAttrs(attrs.attrs | build.When(o[functionConvention] == kernelConvention, ir.Kernel) |
		build.When(o.at(functionUnnamedAddr) == unnamedAddr, ir.UnnamedAddr))
	g.SetProperties(attrs.properties)
	g.SetResult(attrs.result)
	for i, param := range attrs.forParams(len(params), func(i int) ir.Type { return f.pointee(params[i]) }) {
		g.SetParam(i, param)
	}
	if !defined {
		return
	}
	if len(f.bodyBlocks) == 0 {
		panic(damaged("the body of @%s is missing", s.name))
	}
	body := &f.bodyBlocks[0]
	f.bodyBlocks = f.bodyBlocks[1:]
	g.Defer(func() (*ir.Body, error) {
		return f.load(g, func(d *decoder) { d.function(*body, params) })
	})
}

// functionTypeID looks through the pointer that old versions put around the type of a function.
func (f *file) functionTypeID(id uint64) uint64 {
	if e := element(f.types, id, "type"); e.code == typePointerTo {
		return e.operands.at(0)
	}
	return id
}
