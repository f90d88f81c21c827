package bitcode

import (
	"cmp"
	"slices"

	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/irmeta"
	"github.com/ptxc/ptxc/internal/read/build"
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
	call, callee := build.Call{Range: key.attrs.result.Range, Flags: flags}, intrinsic.None
	switch id := d.relativeID(); {
	case id < uint64(len(d.symbols)) && d.symbols[id].global == nil:
		key.intrinsic = &d.symbols[id]
		call.Op, call.Site = ir.OpIntrinsic, d.arguments(key)
		callee = intrinsic.OfSite(call.Site).ID
	case d.constantEntry(id).isAsm():
		call.Op, call.Site = ir.OpAsm, d.asmSite(key, d.constantEntry(id))
	default:
		target := d.slotOf(id).value
		call.Op, call.Site = ir.OpCall, d.arguments(key)
		d.args = append(d.args, target)
	}
	d.lastCallee = callee
	d.applyBundles(callee)
	call.Args = d.args
	v := must(d.scratch.Call(d.b, &call))
	if callee == intrinsic.DeclareScope && len(d.metadataArgs) == 1 {
		d.meanings.DeclareScopes(d.b, d.localMetadata.reference(d.metadataArgs[0]))
	}
	return slot{v, d.pointee(result)}
}

// asmSite takes the arguments of inline assembly, and returns its site.
func (d *decoder) asmSite(key siteKey, asm *constantEntry) *ir.Site {
	site := *d.arguments(key)
	asm.describeAsm(&site)
	d.spendBytes(len(site.Name) + len(site.Constraints))
	_, params := d.signature(key.typeID)
	for i, typeID := range params { // before LLVM 14 there was no elementtype
		if pointee := d.pointee(typeID); pointee != ir.Void && site.Param(i).Pointee == ir.Void && build.IsIndirect(&site, i) {
			site.Params = dense.Extend(slices.Clone(site.Params), i+1)
			site.Params[i].Pointee = pointee
		}
	}
	return &site
}

// applyBundles takes the operand bundles that came ahead of a call. Only those of an assumption mean anything on a GPU.
func (d *decoder) applyBundles(callee intrinsic.ID) {
	const metadataOperand = 1 << 31
	for i := 0; i < len(d.bundles) && callee == intrinsic.Assume; i++ {
		d.r.operands = d.bundles[i]
		tag := *element(d.bundleTags, d.r.next(), "tag of an operand bundle")
		var operands []ir.Value
		for len(d.r.operands) > 0 && d.r.at(0) != metadataOperand {
			operands = append(operands, d.operand())
		}
		build.AssumeBundle(d.b, tag, operands)
	}
	d.bundles = d.bundles[:0]
}

// arguments takes the arguments of a call into d.args, and returns its site.
func (d *decoder) arguments(key siteKey) *ir.Site {
	t := d.typ(key.typeID)
	d.args, d.metadataArgs = d.args[:0], d.metadataArgs[:0]
	for _, param := range t.Params() {
		if param == ir.Metadata {
			ref := d.relativeID() + 1
			key.metadata = cmp.Or(key.metadata, d.localMetadata.text(ref))
			d.args, d.metadataArgs = append(d.args, d.f.Undef(param)), append(d.metadataArgs, ref)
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
	site.Result.Range = irmeta.Range{}
	site.Params = key.attrs.forParams(len(params)+len(extra), func(i int) ir.Type {
		if i < len(params) {
			return d.pointee(params[i])
		}
		return d.pointeeOf(extra[i-len(params)])
	})
	if s := key.intrinsic; s != nil {
		site.Name, site.Attrs, site.Metadata = s.name, site.Attrs|s.attrs.attrs, key.metadata
		intrinsic.Describe(site, s.row)
	}
	return site
}
