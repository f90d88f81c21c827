package debuginfo

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// An Expression computes a variable, or its address, from the operands of a debug record. It is a list of DWARF's
// operations for a stack machine, each followed by its own operands. An empty one gives the record's one operand.
type Expression []uint64

// The operations that ptxc looks for or writes. Those from 0x1000 are LLVM's own.
const (
	OpAddr          = 0x03
	OpDeref         = 0x06
	OpConstU        = 0x10
	OpConstS        = 0x11
	OpDup           = 0x12
	OpSwap          = 0x16
	OpXDeref        = 0x18
	OpMinus         = 0x1c
	OpPlus          = 0x22
	OpPlusUConst    = 0x23
	OpShl           = 0x24
	OpShr           = 0x25
	OpShra          = 0x26
	OpRegX          = 0x90
	OpBRegX         = 0x92
	OpPiece         = 0x93
	OpObjectAddress = 0x97
	OpFrameAddress  = 0x9c
	OpStackValue    = 0x9f
	OpFragment      = 0x1000 // offset, size: it ends an expression that gives only those bits of the variable
	OpConvert       = 0x1001 // size, encoding
	OpArg           = 0x1005 // n: pushes operand n of the record

	opLiteral0  = 0x30
	numLiterals = 32
)

type operation struct {
	name         string
	code         uint64
	operands     int
	keepsLowBits bool
}

var operations = []operation{
	{"LLVM_fragment", OpFragment, 2, false}, {"deref", OpDeref, 0, false}, {"constu", OpConstU, 1, true},
	{"consts", OpConstS, 1, true}, {"dup", OpDup, 0, true}, {"drop", 0x13, 0, true}, {"over", 0x14, 0, true},
	{"swap", OpSwap, 0, true}, {"rot", 0x17, 0, true}, {"xderef", OpXDeref, 0, false}, {"abs", 0x19, 0, false},
	{"and", 0x1a, 0, true}, {"div", 0x1b, 0, false}, {"minus", OpMinus, 0, true}, {"mod", 0x1d, 0, false},
	{"mul", 0x1e, 0, true}, {"neg", 0x1f, 0, true}, {"not", 0x20, 0, true}, {"or", 0x21, 0, true},
	{"plus", OpPlus, 0, true}, {"plus_uconst", OpPlusUConst, 1, true}, {"shl", OpShl, 0, true},
	{"shr", OpShr, 0, false}, {"shra", OpShra, 0, false}, {"xor", 0x27, 0, true}, {"eq", 0x29, 0, false},
	{"ge", 0x2a, 0, false}, {"gt", 0x2b, 0, false}, {"le", 0x2c, 0, false}, {"lt", 0x2d, 0, false},
	{"ne", 0x2e, 0, false}, {"deref_size", 0x94, 1, false}, {"push_object_address", OpObjectAddress, 0, false},
	{"stack_value", OpStackValue, 0, false}, {"LLVM_convert", OpConvert, 2, false}, {"LLVM_arg", OpArg, 1, false},
	{"LLVM_extract_bits_sext", 0x1006, 2, false}, {"LLVM_extract_bits_zext", 0x1007, 2, false},
}

// KeepsLowBits reports whether an operation only computes, and no bit of its result depends on a higher bit of a value.
func KeepsLowBits(code uint64) bool {
	op, _ := operationOf(code)
	return op.keepsLowBits
}

func operationOf(code uint64) (operation, bool) {
	if n := code - opLiteral0; n < numLiterals {
		return operation{"lit" + strconv.FormatUint(n, 10), code, 0, true}, true
	}
	for i := range operations {
		if operations[i].code == code {
			return operations[i], true
		}
	}
	return operation{}, false
}

// ParseOp reads an operation or an operand as LLVM's text spells it.
func ParseOp(text string) (uint64, bool) {
	name, isOperation := strings.CutPrefix(text, "DW_OP_")
	if !isOperation {
		return encodings.parse(text)
	}
	if digits, isLiteral := strings.CutPrefix(name, "lit"); isLiteral {
		n, err := strconv.ParseUint(digits, 10, 64)
		return opLiteral0 + n, err == nil && n < numLiterals
	}
	if i := slices.IndexFunc(operations, func(op operation) bool { return op.name == name }); i >= 0 {
		return operations[i].code, true
	}
	return 0, false
}

// Check returns an error unless e is a list of known operations, with a fragment only at its end.
func (e Expression) Check() error {
	for len(e) > 0 {
		op, known := operationOf(e[0])
		if !known {
			return fmt.Errorf("an expression has the unknown operation %#x", e[0])
		}
		if len(e) <= op.operands {
			return fmt.Errorf("DW_OP_%s lacks an operand", op.name)
		}
		e = e[1+op.operands:]
		if len(e) > 0 && (op.code == OpFragment || op.code == OpStackValue && e[0] != OpFragment) {
			return fmt.Errorf("DW_OP_%s must end its expression", op.name)
		}
	}
	return nil
}

// Operations yields each operation of a valid expression, with its operands.
func (e Expression) Operations() iter.Seq2[uint64, []uint64] {
	return func(yield func(uint64, []uint64) bool) {
		for rest := e; len(rest) > 0; {
			op, _ := operationOf(rest[0])
			if !yield(op.code, rest[1:1+op.operands]) {
				return
			}
			rest = rest[1+op.operands:]
		}
	}
}

// Fragment returns the end of a valid expression that says which part of the variable it gives, or nil for all of it.
func (e Expression) Fragment() Expression {
	for code, operands := range e.Operations() {
		if code == OpFragment {
			return e[len(e)-len(operands)-1:]
		}
	}
	return nil
}

// String spells a valid expression as LLVM does.
func (e Expression) String() string {
	var parts []string
	for code, operands := range e.Operations() {
		op, _ := operationOf(code)
		parts = append(parts, "DW_OP_"+op.name)
		for _, n := range operands {
			parts = append(parts, strconv.FormatUint(n, 10))
		}
		if code == OpConvert {
			parts[len(parts)-1] = encodings.spell(operands[1])
		}
	}
	return "!DIExpression(" + strings.Join(parts, ", ") + ")"
}

// CheckRecord returns an error unless a debug record in the given scope can say, with an expression over so many
// operands, where a variable is. Any of the nodes may be nil.
func CheckRecord(variable, scope *Node, e Expression, operands int) error {
	switch {
	case variable == nil || variable.Kind != LocalVariable:
		return errors.New("a debug record needs a local variable")
	case scope == nil || scope.Subprogram() != variable.Subprogram():
		return fmt.Errorf("a debug record of %q needs a location in the same subprogram", variable.Text(Name))
	}
	if err := e.Check(); err != nil {
		return err
	}
	size, namesOperands := ^uint64(0), false
	if t := variable.Ref(Type); t != nil && t.SizeInBits() != 0 {
		size = t.SizeInBits()
	}
	for code, n := range e.Operations() {
		switch namesOperands = namesOperands || code == OpArg; {
		case code == OpArg && n[0] >= uint64(operands):
			return fmt.Errorf("a debug record of %q has no operand %d", variable.Text(Name), n[0])
		case code == OpFragment && (n[0] >= size || n[1] > size-n[0]):
			return fmt.Errorf("a fragment lies outside the variable %q", variable.Text(Name))
		}
	}
	if operands > 1 && !namesOperands {
		return fmt.Errorf("a debug record of %q does not use its operands", variable.Text(Name))
	}
	return nil
}
