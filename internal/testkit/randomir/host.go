package randomir

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ptxc/ptxc/internal/testkit/child"
)

// Interpreter is the program that RunOnCPU needs.
const Interpreter = "lli-22"

//go:embed host.ll
var host string

// RunOnCPU runs programs in one process of the Interpreter, and returns their results. A program may also be one that
// has been lowered.
func RunOnCPU(ctx context.Context, programs ...Program) ([][]byte, error) {
	dir, err := os.MkdirTemp("", "randomir")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	args := []string{"-O0", "-mcpu=generic", "-mattr=-sse3"}
	var declarations, calls strings.Builder
	for i, p := range programs {
		path := filepath.Join(dir, fmt.Sprint(i, ".ll"))
		if err := os.WriteFile(path, []byte(forCPU(p.IR, fmt.Sprint("@test", i))), 0o666); err != nil {
			return nil, err
		}
		args = append(args, "-extra-module="+path)
		fmt.Fprintf(&declarations, "declare void @test%d(ptr)\n", i)
		fmt.Fprintf(&calls, "call void @launch(ptr @test%d, i32 %d, i64 %d, i64 %d)\n", i, p.Threads, BufferSize, ResultSize)
	}
	var problems bytes.Buffer
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cmd := child.Command(ctx, Interpreter, append(args, "-")...)
	cmd.Stdin = strings.NewReader(fmt.Sprintf("%s%sdefine i32 @main() {\n%sret i32 0\n}\n", host, &declarations, &calls))
	cmd.Stderr = &problems
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", Interpreter, err, &problems)
	}
	return slices.Collect(slices.Chunk(output, ResultSize)), nil
}

var (
	gpuLines = regexp.MustCompile(`(?m)^(target|declare .*@llvm\.).*`)
	gpuCalls = regexp.MustCompile(`call ([^@\n]*)@llvm\.(nvvm\.[\w.]+)\(`)
)

// forCPU renames the kernel, and turns calls of NVVM intrinsics into calls of their models in host.ll.
func forCPU(code, kernel string) string {
	code = gpuCalls.ReplaceAllString(gpuLines.ReplaceAllString(code, ""), "call $1@$2(")
	code = strings.NewReplacer("ptx_kernel ", "", "@test(", kernel+"(", "@data", kernel+".data", " @f", " "+kernel+".f").Replace(code)
	for line := range strings.Lines(host) {
		if header, isModel := strings.CutPrefix(line, "define "); isModel && strings.Contains(header, "@nvvm.") {
			code += "declare " + strings.TrimSuffix(header, "{\n") + "\n"
		}
	}
	return code
}
