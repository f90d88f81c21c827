package main

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ptxc/ptxc/internal/testkit/ptxsim"
	"github.com/ptxc/ptxc/internal/testkit/trial"
)

// A launch is a LAUNCH line, such as "grid=8,2 block=64 shared=0 tol=1e-4 args=f32[512] u8[9]<4 f32[8]=0 i32:5".
type launch struct {
	config    ptxsim.Config
	tolerance float64 // of floats, as a share of the largest in their buffer
	args      []ptxsim.Arg
	types     []string
}

func (s *settings) judgeLaunch(path, line string) (judge, error) {
	l, err := parseLaunch(line, s.config)
	if err != nil {
		return nil, err
	}
	var reference []byte
	if s.reference != "" {
		reference, err = os.ReadFile(s.reference)
	} else {
		reference, err = s.compile(path, '0')
	}
	if err != nil {
		return nil, err
	}
	want, err := l.run(reference)
	if err != nil {
		return nil, fmt.Errorf("the reference: %w", err)
	}
	return func(ptx []byte) error {
		if bytes.Equal(ptx, reference) {
			return nil
		}
		got, err := l.run(ptx)
		for i := 0; i < len(got) && err == nil; i++ {
			if buffer, ok := got[i].(*ptxsim.Buffer); ok {
				err = l.compare(i, buffer, want[i].(*ptxsim.Buffer))
			}
		}
		return err
	}, nil
}

func parseLaunch(line string, config ptxsim.Config) (*launch, error) {
	l := &launch{config: config, tolerance: 1e-5}
	head, words, _ := strings.Cut(line, "args=")
	var errs []error
	for option := range strings.FieldsSeq(head) {
		name, text, _ := strings.Cut(option, "=")
		places := map[string][]any{
			"grid":   {&l.config.Grid[0], &l.config.Grid[1], &l.config.Grid[2]},
			"block":  {&l.config.Block[0], &l.config.Block[1], &l.config.Block[2]},
			"shared": {&l.config.Shared},
			"tol":    {&l.tolerance},
		}[name]
		_, err := fmt.Sscan(strings.ReplaceAll(text, ",", " ")+" 1 1", places...)
		errs = append(errs, err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for word := range strings.FieldsSeq(words) {
		errs = append(errs, l.addArgument(word, random))
	}
	return l, errors.Join(errs...)
}

var argumentWord = regexp.MustCompile(`^(\w+)(?::(.*)|\[(\d+)\](=0)?(?:<(\d+))?)$`)

func (l *launch) addArgument(word string, random *rand.Rand) (err error) {
	match := argumentWord.FindStringSubmatch(word)
	if match == nil {
		return fmt.Errorf("%q is not an argument", word)
	}
	name, text, isZero := match[1], match[2], match[4] != ""
	length, _ := strconv.Atoi(match[3])
	bound, _ := strconv.ParseUint(match[5], 10, 64)
	var data []byte
	switch l.types = append(l.types, name); {
	case name == "local":
		length, err = strconv.Atoi(text)
		l.args = append(l.args, ptxsim.Local(length))
		return err
	case name == "bytes":
		data, err = hex.DecodeString(text)
	case text != "" && name[0] == 'f':
		var x float64
		x, err = strconv.ParseFloat(text, 64)
		data = appendBits(nil, sizeOf(name), floatBits(sizeOf(name), x))
	case text != "":
		var n int64
		n, err = strconv.ParseInt(text, 0, 64)
		data = appendBits(nil, sizeOf(name), uint64(n))
	default:
		size := sizeOf(name)
		if data = make([]byte, length*size, length*size+8); !isZero {
			fillRandomly(data, name, cmp.Or(bound, math.MaxUint64>>(64-8*size+strings.Count(name, "i"))), random)
		}
		l.args = append(l.args, &ptxsim.Buffer{Data: data})
		return nil
	}
	l.args = append(l.args, ptxsim.Value(data))
	return err
}

// fillRandomly writes floats from 0 to 1, or integers below bound.
func fillRandomly(data []byte, name string, bound uint64, random *rand.Rand) {
	for size, filled := sizeOf(name), data[:0]; len(filled) < len(data); {
		if name[0] == 'f' {
			filled = appendBits(filled, size, floatBits(size, random.Float64()))
		} else {
			filled = appendBits(filled, size, random.Uint64N(bound))
		}
	}
}

func sizeOf(name string) int {
	bits, _ := strconv.Atoi(name[1:])
	return min(max(bits/8, 1), 8)
}

func appendBits(data []byte, size int, bits uint64) []byte {
	return binary.LittleEndian.AppendUint64(data, bits)[:len(data)+size]
}

// A half times halfScale has the same fields as a float, with more bits in each.
const (
	halfScale = 0x1p-112
	halfShift = 13
)

func floatBits(size int, x float64) uint64 {
	switch size {
	case 2:
		return math.Float64bits(x)>>63<<15 | uint64(math.Float32bits(float32(math.Abs(x)*halfScale))>>halfShift)
	case 4:
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

func floatAt(data []byte, size int) float64 {
	switch size {
	case 2:
		bits := uint32(binary.LittleEndian.Uint16(data))
		return float64(math.Float32frombits(bits>>15<<31|bits&math.MaxInt16<<halfShift)) / halfScale
	case 4:
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(data)))
	}
	return math.Float64frombits(binary.LittleEndian.Uint64(data))
}

// run returns the arguments as the kernel leaves them.
func (l *launch) run(ptx []byte) ([]ptxsim.Arg, error) {
	args := slices.Clone(l.args)
	for i, arg := range args {
		if buffer, ok := arg.(*ptxsim.Buffer); ok {
			args[i] = &ptxsim.Buffer{Data: slices.Clone(buffer.Data)}
		}
	}
	return args, trial.Interpreter(ptx, "k", l.config, args...)
}

func (l *launch) compare(i int, got, want *ptxsim.Buffer) error {
	if bytes.Equal(got.Data, want.Data) && bytes.Equal(got.Undefined, want.Undefined) {
		return nil
	}
	size, isFloat, largest := sizeOf(l.types[i]), l.types[i][0] == 'f', 0.0
	for at := 0; at < len(want.Data) && isFloat; at += size {
		if x := math.Abs(floatAt(want.Data[at:], size)); x > largest {
			largest = x
		}
	}
	for at := 0; at < len(want.Data); at += size {
		switch a, b := got.Data[at:at+size], want.Data[at:at+size]; {
		case slices.Max(want.Undefined[at:at+size]) != 0:
		case slices.Max(got.Undefined[at:at+size]) != 0 && !l.config.AllowUndefined:
			return fmt.Errorf("argument %d: [%d] is undefined", i+1, at/size)
		case bytes.Equal(a, b):
		case !isFloat:
			return fmt.Errorf("argument %d: [%d] has the bytes %x, and %x in the reference", i+1, at/size, a, b)
		case !(math.Abs(floatAt(a, size)-floatAt(b, size)) <= l.tolerance*largest):
			return fmt.Errorf("argument %d: [%d] is %v, and %v in the reference", i+1, at/size, floatAt(a, size), floatAt(b, size))
		}
	}
	return nil
}
