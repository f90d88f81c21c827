package ptxsim

import "strings"

// A slot indexes the values of a running function: its registers, its constants and the addresses in its frame.
type slot int32

// Every function has these slots.
const (
	zeroSlot  slot = iota
	sinkSlot       // takes the results that are dropped
	carrySlot      // the condition code
)

// A function is a kernel, a function or only the declaration of one.
type function struct {
	name     string
	isKernel bool
	params   []*symbol
	result   *symbol
	code     []instr
	slots    []value // as they start

	frame          region // as it starts, at address 0
	frameAddresses []frameAddress
	outgoing       uint64 // where the arguments of its calls start in the frame

	paramMemory   region // of a kernel
	maxThreads    int
	requiredBlock [3]int
	needsClusters bool
}

// A frameAddress is a slot that is set to an address in the frame as the function starts.
type frameAddress struct {
	slot     slot
	offset   uint64
	outgoing bool
}

// An instr is a decoded instruction.
type instr struct {
	*form
	args    []slot // its operands in order, with vectors spread out; there are at least four
	mask    uint64 // of its widest destination register
	offset  uint64 // of its address
	guard   slot   // zeroSlot for none
	negated bool
	narrow  bool  // its address is in a 32-bit register
	place   int32 // in the text
	targets []int // of a branch
	call    *callSite
}

// A body is what the parser knows of the function that it is reading.
type body struct {
	f         *function
	constants map[uint64]slot
	inFrame   map[frameAddress]slot
	products  map[slot]product
	operands  []operand // of the current instruction
	pool      []slot    // from which args are cut

	scope       *scope
	branches    []branch
	outgoingTop uint64
	outgoingMax uint64
}

// A scope is a pair of braces.
type scope struct {
	outer       *scope
	hidden      []binding // what its names meant outside it
	labels      map[string]label
	outgoingTop uint64
}

type binding struct {
	key    symbolKey
	symbol *symbol
}

// A label names an instruction, or a list of other labels.
type label struct {
	pc   int
	list []string
}

// A branch is an instruction whose label is not resolved yet.
type branch struct {
	pc    int
	label string
	scope *scope
}

func (p *parser) begin(f *function) {
	f.slots = []value{zeroSlot: {}, sinkSlot: {}, carrySlot: {0, 1}}
	p.body = &body{f: f, constants: map[uint64]slot{0: zeroSlot}, inFrame: map[frameAddress]slot{}, products: map[slot]product{}}
	p.open()
}

func (p *parser) finish() {
	p.close()
	f := p.f
	for _, b := range p.branches {
		in := &f.code[b.pc]
		p.start = int(in.place)
		target := b.scope.find(b.label)
		if target.list == nil {
			in.targets = []int{target.pc}
		}
		for _, name := range target.list {
			in.targets = append(in.targets, b.scope.find(name).pc)
		}
	}
	p.start = p.end - len(p.token)
	if p.outgoingMax > 0 {
		f.outgoing = f.frame.allocate(int(p.outgoingMax), maxParamAlign)
	}
	p.body = nil
}

func (s *scope) find(name string) label {
	for ; s != nil; s = s.outer {
		if l, ok := s.labels[name]; ok {
			return l
		}
	}
	failf("there is no label %s", name)
	return label{}
}

func (p *parser) open() { p.scope = &scope{outer: p.scope, outgoingTop: p.outgoingTop} }

func (p *parser) close() {
	for _, b := range p.scope.hidden {
		p.symbols[b.key] = b.symbol
	}
	p.scope, p.outgoingTop = p.scope.outer, p.scope.outgoingTop
}

func (p *parser) declare(key symbolKey, s *symbol) {
	if p.body != nil {
		for _, b := range p.scope.hidden {
			if b.key == key {
				failf("%s is declared twice", key.name)
			}
		}
		p.scope.hidden = append(p.scope.hidden, binding{key, p.symbols[key]})
	}
	p.symbols[key] = s
}

// statements reads a function's body, after its opening brace.
func (p *parser) statements() {
	for outermost := p.scope; p.token != "}" || p.scope != outermost; {
		switch p.token {
		case "":
			failf("the text ends inside a function")
		case "{":
			p.next()
			p.open()
		case "}":
			p.next()
			p.close()
		case ";":
			p.next()
		case ".loc":
			p.skip("\n")
		case ".pragma":
			p.skip(";")
		case ".reg":
			p.registers()
		case ".local", ".param":
			p.stackVariables()
		case ".shared", ".global", ".const":
			p.variables(false)
		default:
			p.labelOrInstruction()
		}
	}
	p.emit(instr{form: failing("control runs off the end of the function"), place: int32(p.start)})
	p.next()
}

func (p *parser) newSlot(v value) slot {
	p.f.slots = append(p.f.slots, v)
	return slot(len(p.f.slots) - 1)
}

func (p *parser) registers() {
	p.next()
	bits := p.attributes().element.bits
	p.list(";", func() {
		key, s := symbolKey{name: p.next()}, &symbol{first: slot(len(p.f.slots)), count: 1, bits: bits}
		if key.isFamily = p.accept("<"); key.isFamily {
			s.count = p.integer()
			p.expect(">")
		}
		for range s.count * slotsFor(bits) {
			p.newSlot(value{junk, allOnes}.masked(ones(bits)))
		}
		p.declare(key, s)
	})
}

func slotsFor(bits uint) int { return int(bits+63) / 64 }

const maxParamAlign = 128

func (p *parser) stackVariables() {
	place := p.start
	where := spaces[p.next()[1:]]
	common := p.attributes()
	p.list(";", func() {
		d := p.declarator(common)
		s := &symbol{Param: d.Param, space: where, onStack: true, outgoing: where == param}
		if s.outgoing { // one call after another uses the same bytes
			s.address = alignUp(p.outgoingTop, uint64(d.Align))
			p.outgoingTop = s.address + uint64(d.Size)
			p.outgoingMax = max(p.outgoingMax, p.outgoingTop)
			p.emit(instr{form: forgetForm, offset: uint64(d.Size), place: int32(place)}, p.addressOf(s, 0))
		} else {
			s.address = p.f.frame.allocate(d.Size, d.Align)
		}
		p.declare(symbolKey{name: d.name}, s)
	})
}

func (p *parser) labelOrInstruction() {
	in := instr{place: int32(p.start)}
	if p.accept("@") {
		in.negated = p.accept("!")
		in.guard = p.register(p.next(), pred, false).first
	}
	word := p.next()
	if !p.accept(":") {
		p.instruction(word, in)
		return
	}
	l := label{pc: len(p.f.code)}
	switch {
	case p.token == ".callprototype" || p.token == ".calltargets":
		p.skip(";")
	case p.accept(".branchtargets"):
		p.list(";", func() { l.list = append(l.list, p.next()) })
	default:
		clear(p.products)
	}
	if _, taken := p.scope.labels[word]; taken {
		failf("the label %s is defined twice", word)
	}
	if p.scope.labels == nil {
		p.scope.labels = map[string]label{}
	}
	p.scope.labels[word] = l
	if p.m.debug.labels != nil {
		p.m.debug.labels[word] = p.m.codeAddress(p.f, l.pc)
	}
}

func (p *parser) emit(in instr, args ...slot) {
	const poolSize, fewestArgs = 1024, 4
	n := max(len(args), fewestArgs)
	if len(p.pool) < n {
		p.pool = make([]slot, poolSize)
	}
	in.args, p.pool = p.pool[:n:n], p.pool[n:]
	copy(in.args, args)
	p.f.code = append(p.f.code, in)
}

func (p *parser) instruction(mnemonic string, in instr) {
	switch mnemonic {
	case "bra", "bra.uni":
		in.form = branchForm
		p.branchTo(in)
	case "brx.idx", "brx.idx.uni":
		in.form = indexedBranchForm
		index := p.register(p.next(), u32, false).first
		p.expect(",")
		p.branchTo(in, index)
	case "call", "call.uni":
		p.call(in)
	default:
		if name, _, _ := strings.Cut(mnemonic, "."); decoders[name] == nil {
			in.form = unknown(mnemonic)
			p.skip(";")
			p.emit(in)
			return
		}
		p.readOperands()
		in.form = p.formOf(mnemonic)
		p.bindOperands(in)
	}
	p.expect(";")
}

func (p *parser) branchTo(in instr, args ...slot) {
	p.branches = append(p.branches, branch{len(p.f.code), p.next(), p.scope})
	p.emit(in, args...)
}

func (p *parser) call(in instr) {
	in.form, in.call = callForm, new(callSite)
	if p.accept("(") {
		p.list(")", func() { in.call.result = p.lookUp(p.next()) })
		p.expect(",")
	}
	var target slot
	name := p.next()
	if s := p.symbols[symbolKey{name: name}]; s != nil && s.function != nil {
		target, in.call.isDirect = p.constant(s.address), true
	} else {
		target = p.register(name, u64, false).first
	}
	for p.accept(",") {
		if p.accept("(") {
			p.list(")", func() { in.call.args = append(in.call.args, p.lookUp(p.next())) })
		} else {
			p.scope.find(p.next()) // the prototype
		}
	}
	p.emit(in, target)
}
