package debuginfo

import (
	"slices"
	"strconv"
	"strings"
)

// Spell returns n as the text of LLVM 22. ref spells a reference to another node, and quote a string.
func (n *Node) Spell(ref func(*Node) string, quote func(string) string) string {
	var parts []string
	switch n.Kind {
	case Expr:
		return n.Ops.String()
	case List:
		for _, member := range n.Members {
			parts = append(parts, ref(member))
		}
		return "!{" + strings.Join(parts, ", ") + "}"
	}
	schema := n.Kind.Schema()
	for _, key := range schema.Keys {
		if field, ok := n.Field(key); ok || slices.Contains(schema.Spelled, key) {
			parts = append(parts, keys[key].Name+": "+n.spellField(key, field, ref, quote))
		}
	}
	text := "!" + schema.Name + "(" + strings.Join(parts, ", ") + ")"
	if n.IsDefinition() || n.Kind == CompileUnit || n.Kind == LexicalBlock || n.Kind == GlobalVariable {
		return "distinct " + text // two of these that read the same are still two
	}
	return text
}

func (n *Node) spellField(key Key, field Field, ref func(*Node) string, quote func(string) string) string {
	switch form := keys[key].Form; {
	case form == TextForm:
		return quote(field.Text)
	case field.Bits != 0:
		return "i" + strconv.Itoa(int(field.Bits)) + " " + strconv.FormatUint(field.Number, 10)
	case field.Node != nil || form >= ConstantForm:
		return ref(field.Node)
	case form == SignedForm && n.Number(IsUnsigned) == 0:
		return strconv.FormatInt(int64(field.Number), 10)
	}
	return vocabularyOf(key).spell(field.Number)
}
