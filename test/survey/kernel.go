package main

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A kernel calls one intrinsic on its parameters, and stores the results.
type kernel struct {
	name, callee            string
	declaration, definition string
	outcome                 outcome
	note                    string
}

// ptxas takes these fetches with a separate sampler only in OpenCL's texture mode.
var needsOwnSampler = regexp.MustCompile(`^llvm\.nvvm\.tex\.((1d|2d|cube)\.array|3d\.level|cube\.v4)`)

func (k *kernel) triple() string {
	if needsOwnSampler.MatchString(k.callee) {
		return "nvptx64-nvidia-nvcl"
	}
	return "nvptx64-nvidia-cuda"
}

// module joins kernels that have the same triple.
func module(kernels []*kernel) []byte {
	text := []byte(`target triple = "` + kernels[0].triple() + `"
@texture = internal addrspace(1) global i64 0
@query = private constant [12 x i8] c"__CUDA_ARCH\00"
!nvvm.annotations = !{!0}
!0 = !{ptr addrspace(1) @texture, !"texture", i32 1}
`)
	declared := map[string]bool{}
	for _, k := range kernels {
		if !declared[k.callee] {
			text, declared[k.callee] = append(text, k.declaration...), true
		}
		text = append(text, k.definition...)
	}
	return text
}

var overloads = map[string][]string{
	"anyptr":   {"p0", "p1", "p3"},
	"anyint":   {"i32", "i64", "i16"},
	"anyfloat": {"f32", "f64", "f16", "v2f16", "bf16", "v2bf16"},
}

var spellings = map[string]string{
	"f16": "half", "bf16": "bfloat", "f32": "float", "f64": "double",
	"p0": "ptr", "p1": "ptr addrspace(1)", "p3": "ptr addrspace(3)",
	"global_ptr": "ptr addrspace(1)", "shared_ptr": "ptr addrspace(3)", "local_ptr": "ptr addrspace(5)",
	"tmem_ptr": "ptr addrspace(6)", "shared_cluster_ptr": "ptr addrspace(7)",
}

// lanes splits the name of a vector type. It gives 0 lanes for any other.
func lanes(t string) (n int, lane string) {
	if t[0] != 'v' {
		return 0, t
	}
	lane = strings.TrimLeft(t[1:], "0123456789")
	n, _ = strconv.Atoi(t[1 : len(t)-len(lane)])
	return n, lane
}

func spell(t string) string {
	if n, lane := lanes(t); n > 0 {
		return fmt.Sprintf("<%d x %s>", n, spell(lane))
	}
	if spelling, ok := spellings[t]; ok {
		return spelling
	}
	return t
}

// wrap makes the kernels of an intrinsic: for each overload, one with the first value of every immediate, and one
// for each other value of each.
func (in *intrinsic) wrap(firstNumber int, constants bool) {
	base := map[int]int{}
	for position, values := range in.immediates {
		base[position] = values[0]
	}
	settings := []map[int]int{base}
	for _, position := range slices.Sorted(maps.Keys(base)) {
		for _, value := range in.immediates[position][1:] {
			setting := maps.Clone(base)
			setting[position] = value
			settings = append(settings, setting)
		}
	}
	instantiate(in.name, slices.Concat(in.results, in.params), func(callee string, types []string) {
		for _, setting := range settings {
			w := writer{constants: constants}
			name := "k" + strconv.Itoa(firstNumber+len(in.kernels))
			in.kernels = append(in.kernels, w.kernel(name, callee, types[:len(in.results)], types[len(in.results):], setting))
		}
	})
}

// instantiate calls visit with each choice of the overloaded types, and the name that goes with it.
func instantiate(name string, types []string, visit func(name string, types []string)) {
	i := slices.IndexFunc(types, func(t string) bool { return overloads[t] != nil })
	if i < 0 {
		visit(name, types)
		return
	}
	choices := overloads[types[i]]
	if strings.Contains(name, "texsurf") {
		choices = []string{"p1"}
	}
	for _, choice := range choices {
		chosen := slices.Clone(types)
		for j, t := range chosen {
			if j == i || t == "same" {
				chosen[j] = choice
			}
		}
		instantiate(name+"."+choice, chosen, visit)
	}
}

// A writer spells one kernel. It keeps what surrounds the call so plain that any compiler gives the same code for it.
type writer struct {
	constants bool
	params    []string
	body      strings.Builder
	values    int
}

func (w *writer) kernel(name, callee string, results, params []string, immediates map[int]int) *kernel {
	var types, args []string
	for i, t := range params {
		arg := ""
		if n, ok := immediates[i]; ok {
			arg = strconv.Itoa(n)
		} else {
			arg = w.operand(callee, t)
		}
		types, args = append(types, spell(t)), append(args, spell(t)+" "+arg)
	}
	result := resultType(results)
	call := fmt.Sprintf("call %s @%s(%s)", result, callee, strings.Join(args, ", "))
	switch len(results) {
	case 0:
		fmt.Fprintf(&w.body, "  %s\n", call)
	case 1:
		w.store(results[0], w.value("%s", call))
	default:
		all := w.value("%s", call)
		for i, t := range results {
			w.store(t, w.value("extractvalue %s %s, %d", result, all, i))
		}
	}
	return &kernel{
		name: name, callee: callee,
		declaration: fmt.Sprintf("declare %s @%s(%s)\n", result, callee, strings.Join(types, ", ")),
		definition: fmt.Sprintf("define ptx_kernel void @%s(%s) {\n%s  ret void\n}\n",
			name, strings.Join(append(w.params, "ptr addrspace(1) %out"), ", "), &w.body),
	}
}

func resultType(results []string) string {
	switch len(results) {
	case 0:
		return "void"
	case 1:
		return spell(results[0])
	}
	fields := make([]string, len(results))
	for i, t := range results {
		fields[i] = spell(t)
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

func (w *writer) value(format string, args ...any) string {
	w.values++
	name := "%v" + strconv.Itoa(w.values)
	fmt.Fprintf(&w.body, "  %s = %s\n", name, fmt.Sprintf(format, args...))
	return name
}

func (w *writer) operand(callee, t string) string {
	isPointer := strings.HasPrefix(spell(t), "ptr")
	switch n, _ := lanes(t); {
	case t == "metadata":
		return "ptr addrspace(1) @texture"
	case strings.Contains(callee, "texsurf"):
		return "@texture"
	case strings.Contains(callee, "reflect"):
		return "@query"
	case strings.Contains(callee, "ldu.") && !isPointer: // the alignment
		return "8"
	case t == "tmem_ptr":
		return w.value("inttoptr i32 %s to %s", w.param("i32"), spell(t))
	case spell(t) == "ptr": // both compilers take a parameter that is only cast for a global pointer
		return w.value("inttoptr i64 %s to ptr", w.value("xor i64 %s, 16", w.param("i64")))
	case isPointer:
		return w.value("inttoptr i64 %s to %s", w.param("i64"), spell(t))
	case w.constants && n > 0:
		return "zeroinitializer"
	case w.constants && t == "i1":
		return "true"
	case w.constants && t[0] == 'i':
		return "32"
	case w.constants:
		return "1.5"
	case t == "i1":
		return w.value("icmp ne i32 %s, 0", w.param("i32"))
	}
	return w.param(spell(t))
}

func (w *writer) param(t string) string {
	name := "%a" + strconv.Itoa(len(w.params))
	w.params = append(w.params, t+" "+name)
	return name
}

func (w *writer) store(t, v string) {
	switch n, lane := lanes(t); {
	case t == "i1":
		w.store("i32", w.value("select i1 %s, i32 7, i32 9", v))
	case lane == "i32" && n > 0:
		for i := range n {
			w.store(lane, w.value("extractelement %s %s, i32 %d", spell(t), v, i))
		}
	default:
		fmt.Fprintf(&w.body, "  store volatile %s %s, ptr addrspace(1) %%out\n", spell(t), v)
	}
}
