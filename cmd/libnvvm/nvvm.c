// The entry points. They are in C because a forked child must not enter Go, whose threads stayed in the parent.
// There each program is an empty shell, whose compilation fails with a log that says why.

#include <stdbool.h>
#include <string.h>

#include "_cgo_export.h"

static bool forked;

static const char forkLog[] = "error: ptxc's libnvvm cannot run in a process that was forked after loading it\n"
                              "hint: load it after the fork, or start the process with spawn or exec\n";

#ifdef _WIN32
#define NVVM_API __declspec(dllexport)
#else
#include <pthread.h>

static void noteFork(void) { forked = true; }

__attribute__((constructor)) static void watchForks(void) { pthread_atfork(NULL, NULL, noteFork); }
#endif

#include "nvvm.h"

const char *nvvmGetErrorString(nvvmResult result) {
#define NAME(code) case code: return #code
  switch (result) {
    NAME(NVVM_SUCCESS);
    NAME(NVVM_ERROR_OUT_OF_MEMORY);
    NAME(NVVM_ERROR_PROGRAM_CREATION_FAILURE);
    NAME(NVVM_ERROR_IR_VERSION_MISMATCH);
    NAME(NVVM_ERROR_INVALID_INPUT);
    NAME(NVVM_ERROR_INVALID_PROGRAM);
    NAME(NVVM_ERROR_INVALID_IR);
    NAME(NVVM_ERROR_INVALID_OPTION);
    NAME(NVVM_ERROR_NO_MODULE_IN_PROGRAM);
    NAME(NVVM_ERROR_COMPILATION);
    NAME(NVVM_ERROR_CANCELLED);
  }
  return "an unknown nvvmResult";
}

static void report(int *place, int value) {
  if (place) *place = value;
}

// The versions are those of CUDA 13.0. Callers choose their dialect of IR by them.
nvvmResult nvvmVersion(int *major, int *minor) {
  report(major, 2);
  report(minor, 0);
  return NVVM_SUCCESS;
}

nvvmResult nvvmIRVersion(int *major, int *minor, int *debugMajor, int *debugMinor) {
  report(major, 2);
  report(minor, 0);
  report(debugMajor, 3);
  report(debugMinor, 2);
  return NVVM_SUCCESS;
}

nvvmResult nvvmCreateProgram(nvvmProgram *program) {
  if (!program) return NVVM_ERROR_INVALID_PROGRAM;
  *program = forked ? (nvvmProgram)&forked : (nvvmProgram)ptxcCreate();
  return NVVM_SUCCESS;
}

nvvmResult nvvmDestroyProgram(nvvmProgram *program) {
  if (!program) return NVVM_ERROR_INVALID_PROGRAM;
  uintptr_t handle = (uintptr_t)*program;
  *program = NULL;
  return forked ? NVVM_SUCCESS : ptxcDestroy(handle);
}

static nvvmResult add(nvvmProgram program, const char *data, size_t size, const char *name, bool lazy) {
  return forked ? NVVM_SUCCESS : ptxcAdd((uintptr_t)program, (void *)data, size, (char *)name, lazy);
}

nvvmResult nvvmAddModuleToProgram(nvvmProgram program, const char *data, size_t size, const char *name) {
  return add(program, data, size, name, false);
}

nvvmResult nvvmLazyAddModuleToProgram(nvvmProgram program, const char *data, size_t size, const char *name) {
  return add(program, data, size, name, true);
}

nvvmResult nvvmVerifyProgram(nvvmProgram program, int count, const char **options) {
  return forked ? NVVM_ERROR_COMPILATION : ptxcVerify((uintptr_t)program, count, (char **)options);
}

nvvmResult nvvmCompileProgram(nvvmProgram program, int count, const char **options) {
  return forked ? NVVM_ERROR_COMPILATION : ptxcCompile((uintptr_t)program, count, (char **)options);
}

// get gives the size or the text, whichever has a place, of the log or the PTX.
static nvvmResult get(nvvmProgram program, bool log, size_t *size, char *buffer) {
  if (!size && !buffer) return NVVM_ERROR_INVALID_INPUT;
  if (!forked) return ptxcGet((uintptr_t)program, log, size, buffer);
  const char *text = log ? forkLog : "";
  if (size) *size = strlen(text) + 1;
  if (buffer) strcpy(buffer, text);
  return NVVM_SUCCESS;
}

nvvmResult nvvmGetCompiledResultSize(nvvmProgram program, size_t *size) { return get(program, false, size, NULL); }

nvvmResult nvvmGetCompiledResult(nvvmProgram program, char *buffer) { return get(program, false, NULL, buffer); }

nvvmResult nvvmGetProgramLogSize(nvvmProgram program, size_t *size) { return get(program, true, size, NULL); }

nvvmResult nvvmGetProgramLog(nvvmProgram program, char *buffer) { return get(program, true, NULL, buffer); }
