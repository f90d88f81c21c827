package analysis_test

import (
	"testing"

	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/analysis"
	"github.com/ptxc/ptxc/internal/read"
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx"
)

const aliasPrelude = `
@a = global i32 0
@b = global i32 0
@fixed = constant i32 1
@dynamic1 = external addrspace(3) global [0 x i32]
@dynamic2 = external addrspace(3) global [0 x i32]
@alias = alias i32, ptr @a
declare noalias ptr @allocate()
declare void @scatter(<2 x ptr>) argmemonly
declare void @opaque()
declare void @keep(ptr)
declare void @fill(ptr nocapture) argmemonly
declare void @barrier() convergent argmemonly
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!1, !1, i64 0}
!5 = !{!2, !2, i64 0}
!6 = !{!3, !3, i64 0}
define void @f(ptr %p, ptr %q, ptr noalias %only, ptr addrspace(1) %global, ptr addrspace(3) %shared, i32 %i, i64 %n, i1 %c) {
  %slot = alloca i32
  %loaded = load ptr, ptr %q
`

// Each case ends with an instruction and then a load, which the instruction may or may not change.
var writeCases = []struct {
	name, code string
	writes     bool
}{
	{"two parameters", "store i32 0, ptr %p\n load i32, ptr %q", true},
	{"noalias", "store i32 0, ptr %p\n load i32, ptr %only", false},
	{"noalias and a loaded pointer", "store i32 0, ptr %loaded\n load i32, ptr %only", false},
	{"noalias that escaped", "store ptr %only, ptr %p\n store i32 0, ptr %loaded\n load i32, ptr %only", true},
	{"noalias across a barrier", "call void @barrier()\n load i32, ptr %only", true},
	{"two variables", "store i32 0, ptr @a\n load i32, ptr @b", false},
	{"a variable and its alias", "store i32 0, ptr @alias\n load i32, ptr @a", true},
	{"fresh memory", "%new = call ptr @allocate()\n store i32 0, ptr %new\n load i32, ptr @a", false},
	{"a vector of pointers", "%v = load <2 x ptr>, ptr %p\n call void @scatter(<2 x ptr> %v)\n load i32, ptr @a", true},
	{"a slot that is updated", "atomicrmw add ptr %slot, i32 1 monotonic\n call void @opaque()\n load i32, ptr %slot", false},
	{"a slot that is exchanged", "atomicrmw xchg ptr %p, ptr %slot monotonic\n call void @opaque()\n load i32, ptr %slot", true},
	{"a variable and a parameter", "store i32 0, ptr @a\n load i32, ptr %p", true},
	{"dynamic shared arrays", "store i32 0, ptr addrspace(3) @dynamic1\n load i32, ptr addrspace(3) @dynamic2", true},
	{"a constant", "call void @opaque()\n load i32, ptr @fixed", false},
	{"two spaces", "store i32 0, ptr addrspace(1) %global\n load i32, ptr addrspace(3) %shared", false},
	{"a cast space", "%g = addrspacecast ptr addrspace(3) %shared to ptr\n store i32 0, ptr %g\n load i32, ptr addrspace(1) %global", false},
	{"generic and shared", "store i32 0, ptr %p\n load i32, ptr addrspace(3) %shared", true},
	{"a private slot", "call void @fill(ptr %slot)\n call void @opaque()\n load i32, ptr %slot", false},
	{"a slot that is passed", "call void @fill(ptr %slot)\n load i32, ptr %slot", true},
	{"a slot that escaped", "call void @keep(ptr %slot)\n call void @opaque()\n load i32, ptr %slot", true},
	{"a slot that escaped through a select", "%s = select i1 %c, ptr %slot, ptr %p\n call void @keep(ptr %s)\n store i32 0, ptr %loaded\n load i32, ptr %slot", true},
	{"either of two others", "%s = select i1 %c, ptr %slot, ptr @a\n store i32 0, ptr %s\n load i32, ptr @b", false},
	{"only arguments", "call void @fill(ptr @a)\n load i32, ptr @b", false},
	{"two types", "store float 0.0, ptr %p, !tbaa !6\n load i32, ptr %q, !tbaa !5", false},
	{"char and any type", "store i8 0, ptr %p, !tbaa !4\n load i32, ptr %q, !tbaa !5", true},
	{"volatile", "store volatile i32 0, ptr @a\n load i32, ptr @b", true},
	{"relaxed atomic", "atomicrmw add ptr @a, i32 1 monotonic\n load i32, ptr @b", false},
	{"acquire", "load atomic i32, ptr @a acquire, align 4\n load i32, ptr @b", true},
	{"fence", "fence seq_cst\n load i32, ptr @b", true},
	{"neighbours", "%r = getelementptr i8, ptr %p, i64 4\n store i32 0, ptr %p\n load i32, ptr %r", false},
	{"one byte shared", "%r = getelementptr i8, ptr %p, i64 -3\n store i32 0, ptr %p\n load i32, ptr %r", true},
	{"fields of any elements", "%x = shl i64 %n, 3\n %y = or disjoint i64 %x, 4\n %r = getelementptr i8, ptr %p, i64 %y\n store i32 0, ptr %p\n load i32, ptr %r", false},
	{"fields that wrap around", "%x = shl i64 %n, 3\n %y = add i64 %x, 6\n %r = getelementptr i8, ptr %p, i64 %y\n store i32 0, ptr %p\n load i32, ptr %r", true},
	{"next index", indexPair("add nsw", "sext"), false},
	{"next index that may wrap", indexPair("add", "sext"), true},
	{"next index that may wrap unsigned", indexPair("add nsw", "zext"), true},
}

func indexPair(add, extend string) string {
	return "%j = " + add + " i32 %i, 4\n %x = " + extend + " i32 %i to i64\n %y = " + extend + " i32 %j to i64\n" +
		"%r = getelementptr i8, ptr %p, i64 %x\n %s = getelementptr i8, ptr %p, i64 %y\n store i32 0, ptr %r\n load i32, ptr %s"
}

// analyse returns the function of the prelude and code, and whether its last load may see the instruction before it.
func analyse(t *testing.T, code string) (f *ir.Body, mayWrite func() bool) {
	layout, err := datalayout.Parse("e")
	if err != nil {
		t.Fatal(err)
	}
	m, err := read.Module("in.ll", []byte(aliasPrelude+code+"\n ret void\n}"), read.Options{})
	if err != nil {
		t.Fatal(err)
	}
	f = m.Lookup("f").Body()
	for v := range f.AllInstrs() {
		if f.Op(v) == ir.OpGEP { // all step through bytes
			f.Replace(v, f.Before(v).PtrAdd(f.Arg(v, 0), f.Arg(v, 1), 0))
		}
	}
	var alias analysis.Alias
	alias.Reset(f, layout, nvptx.Memory{})
	load := f.Prev(f.Last(ir.Entry))
	return f, func() bool { return alias.MayWrite(f.Prev(load), alias.Location(load)) }
}

func TestMayWrite(t *testing.T) {
	for _, c := range writeCases {
		if _, mayWrite := analyse(t, c.code); mayWrite() != c.writes {
			t.Errorf("%s: MayWrite is %t", c.name, !c.writes)
		}
	}
}

func TestAddressDiesWithItsFlag(t *testing.T) {
	f, mayWrite := analyse(t, indexPair("add nsw", "sext"))
	if mayWrite() {
		t.Fatal("the accesses overlap although the index cannot wrap")
	}
	for v := range f.AllInstrs() {
		f.SetFlags(v, 0)
	}
	if !mayWrite() {
		t.Error("the accesses are still apart once the index may wrap")
	}
}
