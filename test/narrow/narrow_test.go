package narrow_test

import (
	"cmp"
	"encoding/binary"
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/gpu"
	"github.com/ptxc/ptxc/internal/testkit/gputest"
	"github.com/ptxc/ptxc/internal/testkit/ptxsim"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
)

var step = flag.Int("step", 23, "the interpreter runs one in so many pairings")

// A pairing is one kernel: an arrival and a use. Each thread takes one row, a pair of edge values.
type pairing struct {
	arrival
	use form
	// compared adds a signed comparison of %x. That makes ptxc and ptxas keep it sign-extended for the use too.
	compared bool
}

func (p pairing) String() string {
	return fmt.Sprintf("%s, then %s (compared: %t)", p.arrival.name, p.use.name, p.compared)
}

// A batch is the pairings that make one module.
type batch struct {
	width    width
	level    ptxc.Level
	pairings []pairing
}

// each runs test on every step-th pairing, in batches.
func each(t *testing.T, step, batchSize int, test func(*testing.T, batch)) {
	for _, w := range []width{8, 16, 24, 32, 64} {
		var all []pairing
		for _, a := range arrivals(w) {
			for _, use := range uses(w) {
				all = append(all, pairing{a, use, false})
				if w < 32 {
					all = append(all, pairing{a, use, true})
				}
			}
		}
		slices.SortFunc(all, func(a, b pairing) int {
			return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.use.name, b.use.name))
		})
		var chosen []pairing
		for i := 0; i < len(all); i += step {
			chosen = append(chosen, all[i])
		}
		for _, level := range []ptxc.Level{ptxc.O0, ptxc.O2} {
			for i, pairings := range slices.Collect(slices.Chunk(chosen, batchSize)) {
				t.Run(fmt.Sprintf("i%d/O%d/%d", w, level-ptxc.O0, i), func(t *testing.T) {
					t.Parallel()
					test(t, batch{w, level, pairings})
				})
			}
		}
	}
}

const kernel = `
define ptx_kernel void @k%d(ptr %%ins, ptr %%outs, ptr %%middle, i32 %%first, i32 %%three, K %%kept) {
entry: %%tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x(); %%row = add i32 %%first, %%tid; %%k = %s K %%kept to T
%%p = getelementptr [2 x i64], ptr %%ins, i32 %%row; %%q = getelementptr i64, ptr %%p, i32 1
%%o = getelementptr [%d x [2 x i64]], ptr %%outs, i32 %d, i32 %%row; %%ramp = getelementptr i32, ptr %%middle, i32 %d
%%a = load T, ptr %%p; %%y = load T, ptr %%q
%s
`

func (b batch) source() []byte {
	w := b.width
	var text strings.Builder
	text.WriteString("@tile = internal addrspace(3) global [256 x i64] undef\n")
	fetch := func(name, attribute, t string) {
		fmt.Fprintf(&text, "define internal %s %s @fetch%s(ptr %%p) noinline { %%v = load %[2]s, ptr %%p; ret %[2]s %%v }\n", attribute, t, name)
	}
	for _, extension := range []string{"", "signext", "zeroext"} {
		fetch(extension, extension, "T")
	}
	for _, bits := range []string{"8", "16", "32"} {
		fetch(bits, "", "i"+bits)
	}
	for attribute, op := range map[string]string{"signext": "sext", "zeroext": "zext"} {
		fmt.Fprintf(&text, "define internal i64 @%s(T %[1]s %%x) noinline { %s; ret i64 %%v }\n", attribute, w.extend("%v", op, "%x"))
	}
	narrowing := "trunc"
	if w == w.rounded() {
		narrowing = "bitcast"
	}
	for i, p := range b.pairings {
		fmt.Fprintf(&text, kernel, i, narrowing, len(b.rows()), i, rampZero, p.code)
		if p.param != "" {
			signature := fmt.Sprintf("void @f%d(%s %%given, T %%y, ptr %%o, ptr %%ramp)", i, p.param)
			fmt.Fprintf(&text, "call %s; ret void }\ndefine internal %[1]s noinline { %s\n", signature, p.receive)
		}
		fmt.Fprintf(&text, "%s; store i64 %%out, ptr %%o\n", p.use.code)
		if p.compared {
			text.WriteString("%less = icmp slt T %x, %y; %second = getelementptr i64, ptr %o, i32 1; store i1 %less, ptr %second\n")
		}
		text.WriteString("ret void }\n")
	}
	types := map[string]string{"T": fmt.Sprint("i", w), "K": fmt.Sprint("i", w.rounded()), ";": "\n"}
	return regexp.MustCompile(`\b[TK]\b|;`).ReplaceAllFunc([]byte(text.String()), func(name []byte) []byte {
		return []byte(types[string(name)])
	})
}

// rounded returns the width in which a kernel takes a T.
func (w width) rounded() width {
	if w == 24 {
		return 32
	}
	return w
}

func (b batch) compile(t *testing.T, cpu string) []byte {
	options := ptxc.Options{CPU: cpu, Level: b.level, Jobs: 1, Reader: ptxc.NativeReader}
	result, err := ptxc.Compile(t.Context(), options, ptxc.Source("narrow.ll", b.source()))
	if err != nil {
		t.Fatal(err)
	}
	return result.Code
}

// rampZero is where the ramp, a table that holds each index of 16 bits, has 0.
const rampZero = 1 << 15

func ramp() []int32 {
	table := make([]int32, rampZero+1<<16)
	for i := range table {
		table[i] = int32(i - rampZero)
	}
	return table
}

func (b batch) rows() (rows [][2]int64) {
	for _, x := range b.width.edges() {
		for _, y := range b.width.edges() {
			rows = append(rows, [2]int64{x, y})
		}
	}
	return rows
}

// launches calls launch so that it covers all rows. A kernel's parameter is the same for all threads of a launch.
func (b batch) launches(p pairing, launch func(first, threads int32, parameter []byte)) {
	edges := b.width.edges()
	threads := len(edges)
	if !p.inKernel {
		edges, threads = edges[:1], threads*threads
	}
	for i, x := range edges {
		launch(int32(i*threads), int32(threads), binary.LittleEndian.AppendUint64(nil, uint64(x))[:b.width.rounded()/8])
	}
}

// outputs returns room for the result of the use and of the comparison, for each row of each pairing.
func (b batch) outputs() [][2]int64 { return make([][2]int64, len(b.pairings)*len(b.rows())) }

func (b batch) check(t *testing.T, outputs [][2]int64) {
	for i, p := range b.pairings {
		b.checkPairing(t, p, outputs[i*len(b.rows()):])
	}
}

func (b batch) checkPairing(t *testing.T, p pairing, got [][2]int64) {
	for i, row := range b.rows() {
		x, y := b.width.wrap(p.value(row[0], row[1])), row[1]
		if want := p.use.value(x, y); got[i][0] != want {
			t.Errorf("%v: for x = %d and y = %d, got %d and want %d", p, x, y, got[i][0], want)
			return
		}
		if less := got[i][1]&1 != 0; p.compared && less != (x < y) {
			t.Errorf("%v: %d < %d is %t", p, x, y, less)
			return
		}
	}
}

func TestOnGPU(t *testing.T) {
	device := gputest.Open(t, gpu.CUDA)
	table := gputest.Upload(t, device, ramp())
	each(t, 1, 200, func(t *testing.T, b batch) {
		module, err := device.Load(b.compile(t, device.Info().CPU()))
		if err != nil {
			t.Fatal(err)
		}
		in, out := gputest.Upload(t, device, b.rows()), gputest.Upload(t, device, b.outputs())
		for i, p := range b.pairings {
			kernel, err := module.Kernel(fmt.Sprint("k", i))
			if err != nil {
				t.Fatal(err)
			}
			b.launches(p, func(first, threads int32, parameter []byte) {
				gputest.Launch(t, kernel, gpu.Linear(int(threads), int(threads)),
					in, out, table, gpu.Value(first), gpu.Value(int32(3)), gpu.Bytes(parameter))
			})
		}
		b.check(t, gputest.Read(t, out))
	})
}

// TestInterpreted checks ptxc's side, on a sample. Faults of ptxas show only on a GPU.
func TestInterpreted(t *testing.T) {
	encode := func(data any) []byte {
		bytes, err := binary.Append(nil, binary.LittleEndian, data)
		if err != nil {
			t.Fatal(err)
		}
		return bytes
	}
	table := encode(ramp())
	each(t, *step, 8, func(t *testing.T, b batch) {
		module, err := ptxsim.Load(b.compile(t, "sm_90"))
		if err != nil {
			t.Fatal(err)
		}
		outputs := b.outputs()
		in, out := &ptxsim.Buffer{Data: encode(b.rows())}, &ptxsim.Buffer{Data: encode(outputs)}
		for i, p := range b.pairings {
			middle := &ptxsim.Buffer{Data: table[:4]} // a launch costs as much as its buffers are long
			if strings.Contains(p.use.code, "%ramp") {
				middle.Data = table
			}
			b.launches(p, func(first, threads int32, parameter []byte) {
				err := module.Launch(fmt.Sprint("k", i), ptxsim.Config{Block: [3]int{int(threads)}},
					in, out, middle, ptxsim.Value(encode(first)), ptxsim.Value(encode(int32(3))), ptxsim.Value(parameter))
				if err != nil {
					t.Errorf("%v: %v", p, err)
				}
			})
		}
		if _, err := binary.Decode(out.Data, binary.LittleEndian, outputs); err != nil {
			t.Fatal(err)
		}
		b.check(t, outputs)
	})
}

func TestAssemble(t *testing.T) {
	each(t, 199, 200, func(t *testing.T, b batch) { testtool.Assemble(t, b.compile(t, "sm_90")) })
}
