package llir

import (
	"reflect"
	"strings"

	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	md "github.com/llir/llvm/ir/metadata"
	"github.com/llir/llvm/ir/value"

	"github.com/ptxc/ptxc/internal/intrinsic"
	"github.com/ptxc/ptxc/internal/read/metadata"
	"github.com/ptxc/ptxc/ir"
)

// specialised appends the fields of a node of debug information, and returns its name. llir has a struct for each kind,
// named as LLVM names it, and with fields that are named as LLVM's but for their capitals.
func (c *converter) specialised(node md.MDNode, operands []metadata.Operand) (string, []metadata.Operand) {
	v := reflect.Indirect(reflect.ValueOf(node))
	if v.Kind() != reflect.Struct {
		return "other node", operands
	}
	for field, x := range v.Fields() {
		if !field.IsExported() || field.Anonymous {
			continue
		}
		name := strings.ToLower(field.Name[:1]) + field.Name[1:]
		if field.Name == "SPFlags" {
			name = "spFlags"
		}
		if x.Kind() != reflect.Slice {
			operands = append(operands, c.fieldOperand(name, x))
			continue
		}
		for _, member := range x.Seq2() {
			operands = append(operands, c.fieldOperand("", member))
		}
	}
	if _, isExpression := node.(*md.DIExpression); isExpression {
		operands = operands[1:] // whether it is distinct
	}
	return v.Type().Name(), operands
}

func (c *converter) fieldOperand(name string, x reflect.Value) metadata.Operand {
	number := metadata.Operand{Field: name, Kind: metadata.Int}
	if x.Kind() == reflect.Interface {
		x = x.Elem()
	}
	switch {
	case !x.IsValid(), x.Kind() == reflect.Pointer && x.IsNil(), name == "dwarfAddressSpace" && x.IsZero():
		return metadata.Operand{}
	case x.Kind() == reflect.String:
		return metadata.Operand{Field: name, Kind: metadata.String, Text: x.String()}
	case x.Kind() == reflect.Bool && x.Bool():
		number.Int = 1
	case x.CanInt():
		number.Int = uint64(x.Int())
	case x.CanUint():
		number.Int = x.Uint()
	case x.Kind() != reflect.Bool:
		field, _ := reflect.TypeAssert[md.Field](x)
		return c.operand(name, field)
	}
	return number
}

// debugCall adds the record that a call to llvm.dbg.value or its like stands for.
func (c *converter) debugCall(b ir.Builder, callee intrinsic.ID, call *ll.InstCall) {
	record := metadata.Record{IsAddress: callee == intrinsic.DebugDeclare}
	for _, attachment := range call.Metadata {
		if attachment.Name == "dbg" {
			record.Loc = c.metadata.LocOf(c.node(attachment.Node))
		}
	}
	if len(call.Args) >= 3 {
		record.Values = c.debugValues(call.Args[0])
		record.Variable, record.Expression = c.nodeArgument(call.Args[1]), c.nodeArgument(call.Args[2])
	}
	c.metadata.AddRecord(b, record)
}

// debugValues returns the values that an argument wraps, or none if one of them is not defined on the way here.
func (c *converter) debugValues(arg value.Value) (values []ir.Value) {
	var list []value.Value
	if wrapped, ok := arg.(*md.Value); ok {
		switch x := wrapped.Value.(type) {
		case *md.DIArgList:
			list = x.Fields
		case value.Value:
			list = []value.Value{x}
		}
	}
	for _, from := range list {
		v, known := c.values[from]
		if _, isConstant := from.(constant.Constant); isConstant {
			v = c.value(from)
		} else if !known {
			return nil
		}
		values = append(values, v)
	}
	return values
}
