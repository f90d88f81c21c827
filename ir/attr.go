package ir

import "github.com/ptxc/ptxc/internal/irmeta"

// Attr is a set of attributes of a global, a call or a parameter. Most are LLVM's of the same name.
type Attr uint64

// The attributes that bear on compilation. Readers drop all others.
const (
	Kernel Attr = 1 << iota // the ptx_kernel calling convention
	AlwaysInline
	InlineHint
	NoInline
	OptNone
	Cold
	Convergent
	NoDuplicate
	NoReturn
	WillReturn
	NoBuiltin
	Speculatable
	StrictFP
	ArgMemOnly // touches no memory but what its arguments point to
	SideEffect // inline assembly that must stay even if it touches no memory

	NoRead  // of a function or a pointer parameter; with NoWrite it is readnone
	NoWrite // likewise

	ZExt
	SExt
	NoAlias
	NoCapture
	ByVal
	GridConstant

	Constant
	ExternallyInitialized
	ThreadLocal
	UnnamedAddr
	Used // named by llvm.used or llvm.compiler.used

	// Pure marks a call that only computes its result.
	Pure = NoRead | NoWrite | WillReturn
)

// Has reports whether all of want are set.
func (a Attr) Has(want Attr) bool { return a&want == want }

// Param holds the attributes of a parameter, an argument or a result.
type Param struct {
	Attrs           Attr
	Align           uint64 // of what a pointer points to; 0 if unknown
	StackAlign      uint64 // of the parameter itself, from alignstack; 0 for the default
	Dereferenceable uint64
	Pointee         Type         // what a ByVal pointer points to, or else the elementtype
	Range           irmeta.Range // of an integer; that of the result of a call is in [Body.Meta] instead
}

// A Property is a string attribute of a global, such as "target-cpu", or an integer flag of a module in decimal.
type Property struct{ Key, Value string }

// Site describes a call, a call to an intrinsic, or inline assembly. Instructions may share one, so it never changes.
type Site struct {
	Type        Type // the function type, as the caller sees it
	Attrs       Attr
	Params      []Param // may be shorter than the arguments
	Result      Param
	Name        string // the full name of an intrinsic, or the text of inline assembly
	Constraints string // of inline assembly
	Metadata    string // an intrinsic's first operand that is a metadata string, such as a rounding mode
	Bound       uint64 // an intrinsic's integer result is below this; 0 if unknown
	Intrinsic   uint16 // the compiler's own number for the intrinsic Name, or 0 to have it looked up
}

// Param returns the attributes of argument i.
func (s *Site) Param(i int) Param { return paramAt(s.Params, i) }

func paramAt(params []Param, i int) Param {
	if i < len(params) {
		return params[i]
	}
	return Param{}
}

// Site returns the description of a call of any kind. The caller must not change it.
func (f *Body) Site(v Value) *Site { return f.sites[f.nodes[v].imm] }

// SetSite gives a call another description.
func (f *Body) SetSite(v Value, site *Site) {
	f.nodes[v].imm = uint64(len(f.sites))
	f.sites = append(f.sites, site)
}

// CallArgs returns the arguments of a call of any kind, without the callee.
func (f *Body) CallArgs(v Value) []Value {
	args := f.Args(v)
	if f.Op(v) == OpCall {
		return args[:len(args)-1]
	}
	return args
}

// Callee returns the function that v calls by name, or nil if v is no such call.
// The function's type may differ from the site's.
func (f *Body) Callee(v Value) *Global {
	if f.Op(v) != OpCall {
		return nil
	}
	target := f.Arg(v, f.NumArgs(v)-1)
	if f.Op(target) != OpGlobal || f.Global(target).kind != Function {
		return nil
	}
	return f.Global(target)
}

// CallAttrs returns the attributes of a call together with those of its callee.
func (f *Body) CallAttrs(v Value) Attr {
	if callee := f.Callee(v); callee != nil {
		return f.Site(v).Attrs | callee.attrs
	}
	return f.Site(v).Attrs
}
