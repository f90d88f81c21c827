package main

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

// An intrinsic is what LLVM declares. Types have TableGen's names, such as "v2f16" or "anyptr".
type intrinsic struct {
	name            string
	results, params []string
	immediates      map[int][]int // the values to try, by position
	kernels         []*kernel
}

// A record holds the fields of a TableGen definition that the survey reads.
type record struct {
	Classes                              []string `json:"!superclasses"`
	LLVMName                             string
	RetTypes, ParamTypes, IntrProperties []struct{ Def string }
	ArgNo, Lower, Upper                  int
}

type records map[string]record

func readIntrinsics(headers string) ([]*intrinsic, error) {
	dump, err := exec.Command("llvm-tblgen-22", "--dump-json", "-I", headers, headers+"/llvm/IR/Intrinsics.td").Output()
	if err != nil {
		return nil, fmt.Errorf("llvm-tblgen-22: %w", err)
	}
	var raw map[string]json.RawMessage
	if err := json.Unmarshal(dump, &raw); err != nil {
		return nil, err
	}
	all := records{}
	for name, text := range raw {
		if !strings.HasPrefix(name, "int_nvvm_") && !strings.HasPrefix(name, "anonymous_") {
			continue
		}
		var r record
		if err := json.Unmarshal(text, &r); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		all[name] = r
	}
	var intrinsics []*intrinsic
	for name := range all {
		if strings.HasPrefix(name, "int_") {
			intrinsics = append(intrinsics, all.intrinsic(name))
		}
	}
	slices.SortFunc(intrinsics, func(a, b *intrinsic) int { return strings.Compare(a.name, b.name) })
	return intrinsics, nil
}

func (all records) intrinsic(name string) *intrinsic {
	r := all[name]
	in := &intrinsic{name: r.LLVMName, immediates: map[int][]int{}}
	if in.name == "" {
		in.name = "llvm." + strings.ReplaceAll(name[len("int_"):], "_", ".")
	}
	in.results, in.params = typeNames(r.RetTypes), typeNames(r.ParamTypes)
	for _, p := range r.IntrProperties {
		if p := all[p.Def]; slices.Contains(p.Classes, "ImmArg") {
			in.immediates[p.ArgNo-1] = in.plausible(p.ArgNo - 1)
		}
	}
	for _, p := range r.IntrProperties {
		if p := all[p.Def]; slices.Contains(p.Classes, "Range") && in.immediates[p.ArgNo-1] != nil {
			in.immediates[p.ArgNo-1] = sample(p.Lower, p.Upper-1)
		}
	}
	return in
}

// typeNames gives "same" for a type that must match the first overloaded one.
func typeNames(defs []struct{ Def string }) []string {
	names := make([]string, len(defs))
	for i, t := range defs {
		if names[i] = strings.TrimSuffix(strings.TrimPrefix(t.Def, "llvm_"), "_ty"); names[i] == t.Def {
			names[i] = "same"
		}
	}
	return names
}

// plausible returns values for an immediate whose range LLVM does not state.
func (in *intrinsic) plausible(position int) []int {
	switch {
	case in.params[position] == "i1":
		return []int{0, 1}
	case strings.Contains(in.name, ".L2"): // the size of a cache line
		return []int{128}
	case strings.Contains(in.name, "st.bulk"):
		return []int{0}
	}
	return []int{1}
}

// sample returns all of a short range, and the ends of a long one.
func sample(low, high int) []int {
	if high-low > 4 {
		return []int{low, high}
	}
	var values []int
	for n := low; n <= high; n++ {
		values = append(values, n)
	}
	return values
}
