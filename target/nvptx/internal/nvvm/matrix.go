package nvvm

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/ir"
)

const (
	sharedOrAny = "<p0=|p3=.shared>"
	anyMemory   = "<p0=|p1=.global|p3=.shared>"
	packedBytes = "b8x16.b6x16_p32|b8x16.b4x16_p64"
	ldmatrix    = "ldmatrix.sync.aligned."
	stmatrix    = "stmatrix.sync.aligned."

	loadsTogether  = loads | ir.Convergent
	storesTogether = accesses | ir.Convergent
)

var byteMatrix = Need{100, 86, blackwell}

// The words are the type of the pointer, the number of matrices and the registers that each fills.
var matrixLoadRows = []row{
	{ldmatrix + "m8n8.x{1|2|4}{|.trans}.b16" + sharedOrAny, "#3 #0 1",
		ldmatrix + "m8n8.x#0#1#2.b16", loadsTogether, Need{75, 65, nil}},
	{ldmatrix + "m8n16.x{1|2|4}.{" + packedBytes + "}" + sharedOrAny, "#3 #0 1",
		ldmatrix + "m8n16.x#0#2.#1", loadsTogether, byteMatrix},
	{ldmatrix + "m16n16.x{1|2}.trans.{b8|" + packedBytes + "}" + sharedOrAny, "#3 #0 2",
		ldmatrix + "m16n16.x#0.trans#2.#1", loadsTogether, byteMatrix},
}

func matrixLoadOperands(words []string, opcode string) (signature, template string) {
	var o operandList
	template = instruction(opcode, o.returns("i32", int(number(words[1], 0)*number(words[2], 0))), o.address("&"+words[0]))
	return o.signature(), template
}

// The words are the type of the pointer and the number of matrices.
var matrixStoreRows = []row{
	{stmatrix + "m8n8.x{1|2|4}{|.trans}.b16" + sharedOrAny, "#3 #0", stmatrix + "m8n8.x#0#1#2.b16", storesTogether, sm90},
	{stmatrix + "m16n8.x{1|2|4}.trans.b8" + sharedOrAny, "#2 #0",
		stmatrix + "m16n8.x#0.trans#1.b8", storesTogether, byteMatrix},
}

func matrixStoreOperands(words []string, opcode string) (signature, template string) {
	var o operandList
	template = instruction(opcode, o.address(words[0]), vector(o.values("i32", int(number(words[1], 0)))))
	return o.signature(), template
}

// A product describes a multiplication D = A*B + C of an m by k and a k by n matrix.
type product struct {
	m, n, k  int
	features []string
}

func parseProduct(shape string, features []string) product {
	m, rest, _ := strings.Cut(shape[1:], "n")
	n, k, _ := strings.Cut(rest, "k")
	return product{int(number(m, 0)), int(number(n, 0)), int(number(k, 0)), features}
}

func (p product) has(feature string) bool { return slices.Contains(p.features, feature) }

// fragment returns the type and number of the registers in which each thread holds its share of one matrix.
func (p product) fragment(matrix, element string) (register string, count int) {
	elements := p.m * p.n
	switch {
	case matrix == "a" && p.has("sparse"):
		elements = p.m * p.k / 2
	case matrix == "a":
		elements = p.m * p.k
	case matrix == "b":
		elements = p.k * p.n
	}
	register, perRegister := p.packing(element)
	switch {
	case p.has("wmma") && element == "f16" && (matrix == "a" || matrix == "b"): // with copies, whatever the shape
		return register, 8
	case p.has("quads"): // the warp works as four groups of eight threads
		return register, elements / perRegister / 8
	}
	return register, elements / perRegister / 32
}

// packing returns the type of the registers that hold an element type, and how many elements fit in one.
func (p product) packing(element string) (register string, count int) {
	switch element {
	case "f32", "f64", "s32":
		return element, 1
	case "tf32":
		return "i32", 1
	case "f16":
		return "f16x2", 2
	case "bf16":
		return "i32", 2
	case "s4", "u4":
		return "i32", 8
	case "b1":
		return "i32", 32
	}
	if p.has("nibbles") {
		return "i32", 8
	}
	return "i32", 4 // narrower floats are padded to a byte
}

// multiplyOperands takes as words the shape, the element types of D, A, B and C, and any features.
func multiplyOperands(words []string, opcode string) (signature, template string) {
	var o operandList
	p := parseProduct(words[0], words[5:])
	operands := []string{o.returns(p.fragment("d", words[1]))}
	for i, matrix := range [...]string{"a", "b", "c"} {
		operands = append(operands, vector(o.values(p.fragment(matrix, words[2+i]))))
	}
	if p.has("sparse") {
		operands = append(operands, o.value("i32"), "?"+o.next("i32:0.."+strconv.Itoa(p.selectors(words[2])-1)))
	}
	if p.has("scaled") {
		for range 2 { // the factors of A and B, each with the byte and the thread that supply them
			operands = append(operands, o.value("i32"), vector(o.values("i16", 2)))
		}
	}
	return o.signature(), instruction(opcode, operands...)
}

// selectors returns the number of ways to choose the threads that supply the metadata of a sparse matrix.
func (p product) selectors(element string) int {
	_, registers := p.fragment("a", element)
	if _, perRegister := p.packing(element); perRegister <= 2 {
		return 8 / registers
	}
	return 4 / registers
}

// fragmentLoadOperands takes as words the shape, the matrix, the element type, the type of the pointer, and
// "stride" if one is given.
func fragmentLoadOperands(words []string, opcode string) (signature, template string) {
	var o operandList
	p := parseProduct(words[0], []string{"wmma"})
	operands := []string{o.returns(p.fragment(words[1], words[2])), o.address("&" + words[3])}
	operands = append(operands, o.values("i32", len(words[4:]))...)
	return o.signature(), instruction(opcode, operands...)
}

// fragmentStoreOperands takes the same words as fragmentLoadOperands.
func fragmentStoreOperands(words []string, opcode string) (signature, template string) {
	var o operandList
	p := parseProduct(words[0], []string{"wmma"})
	operands := []string{o.address(words[3]), vector(o.values(p.fragment(words[1], words[2])))}
	operands = append(operands, o.values("i32", len(words[4:]))...)
	return o.signature(), instruction(opcode, operands...)
}
