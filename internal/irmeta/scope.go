package irmeta

import "slices"

// A Scope is a set of accesses, such as those through one noalias parameter during one call. Its identity is its
// address, so a pass makes a new one by allocating it and needs no counter that functions would have to share.
// Nothing may depend on the order of those addresses.
type Scope struct {
	Domain *Domain
	Name   string // only for people
}

// A Domain is a family of scopes, such as those of the parameters of one function. Its identity is its address too.
type Domain struct {
	Name string // only for people
}

// MayAlias reports whether the scopes allow two accesses to overlap. Either may be nil. They cannot overlap if, in some
// domain, one is in a scope, and the other has all of its scopes there in NoAlias.
func MayAlias(a, b *Instr) bool {
	return a == nil || b == nil || !excludes(a.NoAlias, b.Scopes) && !excludes(b.NoAlias, a.Scopes)
}

func excludes(noAlias, scopes []*Scope) bool {
	for i, scope := range scopes {
		if hasDomain(scopes[:i], scope.Domain) {
			continue
		}
		escapes := func(s *Scope) bool { return s.Domain == scope.Domain && !slices.Contains(noAlias, s) }
		if !slices.ContainsFunc(scopes[i:], escapes) {
			return true
		}
	}
	return false
}

func hasDomain(scopes []*Scope, domain *Domain) bool {
	return slices.ContainsFunc(scopes, func(s *Scope) bool { return s.Domain == domain })
}

// mergeScopes returns the scopes of both lists, in the domains that both say something about.
func mergeScopes(a, b []*Scope) (merged []*Scope) {
	for _, scope := range slices.Concat(a, b) {
		if hasDomain(a, scope.Domain) && hasDomain(b, scope.Domain) && !slices.Contains(merged, scope) {
			merged = append(merged, scope)
		}
	}
	return merged
}

func intersect(a, b []*Scope) (both []*Scope) {
	for _, scope := range a {
		if slices.Contains(b, scope) {
			both = append(both, scope)
		}
	}
	return both
}

// A Renaming gives a copy of some code scopes of its own. What a scope promises holds within one call, or from one
// execution of its declaration to the next, and so not between two copies. The zero value renames nothing.
type Renaming struct{ fresh map[*Scope]*Scope }

// Add makes the renaming replace each of the scopes with a new one, unless it does so already.
func (r *Renaming) Add(scopes []*Scope) {
	for _, scope := range scopes {
		if r.fresh == nil {
			r.fresh = map[*Scope]*Scope{}
		}
		if r.fresh[scope] == nil {
			r.fresh[scope] = new(*scope)
		}
	}
}

// Apply returns m, which may be nil, with its scopes renamed.
func (r *Renaming) Apply(m *Instr) *Instr {
	if m == nil || r.fresh == nil || len(m.Scopes)+len(m.NoAlias) == 0 {
		return m
	}
	renamed := *m
	renamed.Scopes, renamed.NoAlias = r.rename(m.Scopes), r.rename(m.NoAlias)
	return &renamed
}

func (r *Renaming) rename(scopes []*Scope) []*Scope {
	renamed := slices.Clone(scopes)
	for i, scope := range scopes {
		if fresh := r.fresh[scope]; fresh != nil {
			renamed[i] = fresh
		}
	}
	return renamed
}
