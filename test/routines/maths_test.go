package routines

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	bm "github.com/ptxc/ptxc/internal/bigmath"
	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/ir"
)

var cpuTries = flag.Int("tries", 600, "how many random arguments each maths routine gets on the CPU")

var formats = []format{formatOf(ir.Float), formatOf(ir.Double), formatOf(ir.Half), formatOf(ir.BFloat)}

func TestMaths(t *testing.T) { measure(t, onCPU, functions(), formats, *cpuTries, plain, loose) }

func TestGPUMaths(t *testing.T) { measure(t, onGPU(t), functions(), formats, 1_000_000, plain, loose) }

// TestMathsVariants reaches the rewriting of vectors, of fp128, and of exponents that are constant or not i32.
func TestMathsVariants(t *testing.T) {
	const (
		vector   = "%v = insertelement <3 x $F> zeroinitializer, $F %a, i32 1\n"
		exponent = "%n = call i32 @llvm.fptosi.sat(double %b)\n"
		quad     = "%q = fpext $F %a to fp128\n"
		lane     = "\n%r = extractelement <3 x $F> %all, i32 1"
		fromQuad = "\n%r = fptrunc fp128 %wide to $F"
	)
	variant := func(name, body string) function {
		fn := functions()[slices.IndexFunc(functions(), func(fn function) bool { return fn.name == name })]
		fn.body = body
		return fn
	}
	fns := []function{
		variant("log", vector+"%all = call <3 x $F> @llvm.log(<3 x $F> %v)"+lane),
		variant("cos", vector+"%both = call { <3 x $F>, <3 x $F> } @llvm.sincos(<3 x $F> %v)\n"+
			"%all = extractvalue { <3 x $F>, <3 x $F> } %both, 1"+lane),
		variant("powi", vector+exponent+"%all = call <3 x $F> @llvm.powi(<3 x $F> %v, i32 %n)"+lane),
		variant("frexp exponent", vector+"%both = call { <3 x $F>, <3 x i16> } @llvm.frexp(<3 x $F> %v)\n"+
			"%n = extractvalue { <3 x $F>, <3 x i16> } %both, 1\n%all = sitofp <3 x i16> %n to <3 x $F>"+lane),
		variant("ldexp", "%n = call i64 @llvm.fptosi.sat(double %b)\n%r = call $F @llvm.ldexp($F %a, i64 %n)"),
		variant("ldexp", quad+exponent+"%wide = call fp128 @llvm.ldexp(fp128 %q, i32 %n)"+fromQuad),
		variant("powi", quad+exponent+"%wide = call fp128 @llvm.powi(fp128 %q, i32 %n)"+fromQuad),
		variant("modf fraction", quad+"%both = call { fp128, fp128 } @llvm.modf(fp128 %q)\n"+
			"%wide = extractvalue { fp128, fp128 } %both, 0"+fromQuad),
	}
	for n := -2; n <= 5; n++ {
		fn := variant("powi", fmt.Sprintf("%%r = call $F @llvm.powi($F %%a, i32 %d)", n))
		fn.draw = moderates
		fn.special = func(x, _ float64) float64 { return math.Pow(x, float64(n)) }
		fn.precise = func(x, _ *big.Float) *big.Float { return pow(x, bm.Like(x, float64(n))) }
		fns = append(fns, fn)
	}
	measure(t, onCPU, fns, formats[:3], *cpuTries/2, plain)
}

func TestApproximations(t *testing.T)    { testApproximations(t, onCPU) }
func TestGPUApproximations(t *testing.T) { testApproximations(t, onGPU(t)) }

// testApproximations checks that afn gives the right function, if roughly.
func testApproximations(t *testing.T, run machine) {
	m := formatOf(ir.Float)
	for _, fn := range functions() {
		fn.body = strings.ReplaceAll(cmp.Or(fn.body, ofFloat), "call $F", "call afn $F")
		fn.draw = func(d dice) (x, y float64) { return d.sign() * (0.125 + d.Float64()*0.75), math.Round(d.upTo(4)) }
		const tries = 200
		op := fn.operation(m, tries)
		results := run(t, plain, op)[0]
		for i := op.tries() - tries; i < op.tries(); i++ { // the edge values come first
			x, y := op.floats(i)
			if got := math.Float64frombits(results[i]); m.ulps(got, fn.reference(m, x, y)) > 1<<13 {
				t.Errorf("%s(%g, %g) gives %g", fn.name, x, y, got)
				break
			}
		}
	}
}

// A format is a float type that a float64 can hold.
type format struct {
	ir.Type
	point, bias int
}

func formatOf(t ir.Type) format { return format{t, fold.FormatOf(t).Fraction, fold.FormatOf(t).Bias()} }

// depth returns n for the least subnormal, 2^-n.
func (m format) depth() int { return m.bias + m.point - 1 }

func (m format) round(x float64) float64 {
	_, exponent := math.Frexp(x)
	unit := max(exponent-1-m.point, -m.depth())
	if x = math.Ldexp(math.RoundToEven(math.Ldexp(x, -unit)), unit); math.Abs(x) >= math.Ldexp(1, m.bias+1) {
		return x * math.Inf(1)
	}
	return x
}

func (m format) isSubnormal(x float64) bool { return x != 0 && math.Abs(x) < math.Ldexp(1, 1-m.bias) }

// edges returns the arguments that every function gets, in every pairing if it takes two.
func (m format) edges() []float64 {
	least, largest := math.Ldexp(1, -m.depth()), math.Ldexp(2-math.Ldexp(1, -m.point), m.bias)
	edges := []float64{0, least, math.Ldexp(1, 1-m.bias), 0.5, 1, 1.5, 2, 3, math.Ldexp(1, m.point) + 1, largest, math.Inf(1),
		16367173 * 0x1p72, 6381956970095103 * 0x1p797} // the float and the double closest to a multiple of pi/2
	for _, x := range edges {
		edges = append(edges, -x)
	}
	return append(edges, math.NaN())
}

// operation returns fn in the format m. Its operands and its result travel as doubles.
func (fn *function) operation(m format, tries int) *operation {
	body := cmp.Or(fn.body, ofFloat)
	secondInt, seconds := strings.Contains(body, "fptosi"), []float64{0}
	if fn.takesTwo() {
		seconds = m.edges()
	}
	if m.Type != ir.Double {
		body = "%a.narrow = fptrunc double %a to $F\n%b.narrow = fptrunc double %b to $F\n" +
			strings.NewReplacer("$F %a", "$F %a.narrow", "$F %b", "$F %b.narrow", "%r =", "%r.narrow =").Replace(body) +
			"\n%r = fpext $F %r.narrow to double"
	}
	body = strings.NewReplacer("$F", m.String(), "$name", fn.name).Replace(body)
	op := &operation{body: body, params: []ir.Type{ir.Double, ir.Double}, result: ir.Double}
	add := func(x, y float64) {
		if !secondInt {
			y = m.round(y)
		} else if y = math.Trunc(min(max(y, math.MinInt32), math.MaxInt32)); !isOrdinary(y) {
			y = 0
		}
		op.operands = append(op.operands, math.Float64bits(m.round(x)), math.Float64bits(y))
	}
	for _, x := range m.edges() {
		for _, y := range seconds {
			add(x, y)
		}
	}
	d := dice{rand.New(rand.NewPCG(1, 2)), m}
	for range tries {
		add(fn.draw(d))
	}
	return op
}

func (fn *function) takesTwo() bool { return strings.Contains(fn.body, "%b)") }

// floats returns the operands of try i of a function.
func (op *operation) floats(i int) (x, y float64) {
	return math.Float64frombits(op.operands[2*i]), math.Float64frombits(op.operands[2*i+1])
}

func isOrdinary(x float64) bool { return x != 0 && math.Abs(x) < math.Inf(1) }

// reference returns the true result, or nil for a NaN.
func (fn *function) reference(m format, x, y float64) *big.Float {
	special, precision := fn.special(x, y), uint(m.point+32)
	switch {
	case math.IsNaN(special):
		return nil
	case fn.precise == nil || !isOrdinary(x) || fn.takesTwo() && !isOrdinary(y):
		return big.NewFloat(special)
	}
	return fn.precise(new(big.Float).SetPrec(precision).SetFloat64(x), new(big.Float).SetPrec(precision).SetFloat64(y))
}

// ulps returns how far got is from want, in units of want's last place. A wrong special value is infinitely far.
func (m format) ulps(got float64, want *big.Float) float64 {
	switch {
	case want == nil || math.IsNaN(got):
		return errorUnless(want == nil && math.IsNaN(got))
	case want.Signbit() != math.Signbit(got):
		return math.Inf(1)
	case want.Sign() == 0 || want.IsInf():
		return errorUnless(want.Cmp(big.NewFloat(got)) == 0)
	}
	overflow := bm.Scale(big.NewFloat(1), m.bias+1)
	size := func(x *big.Float) *big.Float {
		return slices.MinFunc([]*big.Float{bm.Abs(x), overflow}, (*big.Float).Cmp)
	}
	want = size(want)
	unit := max(min(want.MantExp(nil)-1, m.bias)-m.point, -m.depth())
	distance, _ := bm.Scale(bm.Sub(want, size(big.NewFloat(got))), -unit).Float64()
	return math.Abs(distance)
}

func errorUnless(right bool) float64 {
	if right {
		return 0
	}
	return math.Inf(1)
}

// A miss is the error of one try.
type miss struct{ ulps, x, y, got float64 }

// worstMisses returns the worst error in each list of results. All lists but the first may flush float subnormals.
func (fn *function) worstMisses(m format, op *operation, lists ...[]uint64) []miss {
	const batch = 256
	var lock sync.Mutex
	worst := make([]miss, len(lists))
	inParallel((op.tries()+batch-1)/batch, func(n int) {
		local := make([]miss, len(lists))
		for i := n * batch; i < min((n+1)*batch, op.tries()); i++ {
			x, y := op.floats(i)
			want := fn.reference(m, x, y)
			for k, results := range lists {
				got := math.Float64frombits(results[i])
				if ulps := m.ulps(got, want); ulps > local[k].ulps && (k == 0 || !m.mayFlush(x, y, want)) {
					local[k] = miss{ulps, x, y, got}
				}
			}
		}
		lock.Lock()
		defer lock.Unlock()
		for k := range worst {
			if local[k].ulps > worst[k].ulps {
				worst[k] = local[k]
			}
		}
	})
	return worst
}

func (m format) mayFlush(x, y float64, want *big.Float) bool {
	isTiny := want != nil && want.Sign() != 0 && want.MantExp(nil) <= 2-m.bias
	return m.Type != ir.Double && (m.isSubnormal(x) || m.isSubnormal(y) || isTiny)
}

// measure checks the bounds, and logs a table of the worst errors.
func measure(t *testing.T, run machine, fns []function, formats []format, tries int, modes ...mode) {
	heading, rows := "| Function |", make([]string, len(fns))
	for _, m := range formats {
		modes, count := modes, tries
		if m.Bits() == 16 { // computed in float, and few in number
			modes, count = modes[:1], tries/16
		}
		ops := make([]*operation, len(fns))
		inParallel(len(fns), func(i int) { ops[i] = fns[i].operation(m, count) })
		lists := make([][][]uint64, len(fns))
		for _, mode := range modes {
			heading += fmt.Sprintf(" %v%s |", m.Type, mode.label)
			for i, results := range run(t, mode, ops...) {
				lists[i] = append(lists[i], results)
			}
		}
		for i, fn := range fns {
			for k, worst := range fn.worstMisses(m, ops[i], lists[i]...) {
				rows[i] += fmt.Sprintf(" %.2f |", worst.ulps)
				if worst.ulps > fn.boundIn(m) {
					t.Errorf("%s(%x, %x) in %v%s gives %x, which is %.3g ulp off\n%s",
						fn.name, worst.x, worst.y, m.Type, modes[k].label, worst.got, worst.ulps, ops[i].body)
				}
			}
		}
	}
	table := heading + "\n" + strings.Repeat("|---", strings.Count(heading, "|")-1) + "|\n"
	for i, fn := range fns {
		table += "| " + fn.name + " |" + rows[i] + "\n"
	}
	t.Logf("worst errors in ulp, over %d random arguments and the edge values:\n%s", tries, table)
}

func (fn *function) boundIn(m format) float64 {
	if fn.name == "exp2" && m.Type != ir.Double { // NVIDIA counts its 2 ulp from the rounded result
		return fn.bound + 0.5
	}
	return fn.bound
}

// inParallel calls work for each number below n.
func inParallel(n int, work func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	workers.Wait()
}
