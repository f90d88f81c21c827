package nvptx

import (
	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
)

// Parts says how registers hold a scalar or a vector: as count values of type part. An integer above 64 bits, or an
// fp128, is held as i64 limbs from the lowest. A vector of 16-bit lanes of even length is held as pairs, a vector of
// bytes whose length is a multiple of four as quads, and any other vector lane by lane. A lane may in turn be wide.
func Parts(t ir.Type) (part ir.Type, count int) { return arch.Parts(t) }

// FitsRegister reports whether one register holds a value of type t: a scalar of at most 64 bits, two 16-bit lanes,
// or four bytes. An integer of an odd width has junk above its top bit there.
func FitsRegister(t ir.Type) bool { return arch.FitsRegister(t) }
