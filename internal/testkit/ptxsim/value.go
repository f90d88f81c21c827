package ptxsim

// A value is what a register holds. Both words are zero above the register's width.
type value struct {
	bits      uint64
	undefined uint64 // the bits that hold junk
}

// junk is what undefined bits hold.
const junk = 0xCDCDCDCDCDCDCDCD

const allOnes = ^uint64(0)

func (v value) masked(mask uint64) value { return value{v.bits & mask, v.undefined & mask} }

func ones(n uint) uint64 { return 1<<n - 1 }

func truth(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// A scalar is a type of PTX. A packed one, such as f16x2, has several lanes.
type scalar struct {
	bits   uint // of all lanes
	lanes  uint
	signed bool
	format *format // nil for an integer
}

var (
	pred = scalar{bits: 1, lanes: 1}
	u16  = scalar{bits: 16, lanes: 1}
	u32  = scalar{bits: 32, lanes: 1}
	u64  = scalar{bits: 64, lanes: 1}
	f32  = scalar{32, 1, false, single}
	f64  = scalar{64, 1, false, double}
)

var scalars = map[string]scalar{
	"pred": pred,
	"b8":   {8, 1, false, nil}, "u8": {8, 1, false, nil}, "s8": {8, 1, true, nil},
	"b16": u16, "u16": u16, "s16": {16, 1, true, nil},
	"b32": u32, "u32": u32, "s32": {32, 1, true, nil},
	"b64": u64, "u64": u64, "s64": {64, 1, true, nil},
	"b128":  {128, 1, false, nil},
	"u16x2": {32, 2, false, nil}, "s16x2": {32, 2, true, nil},
	"f16": {16, 1, false, half}, "f16x2": {32, 2, false, half},
	"bf16": {16, 1, false, bfloat}, "bf16x2": {32, 2, false, bfloat},
	"f32": f32, "f32x2": {64, 2, false, single}, "f64": f64,
	"tf32":   {32, 1, false, tensorFloat},
	"e4m3x2": {16, 2, false, e4m3}, "e5m2x2": {16, 2, false, e5m2},
}

func (t scalar) mask() uint64 { return ones(t.bits) }

func (t scalar) size() int { return int(t.bits / 8) }

func (t scalar) lane() scalar { return scalar{t.bits / t.lanes, 1, t.signed, t.format} }

// extend fills the bits above x as the type's sign asks.
func (t scalar) extend(x uint64) uint64 {
	if t.signed {
		return signExtend(x, t.bits)
	}
	return x & t.mask()
}

func signExtend(x uint64, bits uint) uint64 { return uint64(int64(x<<(64-bits)) >> (64 - bits)) }

// less orders two integers of the type.
func (t scalar) less(a, b uint64) bool {
	if t.signed {
		return int64(signExtend(a, t.bits)) < int64(signExtend(b, t.bits))
	}
	return a < b
}

// A computation gives an instruction's result from up to three sources. What lies above the result is cut off.
type computation func(a, b, c uint64) uint64

// A spread says which bits of a result are undefined, given sources of which some are.
type spread func(a, b, c value) uint64

func everywhere(_, _, _ value) uint64 { return allOnes }

func inPlace(a, b, c value) uint64 { return a.undefined | b.undefined | c.undefined }

// upwards is for sums, in which a bit affects only those above it.
func upwards(a, b, c value) uint64 {
	undefined := inPlace(a, b, c)
	return undefined | -undefined
}

// moved is for a computation that only rearranges the bits of its first n sources, as the others say.
func moved(n int, compute computation) spread {
	return func(a, b, c value) uint64 {
		var words [3]uint64
		for i, source := range [...]value{a, b, c} {
			switch {
			case i < n:
				words[i] = source.undefined
			case source.undefined != 0:
				return allOnes
			default:
				words[i] = source.bits
			}
		}
		return compute(words[0], words[1], words[2])
	}
}

// lanewise applies the computation of one lane to each lane of t.
func lanewise(t scalar, compute computation) (computation, spread) {
	if t.lanes == 1 {
		return compute, everywhere
	}
	width, mask := t.lane().bits, t.lane().mask()
	both := func(a, b, c uint64) uint64 {
		return compute(a&mask, b&mask, c&mask)&mask | compute(a>>width, b>>width, c>>width)<<width
	}
	return both, func(a, b, c value) uint64 {
		undefined := inPlace(a, b, c)
		return truth(undefined&mask != 0)*mask | truth(undefined>>width != 0)*mask<<width
	}
}
