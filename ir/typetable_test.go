package ir

import (
	"sync"
	"testing"
)

func numTypes() int {
	typeTable.Lock()
	defer typeTable.Unlock()
	return len(typeTable.handles)
}

func TestReleasedTypesGo(t *testing.T) {
	before := numTypes()
	var first, second TypeOwner
	array := first.Array(987_001, I8)
	first.Func(Void, []Type{first.Struct(true, array, array)}, false)
	holder := second.Struct(false, array, Double)
	if second.Array(987_001, I8) != array {
		t.Error("two owners have different handles for one type")
	}
	if first.Release(); holder.String() != "{ [987001 x i8], double }" || numTypes() != before+2 {
		t.Errorf("the second owner has %s, and %d types are left", holder, numTypes()-before)
	}
	if second.Release(); numTypes() != before {
		t.Errorf("%d types are left", numTypes()-before)
	}
}

func TestConstructedTypesStay(t *testing.T) {
	var owner TypeOwner
	kept := Struct(false, owner.Array(987_002, I8))
	owner.Struct(false, owner.Array(987_002, I8))
	owner.Release()
	var others sync.WaitGroup
	for range 4 { // they would take any entry that is free
		others.Go(func() {
			for n := range uint64(200) {
				var o TypeOwner
				if got := o.Struct(false, o.Array(987_100+n, I16)).Member(0).Len(); got != int(987_100+n) {
					t.Errorf("an array of %d has the length %d", 987_100+n, got)
				}
				o.Release()
			}
		})
	}
	if others.Wait(); kept.String() != "{ [987002 x i8] }" {
		t.Errorf("the type has become %s", kept)
	}
}
