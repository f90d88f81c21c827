package ptxsim

import (
	"slices"
	"strings"
)

// A parser reads a module, and decodes each instruction as it goes.
type parser struct {
	lexer
	*body // of the function being read

	m       *Module
	symbols map[symbolKey]*symbol
	forms   map[formKey]*form
}

// A symbolKey is a name, or the prefix of a family of registers such as %r<9>.
type symbolKey struct {
	name     string
	isFamily bool
}

// A symbol is a variable, a function or some registers.
type symbol struct {
	Param
	space    space
	address  uint64 // for a variable on the stack, its offset in the frame
	onStack  bool
	outgoing bool // it passes an argument or takes a result, and its offset is among those that do
	region   *region
	function *function

	first slot // of registers
	count int
	bits  uint
}

func newParser(m *Module) *parser {
	p := &parser{lexer: lexer{text: m.text}, m: m, symbols: map[symbolKey]*symbol{}, forms: map[formKey]*form{}}
	p.next()
	return p
}

func (p *parser) module() {
	for external := false; p.token != ""; {
		wasExternal := external
		external = false
		switch p.token {
		case ".version", ".file":
			p.skip("\n")
		case ".target":
			p.target()
		case ".address_size":
			if p.next(); p.integer() != 64 {
				failf("only 64-bit addresses are supported")
			}
		case ".section":
			p.section()
		case ".pragma":
			p.skip(";")
		case ".visible", ".weak", ".common", ".extern":
			external = p.next() == ".extern"
		case ".entry", ".func":
			p.function()
		case ".alias":
			p.alias()
		case ".global", ".const", ".shared":
			p.variables(wasExternal)
		default:
			failf("%q is not known", p.token)
		}
	}
}

func (p *parser) lookUp(name string) *symbol {
	s := p.symbols[symbolKey{name: name}]
	if s == nil {
		failf("%s is not declared", name)
	}
	return s
}

func (p *parser) alias() {
	p.next()
	name := p.next()
	p.expect(",")
	alias, target := p.lookUp(name), p.lookUp(p.next())
	p.expect(";")
	*alias.function = *target.function
}

// A declaration is a variable or a parameter as the text gives it.
type declaration struct {
	Param
	name    string
	element scalar
}

// attributes reads what stands between a state space and a name.
func (p *parser) attributes() (d declaration) {
	lanes, isPointer := 1, false
	for strings.HasPrefix(p.token, ".") {
		word := p.next()[1:]
		t, isType := scalars[word]
		switch _, isSpace := spaces[word]; {
		case isType:
			d.element = t
		case word == "align" && isPointer: // which describes what it points to
			p.integer()
		case word == "align":
			d.Align = p.integer()
		case word == "v2" || word == "v4":
			lanes = int(word[1] - '0')
		case word == "ptr":
			isPointer = true
		case word == "attribute":
			p.skip(")")
		case word == "texref" || word == "surfref" || word == "samplerref":
			d.element = u64
		case !isSpace || !isPointer:
			failf(".%s is not known in a declaration", word)
		}
	}
	d.Size = lanes * d.element.size()
	d.Align = max(d.Align, d.Size, 1)
	return d
}

// declarator reads a name and any extents. An array without an extent has the size 0.
func (p *parser) declarator(d declaration) declaration {
	for d.name = p.next(); p.accept("["); p.expect("]") {
		if d.IsArray = true; p.token == "]" {
			d.Size = 0
		} else {
			d.Size *= p.integer()
		}
	}
	return d
}

// variables reads a declaration of variables that are not on the stack.
func (p *parser) variables(external bool) {
	where := spaces[p.next()[1:]]
	common := p.attributes()
	p.list(";", func() {
		d := p.declarator(common)
		s := p.symbols[symbolKey{name: d.name}]
		if s == nil || p.body != nil { // else this defines what was declared
			s = p.place(d, where, external)
			p.declare(symbolKey{name: d.name}, s)
		}
		var image []byte
		if p.accept("=") {
			image = p.initialiser(nil, d.element)
		}
		if d.Size != 0 && len(image) > d.Size {
			failf("the initialiser of %s is too long", d.name)
		}
		if where == global && !external {
			s.region.resize(max(d.Size, len(image)))
		}
		if where != shared && !external {
			s.region.initialise(s.address, max(d.Size, len(image)), image)
		}
	})
}

func (p *parser) place(d declaration, where space, external bool) *symbol {
	s := &symbol{Param: d.Param, space: where}
	switch {
	case where == global:
		s.region = p.m.newGlobal(d.Align)
		s.address = s.region.base
	case where == constant:
		s.region = &p.m.constants
		s.address = s.region.allocate(d.Size, d.Align)
	case external && d.Size == 0:
		s.address = dynamicSharedBase
	default:
		s.address = p.m.shared.allocate(d.Size, d.Align)
	}
	return s
}

func (p *parser) initialiser(image []byte, element scalar) []byte {
	if p.accept("{") {
		p.list("}", func() { image = p.initialiser(image, element) })
		return image
	}
	bits := p.initialValue(element)
	for i := range element.size() {
		image = append(image, byte(bits>>(8*i)))
	}
	return image
}

// initialValue reads a number, an address, or a mask that picks a byte of an address.
func (p *parser) initialValue(element scalar) uint64 {
	switch {
	case p.atNumber():
		n := p.literal()
		if !p.accept("(") {
			return n.as(element)
		}
		address := p.initialValue(u64)
		p.expect(")")
		return address & n.bits / (n.bits & -n.bits)
	case p.accept("generic"):
		p.expect("(")
		s := p.lookUp(p.next())
		p.expect(")")
		return s.space.window() + s.address + p.displacement()
	}
	return p.lookUp(p.next()).address + p.displacement()
}

// function reads the declaration or the definition of a kernel or a function.
func (p *parser) function() {
	f := &function{isKernel: p.next() == ".entry"}
	p.begin(f)
	f.paramMemory.base = paramBase
	if p.accept("(") {
		p.list(")", func() { f.result = p.parameter() })
	}
	f.name = p.next()
	if p.accept("(") {
		p.list(")", func() { f.params = append(f.params, p.parameter()) })
	}
	p.directives(f)

	if p.m.named[f.name] == nil {
		first := new(function)
		p.m.named[f.name] = first
		p.symbols[symbolKey{name: f.name}] = &symbol{function: first, address: functionAddress(len(p.m.functions))}
		p.m.functions = append(p.m.functions, first)
	}
	if !p.accept(";") {
		p.expect("{")
		p.statements()
		if p.m.debug.symbols != nil {
			p.keepSymbols()
		}
	}
	p.finish()
	if known := p.m.named[f.name]; known.code == nil {
		*known = *f
	}
}

func (p *parser) parameter() *symbol {
	p.expect(".param")
	d := p.declarator(p.attributes())
	s := &symbol{Param: d.Param, space: param}
	if p.f.isKernel {
		s.address = p.f.paramMemory.allocate(d.Size, d.Align)
	} else {
		s.address, s.onStack = p.f.frame.allocate(d.Size, d.Align), true
	}
	p.declare(symbolKey{name: d.name}, s)
	return s
}

// directives reads launch bounds and the like.
func (p *parser) directives(f *function) {
	for strings.HasPrefix(p.token, ".") {
		if p.token == ".pragma" {
			p.skip(";")
			continue
		}
		name, extents := p.next(), [3]int{1, 1, 1}
		for i := 0; i < len(extents) && p.atNumber(); i++ {
			extents[i] = p.integer()
			p.accept(",")
		}
		switch name {
		case ".maxntid":
			f.maxThreads = volume(extents)
		case ".reqntid":
			f.requiredBlock = extents
		case ".reqnctapercluster":
			f.needsClusters = slices.Max(extents[:]) > 1
		}
	}
}
