package routines

import (
	"cmp"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ptxc/ptxc"
	"github.com/ptxc/ptxc/datalayout"
	"github.com/ptxc/ptxc/internal/fold"
	"github.com/ptxc/ptxc/internal/read"
	"github.com/ptxc/ptxc/ir"
)

// These operations have one right answer. The constant folder gives it, from math/big.

func TestExact(t *testing.T)    { testExact(t, onCPU, 400) }
func TestGPUExact(t *testing.T) { testExact(t, onGPU(t), 20_000) }

func testExact(t *testing.T, run machine, tries int) {
	for _, group := range []struct {
		name, cpu string
		ops       []*operation
	}{
		{"division", "", divisions()},
		{"shortcuts", "sm_90", shortcuts()},
		{"conversion", "", conversions()},
		{"frem", "", remainders()},
		{"fp128", "", quadOperations()},
	} {
		t.Run(group.name, func(t *testing.T) {
			inParallel(len(group.ops), func(i int) { group.ops[i].draw(rand.New(rand.NewPCG(1, uint64(i))), tries) })
			results := run(t, mode{options: ptxc.Options{CPU: group.cpu}}, group.ops...)
			inParallel(len(group.ops), func(i int) {
				if err := group.ops[i].check(results[i]); err != nil {
					t.Errorf("%s\n%v", group.ops[i].body, err)
				}
			})
		})
	}
}

func newOperation(result ir.Type, params []ir.Type, format string, args ...any) *operation {
	return &operation{body: fmt.Sprintf(format, args...), params: params, result: result}
}

func binaryOperation(op string, t ir.Type) *operation {
	return newOperation(t, []ir.Type{t, t}, "%%r = %s %v %%a, %%b", op, t)
}

func intrinsic(name string, result ir.Type, params ...ir.Type) *operation {
	var args []string
	for i, t := range params {
		args = append(args, fmt.Sprintf("%v %%%c", t, 'a'+i))
	}
	return newOperation(result, params, "%%r = call %v @llvm.%s(%s)", result, name, strings.Join(args, ", "))
}

func conversion(op string, from, to ir.Type) *operation {
	return newOperation(to, []ir.Type{from}, "%%r = %s %v %%a to %v", op, from, to)
}

func divisions() (ops []*operation) {
	for _, op := range []string{"udiv", "urem", "sdiv", "srem"} {
		for _, bits := range []int{64, 65, 128, 129, 256, 500} {
			ops = append(ops, binaryOperation(op, ir.Int(bits)))
		}
		for _, extend := range []string{"zext", "sext"} {
			for _, params := range [][]ir.Type{{ir.I128, ir.I64}, {ir.Int(100), ir.I32}} {
				ops = append(ops, newOperation(params[0], params,
					"%%d = %s %v %%b to %[3]v\n%%r = %[4]s %[3]v %%a, %%d", extend, params[1], params[0], op))
			}
		}
		for _, divisor := range []string{"10", "-7", "-4096", "-170141183460469231731687303715884105728", "18446744073709551557", "-18446744073709551615", "36893488147419103231"} {
			ops = append(ops, newOperation(ir.I128, []ir.Type{ir.I128}, "%%r = %s i128 %%a, %s", op, divisor))
		}
	}
	return ops
}

// shortcuts returns divisions in the settings that get code of their own. Their results are mixed into one.
func shortcuts() (ops []*operation) {
	const mix = "\n%mixed = mul i64 %x, 1000003\n%r = add i64 %mixed, %y"
	for _, sign := range []string{"u", "s"} {
		add := func(inLoop bool, body string) {
			body = strings.NewReplacer("div", sign+"div", "rem", sign+"rem").Replace(body) + mix
			ops = append(ops, &operation{body: body, inLoop: inLoop, params: []ir.Type{ir.I64, ir.I64, ir.I32}, result: ir.I64})
		}
		const ofProduct = "%n = mul i64 %a, 3\n%x = div i64 %n, %b\n%y = rem i64 %n, %b"
		add(false, ofProduct)
		add(true, ofProduct)
		add(false, "%x = xor i64 %a, 5\n%y = rem i64 %x, %b")
		add(false, "%y = rem i64 %a, %b\n%x = div i64 %a, %b")
		add(false, "%q = div i64 %a, %b\n%p = mul i64 %b, %q\n%x = sub i64 %a, %p\n%d = sext i32 %c to i64\n"+
			"%q2 = div i64 %q, %d\n%r2 = rem i64 %x, %d\n%y = xor i64 %q2, %r2")
		add(true, "%wide = sext i64 %a to i128\n%n = mul i128 %wide, %wide\n%d = sext i64 %b to i128\n"+
			"%q = div i128 %n, %d\n%left = rem i128 %n, %d\n%x = trunc i128 %q to i64\n%y = trunc i128 %left to i64")
	}
	return ops
}

var floatTypes = []ir.Type{ir.Half, ir.BFloat, ir.Float, ir.Double, ir.FP128}

func conversions() (ops []*operation) {
	ops = append(ops, newOperation(ir.I64, []ir.Type{ir.Int(256)}, "%%x = bitcast i256 %%a to <2 x i128>\n"+
		"%%both = sitofp <2 x i128> %%x to <2 x float>\n%%r = bitcast <2 x float> %%both to i64"))
	for _, float := range floatTypes {
		widths := []int{65, 128, 200}
		switch float {
		case ir.Double:
			widths = append(widths, 1100) // wider than its range
		case ir.FP128:
			widths = append(widths, 1, 32, 64)
		}
		for _, bits := range widths {
			t := ir.Int(bits)
			ops = append(ops, conversion("uitofp", t, float), conversion("sitofp", t, float),
				conversion("fptoui", float, t), conversion("fptosi", float, t),
				intrinsic("fptoui.sat", t, float), intrinsic("fptosi.sat", t, float))
		}
		if float != ir.FP128 {
			ops = append(ops, conversion("fpext", float, ir.FP128), conversion("fptrunc", ir.FP128, float))
		}
	}
	return ops
}

func remainders() (ops []*operation) {
	for _, t := range floatTypes {
		ops = append(ops, binaryOperation("frem", t))
	}
	return append(ops, newOperation(ir.Half, []ir.Type{ir.I64, ir.I64},
		"%%x = bitcast i64 %%a to <4 x half>\n%%y = bitcast i64 %%b to <4 x half>\n"+
			"%%all = frem <4 x half> %%x, %%y\n%%r = extractelement <4 x half> %%all, i32 2"))
}

func quadOperations() (ops []*operation) {
	const t = ir.FP128
	for _, op := range []string{"fadd", "fsub", "fmul", "fdiv"} {
		ops = append(ops, binaryOperation(op, t))
	}
	for _, name := range []string{"sqrt", "floor", "ceil", "trunc", "rint", "round", "canonicalize"} {
		ops = append(ops, intrinsic(name, t, t))
	}
	for _, name := range []string{"minnum", "maxnum", "minimum", "maximum", "minimumnum", "maximumnum"} {
		ops = append(ops, intrinsic(name, t, t, t))
	}
	for p := ir.FOEQ; p < ir.FTrue; p++ {
		ops = append(ops, newOperation(ir.I1, []ir.Type{t, t}, "%%r = fcmp %v fp128 %%a, %%b", p))
	}
	return append(ops, intrinsic("fma", t, t, t, t),
		newOperation(t, []ir.Type{t, t}, "%%p = fmul fp128 %%a, %%b\n%%n = fneg fp128 %%p\n"+
			"%%r = call fp128 @llvm.fma(fp128 %%a, fp128 %%b, fp128 %%n)"),
		newOperation(t, []ir.Type{t}, "%%p = fmul fp128 %%a, %%a\n%%r = call fp128 @llvm.sqrt(fp128 %%p)"))
}

// draw gives op its operands. A divisor is never zero or -1, which could stop the program.
func (op *operation) draw(random *rand.Rand, tries int) {
	for range tries {
		var previous *big.Int
		for i, t := range op.params {
			var x *big.Int
			switch {
			case t.IsFloat():
				x = awkwardFloat(random, t, previous)
			case i == 0:
				x = awkwardBits(random, t.Bits())
			default:
				for x == nil || x.Sign() == 0 || new(big.Int).Add(x, big.NewInt(1)).BitLen() > t.Bits() {
					x = awkwardBits(random, t.Bits())
				}
			}
			for word := range words(t) {
				op.operands = append(op.operands, lowBits(new(big.Int).Rsh(x, uint(64*word)), 64).Uint64())
			}
			previous = x
		}
	}
}

func lowBits(x *big.Int, n int) *big.Int {
	return new(big.Int).Mod(x, new(big.Int).Lsh(big.NewInt(1), uint(n)))
}

// awkwardBits returns n bits made of runs of zeros, of ones and of noise, which find carries and ties.
func awkwardBits(random *rand.Rand, n int) *big.Int {
	x, longest := new(big.Int), 1+random.IntN(2*n)
	for i := 0; i < n; {
		kind := random.IntN(3)
		for end := min(n, i+1+random.IntN(longest)); i < end; i++ {
			x.SetBit(x, i, [...]uint{0, 1, random.UintN(2)}[kind])
		}
	}
	return x
}

// awkwardFloat returns the bits of a float that is often special, near an end of some format, or near the previous.
func awkwardFloat(random *rand.Rand, t ir.Type, previous *big.Int) *big.Int {
	point, bias := fold.FormatOf(t).Fraction, fold.FormatOf(t).Bias()
	other := floatTypes[random.IntN(len(floatTypes))]
	fraction, spread := awkwardBits(random, point), random.IntN(2*point+8)>>random.IntN(6)
	centres := []int{0, 2*bias + 1, bias, bias + point, bias + 128, bias / 2, random.IntN(2 * bias),
		bias - fold.FormatOf(other).Bias(), bias + fold.FormatOf(other).Bias()}
	centre := centres[random.IntN(len(centres))]
	if previous != nil && random.IntN(2) == 0 {
		centre = int(new(big.Int).Rsh(previous, uint(point)).Int64()) & (2*bias + 1)
		if random.IntN(4) == 0 {
			fraction, spread = lowBits(new(big.Int).Add(previous, big.NewInt(random.Int64N(3)-1)), point), 0
		}
	}
	field := min(max(centre+random.IntN(2*spread+1)-spread, 0), 2*bias+1)
	if random.IntN(8) == 0 || field == 2*bias+1 && random.IntN(2) == 0 {
		fraction = new(big.Int)
	}
	x := new(big.Int).Lsh(big.NewInt(int64(field)), uint(point))
	return x.SetBit(x.Or(x, fraction), t.Bits()-1, random.UintN(2))
}

// take removes the words of a value of type t from the front of data, and returns the value as a constant of f.
func take(f *ir.Body, t ir.Type, data *[]uint64) ir.Value {
	x := new(big.Int)
	for i, word := range (*data)[:words(t)] {
		x.Or(x, new(big.Int).Lsh(new(big.Int).SetUint64(word), uint(64*i)))
	}
	*data = (*data)[words(t):]
	return f.BigConst(t, x)
}

// check compares results with what folding the body gives.
func (op *operation) check(results []uint64) error {
	straight := operation{body: op.body, params: op.params, result: op.result}
	m, err := read.Module("operation.ll", []byte(straight.function("")), read.Options{})
	if err != nil {
		return err
	}
	layout, err := datalayout.Parse("")
	if err != nil {
		return err
	}
	f := m.Lookup("try").Body()
	folder, values := fold.New(layout, f), make([]ir.Value, f.NumValues())
	for operands := op.operands; len(operands) > 0; {
		got, want, defined, inputs := take(f, op.result, &results), ir.None, true, []*big.Int(nil)
		for v := range f.AllInstrs() {
			switch f.Op(v) {
			case ir.OpGEP, ir.OpRet:
			case ir.OpLoad:
				values[v] = take(f, f.Type(v), &operands)
				inputs = append(inputs, f.Big(values[v]))
			case ir.OpStore:
				want = values[f.Arg(v, 1)]
			default:
				var args []ir.Value
				for _, arg := range f.Args(v) {
					args = append(args, cmp.Or(values[arg], arg))
				}
				values[v], defined = folder.Eval(v, args), defined && isDefined(f, v, folder.Float(args[0]))
			}
		}
		bothNaN := op.result.IsFloat() && folder.Float(got) == nil && folder.Float(want) == nil
		if defined && got != want && !bothNaN {
			return fmt.Errorf("%#x gives %#x, want %#x", inputs, f.Big(got), f.Big(want))
		}
	}
	return nil
}

// isDefined reports whether v has a result if its first operand is the float x, which is nil for a NaN.
func isDefined(f *ir.Body, v ir.Value, x *big.Float) bool {
	op, bits := f.Op(v), f.Type(v).Bits()
	if op != ir.OpFPToUI && op != ir.OpFPToSI {
		return true
	}
	if x == nil || x.IsInf() {
		return false
	}
	whole, _ := x.Int(nil)
	if op == ir.OpFPToSI {
		whole.Add(whole, new(big.Int).Lsh(big.NewInt(1), uint(bits-1)))
	}
	return whole.Sign() >= 0 && whole.BitLen() <= bits
}
