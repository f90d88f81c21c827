package main

import (
	"fmt"
	"strings"
)

// atomicBuiltins lists the builtins __nvvm_atom_OP_gen_TYPE, in which clang's headers write atomicAdd and its kin.
var atomicBuiltins = [...]struct {
	op, types string
	portable  string // the builtin that does the same with a given ordering
	since     int    // the first clang that has it
}{
	{"add", "i l ll f d", "__atomic_fetch_add", 0},
	{"sub", "i l ll", "__atomic_fetch_sub", 0},
	{"and", "i l ll", "__atomic_fetch_and", 0},
	{"or", "i l ll", "__atomic_fetch_or", 0},
	{"xor", "i l ll", "__atomic_fetch_xor", 0},
	{"min", "i l ll ui ul ull", "__atomic_fetch_min", 0},
	{"max", "i l ll ui ul ull", "__atomic_fetch_max", 0},
	{"xchg", "i l ll", "__atomic_exchange_n", 0},
	{"inc", "ui", "__atomic_fetch_uinc", 22},
	{"dec", "ui", "__atomic_fetch_udec", 22},
}

// relaxedMacro keeps the compilers from moving other accesses across the operation, as they cannot in clang's own
// build. Signal fences cost no instruction.
const relaxedMacro = "-D__nvvm_atom_%s_gen_%s(p,v)=__extension__({__atomic_signal_fence(__ATOMIC_SEQ_CST);" +
	"__auto_type __old=%s(p,v,__ATOMIC_RELAXED);__atomic_signal_fence(__ATOMIC_SEQ_CST);__old;})"

// relaxAtomics returns flags that make CUDA's atomic functions relaxed in the IR, as they are in CUDA. clang marks them
// sequentially consistent, so afterwards nothing could tell them from the atomics for which the source asked that.
// A header would do as well, but would get into dependency files.
func relaxAtomics(clangVersion int) (flags []string) {
	for _, row := range atomicBuiltins {
		if clangVersion >= row.since {
			for suffix := range strings.FieldsSeq(row.types) {
				flags = append(flags, fmt.Sprintf(relaxedMacro, row.op, suffix, row.portable))
			}
		}
	}
	return flags
}
