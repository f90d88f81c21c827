package ptxsim

import (
	"fmt"
	"math"
	"regexp"
	"strings"
)

// systemCall stands in for the functions that the driver gives every module.
func (th *thread) systemCall(name string, site *callSite) {
	arg := func(i int) uint64 {
		if i >= len(site.args) {
			failf("%s needs more arguments", name)
		}
		return th.need(th.stack.read(th.offsetOf(site.args[i]), min(site.args[i].Size, 8)), "an argument")
	}
	var result uint64
	switch name {
	case "malloc":
		result = th.launch.malloc(arg(0))
	case "free":
		th.free(arg(0))
	case "vprintf":
		result = th.printf(th.stringAt(arg(0)), arg(1))
	case "__assertfail":
		failf("the assertion %s fails", th.stringAt(arg(0)))
	default:
		failf("the module does not define %s", name)
	}
	if site.result != nil {
		th.stack.write(th.offsetOf(site.result), min(site.result.Size, 8), value{bits: result})
	}
}

func (m *Module) malloc(size uint64) uint64 {
	const heapSize, heapAlign = 8 << 20, 16
	if size > heapSize {
		return 0
	}
	r := m.newGlobal(heapAlign)
	r.resize(int(size))
	fill(r.state, mapped)
	r.forget(0, int(size))
	return r.base
}

func (th *thread) free(address uint64) {
	if address == 0 {
		return
	}
	l := th.locate(global, address, 1)
	if l.at != 0 {
		failf("%#x did not come from malloc", address)
	}
	l.resize(0)
}

func (th *thread) loadGeneric(address uint64, size int) uint64 {
	l := th.locate(generic, address, size)
	return th.need(l.read(l.at, size), "what is printed")
}

func (th *thread) stringAt(address uint64) string {
	var text []byte
	for ; th.loadGeneric(address, 1) != 0; address++ {
		text = append(text, byte(th.loadGeneric(address, 1)))
	}
	return string(text)
}

var conversion = regexp.MustCompile(`%([-+ #0-9.]*)(h*|l*)([%cdiuoxXpeEfgGs])`)

// printf returns how many arguments it took from the list.
func (th *thread) printf(format string, list uint64) (count uint64) {
	next := func(size uint64) uint64 {
		list = alignUp(list, size) + size
		count++
		return th.loadGeneric(list-size, int(size))
	}
	text := conversion.ReplaceAllStringFunc(format, func(whole string) string {
		parts := conversion.FindStringSubmatch(whole)
		flags, verb, size := "%"+parts[1], parts[3], uint64(4)
		if strings.Contains(parts[2], "l") {
			size = 8
		}
		switch verb {
		case "%":
			return verb
		case "s":
			return fmt.Sprintf(flags+verb, th.stringAt(next(8)))
		case "p":
			return fmt.Sprintf("%#x", next(8))
		case "d", "i":
			return fmt.Sprintf(flags+"d", int64(signExtend(next(size), uint(8*size))))
		case "u":
			return fmt.Sprintf(flags+"d", next(size))
		case "c", "o", "x", "X":
			return fmt.Sprintf(flags+verb, next(size))
		}
		return fmt.Sprintf(flags+verb, math.Float64frombits(next(8)))
	})
	th.launch.Printed = append(th.launch.Printed, text...)
	return count
}
