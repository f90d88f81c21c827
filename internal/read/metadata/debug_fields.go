package metadata

import (
	"cmp"

	"github.com/ptxc/ptxc/internal/debuginfo"
)

func (c *conversion) fillList(e *entry, operands fields) {
	e.result.Members = make([]*debuginfo.Node, len(operands))
	for i, operand := range operands {
		if operand.Node != nil {
			e.result.Members[i] = c.resultOf(operand.Node, nil)
		}
	}
}

func (c *conversion) fillExpression(e *entry, operands fields) {
	for _, operand := range operands {
		n, ok := operand.Int, operand.Kind == Int
		if operand.Kind == Keyword {
			n, ok = debuginfo.ParseOp(operand.Text)
		}
		if !ok {
			c.refuse(e, "an expression has the unknown operation %s", operand.Text)
			return
		}
		e.result.Ops = append(e.result.Ops, n)
	}
	if err := e.result.Ops.Check(); err != nil {
		c.refuse(e, "%v", err)
	}
}

func (c *conversion) fillFields(e *entry, operands fields) {
	n, schema := e.result, e.result.Kind.Schema()
	var buffer [16]debuginfo.Field
	found := buffer[:0]
	for _, key := range schema.Keys {
		operand := completed(n.Kind, key, operands)
		if operand.isAbsent() {
			continue
		}
		field, ok := c.field(e, key, operand)
		switch form := key.Info().Form; {
		case !ok && form != debuginfo.ConstantForm:
			c.refuse(e, "the %s of %s is not valid", key.Info().Name, describe(n.Kind))
		case ok && (field != debuginfo.Field{Key: key} || form == debuginfo.OptionalForm || form == debuginfo.SignedForm):
			found = append(found, field)
		}
	}
	n.Fields = append(n.Fields, found...)
	for _, key := range schema.Required {
		if _, ok := n.Field(key); !ok && !e.isMalformed {
			c.refuse(e, "%s needs a %s", describe(n.Kind), key.Info().Name)
		}
	}
}

func (o Operand) isAbsent() bool { return o.Kind == Other || o.Kind == Keyword && o.Text == "null" }

// number returns an operand that is a number in any spelling.
func (o Operand) number(key debuginfo.Key) (uint64, bool) {
	if o.Kind == Keyword {
		return debuginfo.ParseNumber(key, o.Text)
	}
	return o.Int, o.Kind == Int
}

// completed returns the operand for a key, with LLVM's defaults, and as LLVM 22 has it.
func completed(kind debuginfo.Kind, key debuginfo.Key, operands fields) Operand {
	operand := operands.get(key.Info().Name)
	orElse := func(otherwise uint64) Operand {
		if n, ok := operand.number(key); ok || operand.isAbsent() {
			return Operand{Kind: Int, Int: cmp.Or(n, otherwise)}
		}
		return operand
	}
	switch {
	case key == debuginfo.SubprogramFlags:
		return Operand{Kind: Int, Int: subprogramFlags(operands)}
	case key == debuginfo.Language:
		return orElse(debuginfo.LanguageC99)
	case key == debuginfo.Tag && kind == debuginfo.BasicType:
		return orElse(debuginfo.TagBaseType)
	case key == debuginfo.Tag && kind == debuginfo.TemplateValueParameter:
		return orElse(debuginfo.TagTemplateValue)
	case key == debuginfo.IsDefined && operand.isAbsent():
		return Operand{Kind: Int, Int: 1}
	case key == debuginfo.ExtraData && operand.Kind == Reference:
		if tag, _ := operands.get("tag").number(debuginfo.Tag); tag != debuginfo.TagPointerToMember {
			return Operand{} // such as a list of constants, which the model has no form for
		}
	}
	return operand
}

// subprogramFlags adds the flags that were fields of their own before LLVM 8. Only a definition has a unit.
func subprogramFlags(operands fields) uint64 {
	flags, _ := operands.get("spFlags").number(debuginfo.SubprogramFlags)
	flags &^= debuginfo.SubprogramDefinition
	if isLocal, _ := operands.get("isLocal").number(debuginfo.IsLocal); isLocal != 0 {
		flags |= debuginfo.SubprogramLocal
	}
	if isOptimized, _ := operands.get("isOptimized").number(debuginfo.IsOptimized); isOptimized != 0 {
		flags |= debuginfo.SubprogramOptimized
	}
	if operands.get("unit").Node != nil {
		flags |= debuginfo.SubprogramDefinition
	}
	return flags
}

// field converts an operand, and reports whether it has the form that the key asks for.
func (c *conversion) field(e *entry, key debuginfo.Key, operand Operand) (field debuginfo.Field, ok bool) {
	field.Key = key
	switch info := key.Info(); {
	case info.Form == debuginfo.TextForm:
		field.Text = operand.Text
		return field, operand.Kind == String
	case operand.Kind == Reference && info.Kinds != 0:
		field.Node = c.resultOf(operand.Node, e)
		return field, true
	case info.Form == debuginfo.ConstantForm:
		field.Number, field.Bits = operand.Int, operand.Bits
		return field, operand.Kind == Int && operand.Bits != 0
	case info.Form == debuginfo.SignedForm:
		if field.Number, ok = operand.number(key); 0 < operand.Bits && operand.Bits < 64 {
			spare := 64 - operand.Bits
			field.Number = uint64(int64(field.Number<<spare) >> spare)
		}
		return field, ok
	default:
		field.Number, ok = operand.number(key)
		return field, ok && info.Max != 0 && field.Number <= info.Max
	}
}
