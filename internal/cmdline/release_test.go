package cmdline

import (
	"strings"
	"testing"
)

// releasedFlags holds every flag of the first release, with every word that it took. Add to it, but never take away.
const releasedFlags = `
	-o=out -emit-llvm -print-datalayout -j=0 -j4 -version -h -help
	-mcpu=sm_90a -mattr=+ptx87 -mtriple=nvptx64-nvidia-nvcl -march=nvptx -march=nvptx64 -nvptx-short-ptr
	-O0 -O1 -O2 -O3 -link=library -libdevice -relaxed-atomics
	-fp-contract=on -fp-contract=fast -fp-contract=off -nvptx-fma-level=0 -nvptx-fma-level=1 -nvptx-fma-level=2
	-nvptx-prec-divf32=0 -nvptx-prec-divf32=1 -nvptx-prec-divf32=2 -nvptx-prec-divf32=3
	-nvptx-prec-sqrtf32 -nvptx-prec-sqrtf32=0 -nvptx-prec-sqrtf32=1
	-verify -print-after=cse -time-passes -reader=llir -reader=native -reader=auto
	-filetype=asm -asm-verbose -code-model=small -disable-post-ra -frame-pointer=all -nvptx-sched4reg -opaque-pointers
	-relocation-model=pic -verify-machineinstrs`

func TestReleasedFlags(t *testing.T) {
	for flag := range strings.FieldsSeq(releasedFlags) {
		if command, err := Parse([]string{flag, "in.ll"}, Compiler...); err != nil || len(command.Operands) != 1 {
			t.Errorf("%s is refused, or swallows the input: %v", flag, err)
		}
	}
}
