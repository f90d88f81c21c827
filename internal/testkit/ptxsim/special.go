package ptxsim

import "strings"

func always(n int) func(*thread) int { return func(*thread) int { return n } }

func elapsed(th *thread) int { return int(1<<40 - th.launch.steps) }

// specialRegisters describes a GPU with one multiprocessor, and clusters of one block.
var specialRegisters = map[string]func(*thread) int{
	"%laneid":      (*thread).lane,
	"%warpid":      func(th *thread) int { return th.index / warpSize },
	"%lanemask_eq": func(th *thread) int { return 1 << th.lane() },
	"%lanemask_lt": func(th *thread) int { return 1<<th.lane() - 1 },
	"%lanemask_le": func(th *thread) int { return 2<<th.lane() - 1 },
	"%lanemask_ge": func(th *thread) int { return -1 << th.lane() },
	"%lanemask_gt": func(th *thread) int { return -2 << th.lane() },

	"%dynamic_smem_size": func(th *thread) int { return th.launch.Shared },
	"%total_smem_size":   func(th *thread) int { return th.launch.Shared + len(th.launch.shared.data) },

	"%nwarpid": always(64), "%smid": always(0), "%nsmid": always(1), "%gridid": always(1),
	"%cluster_ctarank": always(0), "%cluster_nctarank": always(1), "%is_explicit_cluster": always(0),
	"%clock": elapsed, "%clock64": elapsed, "%globaltimer": elapsed, "%globaltimer_lo": elapsed,
}

// specialVectors have the components x, y and z.
var specialVectors = map[string]func(*thread) [3]int{
	"%tid":            func(th *thread) [3]int { return coordinates(th.index, th.launch.Block) },
	"%ntid":           func(th *thread) [3]int { return th.launch.Block },
	"%ctaid":          func(th *thread) [3]int { return th.launch.block },
	"%nctaid":         func(th *thread) [3]int { return th.launch.Grid },
	"%clusterid":      func(th *thread) [3]int { return th.launch.block },
	"%nclusterid":     func(th *thread) [3]int { return th.launch.Grid },
	"%cluster_ctaid":  func(*thread) [3]int { return [3]int{} },
	"%cluster_nctaid": func(*thread) [3]int { return [3]int{1, 1, 1} },
}

// specialRegister returns the form that reads one.
func specialRegister(name string) *form {
	read := specialRegisters[name]
	prefix, component, _ := strings.Cut(name, ".")
	switch vector, axis := specialVectors[prefix], strings.Index("xyz", component); {
	case vector != nil && len(component) == 1 && axis >= 0:
		read = func(th *thread) int { return vector(th)[axis] }
	case vector != nil && component == "w", strings.HasPrefix(name, "%envreg"), strings.HasPrefix(name, "%pm"):
		read = always(0)
	case read == nil:
		return failing(name + " is not declared, and is no special register that the interpreter knows")
	}
	return acting(func(th *thread, in *instr) { th.set(in, 0, value{bits: uint64(read(th))}) })
}
