package ptxc

import (
	"os"
	"os/exec"
	"path/filepath"

	"github.com/ptxc/ptxc/internal/diag"
)

// FindLibdevice returns the path of NVIDIA's maths library, libdevice.10.bc, in the CUDA toolkit that CUDA_HOME or
// CUDA_PATH names, or else in the one whose ptxas is on the PATH.
func FindLibdevice() (string, error) {
	inToolkit := func(root string) (string, bool) {
		path := filepath.Join(root, "nvvm", "libdevice", "libdevice.10.bc")
		_, err := os.Stat(path)
		return path, root != "" && err == nil
	}
	for _, variable := range [...]string{"CUDA_HOME", "CUDA_PATH"} {
		if path, ok := inToolkit(os.Getenv(variable)); ok {
			return path, nil
		}
	}
	if ptxas, err := exec.LookPath("ptxas"); err == nil {
		resolved, _ := filepath.EvalSymlinks(ptxas)
		for _, program := range [...]string{ptxas, resolved} {
			if path, ok := inToolkit(filepath.Dir(filepath.Dir(program))); ok && program != "" {
				return path, nil
			}
		}
	}
	return "", exported(diag.At(nil, 0,
		"found no nvvm/libdevice/libdevice.10.bc under CUDA_HOME, under CUDA_PATH or beside a ptxas on the PATH").
		WithHint("set CUDA_HOME to the CUDA toolkit, or name the file with -link").
		WithGoHint("set CUDA_HOME to the CUDA toolkit, or give the file to LoadLibrary yourself"))
}
