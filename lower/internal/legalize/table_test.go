package legalize

import "testing"

// Every row must be found, which also shows that the table is sorted.
func TestLookUp(t *testing.T) {
	for i := range table {
		for _, suffix := range []string{"", ".v4i32.p0"} {
			if name := "llvm." + table[i].name + suffix; lookUp(name) != &table[i] {
				t.Errorf("%s does not find its row", name)
			}
		}
	}
	if row := lookUp("llvm.sin.f32"); row != nil {
		t.Errorf("llvm.sin.f32 finds the row of %s", row.name)
	}
}
