package ptxsim

import (
	"encoding/binary"
	"maps"
	"slices"
	"strings"
)

// debugTables is what a module for a debugger keeps of its text.
type debugTables struct {
	sections map[string][]byte
	labels   map[string]uint64 // as addresses of code
	symbols  map[*function]map[symbolKey]*symbol
}

// Section returns the bytes of a section such as ".debug_info", if the module's target is marked debug.
// A label stands in it for a [Frame.PC]. A variable stands for its address, or for its offset in its frame.
func (m *Module) Section(name string) []byte { return m.debug.sections[name] }

func (p *parser) target() {
	if line, _, _ := strings.Cut(p.text[p.end:], "\n"); strings.HasSuffix(line, ", debug") {
		p.m.debug = debugTables{map[string][]byte{}, map[string]uint64{}, map[*function]map[symbolKey]*symbol{}}
	}
	p.skip("\n")
}

func (m *Module) codeAddress(f *function, pc int) uint64 {
	return uint64(slices.Index(m.functions, m.named[f.name])+1)<<32 + uint64(pc)
}

// keepSymbols notes those of the function that has just been read.
func (p *parser) keepSymbols() {
	own := map[symbolKey]*symbol{}
	for _, b := range p.scope.hidden {
		own[b.key] = p.symbols[b.key]
	}
	p.m.debug.symbols[p.m.named[p.f.name]] = own
}

func (p *parser) section() {
	if p.m.debug.sections == nil {
		p.skip("}")
		return
	}
	symbols := maps.Clone(p.symbols) // ptxas looks for a name in every function
	for _, f := range p.m.functions {
		maps.Copy(symbols, p.m.debug.symbols[f])
	}
	p.next()
	name, bytes := p.next(), []byte{}
	for p.expect("{"); !p.accept("}"); {
		size := scalars[p.next()[1:]].size()
		for more := true; more; more = p.accept(",") {
			bytes = binary.LittleEndian.AppendUint64(bytes, p.sectionWord(symbols))[:len(bytes)+size]
		}
	}
	p.m.debug.sections[name] = bytes
}

func (p *parser) sectionWord(symbols map[symbolKey]*symbol) uint64 {
	if p.atNumber() {
		return p.literal().bits
	}
	name := p.next()
	address, isLabel := p.m.debug.labels[name]
	if s := symbols[symbolKey{name: name}]; s != nil {
		address = s.address
	} else if !isLabel && !strings.HasPrefix(name, ".debug_") {
		failf("%s is not declared", name)
	}
	return address + p.displacement()
}

// A Frame is one call of a thread that has stopped at a brkpt.
type Frame struct {
	PC uint64 // of the brkpt, or of the call

	th *thread
	frame
}

func (th *thread) breakpoint(*instr) {
	l := th.launch
	if l.AtBreakpoint == nil {
		failf("the kernel traps")
	}
	var stack []Frame
	for _, f := range slices.Backward(append(slices.Clip(th.callers), th.frame)) {
		stack = append(stack, Frame{l.codeAddress(f.f, f.pc-1), th, f})
	}
	l.AtBreakpoint(th.index, stack)
}

// Register returns the bits of a register, and which of them are undefined. Those above its width are.
func (f Frame) Register(name string) (bits, undefined uint64) {
	s, _ := (&parser{symbols: f.th.launch.debug.symbols[f.f]}).find(name)
	s.mustHold(name, pred, true)
	v := f.th.values[f.firstSlot+int(s.first)]
	return v.bits | junk&^ones(s.bits), v.undefined | ^ones(s.bits)
}

// Byte reads memory in a space such as "local", or through a generic address if that is "".
func (f Frame) Byte(in string, address uint64) (bits, undefined byte) {
	if spaces[in] == local && address < localBase {
		address += localBase + uint64(f.base)
	}
	l := f.th.locate(spaces[in], address, 1)
	return l.data[l.at], l.undefined[l.at]
}
