// Package upgrade turns the spellings of LLVM 7 to 22 into the one form that package ir has for each: calls to
// intrinsics, attributes, nvvm.annotations and loop hints. All readers go through it, so they build the same module.
package upgrade

import (
	"fmt"

	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/ir"
)

// Call adds what a call to the intrinsic site.Name stands for: an Op, other plain IR, an OpIntrinsic, or nothing.
// It returns the result, which is ir.None for void. It never changes site, may keep it, and does not keep args.
func Call(b ir.Builder, site *ir.Site, flags ir.Flags, args []ir.Value) (ir.Value, error) {
	c := call{Builder: b, f: b.Body(), site: site, result: site.Type.Result(), flags: flags, args: args}
	var v ir.Value
	var ok bool
	if row := intrinsic.OfSite(site); row.ID == intrinsic.NVVM {
		v, ok = c.nvvm(site.Name[len(nvvmPrefix):])
	} else {
		v, ok = c.generic(row)
	}
	switch {
	case !ok:
		return ir.None, fmt.Errorf("%s cannot be called as %v, or needs a constant where it has none", site.Name, site.Type)
	case c.result == ir.Void:
		return ir.None, nil
	}
	return v, nil
}

// A call is one call to an intrinsic. Its methods report false if the signature or an immediate is wrong.
type call struct {
	ir.Builder
	f      *ir.Body
	site   *ir.Site
	result ir.Type
	flags  ir.Flags
	args   []ir.Value
}

func (c *call) argType(i int) ir.Type { return c.f.Type(c.args[i]) }

// is reports whether the call has exactly this signature.
func (c *call) is(result ir.Type, params ...ir.Type) bool {
	if c.result != result || len(c.args) != len(params) {
		return false
	}
	for i, t := range params {
		if c.argType(i) != t {
			return false
		}
	}
	return true
}

// takes reports whether there are n arguments, all of type t.
func (c *call) takes(n int, t ir.Type) bool {
	for i := range c.args {
		if c.argType(i) != t {
			return false
		}
	}
	return len(c.args) == n
}

// keep adds the call as an OpIntrinsic with the given name and further attributes.
func (c *call) keep(name string, attrs ir.Attr) (ir.Value, bool) {
	site := c.site
	if name != site.Name || !site.Attrs.Has(attrs) {
		site = new(*site)
		site.Name, site.Intrinsic, site.Attrs = name, intrinsic.Lookup(name), site.Attrs|attrs
	}
	return intrinsic.Call(c.Builder, site, c.flags, c.args)
}
