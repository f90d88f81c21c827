package ptxsim

// ptxas may fuse a product into a sum if neither has a rounding mode, through any moves and negations between them.
// The interpreter does so wherever no label stands in the way, so that a missing .rn changes the result.

// A fusion is the part that an instruction can play in that.
type fusion struct {
	step fusionStep
	scalar
	finish finish
}

type fusionStep uint8

const (
	multiplies fusionStep = iota + 1
	copies
	negatesProduct
	adds
	subtracts
)

// A product is a pair of slots that keep the factors of what a register holds.
type product struct {
	factors [2]slot
	negated bool
	scalar
}

var copyForm = computing(identity, inPlace)

// fuse notes the products that an instruction makes or destroys, and returns what to emit in its place.
func (p *parser) fuse(in instr, args []slot) (instr, []slot) {
	var made product
	switch step := in.fusion.step; {
	case in.guard != zeroSlot:
	case step == multiplies:
		made.scalar = in.fusion.scalar
		for i := range made.factors {
			made.factors[i] = p.newSlot(value{})
			p.emit(instr{form: copyForm, mask: allOnes, place: in.place}, made.factors[i], args[1+i])
		}
	case step == copies || step == negatesProduct:
		made = p.products[args[1]]
		made.negated = made.negated != (step == negatesProduct)
	case step == adds || step == subtracts:
		if left, ok := p.products[args[1]]; ok && left.scalar == in.fusion.scalar {
			in.form = in.fusion.fused(left.negated, step == subtracts)
			args = append(args[:1], left.factors[0], left.factors[1], args[2])
		} else if right, ok := p.products[args[2]]; ok && right.scalar == in.fusion.scalar {
			in.form = in.fusion.fused(right.negated != (step == subtracts), false)
			args = append(args[:1], right.factors[0], right.factors[1], args[1])
		}
	}
	if len(p.products) > 0 && len(in.roles) > 0 && in.roles[0].use == writes {
		for _, result := range args[:in.roles[0].count] {
			delete(p.products, result)
		}
	}
	if made.bits != 0 {
		p.products[args[0]] = made
	}
	return in, args
}

func (f fusion) fused(negateProduct, negateAddend bool) *form {
	read := f.format.reader(f.finish.flushes)
	productSign, addendSign := truth(negateProduct)*f.format.sign(), truth(negateAddend)*f.format.sign()
	return floatLanes(f.scalar, 3, func(a, b, c uint64) uint64 {
		return f.finish.apply(f.format.fma(read(a^productSign), read(b), read(c^addendSign), nearest))
	})
}
