package irmeta

import (
	"math/rand/v2"
	"testing"
)

func TestMayAlias(t *testing.T) {
	d, e := new(Domain), new(Domain)
	a, b, other := &Scope{Domain: d}, &Scope{Domain: d}, &Scope{Domain: e}
	for _, test := range []struct {
		name            string
		scopes, noAlias []*Scope
		want            bool
	}{
		{"no scope", nil, []*Scope{a}, true},
		{"the same scope", []*Scope{a}, []*Scope{a}, false},
		{"another scope", []*Scope{a}, []*Scope{b}, true},
		{"one of two in a domain", []*Scope{a, b}, []*Scope{b}, true},
		{"both in a domain", []*Scope{a, b}, []*Scope{b, a}, false},
		{"all of one domain", []*Scope{a, other, b}, []*Scope{other}, false},
	} {
		x, y := &Instr{Scopes: test.scopes}, &Instr{NoAlias: test.noAlias}
		if MayAlias(x, y) != test.want || MayAlias(y, x) != test.want {
			t.Errorf("%s: MayAlias is not %v both ways", test.name, test.want)
		}
	}
}

// A merged access must alias whatever either of its parts does.
func TestMergeClaimsNoMore(t *testing.T) {
	d, e := new(Domain), new(Domain)
	all := []*Scope{{Domain: d}, {Domain: d}, {Domain: e}, {Domain: e}}
	random := rand.New(rand.NewPCG(1, 2))
	some := func() (list []*Scope) {
		for _, scope := range all {
			if random.IntN(2) == 0 {
				list = append(list, scope)
			}
		}
		return list
	}
	access := func() *Instr { return &Instr{Scopes: some(), NoAlias: some()} }
	separated := 0
	for range 2000 {
		a, b, c := access(), access(), access()
		if MayAlias(Merge(a, b), c) {
			continue
		}
		if separated++; MayAlias(a, c) || MayAlias(b, c) {
			t.Fatalf("merging %v and %v separates them from %v", a, b, c)
		}
	}
	if separated == 0 {
		t.Error("merging keeps no scopes")
	}
}

func TestMergeKeepsTheWeakerFact(t *testing.T) {
	a := &Instr{Range: Range{0, 8}, Pointer: Pointer{Align: 16, Dereferenceable: 4, NonNull: true}}
	b := &Instr{Range: Range{0, 9}, Pointer: Pointer{Align: 4, Dereferenceable: 8}}
	if got := Merge(a, b); got.Range.IsKnown() || got.Pointer != (Pointer{Align: 4, Dereferenceable: 4}) {
		t.Errorf("the merged facts are %+v", got)
	}
	if got := Merge(a, nil); got != nil {
		t.Errorf("merging with nothing gives %+v", got)
	}
}

func TestRenamingSeparatesCopies(t *testing.T) {
	scopes := []*Scope{{Domain: new(Domain)}}
	load, store := &Instr{Scopes: scopes}, &Instr{NoAlias: scopes}
	var r Renaming
	r.Add(scopes)
	if MayAlias(r.Apply(load), r.Apply(store)) {
		t.Error("the copy has lost its promise")
	}
	if !MayAlias(r.Apply(load), store) || !MayAlias(load, r.Apply(store)) {
		t.Error("the promise holds between the copy and the original")
	}
}
