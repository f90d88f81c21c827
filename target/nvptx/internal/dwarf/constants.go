package dwarf

import (
	"debug/dwarf"

	"github.com/ptxc/ptxc/ir"
	"github.com/ptxc/ptxc/target/nvptx/internal/arch"
)

// version is the one that ptxas reads. Debuggers take later tags, attributes and operations in it too.
const version = 2

// attrLinkageName is the spelling from before DWARF 4, by which ptxas finds the function of an entry.
const attrLinkageName dwarf.Attr = 0x2007

// A form is a way to encode an attribute.
type form uint8

const (
	formAddr   form = 0x01
	formBlock2 form = 0x03
	formData4  form = 0x06
	formString form = 0x08
	formBlock1 form = 0x0a
	formData1  form = 0x0b
	formFlag   form = 0x0c
	formSData  form = 0x0d
	formUData  form = 0x0f
	formRef4   form = 0x13
)

// An addressClass is NVIDIA's number for a kind of storage.
type addressClass uint8

const (
	noClass      addressClass = 0
	classReg     addressClass = 2
	classGeneric addressClass = 12
)

var addressClasses = map[ir.Space]addressClass{
	arch.Const: 4, arch.Global: 5, arch.Local: 6, arch.Param: 7, arch.Shared: 8, arch.Generic: classGeneric,
}
