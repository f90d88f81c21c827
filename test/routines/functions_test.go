package routines

import (
	"math"
	"math/big"
	"math/rand/v2"

	bm "github.com/ptxc/ptxc/internal/bigmath"
)

// A function is a maths intrinsic, or one of the two results of one.
type function struct {
	name    string
	body    string  // $F is the type. The default is ofFloat.
	bound   float64 // in ulp
	draw    func(d dice) (x, y float64)
	special func(x, y float64) float64       // right for zeros, infinities and NaNs, in or out
	precise func(x, y *big.Float) *big.Float // for all else; nil if special is exact
}

const (
	ofFloat     = "%r = call $F @llvm.$name($F %a)"
	ofTwoFloats = "%r = call $F @llvm.$name($F %a, $F %b)"
	ofFloatInt  = "%n = call i32 @llvm.fptosi.sat(double %b)\n%r = call $F @llvm.$name($F %a, i32 %n)"
)

func member(intrinsic, index string) string {
	return "%both = call { $F, $F } @llvm." + intrinsic + "($F %a)\n%r = extractvalue { $F, $F } %both, " + index
}

func first[T any](f func(T) (T, T)) func(x, _ T) T {
	return func(x, _ T) T { x, _ = f(x); return x }
}

func second[T any](f func(T) (T, T)) func(x, _ T) T {
	return func(x, _ T) T { _, x = f(x); return x }
}

func of[T any](f func(T) T) func(x, _ T) T { return func(x, _ T) T { return f(x) } }

func functions() []function {
	const frexp = "%both = call { $F, i32 } @llvm.frexp($F %a)\n"
	ln2, ln10 := bm.Ln2(), bm.Log(new(big.Float).SetPrec(128).SetInt64(10))
	exp10 := func(x float64) float64 { return math.Pow(10, x) }
	expTimes := func(k *big.Float) func(x, _ *big.Float) *big.Float {
		return func(x, _ *big.Float) *big.Float { return bm.Exp(limited(bm.Mul(x, k))) }
	}
	logOver := func(k *big.Float) func(x, _ *big.Float) *big.Float {
		return func(x, _ *big.Float) *big.Float { return bm.Quo(bm.Log(x), k) }
	}
	sinhCosh := func(x *big.Float) (sinh, cosh *big.Float) { return bm.SinhCosh(limited(x)) }
	tanh := func(x *big.Float) *big.Float { return bm.Quo(sinhCosh(x)) }
	atan := func(x *big.Float) *big.Float { return bm.Atan2(x, big.NewFloat(1)) }
	ldexp := func(x, n *big.Float) *big.Float { k, _ := limited(n).Int64(); return bm.Scale(x, int(k)) }
	one := big.NewFloat(1)
	return []function{
		{"exp", "", 2, exponents(math.Ln2), of(math.Exp), expTimes(one)},
		{"exp2", "", 2, exponents(1), of(math.Exp2), expTimes(ln2)},
		{"exp10", "", 2, exponents(math.Ln2 / math.Ln10), of(exp10), expTimes(ln10)},
		{"log", "", 2, positives, of(math.Log), logOver(one)},
		{"log2", "", 2, positives, of(math.Log2), logOver(ln2)},
		{"log10", "", 2, positives, of(math.Log10), logOver(ln10)},
		{"pow", ofTwoFloats, 4, powers, math.Pow, pow},
		{"powi", ofFloatInt, 2, integerPowers, math.Pow, pow},
		{"sin", "", 2, angles, of(math.Sin), first(bm.SinCos)},
		{"cos", "", 2, angles, of(math.Cos), second(bm.SinCos)},
		{"tan", "", 4, angles, of(math.Tan), of(bm.Tan)},
		{"sinpi", member("sincospi", "0"), 2, halfTurns, first(specialSinCosPi), first(sinCosPi)},
		{"cospi", member("sincospi", "1"), 2, halfTurns, second(specialSinCosPi), second(sinCosPi)},
		{"asin", "", 2, sines, of(math.Asin), of(bm.Asin)},
		{"acos", "", 2, sines, of(math.Acos), of(bm.Acos)},
		{"atan", "", 2, moderates, of(math.Atan), of(atan)},
		{"atan2", ofTwoFloats, 2, points, math.Atan2, bm.Atan2},
		{"sinh", "", 2, exponents(math.Ln2), of(math.Sinh), first(sinhCosh)},
		{"cosh", "", 2, exponents(math.Ln2), of(math.Cosh), second(sinhCosh)},
		{"tanh", "", 2, moderates, of(math.Tanh), of(tanh)},
		{"ldexp", ofFloatInt, 0.5, scalings, func(x, _ float64) float64 { return x }, ldexp},
		{"frexp fraction", frexp + "%r = extractvalue { $F, i32 } %both, 0", 0, moderates, first(floatFrexp), nil},
		{"frexp exponent", frexp + "%n = extractvalue { $F, i32 } %both, 1\n%r = sitofp i32 %n to $F", 0,
			moderates, second(floatFrexp), nil},
		{"modf fraction", member("modf", "0"), 0, moderates, first(modf), nil},
		{"modf integer", member("modf", "1"), 0, moderates, second(modf), nil},
	}
}

// limited clamps an exponent to one that is out of range for every format.
func limited(x *big.Float) *big.Float {
	const limit = 3000
	if bm.Abs(x).Cmp(big.NewFloat(limit)) > 0 {
		return bm.Like(x, limit*float64(x.Sign()))
	}
	return x
}

func pow(x, y *big.Float) *big.Float {
	size := bm.Exp(limited(bm.Mul(y, bm.Log(bm.Abs(x)))))
	if x.Sign() < 0 && !bm.Scale(y, -1).IsInt() {
		return bm.Neg(size)
	}
	return size
}

func sinCosPi(x *big.Float) (sin, cos *big.Float) {
	exact, _ := x.Float64()
	if sin, cos := specialSinCosPi(exact); sin == 0 || cos == 0 {
		return bm.Like(x, sin), bm.Like(x, cos)
	}
	wide := new(big.Float).SetPrec(x.Prec() + 64).SetFloat64(math.Mod(exact, 2))
	return bm.SinCos(bm.Mul(wide, bm.Pi()))
}

func specialSinCosPi(x float64) (sin, cos float64) {
	switch turn := math.Mod(x, 2); math.Abs(turn) {
	case 0, 1:
		return math.Copysign(0, x), 1 - 2*math.Abs(turn)
	case 0.5, 1.5:
		return math.Round(math.Sin(turn * math.Pi)), 0
	default:
		return math.Sincos(turn * math.Pi)
	}
}

func floatFrexp(x float64) (fraction, exponent float64) {
	fraction, n := math.Frexp(x)
	return fraction, float64(n)
}

func modf(x float64) (fraction, integer float64) {
	if math.IsInf(x, 0) {
		return math.Copysign(0, x), x
	}
	integer, fraction = math.Modf(x)
	return math.Copysign(fraction, x), integer
}

// dice draws arguments for one format.
type dice struct {
	*rand.Rand
	format
}

func (d dice) oneOf(choices ...float64) float64 { return choices[d.IntN(len(choices))] }

func (d dice) sign() float64 { return d.oneOf(-1, 1) }

func (d dice) upTo(limit float64) float64 { return (2*d.Float64() - 1) * limit }

// sized returns a number of either sign whose exponent is evenly spread between two.
func (d dice) sized(lowest, highest int) float64 {
	return d.sign() * math.Ldexp(1+d.Float64(), lowest+d.IntN(highest-lowest+1))
}

func (d dice) anywhere() float64 { return d.sized(-d.depth(), d.bias) }

func (d dice) nearOne() float64 { return 1 + d.sized(-d.point-1, -2) }

func exponents(unit float64) func(dice) (x, y float64) {
	return func(d dice) (x, y float64) {
		return d.oneOf(d.upTo(float64(d.depth()+2)*unit), d.upTo(3), d.sized(-d.point-4, 5), d.anywhere()), 0
	}
}

func positives(d dice) (x, y float64) {
	return math.Abs(d.oneOf(d.anywhere(), d.sized(-2, 1), d.nearOne())), 0
}

func moderates(d dice) (x, y float64) {
	return d.oneOf(d.upTo(2), d.sized(-d.point, d.point+2), d.anywhere()), 0
}

func sines(d dice) (x, y float64) {
	return d.oneOf(d.upTo(1), d.sign()*d.nearOne(), d.sized(-d.depth(), -1)), 0
}

func angles(d dice) (x, y float64) {
	nearAxis := math.Round(d.sized(0, 32)) * math.Pi / 2
	return d.oneOf(d.upTo(7), d.sized(-4, 34), nearAxis, d.anywhere()), 0
}

func halfTurns(d dice) (x, y float64) {
	return d.oneOf(d.upTo(2), d.sized(-4, d.point+2), d.sign()*d.nearOne()/2, d.anywhere()), 0
}

func points(d dice) (y, x float64) {
	x = d.oneOf(d.upTo(2), d.anywhere())
	return d.oneOf(x*d.sized(-3, 2), x*d.sized(-d.point, d.point), d.anywhere()), x
}

// powers spreads the results over the whole range, as the error grows with their exponent.
func powers(d dice) (x, y float64) {
	x, _ = positives(d)
	x = d.round(x)
	y = d.oneOf(d.upTo(float64(d.depth()+2)), d.upTo(2)) * math.Ln2 / math.Log(x)
	if d.IntN(4) == 0 {
		return -x, math.Round(y)
	}
	return x, y
}

func integerPowers(d dice) (x, y float64) {
	x, y = powers(d)
	return x, math.Round(y)
}

func scalings(d dice) (x, n float64) { return d.anywhere(), math.Round(d.upTo(float64(2 * d.depth()))) }
