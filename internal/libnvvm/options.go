package libnvvm

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc"
)

// An option is one of libNVVM's. Its value is what follows "=".
type option func(opts *ptxc.Options, value string) error

var options = map[string]option{
	"-arch":      setArch,
	"-opt":       upTo(3, func(o *ptxc.Options, n int) { o.Level = choose(n, ptxc.O0, ptxc.O3) }),
	"-g":         bare(func(o *ptxc.Options) { o.Debug = true }),
	"-fma":       upTo(1, func(o *ptxc.Options, n int) { o.Contract = choose(n, ptxc.ContractOff, ptxc.ContractFast) }),
	"-prec-div":  upTo(1, func(o *ptxc.Options, n int) { o.Divide = choose(n, ptxc.TwoULP, ptxc.Exact) }),
	"-prec-sqrt": upTo(1, func(o *ptxc.Options, n int) { o.Sqrt = choose(n, ptxc.Approximate, ptxc.Exact) }),
	"-ftz": upTo(1, func(o *ptxc.Options, n int) {
		o.FloatDenormals = choose(n, ptxc.DenormalsIEEE, ptxc.DenormalsPreserveSign)
		o.Reflect = map[string]int{"__CUDA_FTZ": n}
	}),

	"-generate-line-info": bare(func(*ptxc.Options) {}),           // the IR's lines are always written
	"-jump-table-density": upTo(101, func(*ptxc.Options, int) {}), // a hint
	"-gen-lto": func(*ptxc.Options, string) error {
		return errors.New("LTO IR is a private format of NVIDIA's, and ptxc writes only PTX\n" +
			"hint: turn link-time optimisation off; in Numba, with lto=False")
	},
}

// parseOptions starts from libNVVM's defaults.
func parseOptions(words []string) (ptxc.Options, error) {
	opts := ptxc.Options{
		Level: ptxc.O3, Contract: ptxc.ContractFast, Divide: ptxc.Exact, Sqrt: ptxc.Exact, NativeAtomics: true,
		Reader: ptxc.NativeReader, // the other would read the text a second time
	}
	seen := map[string]bool{}
	for _, word := range words {
		name, value, _ := strings.Cut(word, "=")
		var err error
		if set := options[name]; set == nil {
			err = errors.New("ptxc does not have it")
		} else if seen[name] {
			err = errors.New("it is given twice")
		} else {
			err = set(&opts, value)
		}
		if err != nil {
			return opts, fmt.Errorf("error: %s is an unsupported option: %w", word, err)
		}
		seen[name] = true
	}
	if opts.Level == ptxc.O0 {
		opts.Contract = ptxc.ContractOff // libNVVM counts fusing as an optimisation, whatever -fma says
	}
	return opts, nil
}

func setArch(opts *ptxc.Options, value string) error {
	number, ok := strings.CutPrefix(value, "compute_")
	opts.CPU = "sm_" + number
	if _, err := ptxc.DataLayout(ptxc.Options{CPU: opts.CPU}); !ok || err != nil {
		return errors.New("its value must name a GPU, as compute_90 does")
	}
	return nil
}

// upTo returns an option whose value is a number from 0 to most.
func upTo(most int, set func(*ptxc.Options, int)) option {
	return func(opts *ptxc.Options, value string) error {
		n, err := strconv.Atoi(value)
		if err != nil || n < 0 || n > most {
			return fmt.Errorf("its value must be from 0 to %d", most)
		}
		set(opts, n)
		return nil
	}
}

// choose returns off for 0, and on for any other number.
func choose[T any](n int, off, on T) T {
	if n == 0 {
		return off
	}
	return on
}

// bare returns an option without a value.
func bare(set func(*ptxc.Options)) option {
	return func(opts *ptxc.Options, value string) error {
		if value != "" {
			return errors.New("it takes no value")
		}
		set(opts)
		return nil
	}
}
