package bitcode

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/internal/read/build"
	"github.com/ptxc/ptxc/ir"
)

// The records of the type table.
const (
	typeCount       = 1
	typeVoid        = 2
	typeFloat       = 3
	typeDouble      = 4
	typeLabel       = 5
	typeOpaque      = 6
	typeInt         = 7
	typePointerTo   = 8
	typeHalf        = 10
	typeArray       = 11
	typeVector      = 12
	typeX86FP80     = 13
	typeFP128       = 14
	typePPCFP128    = 15
	typeMetadata    = 16
	typeX86MMX      = 17
	typeStruct      = 18
	typeName        = 19
	typeNamedStruct = 20
	typeFunction    = 21
	typeToken       = 22
	typeBFloat      = 23
	typeX86AMX      = 24
	typePointer     = 25
	typeTarget      = 26
)

type typeEntry struct {
	code     uint64
	operands operands
	name     string

	typ      ir.Type
	size     int   // how many members it has when spelled out
	refusal  error // why the type cannot be used; only a use of it is an error
	resolved bool
}

// readTypes reads the table and then resolves it, as an entry may refer to a later struct.
func (f *file) readTypes() {
	name := ""
	for r := range f.blocks[typeBlock].records(&f.record) {
		switch r.code {
		case typeCount:
		case typeName:
			name = r.text()
		default:
			f.types = append(f.types, typeEntry{code: r.code, operands: f.kept.keep(r.operands), name: name})
			name = ""
		}
	}
	for id := range f.types {
		if e := f.resolveType(uint64(id), 0); e.code == typeNamedStruct && e.name != "" && e.refusal == nil {
			f.module.NameType(e.name, e.typ)
		}
	}
	f.defaultType = uint64(slices.IndexFunc(f.types, func(e typeEntry) bool { return e.typ == ir.I32 }))
}

func (f *file) resolveType(id uint64, depth int) *typeEntry {
	e := element(f.types, id, "type")
	if e.resolved {
		return e
	}
	if depth > limit.Nesting {
		panic(refuse("a type contains itself, or is nested more than %d deep", limit.Nesting))
	}
	var buf [16]ir.Type
	members := buf[:0]
	e.size = 1
	for _, member := range e.memberIDs() {
		m := f.resolveType(member, depth+1)
		members, e.size = append(members, m.typ), min(e.size+m.size, limit.TypeMembers+1)
		e.refusal = cmp.Or(e.refusal, m.refusal)
	}
	if e.refusal = cmp.Or(e.refusal, build.CheckMembers(e.size)); e.refusal == nil {
		if e.typ, e.refusal = e.build(f.Types, members); e.refusal != nil {
			e.typ = ir.Void
		}
	}
	e.resolved = true
	return e
}

// memberIDs returns the types that e is made of, which is not what a pointer points to.
func (e *typeEntry) memberIDs() operands {
	rest := e.operands
	switch e.code {
	case typeArray, typeVector:
		rest.next()
		return rest.take(1)
	case typeStruct, typeNamedStruct, typeFunction:
		rest.next()
		return rest
	}
	return nil
}

var plainTypes = [...]ir.Type{
	typeVoid: ir.Void, typeFloat: ir.Float, typeDouble: ir.Double, typeLabel: ir.Label, typeOpaque: ir.Opaque,
	typeHalf: ir.Half, typeFP128: ir.FP128, typeMetadata: ir.Metadata, typeToken: ir.Token, typeBFloat: ir.BFloat,
}

var foreignTypes = [...]string{typeX86FP80: "x86_fp80", typePPCFP128: "ppc_fp128", typeX86MMX: "x86_mmx", typeX86AMX: "x86_amx"}

func (e *typeEntry) build(owner *ir.TypeOwner, members []ir.Type) (ir.Type, error) {
	switch first := e.operands.at(0); e.code {
	case typeVoid, typeFloat, typeDouble, typeLabel, typeOpaque, typeHalf, typeFP128, typeMetadata, typeToken, typeBFloat:
		return plainTypes[e.code], nil
	case typeInt:
		return ir.Int(int(first)), build.CheckWidth(first)
	case typePointer:
		return ir.Pointer(must(build.Space(first))), nil
	case typePointerTo:
		return ir.Pointer(must(build.Space(e.operands.at(1)))), nil
	case typeVector:
		if scalable := e.operands.at(2) != 0; scalable {
			return ir.Void, errors.New("scalable vectors are not supported on a GPU")
		}
		return build.VectorType(first, members[0])
	case typeArray:
		return build.ArrayType(owner, first, members[0])
	case typeStruct, typeNamedStruct:
		return build.StructType(owner, first != 0, members)
	case typeFunction:
		if len(members) == 0 {
			panic(errShortRecord)
		}
		return build.FuncType(owner, members[0], members[1:], first != 0)
	case typeX86FP80, typePPCFP128, typeX86MMX, typeX86AMX:
		return ir.Void, fmt.Errorf("the type %s is not supported on a GPU", foreignTypes[e.code])
	case typeTarget:
		return ir.Void, fmt.Errorf("the type target(%q) is not supported", e.name)
	}
	return ir.Void, fmt.Errorf("a type has the unknown code %d: the bitcode is damaged, or newer than LLVM 22", e.code)
}

// typ returns the type with the given number, which must be one that can be used.
func (f *file) typ(id uint64) ir.Type {
	e := element(f.types, id, "type")
	check(e.refusal)
	return e.typ
}

// pointee returns what a typed pointer points to, and void if that is not known.
func (f *file) pointee(id uint64) ir.Type {
	if e := &f.types[id]; e.code == typePointerTo {
		return element(f.types, e.operands.at(0), "type").typ
	}
	return ir.Void
}

// signature returns the numbers of the result and parameter types of a function type.
func (f *file) signature(id uint64) (result uint64, params operands) {
	if t := f.typ(id); t.Kind() != ir.FuncKind {
		panic(damaged("a function has type %s", t))
	}
	ids := f.types[id].memberIDs()
	return ids[0], ids[1:]
}
