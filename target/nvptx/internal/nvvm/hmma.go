package nvvm

// NVIDIA's dialect has wmma on halves under the name hmma. It passes layouts as operands, and pairs of halves as i32.
const (
	hmma       = "hmma.{m16n16k16|m32n8k16|m8n32k16}"
	hmmaLayout = ".sync.aligned.?2(row|col).#0"
)

// The words are the direction, the shape, the matrix, the element type and the type of the pointer.
var hmmaMoveRows = []row{
	{hmma + ".ld.{a|b}" + anyMemory, "load #0 #1 f16 &#3", "wmma.load.#1" + hmmaLayout + "#2.f16", loadsTogether, wmmaHalf},
	{hmma + ".ld.c." + accumulator + anyMemory, "load #0 c #1 &#3",
		"wmma.load.c" + hmmaLayout + "#2.#1", loadsTogether, wmmaHalf},
	{hmma + ".st.c." + accumulator + anyMemory, "store #0 d #1 #3",
		"wmma.store.d" + hmmaLayout + "#2.#1", storesTogether, wmmaHalf},
}

func hmmaMoveOperands(words []string, opcode string) (signature, template string) {
	var o operandList
	register, count := hmmaFragment(words[1], words[2], words[3])
	address, stride := o.address(words[4]), o.value("i32")
	o.next("i32:0..1")
	if words[0] == "load" {
		template = instruction(opcode, o.returns(register, count), address, stride)
	} else {
		template = instruction(opcode, address, vector(o.values(register, count)), stride)
	}
	return o.signature(), template
}

// The words are the shape and the element types of D and C.
var hmmaMultiplyRows = []row{
	{hmma + ".mma." + accumulator + "." + accumulator, "#0 #1 #2",
		wmma + "?0(row.row|row.col|col.row|col.col).#0.#1.#2", cooperates, wmmaHalf},
}

func hmmaMultiplyOperands(words []string, opcode string) (signature, template string) {
	var o operandList
	o.next("i32:0..3")
	o.next("i32:0") // saturation, which NVIDIA has withdrawn
	shape := words[0]
	template = instruction(opcode,
		o.returns(hmmaFragment(shape, "d", words[1])),
		vector(o.values(hmmaFragment(shape, "a", "f16"))),
		vector(o.values(hmmaFragment(shape, "b", "f16"))),
		vector(o.values(hmmaFragment(shape, "c", words[2]))))
	return o.signature(), template
}

func hmmaFragment(shape, matrix, element string) (register string, count int) {
	register, count = parseProduct(shape, []string{"wmma"}).fragment(matrix, element)
	if element == "f16" {
		register = "i32"
	}
	return register, count
}
