package operations_test

import (
	"fmt"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"strings"
)

func integerSuites() []*suite {
	var suites []*suite
	for i, k := range []kind{
		boolean, integer(3), i8, integer(16), integer(24), i32, integer(33), integer(48), integer(64),
		integer(65), integer(96), integer(128), integer(200),
		boolean.times(5), integer(5).times(3), i8.times(3), i8.times(4), integer(16).times(2), integer(16).times(4),
		integer(64).times(1), integer(72).times(2),
	} {
		suites = append(suites, integerSuite(k, []int{0, 0, 1, 0, 2, 4, 8}[i%7]))
	}
	return suites
}

// integerSuite has the operands x, y and z, a divisor d that is safe for x, and a shift amount s that is in range.
func integerSuite(k kind, skew int) *suite {
	s := &suite{name: k.String(), skew: skew, operands: []operand{{"x", k}, {"y", k}, {"z", k}, {"d", k}, {"s", k}}}
	s.draw = func(r *rand.Rand) row {
		x := k.edges(r)
		return row{
			"x": x, "y": k.edges(r), "z": k.edges(r),
			"s": k.generate(func(int) *big.Int { return big.NewInt(int64(r.IntN(k.bits) &^ pick(r.IntN(3) == 0, 31, 0))) }),
			"d": k.generate(func(i int) *big.Int {
				d := k.edge(r)
				return pick(d.Sign() == 0 || k.signed(d).Cmp(minusOne) == 0 && x[i].Cmp(power(k.bits-1)) == 0, one, d)
			}),
		}
	}
	s.addArithmetic(k)
	s.addShifts(k)
	s.addBitOperations(k)
	for _, signed := range []bool{false, true} {
		s.addSigned(k, signed)
		s.addComparisons(k, signed)
	}
	return s
}

type binary func(z, x, y *big.Int) *big.Int

func (f binary) lanes(x ...*big.Int) *big.Int { return f(new(big.Int), x[0], x[1]) }

func call(result any, name string, k kind, args ...string) string {
	return fmt.Sprintf("call %v @llvm.%s(%v %s)", result, name, k, strings.Join(args, fmt.Sprintf(", %v ", k)))
}

func (k kind) constant(n *big.Int) string {
	if k.lanes == 0 {
		return k.signed(k.wrap(n)).String()
	}
	return fmt.Sprintf("splat (%s %v)", k.scalar, k.signed(k.wrap(n)))
}

func (s *suite) addArithmetic(k kind) {
	for _, op := range []struct {
		name string
		f    binary
	}{{"add", (*big.Int).Add}, {"sub", (*big.Int).Sub}, {"mul", (*big.Int).Mul}, {"and", (*big.Int).And}, {"or", (*big.Int).Or}, {"xor", (*big.Int).Xor}} {
		s.lanewise(k, "x y", op.f.lanes, "%%.r = %s %v %%x, %%y", op.name, k)
	}
	s.lanewise(k, "x", func(x ...*big.Int) *big.Int { return new(big.Int).Abs(k.signed(x[0])) },
		"%%.r = call %v @llvm.abs(%[1]v %%x, i1 false)", k)
	for _, bits := range []int{1, 7, 64, 100} {
		if narrow := integer(bits).times(k.lanes); bits < k.bits {
			s.lanewise(narrow, "x", func(x ...*big.Int) *big.Int { return x[0] }, "%%.r = trunc %v %%x to %v", k, narrow)
		}
	}
}

func (s *suite) addShifts(k kind) {
	width := big.NewInt(int64(k.bits))
	funnel := func(high, low, by *big.Int, left bool) *big.Int {
		both, n := k.join(value{low, high}), int(new(big.Int).Mod(by, width).Int64())
		return both.Rsh(both, uint(pick(left, k.bits-n, n)))
	}
	for _, fixed := range []int{-1, k.bits / 2, k.bits * 3 / 4, k.bits / 5} {
		amount, anyAmount, by := "%s", "%z", func(x *big.Int) *big.Int { return x }
		if n := big.NewInt(int64(fixed)); fixed >= 0 {
			amount, anyAmount, by = k.constant(n), k.constant(n), func(*big.Int) *big.Int { return n }
		}
		shift := func(name string, f func(z, x *big.Int, n uint) *big.Int, read func(*big.Int) *big.Int) {
			s.lanewise(k, "x s", func(x ...*big.Int) *big.Int { return f(new(big.Int), read(x[0]), uint(by(x[1]).Int64())) },
				"%%.r = %s %v %%x, %s", name, k, amount)
		}
		shift("shl", (*big.Int).Lsh, k.wrap)
		shift("lshr", (*big.Int).Rsh, k.wrap)
		shift("ashr", (*big.Int).Rsh, k.signed)
		for _, name := range []string{"fshl", "fshr"} {
			for _, low := range []string{"y", "x"}[:pick(fixed < 0, 2, 1)] {
				s.lanewise(k, "x "+low+" z", func(x ...*big.Int) *big.Int { return funnel(x[0], x[1], by(x[2]), name == "fshl") },
					"%%.r = %s", call(k, name, k, "%x", "%"+low, anyAmount))
			}
		}
	}
}

func (s *suite) addBitOperations(k kind) {
	count := func(name, flag string, f func(*big.Int) int) {
		s.lanewise(k, "x", func(x ...*big.Int) *big.Int { return big.NewInt(int64(f(x[0]))) },
			"%%.r = call %v @llvm.%s(%[1]v %%x%[3]s)", k, name, flag)
	}
	count("ctlz", ", i1 false", func(x *big.Int) int { return k.bits - x.BitLen() })
	count("cttz", ", i1 false", func(x *big.Int) int { return pick(x.Sign() == 0, k.bits, int(x.TrailingZeroBits())) })
	count("ctpop", "", func(x *big.Int) (ones int) {
		for _, word := range x.Bits() {
			ones += bits.OnesCount(uint(word))
		}
		return ones
	})
	reverse := func(name string, unit int) {
		units := integer(unit).times(k.bits / unit)
		s.lanewise(k, "x", func(x ...*big.Int) *big.Int {
			parts := units.split(x[0])
			return units.join(units.generate(func(i int) *big.Int { return parts[len(parts)-1-i] }))
		}, "%%.r = %s", call(k, name, k, "%x"))
	}
	reverse("bitreverse", 1)
	if k.bits%16 == 0 {
		reverse("bswap", 8)
	}
	if k.bits <= 16 {
		s.lanewise(k, "x y", func(x ...*big.Int) *big.Int {
			var product uint64
			for i := range k.bits {
				product ^= x[0].Uint64() << i * uint64(x[1].Bit(i))
			}
			return new(big.Int).SetUint64(product)
		}, "%%.r = %s", call(k, "clmul", k, "%x", "%y"))
	}
}

func (k kind) reader(signed bool) func(*big.Int) *big.Int { return pick(signed, k.signed, k.wrap) }

func (k kind) clamp(x *big.Int, signed bool) *big.Int {
	least, end := zero, power(k.bits)
	if signed {
		least, end = new(big.Int).Neg(power(k.bits-1)), power(k.bits-1)
	}
	return pick(x.Cmp(least) < 0, least, pick(x.Cmp(end) >= 0, new(big.Int).Sub(end, one), x))
}

// addSigned adds the operations that come in a signed and an unsigned form.
func (s *suite) addSigned(k kind, signed bool) {
	prefix, read, mask := pick(signed, "s", "u"), k.reader(signed), boolean.times(k.lanes)
	exact := func(f binary) func(...*big.Int) *big.Int {
		return func(x ...*big.Int) *big.Int { return f.lanes(read(x[0]), read(x[1])) }
	}
	saturated := func(f binary) func(...*big.Int) *big.Int {
		return func(x ...*big.Int) *big.Int { return k.clamp(exact(f)(x...), signed) }
	}
	if k.bits > 1 || !signed { // -1 / -1 overflows
		s.lanewise(k, "x d", exact((*big.Int).Quo), "%%.r = %sdiv %v %%x, %%d", prefix, k)
		s.lanewise(k, "x d", exact((*big.Int).Rem), "%%.r = %srem %v %%x, %%d", prefix, k)
	}
	for i, f := range []binary{(*big.Int).Add, (*big.Int).Sub, (*big.Int).Mul} {
		name, pair := prefix+[]string{"add", "sub", "mul"}[i], fmt.Sprintf("{ %v, %v }", k, mask)
		s.lanewise(mask, "x y", func(x ...*big.Int) *big.Int { return truth(exact(f)(x...).Cmp(saturated(f)(x...)) != 0) },
			"%%.o = %s\n%%.r = extractvalue %s %%.o, 1", call(pair, name+".with.overflow", k, "%x", "%y"), pair)
		if i < 2 {
			s.lanewise(k, "x y", saturated(f), "%%.r = %s", call(k, name+".sat", k, "%x", "%y"))
		}
	}
	shifted := func(z, x, y *big.Int) *big.Int { return z.Lsh(x, uint(y.Int64())) }
	s.lanewise(k, "x s", saturated(shifted), "%%.r = %s", call(k, prefix+"shl.sat", k, "%x", "%s"))
	scaled := func(z, x, y *big.Int) *big.Int { return z.Rsh(z.Mul(x, y), uint(k.bits/2)) }
	s.lanewise(k, "x y", saturated(scaled), "%%.r = call %v @llvm.%smul.fix.sat(%[1]v %%x, %[1]v %%y, i32 %[3]d)", k, prefix, k.bits/2)

	wide, extend := integer(2*k.bits).times(k.lanes), pick(signed, "sext", "zext")
	s.lanewise(wide, "x y", exact((*big.Int).Mul),
		"%%.x = %s %v %%x to %v\n%%.y = %[1]s %v %%y to %v\n%%.r = mul %[3]v %%.x, %%.y", extend, k, wide)
}

func (s *suite) addComparisons(k kind, signed bool) {
	prefix, read, mask := pick(signed, "s", "u"), k.reader(signed), boolean.times(k.lanes)
	order := func(x ...*big.Int) int { return read(x[0]).Cmp(read(k.wrap(x[1]))) }
	for _, p := range []struct {
		name     string
		outcomes string // for less, equal and greater
		edge     *big.Int
	}{
		{prefix + "lt", "100", zero}, {prefix + "le", "110", zero}, {prefix + "gt", "001", minusOne}, {prefix + "ge", "011", power(k.bits / 2)},
		{pick(signed, "eq", "ne"), pick(signed, "010", "101"), minusOne},
	} {
		holds := func(x ...*big.Int) *big.Int { return truth(p.outcomes[order(x...)+1] == '1') }
		s.lanewise(mask, "x y", holds, "%%.r = icmp %s %v %%x, %%y", p.name, k)
		s.lanewise(mask, "x", func(x ...*big.Int) *big.Int { return holds(x[0], p.edge) }, "%%.r = icmp %s %v %%x, %s", p.name, k, k.constant(p.edge))
	}
	s.lanewise(k, "x y", func(x ...*big.Int) *big.Int { return pick(order(x...) < 0, x[0], x[1]) }, "%%.r = %s", call(k, prefix+"min", k, "%x", "%y"))
	s.lanewise(k, "x y", func(x ...*big.Int) *big.Int { return pick(order(x...) > 0, x[0], x[1]) }, "%%.r = %s", call(k, prefix+"max", k, "%x", "%y"))
	three := integer(2).times(k.lanes)
	s.lanewise(three, "x y", func(x ...*big.Int) *big.Int { return big.NewInt(int64(order(x...))) }, "%%.r = %s", call(three, prefix+"cmp", k, "%x", "%y"))
}
