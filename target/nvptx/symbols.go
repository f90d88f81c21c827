package nvptx

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/ir"
)

// symbol holds what the writer knows of a global.
type symbol struct {
	name         string
	users        int        // globals that name it
	home         *ir.Global // the one function in which a shared variable is declared
	image        *image     // of a variable
	addressTaken bool       // of a function
	inCycle      bool       // of a variable that is declared ahead of its definition
}

func (m *moduleWriter) collectSymbols() {
	module := m.unit.Module
	m.symbols = make([]symbol, module.NumIndices())
	var taken map[string]bool
	for _, g := range module.Globals() {
		s := &m.symbols[g.Index()]
		if s.name = identifier(g.Name()); s.name != g.Name() {
			for suffix := "$"; module.Lookup(s.name) != nil || taken[s.name]; suffix = strconv.Itoa(g.Index()) {
				s.name += suffix
			}
			if taken == nil {
				taken = map[string]bool{}
			}
			taken[s.name] = true
		}
		if looksLocal(s.name) {
			m.localPrefix = "%"
		}
		if g.IsDefined() {
			m.noteUses(g)
		}
	}
}

func (m *moduleWriter) noteUses(user *ir.Global) {
	f, namesFunction := user.Body(), false
	for _, g := range f.Globals() {
		s := &m.symbols[g.Index()]
		s.users++
		s.home = nil
		if s.users == 1 && user.Kind() == ir.Function && isPrivateShared(g) {
			s.home = user
		}
		if g.Kind() == ir.Function {
			s.addressTaken = s.addressTaken || user.Kind() != ir.Function
			namesFunction = namesFunction || !s.addressTaken
		}
	}
	if !namesFunction {
		return
	}
	for v := range f.AllInstrs() {
		args := f.Args(v)
		if f.Op(v) == ir.OpCall && directCallee(f, v) != nil {
			args = f.CallArgs(v)
		}
		m.noteAddresses(f, args)
	}
}

// isPrivateShared reports whether g is a shared variable that only IR can name, and not inline assembly too.
func isPrivateShared(g *ir.Global) bool {
	return g.Kind() == ir.Variable && g.Space() == Shared && g.Linkage().IsLocal() && !g.Attrs().Has(ir.Used)
}

func (m *moduleWriter) noteAddresses(f *ir.Body, values []ir.Value) {
	for _, v := range values {
		switch f.Op(v) {
		case ir.OpGlobal:
			m.symbols[f.Global(v).Index()].addressTaken = true
		case ir.OpAggregate:
			m.noteAddresses(f, f.Args(v))
		}
	}
}

func isNameByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '$'
}

// reservedWords look like identifiers, but ptxas does not take them for one.
var reservedWords = [...]string{"", "_", "$", "A7", "WARP_SZ", "function_name", "inlined_at"}

// identifier spells a name as PTX allows. It depends on the name alone, so modules that are compiled apart agree.
func identifier(name string) string {
	name = strings.TrimPrefix(name, "\x01") // LLVM's mark for "do not mangle"
	if slices.Contains(reservedWords[:], name) || isDigit(name[0]) {
		name = "_$" + name
	}
	legal := 0
	for legal < len(name) && isNameByte(name[legal]) {
		legal++
	}
	if legal == len(name) {
		return name
	}
	spelled := []byte(name[:legal])
	for _, c := range []byte(name[legal:]) {
		switch {
		case isNameByte(c):
			spelled = append(spelled, c)
		case c == '.':
			spelled = append(spelled, "_$_"...)
		default:
			spelled = appendHex(append(spelled, '$'), uint64(c), 2)
		}
	}
	return string(spelled)
}

// looksLocal reports whether a parameter or a label of ours could hide a global of this name.
func looksLocal(name string) bool {
	stem := strings.TrimRight(name, "0123456789")
	switch stem {
	case "param", "retval", "func_retval", "prototype_", "$L__BB", "$L__info_string":
		return stem != name
	}
	return name == "__local_depot" || stem != name && strings.HasSuffix(stem, "_param_")
}

// moduleTag returns a suffix that sets this module's names apart from those of any that it could be linked with.
func (m *moduleWriter) moduleTag() string {
	if m.tag == "" {
		hash := fnv.New64a()
		for _, g := range m.unit.Module.Globals() {
			hash.Write(append([]byte(g.Name()), 0))
		}
		m.tag = string(appendHex([]byte("$"), hash.Sum64(), 16))
	}
	return m.tag
}

// linkage returns the directive that starts a definition or a declaration of g.
func (m *moduleWriter) linkage(g *ir.Global) string {
	switch linkage := g.Linkage(); {
	case !g.IsDefined():
		return ".extern "
	case linkage.IsLocal() && !m.symbols[g.Index()].inCycle:
		return ""
	case linkage == ir.External || linkage.IsLocal():
		return ".visible "
	case linkage == ir.Common && g.Space() == Global:
		return ".common "
	}
	return ".weak "
}
