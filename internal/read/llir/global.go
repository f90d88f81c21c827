package llir

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/ir"
)

func (c *converter) header(m *ll.Module) {
	c.module.SetTriple(m.TargetTriple, 0)
	c.module.SetLayout(m.DataLayout, 0)
	var asm strings.Builder
	for _, line := range m.ModuleAsms {
		asm.WriteString(build.AsmLine(line))
	}
	c.module.SetAsm(asm.String())
	for _, t := range m.TypeDefs {
		if s, ok := t.(*types.StructType); ok && !s.Opaque {
			c.within = "%" + s.TypeName
			c.module.NameType(s.TypeName, c.typ(s))
		}
	}
	if c.within = ""; len(m.IFuncs) > 0 {
		panic(c.refuse("global", m.IFuncs[0]))
	}
}

// A declaration is a variable, an alias or a function other than an intrinsic.
type declaration struct {
	name string
	from constant.Constant
}

func declarationsOf(m *ll.Module) (list []declaration) {
	unnamed := 0 // llir's own numbers depend on whether the module has been printed
	add := func(name string, from constant.Constant) {
		if name == "" {
			name, unnamed = strconv.Itoa(unnamed), unnamed+1
		}
		list = append(list, declaration{name, from})
	}
	for _, g := range m.Globals {
		add(g.GlobalName, g)
	}
	for _, a := range m.Aliases {
		add(a.GlobalName, a)
	}
	for _, f := range m.Funcs {
		if !intrinsic.IsName(f.GlobalName) || len(f.Blocks) > 0 {
			add(f.GlobalName, f)
		}
	}
	return list
}

func (c *converter) declare(m *ll.Module, model *ir.Module) []declaration {
	list := declarationsOf(m)
	if model != nil {
		rank := func(d declaration) int {
			if g := model.Lookup(d.name); g != nil {
				return g.Index()
			}
			return model.NumIndices()
		}
		slices.SortStableFunc(list, func(x, y declaration) int { return cmp.Compare(rank(x), rank(y)) })
	}
	for _, d := range list {
		if c.within = "@" + d.name; c.module.Lookup(d.name) != nil {
			panic(c.errorf("redefinition of @%s", d.name))
		}
		switch from := d.from.(type) {
		case *ll.Global:
			c.globals[from] = c.variable(d.name, from)
		case *ll.Alias:
			g := c.module.Add(ir.Alias, d.name, c.typ(from.Typ.ElemType), c.space(0, from.Typ))
			c.qualify(g, from.Linkage, from.UnnamedAddr, from.TLSModel)
			c.globals[from] = g
		case *ll.Func:
			c.globals[from] = c.function(d.name, from)
		}
	}
	c.within = ""
	return list
}

func (c *converter) qualify(g *ir.Global, linkage enum.Linkage, unnamed enum.UnnamedAddr, tls enum.TLSModel) {
	if linkage != enum.LinkageNone {
		g.SetLinkage(namesake(c, linkage, ir.External, ir.Appending))
	}
	g.SetAttrs(g.Attrs() | build.When(unnamed == enum.UnnamedAddrUnnamedAddr, ir.UnnamedAddr) |
		build.When(tls != enum.TLSModelNone, ir.ThreadLocal))
}

func (c *converter) variable(name string, from *ll.Global) *ir.Global {
	t := c.typ(from.ContentType)
	c.check(build.CheckVariable(t, from.Init != nil))
	g := c.module.Add(ir.Variable, name, t, c.space(from.AddrSpace, from.Typ))
	g.SetAttrs(build.When(from.Immutable, ir.Constant) |
		build.When(from.ExternallyInitialized, ir.ExternallyInitialized))
	g.SetAlign(c.align(from.Align))
	c.qualify(g, from.Linkage, from.UnnamedAddr, from.TLSModel)
	if from.Init == nil && g.Linkage() != ir.External && g.Linkage() != ir.ExternWeak {
		panic(c.errorf("a variable that is %s needs an initialiser", g.Linkage()))
	}
	return g
}

func (c *converter) function(name string, from *ll.Func) *ir.Global {
	if intrinsic.IsName(name) {
		panic(c.errorf("the intrinsic @%s cannot be defined", name))
	}
	g := c.module.Add(ir.Function, name, c.typ(from.Sig), c.space(from.AddrSpace, from.Typ))
	c.qualify(g, from.Linkage, from.UnnamedAddr, enum.TLSModelNone)
	c.check(build.CheckFuncLinkage(g.Linkage(), len(from.Blocks) > 0))
	sameType := func(p *ll.Param, t ir.Type) bool { return c.typ(p.Typ) == t }
	if len(from.Params)+len(from.Blocks) > 0 && !slices.EqualFunc(from.Params, g.Type().Params(), sameType) {
		panic(c.errorf("the parameters do not fit the signature, %s", g.Type()))
	}
	g.SetResult(paramAttrs(c, from.ReturnAttrs, nil))
	for i, p := range from.Params {
		g.SetParam(i, paramAttrs(c, p.Attrs, p.Typ))
	}
	attrs := funcAttrs{attrs: build.When(from.CallingConv == enum.CallingConvPTXKernel, ir.Kernel), align: c.align(from.Align)}
	c.addFuncAttrs(&attrs, from.FuncAttrs)
	c.check(build.AddFuncAttrs(g, attrs.attrs, attrs.align, attrs.properties))
	if from.Prefix != nil || from.Prologue != nil {
		panic(c.errorf("prefix and prologue data cannot be placed in PTX"))
	}
	return g
}

func (c *converter) define(d declaration) {
	g := c.globals[d.from]
	c.start(g)
	c.within = "@" + d.name
	switch from := d.from.(type) {
	case *ll.Global:
		for _, attachment := range from.Metadata {
			if attachment.Name == "dbg" {
				c.metadata.DescribeVariable(g, c.node(attachment.Node))
			}
		}
		if from.Init == nil {
			return
		}
		c.f.SetRoot(c.value(from.Init))
	case *ll.Alias:
		c.f.SetRoot(c.value(from.Aliasee))
	case *ll.Func:
		if len(from.Blocks) == 0 {
			return
		}
		c.body(from)
	}
	g.SetBody(c.scratch.Finish())
}

func (c *converter) start(g *ir.Global) {
	c.f, c.values = c.scratch.Start(g), map[value.Value]ir.Value{}
}
