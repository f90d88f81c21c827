package bitcode

import (
	"cmp"

	"github.com/ptxc/ptxc/internal/read/upgrade"
	"github.com/ptxc/ptxc/ir"
)

// A siteKey identifies the calls that can share a site.
type siteKey struct {
	attrs     *attrList
	intrinsic *symbol
	typeID    uint64
	metadata  string
}

func (d *decoder) call() slot {
	const explicitType, hasFlags = 1 << 15, 1 << 17
	attrs, convention := d.r.next(), d.r.next()
	var flags ir.Flags
	if convention&hasFlags != 0 {
		flags = floatFlags(d.r.next())
	}
	return d.finishCall(attrs, flags, convention&explicitType != 0)
}

// invoke is a call and a jump, since no call on a GPU unwinds.
func (d *decoder) invoke() slot {
	const explicitType = 1 << 13
	attrs, convention, normal, _ := d.r.next(), d.r.next(), d.target(), d.target()
	result := d.finishCall(attrs, 0, convention&explicitType != 0)
	d.b.Br(normal)
	return result
}

// finishCall takes the type, the callee and the arguments of a call.
func (d *decoder) finishCall(attrs uint64, flags ir.Flags, hasType bool) slot {
	if !hasType {
		panic(damaged("a call has no type, as before LLVM 3.8"))
	}
	key := siteKey{attrs: element(d.attrLists, attrs, "list of attributes"), typeID: d.r.next()}
	result, _ := d.signature(key.typeID)
	var v ir.Value
	switch id := d.relativeID(); {
	case id < uint64(len(d.symbols)) && d.symbols[id].global == nil:
		key.intrinsic = &d.symbols[id]
		site := d.arguments(key)
		v = must(upgrade.Call(d.b, site, flags, d.args))
	case d.constantEntry(id).isAsm():
		site := *d.arguments(key)
		d.constantEntry(id).describeAsm(&site)
		d.spendBytes(len(site.Name) + len(site.Constraints))
		v = d.flagged(d.b.Call(ir.OpAsm, &site, d.args...), flags)
	default:
		callee := d.slotOf(id).value
		site := d.arguments(key)
		d.args = append(d.args, callee)
		v = d.flagged(d.b.Call(ir.OpCall, site, d.args...), flags)
	}
	return slot{v, d.pointee(result)}
}

// arguments takes the arguments of a call into d.args, and returns its site.
func (d *decoder) arguments(key siteKey) *ir.Site {
	t := d.typ(key.typeID)
	d.args = d.args[:0]
	for _, param := range t.Params() {
		if param == ir.Metadata {
			key.metadata = cmp.Or(key.metadata, d.localMetadata.text(d.relativeID()+1))
			d.args = append(d.args, d.f.Undef(param))
		} else {
			d.args = append(d.args, d.operandOfType(param))
		}
	}
	if len(d.r.operands) == 0 {
		site := d.sites[key]
		if site == nil {
			site = d.newSite(key, nil)
			d.sites[key] = site
		}
		return site
	}
	var extra []slot
	for len(d.r.operands) > 0 {
		extra = append(extra, d.slot())
		d.args = append(d.args, extra[len(extra)-1].value)
	}
	return d.newSite(key, extra)
}

// newSite describes a call that has the given arguments after those that its type lists.
func (d *decoder) newSite(key siteKey, extra []slot) *ir.Site {
	_, params := d.signature(key.typeID)
	d.spend(len(key.attrs.params))
	site := &ir.Site{Type: d.typ(key.typeID), Attrs: key.attrs.attrs, Result: key.attrs.result}
	site.Params = key.attrs.forParams(len(params)+len(extra), func(i int) ir.Type {
		if i < len(params) {
			return d.pointee(params[i])
		}
		return d.pointeeOf(extra[i-len(params)])
	})
	if s := key.intrinsic; s != nil {
		site.Name, site.Attrs, site.Metadata = s.name, site.Attrs|s.attrs.attrs, key.metadata
	}
	return site
}
