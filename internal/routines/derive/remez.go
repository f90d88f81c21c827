package main

import (
	"math/big"
	"slices"

	bm "github.com/ptxc/ptxc/internal/bigmath"
)

// A sample says what a polynomial should be at t, and how much a miss counts there.
type sample struct{ t, want, weight *big.Float }

// remez returns the count coefficients, from the lowest, of the polynomial whose worst weighted error on the samples
// is least, and that error. It is Remez's exchange algorithm.
func remez(samples []sample, count int) (coefficients []*big.Float, worst *big.Float) {
	reference := make([]int, count+1)
	for i := range reference {
		reference[i] = (2*i + 1) * len(samples) / (2*count + 2)
	}
	misses := make([]*big.Float, len(samples))
	for {
		solution := level(samples, reference)
		coefficients = solution[:count]
		for i, s := range samples {
			misses[i] = bm.Mul(bm.Sub(evaluate(coefficients, s.t), s.want), s.weight)
		}
		worst = bm.Abs(slices.MaxFunc(misses, compareSizes))
		if worst.Cmp(bm.Mul(bm.Abs(solution[count]), number(1.01))) < 0 {
			return coefficients, worst
		}
		reference = exchange(misses, solution[count], len(reference))
	}
}

func compareSizes(x, y *big.Float) int { return bm.Abs(x).Cmp(bm.Abs(y)) }

func evaluate(coefficients []*big.Float, t *big.Float) *big.Float {
	sum := number(0)
	for _, c := range slices.Backward(coefficients) {
		sum.Mul(sum, t).Add(sum, c)
	}
	return sum
}

// level returns the coefficients that miss the reference samples equally and on alternate sides, and then that miss.
func level(samples []sample, reference []int) []*big.Float {
	rows := make([][]*big.Float, len(reference))
	for i, index := range reference {
		s := samples[index]
		for k := range len(reference) - 1 {
			rows[i] = append(rows[i], power(s.t, k))
		}
		rows[i] = append(rows[i], bm.Quo(number(float64(1-i%2*2)), s.weight), s.want)
	}
	return solve(rows)
}

// solve is Gauss-Jordan elimination. Each row ends with its right-hand side.
func solve(rows [][]*big.Float) []*big.Float {
	for i := range rows {
		slices.SortFunc(rows[i:], func(x, y []*big.Float) int { return compareSizes(y[i], x[i]) })
		for j, row := range rows {
			if j == i {
				continue
			}
			factor := bm.Quo(row[i], rows[i][i])
			for k := i; k < len(row); k++ {
				row[k] = bm.Sub(row[k], bm.Mul(factor, rows[i][k]))
			}
		}
	}
	solution := make([]*big.Float, len(rows))
	for i, row := range rows {
		solution[i] = bm.Quo(row[len(rows)], row[i])
	}
	return solution
}

// exchange returns count samples whose misses alternate in sign, are no less than the levelled one, and include the worst.
func exchange(misses []*big.Float, levelled *big.Float, count int) []int {
	least := bm.Sub(levelled, bm.Scale(levelled, -100)) // so that rounding drops none of the old reference
	var peaks []int
	for i, miss := range misses {
		switch last := len(peaks) - 1; {
		case compareSizes(miss, least) < 0:
		case last < 0 || miss.Sign() != misses[peaks[last]].Sign():
			peaks = append(peaks, i)
		case compareSizes(miss, misses[peaks[last]]) > 0:
			peaks[last] = i
		}
	}
	for len(peaks) > count {
		if last := len(peaks) - 1; compareSizes(misses[peaks[0]], misses[peaks[last]]) < 0 {
			peaks = peaks[1:]
		} else {
			peaks = peaks[:last]
		}
	}
	return peaks
}
