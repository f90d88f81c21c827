package ir

import "github.com/ptxc/ptxc/internal/debuginfo"

// A Source is one input of the compiler.
type Source struct {
	Name string
	Text string // empty unless the input is text

	// Locate, if it is not nil, puts a position into words. It serves a module that was built in memory.
	Locate func(Pos) string
}

// Pos is a place in a source's text: the byte offset plus one, so that 0 is no place.
// In a source without text, the Pos of an instruction is its number within its function, from 1,
// or whatever the source's Locate takes.
type Pos uint32

// Loc is a line of the program that the front end compiled. It never changes.
type Loc struct {
	Scope        *Subprogram
	Line, Column uint32
	InlinedAt    *Loc
}

// A Subprogram is a function of the program that the front end compiled, as seen in one file.
type Subprogram struct {
	Name            string // the linkage name, or else the name
	Directory, File string
	// Debug is the lexical block, or the whole subprogram, if debug information was read. Each then has a Subprogram.
	Debug *debuginfo.Node
}

// Pos returns where v was read.
func (f *Body) Pos(v Value) Pos { return f.nodes[v].pos }

// SetPos notes where v was read.
func (f *Body) SetPos(v Value, pos Pos) { f.nodes[v].pos = pos }

// Loc returns the line that v was compiled from, or nil.
func (f *Body) Loc(v Value) *Loc {
	if id := f.nodes[v].loc; id != 0 {
		return f.locs[id-1]
	}
	return nil
}

// Locs returns the lines of all instructions, with repeats. Until [Body.Compact] it may hold others too.
func (f *Body) Locs() []*Loc { return f.locs }

// SetLoc notes the line that v was compiled from.
func (f *Body) SetLoc(v Value, loc *Loc) { f.nodes[v].loc = f.addLoc(loc) }

func (f *Body) addLoc(loc *Loc) uint32 {
	if loc == nil {
		return 0
	}
	if len(f.locs) == 0 || f.locs[len(f.locs)-1] != loc {
		f.locs = append(f.locs, loc)
	}
	return uint32(len(f.locs))
}
