package ptxsim

import (
	"slices"
	"strings"
)

// A form is what all instructions with one mnemonic and one shape of operands have in common.
type form struct {
	// Most instructions compute one result from up to three sources. The others have an action.
	compute computation
	spread  spread
	act     func(*thread, *instr)

	roles        []role
	accessSize   int
	addressCount int
	isUnknown    bool
	fusion       fusion

	meeting    string                // the kind of warp operation, in which all that meet must agree
	collective func(group []*thread) // what they do once they have met
	results    int                   // the elements of the first operand
	barrier    *barrierUse
}

type use uint8

const (
	reads use = iota
	writes
	addresses
)

// A role is what an instruction does with one of its operands.
type role struct {
	scalar
	use        use
	count      int  // of its elements
	mayBeWider bool // the register, than the type
	withPred   bool // it may be a pair d|p
	space      space
}

func src(t scalar) role     { return role{scalar: t, count: 1} }
func dst(t scalar) role     { return role{scalar: t, count: 1, use: writes} }
func pointer(to space) role { return role{count: 1, use: addresses, space: to} }
func (r role) times(n int) role {
	r.count = n
	return r
}

func (r role) orWider() role {
	r.mayBeWider = true
	return r
}

// of returns the role of an element, which may follow another of the same operand.
func (r role) of(follows bool) role {
	if follows && r.withPred {
		return dst(pred)
	}
	return r
}

// uniform returns the roles of a result and n sources of one type.
func uniform(t scalar, n int) []role {
	return append([]role{dst(t)}, slices.Repeat([]role{src(t)}, n)...)
}

func computing(compute computation, s spread, roles ...role) *form {
	return &form{compute: compute, spread: s, roles: roles}
}

func acting(act func(*thread, *instr), roles ...role) *form { return &form{act: act, roles: roles} }

func failing(why string) *form { return acting(func(*thread, *instr) { failf("%s", why) }) }

func unknown(mnemonic string) *form {
	f := failing("the interpreter does not know " + mnemonic + " with these operands")
	f.isUnknown = true
	return f
}

// A shape has the number of elements in each operand.
type shape [8]uint8

type formKey struct {
	mnemonic string
	shape    shape
}

// A spelling is a mnemonic that is being decoded. Each modifier must be taken, or the instruction is not known.
type spelling struct {
	name      string
	modifiers []string
	shape     shape
	invalid   bool
}

func (s *spelling) operands() int { return slices.Index(append(s.shape[:], 0), 0) }

func (s *spelling) take(modifier string) bool { return s.oneOf(modifier) != "" }

// oneOf takes the first modifier that is among the choices, and returns it or "".
func (s *spelling) oneOf(choices ...string) string {
	for i, modifier := range s.modifiers {
		if slices.Contains(choices, modifier) {
			s.modifiers = slices.Delete(s.modifiers, i, i+1)
			return modifier
		}
	}
	return ""
}

// lookUp takes the first modifier that is a key of table.
func lookUp[T any](s *spelling, table map[string]T) (entry T, ok bool) {
	for _, modifier := range s.modifiers {
		if entry, ok = table[modifier]; ok {
			s.take(modifier)
			break
		}
	}
	return entry, ok
}

func (s *spelling) require(holds bool) { s.invalid = s.invalid || !holds }

// scalar takes the next type.
func (s *spelling) scalar() scalar {
	t, ok := lookUp(s, scalars)
	if s.require(ok); !ok {
		return u32
	}
	return t
}

func (s *spelling) isFloat() bool {
	return slices.ContainsFunc(s.modifiers, func(modifier string) bool { return scalars[modifier].format != nil })
}

// either chooses a decoder by the instruction's type.
func either(integer, float func(*spelling) *form) func(*spelling) *form {
	return func(s *spelling) *form {
		if s.isFloat() {
			return float(s)
		}
		return integer(s)
	}
}

// decoders has a row for each instruction but the branches and call. A decoder may return nil.
var decoders = map[string]func(*spelling) *form{
	"add": either(integerSum, floatArithmetic), "sub": either(integerSum, floatArithmetic),
	"mul": either(integerProduct, floatArithmetic), "mad": either(integerProduct, floatArithmetic),
	"div": either(integerQuotient, floatArithmetic), "rem": integerQuotient,
	"addc": integerSum, "subc": integerSum, "madc": integerProduct, "mul24": product24, "mad24": product24,
	"abs": either(integerSign, floatSign), "neg": either(integerSign, floatSign),
	"min": either(integerExtreme, floatExtreme), "max": either(integerExtreme, floatExtreme),
	"sad": absoluteDifference, "dp4a": dotProduct, "dp2a": dotProduct,

	"fma": floatArithmetic, "rcp": floatArithmetic, "sqrt": floatArithmetic, "copysign": copySign, "testp": testFloat,
	"rsqrt": approximation, "sin": approximation, "cos": approximation, "lg2": approximation, "ex2": approximation,
	"tanh": approximation,

	"and": logic, "or": logic, "xor": logic, "not": logic, "cnot": logic, "lop3": lookUpLogic,
	"shl": shift, "shr": shift, "shf": funnelShift, "prmt": permute, "brev": reverseBits,
	"popc": countBits, "clz": countBits, "bfind": findBit, "fns": findNthBit,
	"bfe": extractField, "bfi": insertField, "bmsk": makeMask, "szext": extendField,

	"setp": setPredicate, "set": setRegister, "selp": choose, "mov": move, "cvt": convert,

	"ld": load, "ldu": load, "st": store, "atom": atomic, "red": atomic, "cp": asyncCopy,
	"cvta": convertAddress, "isspacep": testSpace, "mapa": mapAddress, "getctarank": mapAddress,
	"alloca": stackOperation, "stacksave": stackOperation, "stackrestore": stackOperation,

	"ret": leave, "exit": leave, "trap": leave, "brkpt": leave,
	"bar": barrier, "barrier": barrier, "mbarrier": memoryBarrier,
	"shfl": shuffle, "vote": vote, "match": match, "redux": reduce, "activemask": activeMask, "elect": elect,

	"fence": hint, "membar": hint, "prefetch": hint, "prefetchu": hint, "applypriority": hint, "discard": hint,
	"nanosleep": hint, "pmevent": hint, "setmaxnreg": hint, "griddepcontrol": hint, "createpolicy": cachePolicy,
}

// formOf returns the form of the instruction whose operands have just been read.
func (p *parser) formOf(mnemonic string) *form {
	key := formKey{mnemonic: mnemonic}
	for _, o := range p.operands {
		key.shape[min(o.position, len(key.shape)-1)]++
	}
	f := p.forms[key]
	if f == nil {
		f = decode(key)
		p.forms[key] = f
	}
	return f
}

func decode(key formKey) *form {
	words := strings.Split(key.mnemonic, ".")
	s := &spelling{name: words[0], modifiers: words[1:], shape: key.shape}
	f := decoders[s.name](s)
	if f == ignored {
		return f
	}
	if f == nil || s.invalid || len(s.modifiers) > 0 || len(f.roles) != s.operands() {
		return unknown(key.mnemonic)
	}
	for i, r := range f.roles {
		if n := int(s.shape[i]); n != r.count && (n != 2 || !r.withPred) {
			return unknown(key.mnemonic)
		}
		if r.use == addresses {
			f.addressCount++
		}
	}
	f.results = int(s.shape[0])
	return f
}
