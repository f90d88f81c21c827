package datalayout

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/internal/limit"
	"github.com/ptxc/ptxc/ir"
)

// Parse reads a layout string. What the string leaves out has LLVM's default.
func Parse(text string) (*Layout, error) {
	l := &Layout{
		text:      text,
		pointers:  []pointerSpec{{0, alignSpec{64, 8, 8}}},
		ints:      []alignSpec{{1, 1, 1}, {8, 1, 1}, {16, 2, 2}, {32, 4, 4}, {64, 4, 8}},
		floats:    []alignSpec{{16, 2, 2}, {32, 4, 4}, {64, 8, 8}, {128, 16, 16}},
		vectors:   []alignSpec{{64, 8, 8}, {128, 16, 16}},
		aggregate: alignSpec{0, 1, 8},
	}
	if text == "" {
		return l, nil
	}
	for item := range strings.SplitSeq(text, "-") {
		if err := l.parseItem(item); err != nil {
			return nil, fmt.Errorf("bad data layout item %q: %w", item, err)
		}
	}
	return l, nil
}

func (l *Layout) parseItem(item string) error {
	if item == "" {
		return errors.New("it is empty")
	}
	switch letter, rest := item[0], item[1:]; {
	case item == "e" || item == "E":
		l.bigEndian = item == "E"
		return nil
	case letter == 'p':
		return l.parsePointer(rest)
	case letter == 'i':
		return parseAlign(&l.ints, rest)
	case letter == 'f':
		return parseAlign(&l.floats, rest)
	case letter == 'v' && rest != "e":
		return parseAlign(&l.vectors, rest)
	case letter == 'a':
		return l.parseAggregate(rest)
	case letter == 'm' && len(rest) == 2 && rest[0] == ':', item == "ve":
		return nil

	// The rest say nothing about sizes here: native widths, the stack, and default address spaces.
	case strings.HasPrefix(item, "ni:"):
		return checkNumbers(item[3:])
	case strings.HasPrefix(item, "Fi"), strings.HasPrefix(item, "Fn"):
		return checkNumbers(item[2:])
	case letter == 's':
		return checkNumbers("0" + rest)
	case strings.IndexByte("nSPAG", letter) >= 0:
		return checkNumbers(rest)
	}
	return errors.New("no such item exists")
}

func checkNumbers(text string) error {
	_, err := numbers(text, 1, len(text))
	return err
}

// numbers reads from least to most numbers that colons separate.
func numbers(text string, least, most int) ([]uint64, error) {
	var found []uint64
	for field := range strings.SplitSeq(text, ":") {
		n, err := strconv.ParseUint(field, 10, 24)
		if err != nil {
			return nil, fmt.Errorf("%q is not a number below 2^24", field)
		}
		found = append(found, n)
	}
	if len(found) < least || len(found) > most {
		return nil, fmt.Errorf("it needs %d to %d numbers", least, most)
	}
	return found, nil
}

// newSpec takes a width, an alignment and perhaps a preferred one, all in bits.
func newSpec(n []uint64) (alignSpec, error) {
	abi, preferred := n[1], n[min(2, len(n)-1)]
	for _, align := range [...]uint64{abi, preferred} {
		if align < 8 || align&(align-1) != 0 {
			return alignSpec{}, errors.New("an alignment must be a power of two, and at least 8 bits")
		}
	}
	switch {
	case n[0] == 0:
		return alignSpec{}, errors.New("the width must not be zero")
	case preferred < abi:
		return alignSpec{}, errors.New("the preferred alignment is less than the required one")
	}
	return alignSpec{n[0], abi / 8, preferred / 8}, nil
}

func parseAlign(specs *[]alignSpec, text string) error {
	n, err := numbers(text, 2, 3)
	if err != nil {
		return err
	}
	spec, err := newSpec(n)
	if err != nil {
		return err
	}
	i, found := slices.BinarySearchFunc(*specs, spec, func(a, b alignSpec) int { return cmp.Compare(a.bits, b.bits) })
	if found {
		(*specs)[i] = spec
	} else {
		*specs = slices.Insert(*specs, i, spec)
	}
	return nil
}

func (l *Layout) parseAggregate(text string) error {
	n, err := numbers("0"+text, 2, 3)
	if err != nil {
		return err
	}
	for i := range n { // here zero is allowed, and means one byte
		n[i] = cmp.Or(n[i], 8)
	}
	l.aggregate, err = newSpec(n)
	return err
}

func (l *Layout) parsePointer(text string) error {
	n, err := numbers("0"+strings.TrimLeft(text, "ue"), 3, 5)
	if err != nil {
		return err
	}
	spec, err := newSpec(n[1:])
	if err != nil {
		return err
	}
	if spec.bits > limit.IntBits { // an integer must be able to hold one
		return fmt.Errorf("a pointer is wider than the limit of %d bits", limit.IntBits)
	}
	entry := pointerSpec{ir.Space(n[0]), spec}
	if i := slices.IndexFunc(l.pointers, func(p pointerSpec) bool { return p.space == entry.space }); i >= 0 {
		l.pointers[i] = entry
	} else {
		l.pointers = append(l.pointers, entry)
	}
	return nil
}
