// The interface of ptxc's C library. NVIDIA's header of the same name serves equally well.
#ifndef NVVM_H
#define NVVM_H

#include <stddef.h>

#ifndef NVVM_API
#define NVVM_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  NVVM_SUCCESS,
  NVVM_ERROR_OUT_OF_MEMORY,
  NVVM_ERROR_PROGRAM_CREATION_FAILURE,
  NVVM_ERROR_IR_VERSION_MISMATCH,
  NVVM_ERROR_INVALID_INPUT,
  NVVM_ERROR_INVALID_PROGRAM,
  NVVM_ERROR_INVALID_IR,
  NVVM_ERROR_INVALID_OPTION,
  NVVM_ERROR_NO_MODULE_IN_PROGRAM,
  NVVM_ERROR_COMPILATION,
  NVVM_ERROR_CANCELLED
} nvvmResult;

// A program holds modules, and the PTX and the log of its last compilation.
typedef struct _nvvmProgram *nvvmProgram;

NVVM_API const char *nvvmGetErrorString(nvvmResult result);
NVVM_API nvvmResult nvvmVersion(int *major, int *minor);
NVVM_API nvvmResult nvvmIRVersion(int *major, int *minor, int *debugMajor, int *debugMinor);

NVVM_API nvvmResult nvvmCreateProgram(nvvmProgram *program);
NVVM_API nvvmResult nvvmDestroyProgram(nvvmProgram *program);

// These copy the text or bitcode. Of a lazy module, only what the others use is compiled. The name may be null.
NVVM_API nvvmResult nvvmAddModuleToProgram(nvvmProgram program, const char *data, size_t size, const char *name);
NVVM_API nvvmResult nvvmLazyAddModuleToProgram(nvvmProgram program, const char *data, size_t size, const char *name);

NVVM_API nvvmResult nvvmVerifyProgram(nvvmProgram program, int count, const char **options);
NVVM_API nvvmResult nvvmCompileProgram(nvvmProgram program, int count, const char **options);

// The sizes count a final zero byte.
NVVM_API nvvmResult nvvmGetCompiledResultSize(nvvmProgram program, size_t *size);
NVVM_API nvvmResult nvvmGetCompiledResult(nvvmProgram program, char *buffer);
NVVM_API nvvmResult nvvmGetProgramLogSize(nvvmProgram program, size_t *size);
NVVM_API nvvmResult nvvmGetProgramLog(nvvmProgram program, char *buffer);

#ifdef __cplusplus
}
#endif

#endif
