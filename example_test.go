package ptxc_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"regexp"
	"slices"
	"strings"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"

	"github.com/ptxc/ptxc"
)

// printLines prints the lines of text that contain one of the words.
func printLines(text []byte, words ...string) {
	for line := range strings.Lines(string(text)) {
		if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(line, word) }) {
			fmt.Println(strings.TrimSpace(line))
		}
	}
}

func ExampleCompile() {
	const kernel = `
define ptx_kernel void @answer(ptr addrspace(1) %out) {
  store i32 42, ptr addrspace(1) %out
  ret void
}`
	result, err := ptxc.Compile(context.Background(), ptxc.Options{CPU: "sm_90"}, ptxc.Source("answer.ll", []byte(kernel)))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Kernels)
	printLines(result.Code, ".target", ".entry")
	// Output:
	// [answer]
	// .target sm_90
	// .visible .entry answer(
}

func ExampleCompile_errors() {
	input := ptxc.Source("wrong.ll", []byte("define i32 @f() {\n  ret i32 %x\n}\n"))

	_, err := ptxc.Compile(context.Background(), ptxc.Options{CPU: "sm_9000"}, ptxc.Source("right.ll", []byte("declare void @f()")))
	fmt.Println(errors.Is(err, ptxc.ErrOptions))

	_, err = ptxc.Compile(context.Background(), ptxc.Options{}, input)
	fmt.Println(err)
	// Output:
	// true
	// wrong.ll:2:11: error: use of undefined value %x
	//   ret i32 %x
	//           ^
}

func ExampleLLIR() {
	m := ir.NewModule()
	out := ir.NewParam("out", types.I32Ptr)
	kernel := m.NewFunc("answer", types.Void, out)
	kernel.CallingConv = enum.CallingConvPTXKernel
	entry := kernel.NewBlock("")
	entry.NewStore(constant.NewInt(types.I32, 42), out)
	entry.NewRet(nil)

	result, err := ptxc.Compile(context.Background(), ptxc.Options{Level: ptxc.O3}, ptxc.LLIR(m))
	if err != nil {
		log.Fatal(err)
	}
	printLines(result.Code, ".entry")
	// Output: .visible .entry answer(
}

// This builds the kernel expSum(values, sum), which adds the exponential of each thread's value to sum. A block first
// gathers its own total in shared memory.
func ExampleLLIR_sharedMemory() {
	m := ir.NewModule()
	threadID := m.NewFunc("llvm.nvvm.read.ptx.sreg.tid.x", types.I32)
	barrier := m.NewFunc("llvm.nvvm.barrier0", types.Void)
	exp := m.NewFunc("llvm.exp.f32", types.Float, ir.NewParam("", types.Float))
	total := m.NewGlobalDef("total", constant.NewUndef(types.Float))
	total.AddrSpace, total.Linkage = 3, enum.LinkageInternal

	pointer := &types.PointerType{ElemType: types.Float, AddrSpace: 1}
	values, sum := ir.NewParam("values", pointer), ir.NewParam("sum", pointer)
	kernel := m.NewFunc("expSum", types.Void, values, sum)
	kernel.CallingConv = enum.CallingConvPTXKernel
	entry, start, add := kernel.NewBlock("entry"), kernel.NewBlock("start"), kernel.NewBlock("add")
	finish, exit := kernel.NewBlock("finish"), kernel.NewBlock("exit")

	thread := entry.NewCall(threadID)
	isFirst := entry.NewICmp(enum.IPredEQ, thread, constant.NewInt(types.I32, 0))
	entry.NewCondBr(isFirst, start, add)
	start.NewStore(constant.NewFloat(types.Float, 0), total)
	start.NewBr(add)

	x := add.NewLoad(types.Float, add.NewGetElementPtr(types.Float, values, thread))
	add.NewCall(barrier)
	add.NewAtomicRMW(enum.AtomicOpFAdd, total, add.NewCall(exp, x), enum.AtomicOrderingMonotonic)
	add.NewCall(barrier)
	add.NewCondBr(isFirst, finish, exit)

	finish.NewAtomicRMW(enum.AtomicOpFAdd, sum, finish.NewLoad(types.Float, total), enum.AtomicOrderingMonotonic)
	finish.NewBr(exit)
	exit.NewRet(nil)

	result, err := ptxc.Compile(context.Background(), ptxc.Options{Level: ptxc.O3, NativeAtomics: true}, ptxc.LLIR(m))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(regexp.MustCompile(`bar\.sync|atom\S+`).FindAllString(string(result.Code), -1))
	// Output: [bar.sync atom.shared.add.f32 bar.sync atom.global.add.f32]
}

func ExampleLoadLibrary() {
	library, err := ptxc.LoadLibrary(ptxc.Source("library.ll", []byte(`
define i32 @twice(i32 %x) {
  %y = add i32 %x, %x
  ret i32 %y
}
define i32 @unused() {
  ret i32 0
}`)))
	if err != nil {
		log.Fatal(err)
	}
	input := ptxc.Source("kernel.ll", []byte(`
declare i32 @twice(i32)
define ptx_kernel void @k(ptr %out, i32 %x) {
  %y = call i32 @twice(i32 %x)
  store i32 %y, ptr %out
  ret void
}`))
	result, err := ptxc.Compile(context.Background(), ptxc.Options{Libraries: []*ptxc.Library{library}}, input)
	if err != nil {
		log.Fatal(err)
	}
	for _, word := range []string{".extern", "unused"} {
		fmt.Println(word, strings.Contains(string(result.Code), word))
	}
	// Output:
	// .extern false
	// unused false
}

func ExampleDataLayout() {
	layout, err := ptxc.DataLayout(ptxc.Options{Triple: "nvptx64-nvidia-cuda"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(layout)
	// Output: e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64
}
