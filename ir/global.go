package ir

import (
	"slices"
	"sync"

	"github.com/ptxc/ptxc/internal/debuginfo"
)

// GlobalKind tells functions, variables and aliases apart.
type GlobalKind uint8

// The kinds of global.
const (
	Function GlobalKind = iota
	Variable
	Alias
)

// Linkage says how a global combines with those of other modules.
type Linkage uint8

// The linkages, as in LLVM.
const (
	External Linkage = iota
	Internal
	Private
	AvailableExternally
	LinkOnceAny
	LinkOnceODR
	WeakAny
	WeakODR
	Common
	ExternWeak
	Appending
)

var linkageNames = [...]string{
	"external", "internal", "private", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr",
	"common", "extern_weak", "appending",
}

func (l Linkage) String() string { return linkageNames[l] }

// IsLocal reports whether no other module can name the global.
func (l Linkage) IsLocal() bool { return l == Internal || l == Private }

// IsInterposable reports whether another module may replace the definition with one that behaves differently.
func (l Linkage) IsInterposable() bool {
	return l == LinkOnceAny || l == WeakAny || l == Common || l == ExternWeak
}

// A Global is a function, a variable or an alias. Intrinsics are not globals.
type Global struct {
	name       string
	index      int
	kind       GlobalKind
	linkage    Linkage
	space      Space
	typ        Type
	attrs      Attr
	align      uint64
	params     []Param
	result     Param
	properties []Property
	source     *Source
	pos        Pos
	loc        *Loc
	debug      []*debuginfo.Node
	body       *Body
	deferred   func() (*Body, error)
}

// Name returns the name without the @. That of an unnamed global is its number.
func (g *Global) Name() string { return g.name }

// Index returns a small number that is unique to g in its module, and never changes.
func (g *Global) Index() int { return g.index }

// Kind returns what g is.
func (g *Global) Kind() GlobalKind { return g.kind }

// SetKind changes what g is. The body must be made to match.
func (g *Global) SetKind(kind GlobalKind) { g.kind = kind }

// Type returns the type of the function, or of the value that the variable or alias holds.
func (g *Global) Type() Type { return g.typ }

// SetType changes the type. The body must be made to match.
func (g *Global) SetType(t Type) { g.typ = t }

// Linkage returns the linkage.
func (g *Global) Linkage() Linkage { return g.linkage }

// SetLinkage changes the linkage.
func (g *Global) SetLinkage(l Linkage) { g.linkage = l }

// Space returns the address space.
func (g *Global) Space() Space { return g.space }

// SetSpace changes the address space. Bodies that name g must then be compacted or cloned, which casts it back.
func (g *Global) SetSpace(space Space) { g.space = space }

// Attrs returns the attributes.
func (g *Global) Attrs() Attr { return g.attrs }

// SetAttrs replaces the attributes.
func (g *Global) SetAttrs(attrs Attr) { g.attrs = attrs }

// Align returns the alignment, or 0 for that of the type.
func (g *Global) Align() uint64 { return g.align }

// SetAlign changes the alignment.
func (g *Global) SetAlign(align uint64) { g.align = align }

// Param returns the attributes of parameter i.
func (g *Global) Param(i int) Param { return paramAt(g.params, i) }

// SetParam replaces the attributes of parameter i.
func (g *Global) SetParam(i int, p Param) {
	for len(g.params) <= i {
		g.params = append(g.params, Param{})
	}
	g.params[i] = p
}

// Result returns the attributes of the result.
func (g *Global) Result() Param { return g.result }

// SetResult replaces the attributes of the result.
func (g *Global) SetResult(p Param) { g.result = p }

// Properties returns the string attributes. The caller must not change them.
func (g *Global) Properties() []Property { return g.properties }

// SetProperties replaces the string attributes. Globals may share the slice.
func (g *Global) SetProperties(properties []Property) { g.properties = properties }

// Property returns the string attribute with the given key.
func (g *Global) Property(key string) (string, bool) { return property(g.properties, key) }

// SetProperty adds or changes one string attribute.
func (g *Global) SetProperty(key, value string) {
	g.properties = withProperty(g.properties, key, value)
}

func property(properties []Property, key string) (string, bool) {
	for _, p := range properties {
		if p.Key == key {
			return p.Value, true
		}
	}
	return "", false
}

func withProperty(properties []Property, key, value string) []Property {
	others := slices.DeleteFunc(slices.Clone(properties), func(p Property) bool { return p.Key == key })
	return append(others, Property{key, value})
}

// Source returns the input that g came from, and where in it g is declared.
func (g *Global) Source() (*Source, Pos) { return g.source, g.pos }

// SetSource notes where g came from. The positions in its body refer to the same source.
func (g *Global) SetSource(source *Source, pos Pos) { g.source, g.pos = source, pos }

// Loc returns the line at which a function starts in the user's program, or nil.
// A function whose body is deferred must be loaded first.
func (g *Global) Loc() *Loc { return g.loc }

// SetLoc notes the line at which a function starts in the user's program.
func (g *Global) SetLoc(loc *Loc) { g.loc = loc }

// CopyFrom gives g everything of other's but its name, kind and body.
func (g *Global) CopyFrom(other *Global) {
	name, index, kind, body, deferred := g.name, g.index, g.kind, g.body, g.deferred
	*g = *other
	g.name, g.index, g.kind, g.body, g.deferred = name, index, kind, body, deferred
	g.params = slices.Clone(other.params)
}

// IsDefined reports whether g has a body, loaded or not.
func (g *Global) IsDefined() bool { return g.body != nil || g.deferred != nil }

// Body returns the body that SetBody gave g, or nil.
func (g *Global) Body() *Body { return g.body }

// SetBody defines g, or makes it a declaration if body is nil.
func (g *Global) SetBody(body *Body) { g.body, g.deferred = body, nil }

// Defer defines g with a body that is read when it is first needed.
func (g *Global) Defer(read func() (*Body, error)) { g.body, g.deferred = nil, sync.OnceValues(read) }

// Load returns the body, which it reads if that was deferred. It changes nothing of g but [Global.Loc],
// and is safe for concurrent use.
func (g *Global) Load() (*Body, error) {
	if g.deferred != nil {
		return g.deferred()
	}
	return g.body, nil
}
