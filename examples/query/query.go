package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/ir"
)

// The table's columns, each of int32.
const (
	region = iota // from 0 to regions-1
	quantity
	price
	columns
)

const regions = 16

var columnNames = [columns]string{"region", "quantity", "price"}

// A query keeps the rows that meet all its conditions, and sums quantity * price over them for each region.
type query []condition

type condition struct {
	column   int
	operator operator
	constant int32
}

type operator struct {
	predicate ir.Pred
	holds     func(x, y int32) bool
}

var operators = map[string]operator{
	"<": {ir.SLT, func(x, y int32) bool { return x < y }},
	">": {ir.SGT, func(x, y int32) bool { return x > y }},
	"=": {ir.EQ, func(x, y int32) bool { return x == y }},
}

// parse reads conditions such as "quantity < 24 and price > 500".
func parse(text string) (query, error) {
	var q query
	for part := range strings.SplitSeq(text, " and ") {
		words := strings.Fields(part)
		if len(words) != 3 {
			return nil, fmt.Errorf("%q is not a column, an operator and a number, with spaces between them", part)
		}
		column := slices.Index(columnNames[:], words[0])
		operator, known := operators[words[1]]
		constant, err := strconv.ParseInt(words[2], 10, 32)
		if column < 0 || !known || err != nil {
			return nil, fmt.Errorf("%q must compare one of %v with a 32-bit integer by <, > or =", part, columnNames)
		}
		q = append(q, condition{column, operator, int32(constant)})
	}
	return q, nil
}

// onCPU runs the query without a GPU, to check the results. A row's entry in kept is 1 if it meets the conditions.
func (q query) onCPU(table [columns][]int32) (kept []byte, sums []int64) {
	kept, sums = make([]byte, len(table[0])), make([]int64, regions)
	for row := range kept {
		fails := func(c condition) bool { return !c.operator.holds(table[c.column][row], c.constant) }
		if !slices.ContainsFunc(q, fails) {
			kept[row] = 1
			sums[table[region][row]] += int64(table[quantity][row]) * int64(table[price][row])
		}
	}
	return kept, sums
}
