// Package nvvm knows the llvm.nvvm.* intrinsics: their signatures, their effects, the PTX that each stands for and
// the targets that have it.
//
// The knowledge is a static table. A row describes one intrinsic or a family of them, in three small notations:
// a name pattern (see [match]), a signature (see [parseSignature]) and a template (see [Form.Spell]).
package nvvm

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/ir"
)

// Prefix starts the name of every NVVM intrinsic.
const Prefix = "llvm.nvvm."

// In signature and template, #N stands for the value of group N of the name. A template that is only an opcode
// takes the results and then the operands in their order, unless it ends with a semicolon. Rows that differ in the
// values of their immediates follow each other and have the same name.
type row struct {
	name, signature, template string
	attrs                     ir.Attr
	need                      Need
}

// A family whose operands vary in number has a function that works them out. It gets the words of the row's
// signature and its template, and returns the real ones.
type family struct {
	rows     []row
	operands func(words []string, opcode string) (signature, template string)
}

// The common ones come first.
var families = [...]family{
	{rows: registerRows},
	{rows: syncRows},
	{rows: warpRows},
	{rows: floatRows},
	{rows: integerRows},
	{rows: conversionRows},
	{rows: memoryRows},
	{rows: copyRows},
	{rows: mbarrierRows},
	{rows: tensorMemoryRows},
	{rows: imageRows},
	{matrixLoadRows, matrixLoadOperands},
	{matrixStoreRows, matrixStoreOperands},
	{fragmentLoadRows, fragmentLoadOperands},
	{fragmentStoreRows, fragmentStoreOperands},
	{multiplyRows, multiplyOperands},
	{hmmaMoveRows, hmmaMoveOperands},
	{hmmaMultiplyRows, hmmaMultiplyOperands},
	{tensorCopyRows, tensorCopyOperands},
	{tensorMoveRows, tensorMoveOperands},
	{tensorMultiplyRows, tensorMultiplyOperands},
	{textureRows, textureOperands},
	{surfaceRows, surfaceOperands},
}

// The effects that rows have.
const (
	computes = ir.Pure | ir.Speculatable
	costly   = ir.Pure // safe anywhere, but too slow to run on a guess
	// hidden is for what uses state that no pointer reaches, such as a clock.
	hidden     = ir.WillReturn | ir.ArgMemOnly | ir.SideEffect
	exchanges  = hidden | ir.Convergent
	cooperates = ir.Pure | ir.Convergent
	reads      = ir.WillReturn | ir.NoWrite
	loads      = reads | ir.ArgMemOnly
	accesses   = ir.WillReturn | ir.ArgMemOnly
	// orders is for fences, and for all that starts or awaits an asynchronous access: no access may move across.
	orders       = ir.WillReturn
	synchronises = ir.Convergent
)

// An Intrinsic is one NVVM intrinsic at one type.
type Intrinsic struct {
	Site  *ir.Site // with its true attributes, and the bound on its result
	forms []Form
}

// A Cache remembers the intrinsics that it has looked up. The zero value is ready for use, by one goroutine.
type Cache struct{ known map[key]*Intrinsic }

type key struct {
	name string
	typ  ir.Type
}

// Lookup finds the intrinsic that a site calls.
func (c *Cache) Lookup(site *ir.Site) (*Intrinsic, error) {
	k := key{site.Name, site.Type}
	if in := c.known[k]; in != nil {
		return in, nil
	}
	in, err := lookup(site.Name, site.Type)
	if err != nil {
		return nil, err
	}
	if c.known == nil {
		c.known = map[key]*Intrinsic{}
	}
	c.known[k] = in
	return in, nil
}

func lookup(name string, t ir.Type) (*Intrinsic, error) {
	var in Intrinsic
	var expected []string
	short, groups := name[len(Prefix):], make([]string, 0, maxGroups)
	for i := range families {
		family := &families[i]
		for j := range family.rows {
			r := &family.rows[j]
			if !mayMatch(r.name, short) {
				continue
			}
			match(r.name, short, groups, func(groups []string) {
				sig, template := family.instantiate(r, groups)
				if !sig.accepts(t) {
					expected = append(expected, sig.funcType().String())
					return
				}
				in.Site = &ir.Site{Name: name, Type: t, Attrs: r.attrs, Params: sig.attributes(), Bound: bound(name)}
				intrinsic.Describe(in.Site, intrinsic.Lookup(name))
				in.forms = append(in.forms, Form{r.need, withdrawalOf(template), sig.params, template})
			})
			if in.Site != nil && (j+1 == len(family.rows) || family.rows[j+1].name != r.name) {
				return &in, nil
			}
		}
	}
	if expected == nil && strings.HasPrefix(short, "sust.p.") {
		return nil, errors.New("PTX has no instruction for " + name + ": a formatted store takes 32-bit channels and traps")
	}
	if expected == nil {
		return nil, errors.New("unknown intrinsic " + name)
	}
	return nil, fmt.Errorf("%s is called as %v, but its type is %s", name, t,
		strings.Join(slices.Compact(expected), " or "))
}

func (f *family) instantiate(r *row, groups []string) (signature, string) {
	text, template := substitute(r.signature, groups), substitute(r.template, groups)
	if f.operands != nil {
		text, template = f.operands(strings.Fields(text), template)
	}
	sig := parseSignature(text)
	template, isWhole := strings.CutSuffix(template, ";")
	if !isWhole && !strings.Contains(template, " ") {
		template += sig.operandList()
	}
	return sig, template
}

// Form returns the form of the intrinsic that the immediate operands of the call v choose.
func (in *Intrinsic) Form(f *ir.Body, v ir.Value) (*Form, error) {
	misfit := 0
	for i := range in.forms {
		at := in.forms[i].firstMisfit(f, v)
		if at < 0 {
			return &in.forms[i], nil
		}
		misfit = max(misfit, at)
	}
	var allowed []string
	values := in.forms[0].params[misfit].values
	for _, form := range in.forms[1:] {
		next := form.params[misfit].values
		if next.min > values.max && next.min-values.max > values.step {
			allowed, values = append(allowed, values.String()), next
		}
		values.max = max(values.max, next.max)
	}
	allowed = append(allowed, values.String())
	return nil, fmt.Errorf("argument %d of %s must be %s", misfit+1, in.Site.Name, strings.Join(allowed, " or "))
}
