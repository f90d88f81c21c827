package gpu

import (
	"fmt"
)

func (c *cudaContext) load(image []byte) (module handle, err error) {
	log := make([]byte, 16<<10)
	options := []int32{cuJITErrorLogBuffer, cuJITErrorLogBufferSize}
	doing := "loading PTX"
	if isBinary(image) {
		doing = "loading machine code"
	}
	err = c.do(doing, func() cuResult {
		return c.ModuleLoadDataEx(&module, toC(image), uint32(len(options)), options, &jitLog{&log[0], len(log)})
	})
	return module, withLog(err, log)
}

func (c *cudaContext) unload(module handle) error {
	return c.do("unloading a module", func() cuResult { return c.ModuleUnload(module) })
}

func (c *cudaContext) kernel(module handle, name string) (kernel handle, err error) {
	err = c.do("finding "+name, func() cuResult { return c.ModuleGetFunction(&kernel, module, name) })
	return kernel, err
}

// releaseKernel has nothing to do: CUDA's kernels go with their module.
func (c *cudaContext) releaseKernel(handle) error { return nil }

func (c *cudaContext) kernelNames(module handle) (names []string, err error) {
	const doing = "listing the kernels of machine code"
	if c.ModuleEnumerateFunctions == nil {
		return nil, errOldDriver(doing, "12.4")
	}
	err = c.do(doing, func() cuResult {
		var count uint32
		if result := c.ModuleGetFunctionCount(&count, module); result != 0 || count == 0 {
			return result
		}
		kernels := make([]handle, count)
		result := c.ModuleEnumerateFunctions(kernels, count, module)
		for i := 0; i < len(kernels) && result == 0; i++ {
			var name *byte
			if result = c.FuncGetName(&name, kernels[i]); result == 0 {
				names = append(names, stringAt(name))
			}
		}
		return result
	})
	return names, err
}

func (c *cudaContext) parameters(kernel handle) (params []parameter, err error) {
	err = c.do("listing a kernel's parameters", func() cuResult {
		for {
			var offset, size int
			switch result := c.FuncGetParamInfo(kernel, len(params), &offset, &size); result {
			case 0:
				params = append(params, parameter{bitsKind, size})
			case cuErrorInvalidValue: // there are no more
				return 0
			default:
				return result
			}
		}
	})
	return params, err
}

func (c *cudaContext) variable(module handle, name string) (address handle, size int, err error) {
	result := c.current(func() cuResult { return c.ModuleGetGlobal(&address, &size, module, name) })
	if result == cuErrorNotFound {
		return 0, 0, nil
	}
	return address, size, c.check("finding "+name, result)
}

func (c *cudaContext) allowShared(kernel handle, size int) error {
	return c.do(fmt.Sprintf("reserving %d bytes of shared memory", size), func() cuResult {
		return c.FuncSetAttribute(kernel, cuFuncMaxDynamicSharedBytes, int32(size))
	})
}

func (c *cudaContext) usage(kernel handle) (u Usage, err error) {
	get := func(value *int32, attribute int32) cuResult { return c.FuncGetAttribute(value, attribute, kernel) }
	err = c.attributes("asking what a kernel takes", get, map[int32]*int{
		cuFuncRegisters: &u.Registers, cuFuncLocalBytes: &u.Stack, cuFuncSharedBytes: &u.Shared,
		cuFuncMaxThreadsPerBlock: &u.ThreadsPerBlock,
	})
	return u, err
}

func (c *cudaContext) bestConfig(kernel handle, shared int) (Config, error) {
	var grid, block int32
	err := c.do("working out occupancy", func() cuResult { return c.BestBlockSize(&grid, &block, kernel, 0, shared, 0) })
	return Config{Grid: Dim{X: int(grid)}, Block: Dim{X: int(block)}, Shared: shared}, err
}
