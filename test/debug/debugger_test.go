package debug

import (
	"debug/dwarf"
	"fmt"
	"slices"
	"testing"

	"github.com/ptxc/ptxc/internal/testkit/ptxsim"
	"github.com/ptxc/ptxc/internal/testkit/randomir"
)

// A view is what a debugger shows at one stop: each number in each variable of each frame, such as "f:12 v.x[1]".
type view map[string][]cell

type debugger struct {
	*tree
	lists []byte
}

// watch launches the kernel "test" in one block, and returns the view at each brkpt of its first thread.
func watch(t *testing.T, ptx []byte, threads int) (views []view) {
	t.Helper()
	const mostViews = 200
	module := must(ptxsim.Load(ptx))
	d := debugger{readTree(module.Section), module.Section(".debug_loc")}
	config := ptxsim.Config{Block: [3]int{threads}, AtBreakpoint: func(thread int, stack []ptxsim.Frame) {
		if thread == 0 && len(views) < mostViews {
			views = append(views, d.look(stack))
		}
	}}
	if err := module.Launch("test", config, &ptxsim.Buffer{Data: make([]byte, randomir.BufferSize)}); err != nil {
		t.Fatal(err)
	}
	return views
}

// look reads the variables in scope. Of a function that calls itself, it takes the innermost call.
func (d debugger) look(stack []ptxsim.Frame) view {
	shown, isSeen := view{}, map[string]bool{}
	for _, frame := range stack {
		var variables []*node
		for _, scope := range slices.Backward(d.all) {
			if !scope.contains(frame.PC) {
				continue
			}
			if variables = append(variables, scope.children...); scope.Tag == dwarf.TagLexDwarfBlock {
				continue
			}
			function := d.name(scope)
			for _, v := range variables {
				if v.isVariable() && !isSeen[function] {
					d.show(shown, frame, v, function)
				}
			}
			variables, isSeen[function] = nil, true
		}
	}
	return shown
}

func (d debugger) show(shown view, frame ptxsim.Frame, v *node, function string) {
	expression := attr[[]byte](v, dwarf.AttrLocation)
	if offset, isList := v.Val(dwarf.AttrLocation).(int64); isList {
		expression = inList(d.lists[offset:], frame.PC)
	}
	t := must(d.Type(attr[dwarf.Offset](v, dwarf.AttrType)))
	name := fmt.Sprintf("%s:%d %s", function, attr[int64](v, dwarf.AttrDeclLine), d.name(v))
	shown.add(name, t, evaluate(frame, expression, attr[int64](v, dwarf.AttrAddrClass), int(t.Size())))
}

// add takes a value apart. It leaves out padding, and pointers, which differ from one build to the next.
func (v view) add(name string, t dwarf.Type, cells []cell) {
	switch t := t.(type) {
	case *dwarf.PtrType:
	case *dwarf.TypedefType:
		v.add(name, t.Type, cells)
	case *dwarf.QualType:
		v.add(name, t.Type, cells)
	case *dwarf.ArrayType:
		for i := range t.Count {
			v.add(fmt.Sprintf("%s[%d]", name, i), t.Type, cells[i*t.Type.Size():])
		}
	case *dwarf.StructType:
		for _, field := range t.Field {
			if field.BitSize == 0 {
				v.add(name+"."+field.Name, field.Type, cells[field.ByteOffset:])
			}
		}
	default:
		v[name] = cells[:t.Size()]
	}
}
