package build

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/internal/read/upgrade"
	"github.com/ptxc/ptxc/ir"
)

// Linkage returns the linkage with the given keyword.
func Linkage(keyword string) (ir.Linkage, bool) {
	for linkage := ir.External; linkage <= ir.Appending; linkage++ {
		if linkage.String() == keyword {
			return linkage, true
		}
	}
	return ir.External, false
}

// CheckFuncLinkage checks the linkage of a function's definition or declaration.
func CheckFuncLinkage(linkage ir.Linkage, defined bool) error {
	switch {
	case !defined && linkage != ir.External && linkage != ir.ExternWeak:
		return fmt.Errorf("a function without a body cannot be %s", linkage)
	case defined && (linkage == ir.ExternWeak || linkage == ir.Common || linkage == ir.Appending):
		return fmt.Errorf("a function with a body cannot be %s", linkage)
	}
	return nil
}

// CheckVariable checks the type of a global variable.
func CheckVariable(t ir.Type, defined bool) error {
	if !t.IsSized() && (defined || checkMember(t) != nil) {
		return fmt.Errorf("a variable cannot have type %s", t)
	}
	return nil
}

// WithProperty adds a string attribute to a list, or changes it there.
func WithProperty(list []ir.Property, p ir.Property) ([]ir.Property, error) {
	if i := slices.IndexFunc(list, func(old ir.Property) bool { return old.Key == p.Key }); i >= 0 {
		list[i] = p
		return list, nil
	}
	if len(list) == limit.Properties {
		return list, fmt.Errorf("there are more string attributes than the limit of %d", limit.Properties)
	}
	return append(list, p), nil
}

// AddFuncAttrs adds to the attributes of a function. It may keep properties, and does not change them.
func AddFuncAttrs(g *ir.Global, attrs ir.Attr, align uint64, properties []ir.Property) (err error) {
	g.SetAttrs(g.Attrs() | attrs)
	g.SetAlign(max(g.Align(), align))
	if len(properties) == 0 {
		return nil
	}
	merged := properties
	if len(g.Properties()) > 0 {
		merged = slices.Clone(g.Properties())
		for i := 0; i < len(properties) && err == nil; i++ {
			merged, err = WithProperty(merged, properties[i])
		}
	}
	g.SetProperties(merged)
	return err
}

// AsmLine ends a piece of module-level assembly with a newline.
func AsmLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

// FinishModule does what has to wait until all globals are defined.
func FinishModule(m *ir.Module) error {
	if err := checkAliases(m); err != nil {
		return err
	}
	return upgrade.Finish(m)
}

// checkAliases makes sure that following aliases comes to an end.
func checkAliases(m *ir.Module) error {
	for _, alias := range m.Globals() {
		for g, steps := alias, 0; g.Kind() == ir.Alias; steps++ {
			target, err := g.Load()
			switch {
			case err != nil:
				return err
			case len(target.Globals()) != 1:
				return diag.AtGlobal(g, "the target of the alias @%s must name one global", g.Name())
			case target.Globals()[0] == alias:
				return diag.AtGlobal(alias, "the alias @%s stands for itself", alias.Name())
			case steps == limit.Nesting:
				return diag.AtGlobal(alias, "the chain of aliases from @%s is longer than the limit of %d",
					alias.Name(), limit.Nesting)
			}
			g = target.Globals()[0]
		}
	}
	return nil
}
