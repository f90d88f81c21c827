package operations_test

import (
	"fmt"
	"testing"

	"github.com/ptxc/ptxc/internal/testkit/testtool"
	"github.com/ptxc/ptxc/internal/testkit/trial"
)

// In contended, every thread changes neighbouring fields of the same words, so a lost update shows in the totals.
const contended = `
define ptx_kernel void @contend(ptr %word) {
entry:
  %byte1 = getelementptr i8, ptr %word, i32 1
  %short = getelementptr i8, ptr %word, i32 2
  %float = getelementptr i8, ptr %word, i32 4
  %counter = getelementptr i8, ptr %word, i32 10
  %wrapping = getelementptr i8, ptr %word, i32 8
  atomicrmw add ptr %word, i8 1 monotonic
  atomicrmw sub ptr %byte1, i8 1 acq_rel
  atomicrmw add ptr %short, i16 3 seq_cst
  atomicrmw fadd ptr %float, float 0x36A0000000000000 monotonic
  atomicrmw fadd ptr %float, float 0.0 monotonic
  atomicrmw uinc_wrap ptr %wrapping, i16 299 monotonic
  br label %retry
retry:
  %old = phi i16 [ 0, %entry ], [ %seen, %retry ]
  %new = add i16 %old, 1
  %pair = cmpxchg ptr %counter, i16 %old, i16 %new acq_rel monotonic
  %seen = extractvalue { i16, i1 } %pair, 0
  %done = extractvalue { i16, i1 } %pair, 1
  br i1 %done, label %exit, label %retry
exit:
  ret void
}
`

func TestContention(t *testing.T) {
	const blocks, blockSize = 10, 100
	const threads = blocks * blockSize
	t.Run("assemble", func(t *testing.T) { testtool.Assemble(t, batch{sm: 90}.compile(t, []byte(contended))) })
	line := fmt.Sprintf("contend<<<%d, %d>>>(u32[0*3 -> %d %d %d])",
		blocks, blockSize, threads&0xFF|-threads&0xFF<<8|3*threads<<16, threads, threads%300|threads<<16)
	trial.OnBoth(t, func(t *testing.T, machine trial.Machine, sm int) {
		checkLine(t, machine, batch{sm: sm}.compile(t, []byte(contended)), "the totals", line)
	})
}
