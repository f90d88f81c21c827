package ir

import (
	"github.com/ptxc/ptxc/internal/dense"
	"github.com/ptxc/ptxc/internal/irmeta"
)

// Meta returns the alias scopes, range and branch weights of an instruction, or nil. The caller must not change them.
//
// They stay with an instruction that is moved or copied whole. One that is made [Builder.Like] another has none, and
// one that is given another op, type or list of targets loses them.
func (f *Body) Meta(v Value) *irmeta.Instr {
	if int(v) < len(f.meta) {
		return f.meta[v]
	}
	return nil
}

// SetMeta replaces what Meta returns.
func (f *Body) SetMeta(v Value, meta *irmeta.Instr) {
	if meta == nil {
		f.dropMeta(v)
		return
	}
	f.meta = dense.Extend(f.meta, int(v)+1)
	f.meta[v] = meta
}

func (f *Body) dropMeta(v Value) {
	if int(v) < len(f.meta) {
		f.meta[v] = nil
	}
}

// The intrinsics that state facts, which the verifier and the printer must know. Package intrinsic describes them.
const (
	lifetimePrefix    = "llvm.lifetime."
	assumeName        = "llvm.assume"
	assumePointerName = "llvm.assume.pointer"
	declareScopeName  = "llvm.experimental.noalias.scope.decl"
)

func (f *Body) calls(v Value, intrinsic string) bool {
	return f.Op(v) == OpIntrinsic && f.Site(v).Name == intrinsic
}
