package debug

import "debug/dwarf"

// A node is an entry of DWARF with its children.
type node struct {
	*dwarf.Entry
	children []*node
}

// A tree is all the entries of a module.
type tree struct {
	*dwarf.Data
	all      []*node // each after its parent
	byOffset map[dwarf.Offset]*node
}

func readTree(section func(name string) []byte) *tree {
	data := must(dwarf.New(section(".debug_abbrev"), nil, nil, section(".debug_info"), nil, nil, nil, nil))
	tr, open := &tree{Data: data, byOffset: map[dwarf.Offset]*node{}}, []*node{{}}
	for reader := data.Reader(); ; {
		entry := must(reader.Next())
		switch {
		case entry == nil:
			return tr
		case entry.Tag == 0:
			open = open[:len(open)-1]
		default:
			n, parent := &node{Entry: entry}, open[len(open)-1]
			parent.children, tr.all, tr.byOffset[n.Offset] = append(parent.children, n), append(tr.all, n), n
			if n.Children {
				open = append(open, n)
			}
		}
	}
}

// attr returns an attribute of n, or the zero value.
func attr[T any](n *node, name dwarf.Attr) T {
	v, _ := n.Val(name).(T)
	return v
}

// name returns that of n, or of the function that it is a copy of.
func (tr *tree) name(n *node) string {
	if origin := tr.byOffset[attr[dwarf.Offset](n, dwarf.AttrAbstractOrigin)]; origin != nil {
		n = origin
	}
	return attr[string](n, dwarf.AttrName)
}

func (n *node) contains(pc uint64) bool {
	return attr[uint64](n, dwarf.AttrLowpc) <= pc && pc < attr[uint64](n, dwarf.AttrHighpc)
}

func (n *node) isVariable() bool {
	return n.Tag == dwarf.TagVariable || n.Tag == dwarf.TagFormalParameter
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
