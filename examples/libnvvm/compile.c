// Compiles a kernel inside a C program, and prints its PTX.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "nvvm.h"

static const char kernel[] =
    "define ptx_kernel void @answer(ptr %out) {\n"
    "  store i32 42, ptr %out\n"
    "  ret void\n"
    "}\n";

int main(void) {
  nvvmProgram program;
  nvvmCreateProgram(&program);
  nvvmAddModuleToProgram(program, kernel, strlen(kernel), "answer.ll");
  const char *options[] = {"-arch=compute_80"};
  int failed = nvvmCompileProgram(program, 1, options) != NVVM_SUCCESS;

  size_t size;
  (failed ? nvvmGetProgramLogSize : nvvmGetCompiledResultSize)(program, &size);
  char *text = malloc(size);
  (failed ? nvvmGetProgramLog : nvvmGetCompiledResult)(program, text);
  fputs(text, failed ? stderr : stdout);

  free(text);
  nvvmDestroyProgram(&program);
  return failed;
}
