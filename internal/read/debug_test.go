package read_test

import (
	_ "embed"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ptxc/ptxc/internal/debuginfo"
	"github.com/ptxc/ptxc/internal/diag"
	"github.com/ptxc/ptxc/internal/link"
	"github.com/ptxc/ptxc/internal/read"
	"github.com/ptxc/ptxc/internal/testkit/irtest"
	"github.com/ptxc/ptxc/internal/testkit/testtool"
	"github.com/ptxc/ptxc/ir"
)

var (
	//go:embed testdata/debug.ll
	withDebug string
	//go:embed testdata/debug.14.bc
	withDebugCalls string
)

// readDebug reads debug information too, and returns the text of any warning.
func readDebug(t *testing.T, data string, opts read.Options) (m *ir.Module, warning string) {
	t.Helper()
	opts.Debug = new(read.Debug)
	m, err := read.Module("in.ll", []byte(data), opts)
	if err != nil {
		t.Fatal(err)
	}
	if d := opts.Debug.Warning(); d != nil {
		warning = d.Error()
	}
	return m, warning
}

func printedDebug(t *testing.T, data string, opts read.Options) string {
	t.Helper()
	m, warning := readDebug(t, data, opts)
	if warning != "" {
		t.Error(warning)
	}
	return irtest.Print(t, m)
}

// throughLLVM returns LLVM's bitcode for a text. LLVM would drop all debug information if any were not valid.
func throughLLVM(t *testing.T, text string) string {
	return string(testtool.Run(t, []byte(text), "opt-22", "-passes=verify"))
}

func TestDebugInformation(t *testing.T) {
	want := printedDebug(t, withDebug, read.Options{Reader: read.Native})
	check(t, withDebug, want)
	m, _ := readDebug(t, withDebug, read.Options{})
	linked, err := link.Modules(nil, m, irtest.Parse(t, "; nothing"))
	if err != nil {
		t.Fatal(err)
	}
	for way, got := range map[string]string{
		"lazy":    printedDebug(t, withDebug, read.Options{Lazy: true}),
		"records": printedDebug(t, want, read.Options{}),
		"linked":  irtest.Print(t, linked),
		"LLVM 14": printedDebug(t, withDebugCalls, read.Options{}),
		"llir":    printedDebug(t, withDebug, read.Options{Reader: read.LLIR}),
	} {
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", way, diff)
		}
	}
	t.Run("LLVM 22", func(t *testing.T) {
		if diff := cmp.Diff(want, printedDebug(t, throughLLVM(t, want), read.Options{})); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

func TestDebugInformationOnlyWhenAsked(t *testing.T) {
	for _, data := range []string{withDebug, withDebugCalls} {
		if got := printed(t, data, read.Options{}); strings.Contains(got, "#dbg") || strings.Contains(got, "Variable") {
			t.Errorf("variables are kept:\n%s", got)
		}
	}
	plain, described := irtest.Parse(t, withDebug).Lookup("walk").Body(), walk(t)
	if plain.NumValues() != described.NumValues() {
		t.Errorf("the records change the number of values from %d to %d", plain.NumValues(), described.NumValues())
	}
}

func walk(t *testing.T) *ir.Body {
	m, _ := readDebug(t, withDebug, read.Options{})
	return m.Lookup("walk").Body()
}

// outline lists the instructions of f, and between them each record as its variable and what it holds.
func outline(f *ir.Body) string {
	var words []string
	for v := range f.AllInstrs() {
		for r := range f.DebugRecords(v) {
			word := r.Variable.Text(debuginfo.Name) + "="
			for _, operand := range r.Operands {
				if operand.Value == ir.None {
					word += fmt.Sprint(int32(operand.Bits))
				} else {
					word += f.Op(operand.Value).String()[:3]
				}
			}
			words = append(words, word)
		}
		words = append(words, f.Op(v).String())
	}
	return strings.Join(words, " ")
}

func TestMalformedDebugInformation(t *testing.T) {
	const all = "alloca item=all n=par add wide=add wide=-7 n=parpar n= ret"
	const noItem = "alloca n=par add wide=add wide=-7 n=parpar n= ret"
	const noWide = "alloca item=all n=par add n=parpar n= ret"
	for _, test := range []struct{ old, with, warning, want string }{
		{"line: 11, type: !4", "line: 11, type: !1", "the type of a DILocalVariable cannot be a DIFile", noItem},
		{"line: 11, type: !4", "line: 11, type: !99", "use of undefined metadata !99", noItem},
		{"line: 11, type: !4", "line: -11, type: !4", "the line of a DILocalVariable is not valid", noItem},
		{`"item", scope: !20`, `"item", scope: !2`, "the scope of a DILocalVariable cannot be a DINamespace", noItem},
		{`"item", scope: !20,`, `"item",`, "a DILocalVariable needs a scope", noItem},
		{"metadata !23", "metadata !3", "a DIBasicType is used where it has no meaning", noItem},
		{"metadata !23", `metadata !"item"`, "a debug record needs a variable", noItem},
		{`"Pair", baseType: !13`, `"Pair", baseType: !15`, "the baseType of a DIDerivedType leads back to it", noWide},
		{"!13 = !DICompositeType", "!13 = !DIFutureType", "cannot describe a DIFutureType", noWide},
		{"!DILexicalBlock(scope: !20", "!DILexicalBlock(scope: !24", "needs a variable, an expression and a location", noWide},
		{"DW_TAG_member, name: \"bits\", scope: !4, baseType: !3, size: 3, offset: 64, flags: DIFlagPublic | DIFlagBitField",
			"DW_TAG_nothing, baseType: !3", "the tag of a DIDerivedType is not valid", all},
		{"!{!5, !7}", "!{!5, !1}", "cannot include a DIFile", all},
		{"DW_OP_LLVM_fragment, 32, 32)), !dbg", "DW_OP_LLVM_fragment, 48, 32)), !dbg", "a fragment lies outside",
			strings.Replace(all, "=-7", "=", 1)},
		{"DW_OP_minus, DW_OP_stack_value)), !dbg", "DW_OP_future)), !dbg", "unknown operation DW_OP_future",
			strings.Replace(all, "=parpar", "=", 1)},
		{"!DIArgList(i32 %n, i32 %m)", "!DIArgList(i32 %n)", "has no operand 1", strings.Replace(all, "=parpar", "=", 1)},
	} {
		t.Run(test.warning, func(t *testing.T) {
			m, warning := readDebug(t, strings.ReplaceAll(withDebug, test.old, test.with), read.Options{})
			if !strings.Contains(warning, "warning: ") || !strings.Contains(warning, test.warning) {
				t.Errorf("the warning is %q", warning)
			}
			if got := outline(m.Lookup("walk").Body()); got != test.want {
				t.Errorf("what is left is %q, want %q", got, test.want)
			}
			if rest := irtest.Print(t, m); printedDebug(t, rest, read.Options{}) != rest {
				t.Errorf("what is left does not read back:\n%s", rest)
			}
		})
	}
}

func TestDebugRecordsFollowEdits(t *testing.T) {
	for _, test := range []struct {
		name string
		edit func(f *ir.Body, slot, sum, ret ir.Value)
		want string
	}{
		{"replace", func(f *ir.Body, _, sum, _ ir.Value) { f.Replace(sum, f.Before(sum).Like(sum, ir.I32, f.Args(sum)...)) },
			"alloca item=all n=par add wide=add wide=-7 n=parpar n= ret"},
		{"fold", func(f *ir.Body, _, sum, _ ir.Value) { f.Replace(sum, f.Const(ir.I32, 9)) },
			"alloca item=all n=par wide=9 wide=-7 n=parpar n= ret"},
		{"remove", func(f *ir.Body, slot, _, _ ir.Value) { f.Remove(slot) },
			"item= n=par add wide=add wide=-7 n=parpar n= ret"},
		{"hoist", func(f *ir.Body, slot, sum, _ ir.Value) { f.Insert(sum, ir.Entry, slot) },
			"add alloca item=all n=par wide=add wide=-7 n=parpar n= ret"},
		{"new terminator", func(f *ir.Body, _, _, ret ir.Value) {
			f.Remove(ret)
			f.AtEnd(ir.Entry).Op(ir.OpUnreachable, ir.Void, 0)
		}, "alloca item=all n=par add wide=add wide=-7 n=parpar n= unreachable"},
		{"split", func(f *ir.Body, _, sum, _ ir.Value) { f.AtEnd(ir.Entry).Br(f.SplitBefore(sum)) },
			"alloca br item=all n=par add wide=add wide=-7 n=parpar n= ret"},
	} {
		f := walk(t)
		instrs := slices.Collect(f.AllInstrs())
		test.edit(f, instrs[0], instrs[1], instrs[2])
		edited, clone := outline(f), f.Clone(f.Owner(), nil)
		f.Compact()
		for _, got := range []string{edited, outline(clone), outline(f)} {
			if got != test.want {
				t.Errorf("%s gives %q, want %q", test.name, got, test.want)
			}
		}
		if err := new(ir.Verifier).Check(f); err != nil {
			t.Errorf("%s: %v", test.name, err)
		}
	}
}

func TestVerifierChecksDebugRecords(t *testing.T) {
	f := walk(t)
	for r := range f.DebugRecords(f.Last(ir.Entry)) {
		r.Expression = debuginfo.Expression{debuginfo.OpFragment, 64, 1}
		f.Before(f.First(ir.Entry)).DebugRecord(r)
	}
	if err := new(ir.Verifier).Check(f); err == nil || !strings.Contains(err.Error(), "a fragment lies outside") {
		t.Errorf("the verifier says %v", err)
	}
}

// A chain of types or of blocks may be as long as the input.
func TestDeepDebugInformation(t *testing.T) {
	const depth = 20000
	var text strings.Builder
	text.WriteString(strings.Replace(withDebug, `"Pair", baseType: !13`, `"Pair", baseType: !100`, 1))
	for i := 100; i < 100+depth; i++ {
		fmt.Fprintf(&text, "!%d = !DIDerivedType(tag: DW_TAG_const_type, baseType: !%d)\n", i, i+1)
	}
	fmt.Fprintf(&text, "!%d = !DIBasicType(name: \"end\", size: 64)\n", 100+depth)
	if got := printedDebug(t, text.String(), read.Options{}); strings.Count(got, "DW_TAG_const_type") != depth {
		t.Error("some of the chain is lost")
	}
}

// Whatever is wrong with debug information, the input is refused with a diagnostic or what is left of it is valid.
func TestDamagedDebugInformation(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	references := regexp.MustCompile(`![0-9]+[,)}]`).FindAllStringIndex(withDebug, -1)
	for i := range 600 {
		data := []byte(withDebugCalls)
		data[random.IntN(len(data))] ^= 1 << random.IntN(8)
		if at := references[random.IntN(len(references))]; i%2 == 0 {
			data = fmt.Appendf(nil, "%s!%d%s", withDebug[:at[0]], random.IntN(32), withDebug[at[1]-1:])
		}
		m, err := read.Module("in", data, read.Options{Debug: new(read.Debug)})
		if errors.Is(err, diag.ErrInternal) {
			t.Fatalf("%v\ninput: %q", err, data)
		}
		if err == nil && i%2 == 0 {
			printedDebug(t, irtest.Print(t, m), read.Options{})
		} else if err == nil {
			irtest.Print(t, m)
		}
	}
}
