package narrow_test

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"strings"
)

// A width is the number of bits in the type T. Values of T are held sign-extended.
type width int

func (w width) wrap(x int64) int64      { return x << (64 - w) >> (64 - w) }
func (w width) unsigned(x int64) uint64 { return uint64(x) << (64 - w) >> (64 - w) }
func (w width) least() int64            { return -1 << (w - 1) }
func (w width) most() int64             { return ^w.least() }

// edges returns the values that x and y each take.
func (w width) edges() []int64 {
	return []int64{0, 1, 5, -1, -3, w.wrap(-128), w.wrap(0xFD), w.wrap(0x5AA58C7E_F00D9B81), w.most(), w.least(), w.least() + 1}
}

// A form is a piece of IR and the value that it gives. In the IR, T is the type, and ; separates instructions.
type form struct {
	name, code string
	value      func(x, y int64) int64
}

// An arrival defines %x. It may read %y, and %a, a first value that lies at %p too, in 64 bits.
type arrival struct {
	form
	param    string // if set, the use stands in a function that gets %given as a parameter of this type and attribute
	receive  string // defines %x there
	inKernel bool   // %x is the kernel's parameter
}

func first(x, _ int64) int64 { return x }

func arrivals(w width) []arrival {
	var all []arrival
	add := func(name, code string, value func(x, y int64) int64) {
		all = append(all, arrival{form: form{name, code, value}})
	}
	pass := func(name, code, param, receive string, value func(x, y int64) int64) {
		all = append(all, arrival{form: form{name, code, value}, param: param, receive: receive})
	}
	all = append(all, arrival{form: form{"kernel parameter", "%x = bitcast T %k to T", first}, inKernel: true})
	for _, extension := range []string{"", "signext", "zeroext"} {
		pass("parameter "+extension, "%given = bitcast T %a to T", "T "+extension, "%x = bitcast T %given to T", first)
		add("result "+extension, fmt.Sprintf("%%x = call %s T @fetch%[1]s(ptr %%p)", extension), first)
	}
	pass("field", "%half = insertvalue {T, T} poison, T %y, 0; %given = insertvalue {T, T} %half, T %a, 1",
		"{T, T}", "%x = extractvalue {T, T} %given, 1", first)
	add("load", "%x = bitcast T %a to T", first)
	add("invariant load", "%x = load T, ptr %p, !invariant.load !{}", first)
	for name, slot := range map[string]string{
		"shared load": "%slot = getelementptr i64, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %row",
		"stack load":  "%slot = alloca i64",
	} {
		add(name, slot+"; store volatile T %a, ptr %slot; %x = load volatile T, ptr %slot", first)
	}
	add("phi", "%odd = trunc T %y to i1; br i1 %odd, label %then, label %join; "+
		"then: %again = load volatile T, ptr %p; br label %join; join: %x = phi T [ %again, %then ], [ -3, %entry ]",
		func(x, y int64) int64 { return choose(y&1 != 0, x, -3) })
	add("counter", "br label %loop; loop: %last = phi T [ %a, %entry ], [ %x, %loop ]; "+
		"%n = phi i32 [ 0, %entry ], [ %m, %loop ]; %x = add T %last, 1; %m = add i32 %n, 1; "+
		"%more = icmp ult i32 %m, %three; br i1 %more, label %loop, label %done; done:",
		func(x, _ int64) int64 { return x + 3 })
	add("select", "%odd = trunc T %y to i1; %x = select i1 %odd, T %a, T -3",
		func(x, y int64) int64 { return choose(y&1 != 0, x, -3) })
	for _, f := range arithmetic(w) {
		add(f.name, strings.NewReplacer("%x", "%a", "%r", "%x").Replace(f.code), f.value)
	}
	if w < 64 {
		add("trunc", "%whole = load i64, ptr %p; %more = add i64 %whole, 1; %x = trunc i64 %more to T",
			func(x, _ int64) int64 { return x + 1 })
		add("fptosi", "%whole = load i64, ptr %p; %real = sitofp i64 %whole to double; %x = fptosi double %real to T", first)
	}
	if w == 8 || w == 16 {
		add("upper bits", "%whole = load i32, ptr %p; %more = mul i32 %whole, 65537; %down = lshr i32 %more, 16; "+
			"%x = trunc i32 %down to T", func(x, _ int64) int64 { return x * 65537 >> 16 })
		lanes := fmt.Sprintf("<%d x T>", 32/w)
		add("lane", "%lanes = load "+lanes+", ptr %p, align 8; %x = extractelement "+lanes+" %lanes, i32 0", first)
	}
	if float, ok := map[width]string{16: "half", 32: "float", 64: "double"}[w]; ok {
		code := "%real = load F, ptr %p; %minus = fneg F %real; %x = bitcast F %minus to T"
		add("float bits", strings.ReplaceAll(code, "F", float), func(x, _ int64) int64 { return x ^ w.least() })
	}
	for _, from := range []width{8, 16, 32} {
		if from >= w {
			continue
		}
		for op, value := range map[string]func(x, _ int64) int64{
			"sext": func(x, _ int64) int64 { return from.wrap(x) },
			"zext": func(x, _ int64) int64 { return int64(from.unsigned(x)) },
		} {
			name, load := fmt.Sprintf("%s of i%d ", op, from), fmt.Sprintf("%%given = load i%d, ptr %%p", from)
			extend := fmt.Sprintf("%%x = %s i%d %%given to T", op, from)
			add(name+"load", load+";"+extend, value)
			add(name+"result", fmt.Sprintf("%%given = call i%d @fetch%[1]d(ptr %%p);%s", from, extend), value)
			pass(name+"parameter", load, fmt.Sprint("i", from), extend, value)
			pass(name+"signext parameter", load, fmt.Sprintf("i%d signext", from), extend, value)
			add(name+"sum", fmt.Sprintf("%%last = load i%d, ptr %%p; %%given = add i%[1]d %%last, 1;%s", from, extend),
				func(x, y int64) int64 { return value(x+1, y) })
		}
	}
	return all
}

// arithmetic returns the operations that define %r, of type T, from %x and %y. Each is an arrival and a use.
func arithmetic(w width) []form {
	u := w.unsigned
	return []form{
		{"abs", "%r = call T @llvm.abs(T %x, i1 false)", func(x, _ int64) int64 { return max(x, -x) }},
		{"neg", "%r = sub T 0, %x", func(x, _ int64) int64 { return -x }},
		{"not", "%r = xor T %x, -1", func(x, _ int64) int64 { return ^x }},
		{"add", "%r = add T %x, 1", func(x, _ int64) int64 { return x + 1 }},
		{"sub", "%r = sub T %x, %y", func(x, y int64) int64 { return x - y }},
		{"mul", "%r = mul T %x, %y", func(x, y int64) int64 { return x * y }},
		{"square", "%r = mul T %x, %x", func(x, _ int64) int64 { return x * x }},
		{"shl", "%r = shl T %x, 1", func(x, _ int64) int64 { return x << 1 }},
		{"ashr", "%r = ashr T %x, 3", func(x, _ int64) int64 { return x >> 3 }},
		{"lshr", "%r = lshr T %x, 3", func(x, _ int64) int64 { return int64(u(x) >> 3) }},
		{"smin", "%r = call T @llvm.smin(T %x, T %y)", func(x, y int64) int64 { return min(x, y) }},
		{"smax", "%r = call T @llvm.smax(T %x, T -3)", func(x, _ int64) int64 { return max(x, -3) }},
		{"smin of 5", "%r = call T @llvm.smin(T %x, T 5)", func(x, _ int64) int64 { return min(x, 5) }},
		{"umax of 5", "%r = call T @llvm.umax(T %x, T 5)", func(x, _ int64) int64 { return int64(max(u(x), 5)) }},
		{"umin", "%r = call T @llvm.umin(T %x, T -3)", func(x, _ int64) int64 { return int64(min(u(x), u(-3))) }},
		{"umax", "%r = call T @llvm.umax(T %x, T %y)", func(x, y int64) int64 { return int64(max(u(x), u(y))) }},
		{"sdiv", "%r = sdiv T %x, 3", func(x, _ int64) int64 { return x / 3 }},
	}
}

// uses returns the forms that define %out, an i64, from %x and %y.
func uses(w width) []form {
	u := w.unsigned
	// These define %s, of type T. The divisor is never 0 or -1.
	const divisor, amount = "%low = and T %y, -8; %d = or T %low, 5;", "%by = and T %y, 3;"
	narrow := []form{
		{"itself", "%s = bitcast T %x to T", first},
		{"sdiv by y", divisor + "%s = sdiv T %x, %d", func(x, y int64) int64 { return x / (y&-8 | 5) }},
		{"srem by y", divisor + "%s = srem T %x, %d", func(x, y int64) int64 { return x % (y&-8 | 5) }},
		{"udiv by y", divisor + "%s = udiv T %x, %d", func(x, y int64) int64 { return int64(u(x) / u(y&-8|5)) }},
		{"urem", "%s = urem T %x, 7", func(x, _ int64) int64 { return int64(u(x) % 7) }},
		{"ashr by y", amount + "%s = ashr T %x, %by", func(x, y int64) int64 { return x >> (y & 3) }},
		{"lshr by y", amount + "%s = lshr T %x, %by", func(x, y int64) int64 { return int64(u(x) >> (y & 3)) }},
		{"sign", fmt.Sprintf("%%s = ashr T %%x, %d", w-1), func(x, _ int64) int64 { return x >> 63 }},
		{"clamp", "%s = call T @llvm.smax(T %x, T 0)", func(x, _ int64) int64 { return max(x, 0) }},
		{"ctpop", "%s = call T @llvm.ctpop(T %x)", func(x, _ int64) int64 { return int64(bits.OnesCount64(u(x))) }},
		{"ctlz", "%s = call T @llvm.ctlz(T %x, i1 false)", func(x, _ int64) int64 { return int64(int(w) - bits.Len64(u(x))) }},
		{"usub.sat", "%s = call T @llvm.usub.sat(T %x, T %y)", func(x, y int64) int64 { return choose(u(x) > u(y), x-y, 0) }},
		{"ssub.sat", "%s = call T @llvm.ssub.sat(T 0, T %x)", func(x, _ int64) int64 { return choose(x == w.least(), w.most(), -x) }},
		{"store", "store volatile T %x, ptr %o; %s = load volatile T, ptr %o", first},
		{"switch", "switch T %x, label %other [ T -3, label %one T 5, label %two T -1, label %two ]; " +
			"one: store volatile i8 0, ptr %o; br label %end; two: store volatile i16 0, ptr %o; br label %end; " +
			"other: br label %end; end: %s = phi T [ 1, %one ], [ 2, %two ], [ 3, %other ]",
			func(x, _ int64) int64 { return cmp.Or(map[int64]int64{-3: 1, 5: 2, -1: 2}[x], 3) }},
	}
	for _, f := range arithmetic(w) {
		narrow = append(narrow, form{f.name, strings.ReplaceAll(f.code, "%r", "%s"), f.value})
	}
	var all []form
	for _, f := range narrow {
		all = append(all, form{f.name, f.code + ";" + w.extend("%out", "zext", "%s"),
			func(x, y int64) int64 { return int64(u(f.value(x, y))) }})
	}
	all = append(all,
		form{"sext", w.extend("%out", "sext", "%x"), first},
		form{"sitofp", "%f = sitofp T %x to double; %out = bitcast double %f to i64",
			func(x, _ int64) int64 { return int64(math.Float64bits(float64(x))) }},
		form{"sitofp to float", "%f = sitofp T %x to float; %word = bitcast float %f to i32; %out = zext i32 %word to i64",
			func(x, _ int64) int64 { return int64(math.Float32bits(float32(x))) }},
		form{"uitofp", "%f = uitofp T %x to float; %word = bitcast float %f to i32; %out = zext i32 %word to i64",
			func(x, _ int64) int64 { return int64(math.Float32bits(float32(u(x)))) }},
		form{"signext argument", "%out = call i64 @signext(T signext %x)", first},
		form{"zeroext argument", "%out = call i64 @zeroext(T zeroext %x)", func(x, _ int64) int64 { return int64(u(x)) }},
		form{"wide product", w.extend("%wx", "sext", "%x") + ";" + w.extend("%wy", "sext", "%y") + "; %out = mul i64 %wx, %wy",
			func(x, y int64) int64 { return x * y }},
	)
	if w <= 16 {
		for op, value := range map[string]func(x, _ int64) int64{"sext": first, "zext": func(x, _ int64) int64 { return int64(u(x)) }} {
			all = append(all, form{op + " as an index", w.extend("%i", op, "%x") +
				"; %at = getelementptr i32, ptr %ramp, i64 %i; %word = load i32, ptr %at; %out = sext i32 %word to i64", value})
		}
	}
	return append(all, comparisons(w)...)
}

func comparisons(w width) []form {
	var all []form
	for _, predicate := range strings.Fields("eq ne slt sle sgt sge ult ugt") {
		for _, constant := range []*int64{nil, new(int64(0)), new(int64(5)), new(int64(-3)), new(w.least())} {
			other := "%y"
			if constant != nil {
				other = fmt.Sprint(*constant)
			}
			code := fmt.Sprintf("%%c = icmp %s T %%x, %s; %%out = zext i1 %%c to i64", predicate, other)
			all = append(all, form{predicate + " " + other, code, func(x, y int64) int64 {
				y = *cmp.Or(constant, &y)
				order := cmp.Compare(x, y)
				if predicate[0] == 'u' {
					order = cmp.Compare(w.unsigned(x), w.unsigned(y))
				}
				relation := predicate[len(predicate)-2:]
				return choose(strings.Contains([]string{"ne lt le", "eq le ge", "ne gt ge"}[order+1], relation), 1, 0)
			}})
		}
	}
	return all
}

// extend returns the instruction that makes an i64 of a T.
func (w width) extend(result, op, x string) string {
	if w == 64 {
		op = "bitcast"
	}
	return fmt.Sprintf("%s = %s T %s to i64", result, op, x)
}

func choose(cond bool, x, y int64) int64 {
	if cond {
		return x
	}
	return y
}
