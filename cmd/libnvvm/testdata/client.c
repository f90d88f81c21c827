// Uses the library as C programs do: wrongly, from many threads, and after a fork.
#include <assert.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "nvvm.h"

static const char library[] = "define i32 @twice(i32 %x) { %y = add i32 %x, %x ret i32 %y }";

// holds tells whether the log, or else the PTX, has some text, and has the size that the library gives for it.
static int holds(nvvmProgram program, int log, const char *wanted) {
  size_t size;
  assert((log ? nvvmGetProgramLogSize : nvvmGetCompiledResultSize)(program, &size) == NVVM_SUCCESS);
  char *text = memset(malloc(size + 1), '?', size + 1);
  assert((log ? nvvmGetProgramLog : nvvmGetCompiledResult)(program, text) == NVVM_SUCCESS);
  assert(strlen(text) == size - 1 && text[size] == '?');
  int found = strstr(text, wanted) != NULL;
  free(text);
  return found;
}

// create returns a program that computes twice n.
static nvvmProgram create(int n) {
  char text[200];
  sprintf(text, "declare i32 @twice(i32) define i32 @f() { %%y = call i32 @twice(i32 %d) ret i32 %%y }", n);
  nvvmProgram program;
  assert(nvvmCreateProgram(&program) == NVVM_SUCCESS);
  assert(nvvmAddModuleToProgram(program, text, strlen(text), NULL) == NVVM_SUCCESS);
  assert(nvvmLazyAddModuleToProgram(program, library, strlen(library), "library") == NVVM_SUCCESS);
  memset(text, 0, sizeof text);
  return program;
}

static void *compileMany(void *first) {
  for (int n = (intptr_t)first; n < (intptr_t)first + 50; n++) {
    nvvmProgram program = create(n);
    char doubled[20];
    sprintf(doubled, " %d;", 2 * n);
    assert(nvvmVerifyProgram(program, 0, NULL) == NVVM_SUCCESS);
    assert(nvvmCompileProgram(program, 0, NULL) == NVVM_SUCCESS && holds(program, 0, doubled));
    assert(nvvmDestroyProgram(&program) == NVVM_SUCCESS && !program);
  }
  return NULL;
}

static void checkThreads(void) {
  pthread_t threads[8];
  for (intptr_t i = 0; i < 8; i++) assert(!pthread_create(&threads[i], NULL, compileMany, (void *)(1000 * (i + 1))));
  for (int i = 0; i < 8; i++) assert(!pthread_join(threads[i], NULL));
}

static void checkMisuse(void) {
  nvvmProgram program = create(1), stale = program;
  const char *none[] = {NULL}, *lto[] = {"-gen-lto"};
  assert(nvvmCreateProgram(NULL) == NVVM_ERROR_INVALID_PROGRAM);
  assert(nvvmDestroyProgram(NULL) == NVVM_ERROR_INVALID_PROGRAM);
  assert(nvvmCompileProgram(NULL, 0, NULL) == NVVM_ERROR_INVALID_PROGRAM);
  assert(nvvmAddModuleToProgram(program, NULL, 0, NULL) == NVVM_ERROR_INVALID_INPUT);
  assert(nvvmAddModuleToProgram(program, "", -1, NULL) == NVVM_ERROR_INVALID_INPUT);
  assert(nvvmGetProgramLog(program, NULL) == NVVM_ERROR_INVALID_INPUT);
  assert(nvvmCompileProgram(program, 1, NULL) == NVVM_ERROR_INVALID_OPTION);
  assert(nvvmCompileProgram(program, -1, lto) == NVVM_ERROR_INVALID_OPTION);
  assert(nvvmCompileProgram(program, 1, none) == NVVM_ERROR_INVALID_OPTION);
  assert(nvvmCompileProgram(program, 1, lto) == NVVM_ERROR_INVALID_OPTION && holds(program, 1, "only PTX"));
  assert(nvvmAddModuleToProgram(program, "junk", 4, "bad.ll") == NVVM_SUCCESS);
  assert(nvvmVerifyProgram(program, 0, NULL) == NVVM_ERROR_INVALID_IR);
  assert(nvvmCompileProgram(program, 0, NULL) == NVVM_ERROR_COMPILATION && holds(program, 1, "bad.ll:1:1: error"));
  assert(nvvmDestroyProgram(&program) == NVVM_SUCCESS);
  assert(nvvmDestroyProgram(&stale) == NVVM_ERROR_INVALID_PROGRAM);
  assert(nvvmCreateProgram(&program) == NVVM_SUCCESS);
  assert(nvvmCompileProgram(program, 0, NULL) == NVVM_ERROR_NO_MODULE_IN_PROGRAM);
}

static void checkQueries(void) {
  int v[4];
  assert(nvvmVersion(v, v + 1) == NVVM_SUCCESS && v[0] == 2 && v[1] == 0);
  assert(nvvmIRVersion(NULL, NULL, v + 2, v + 3) == NVVM_SUCCESS && v[2] == 3 && v[3] == 2);
  assert(!strcmp(nvvmGetErrorString(NVVM_ERROR_INVALID_IR), "NVVM_ERROR_INVALID_IR") && nvvmGetErrorString(99));
}

static void checkFork(void) {
  if (fork() == 0) {
    alarm(60);
    nvvmProgram program = create(1);
    assert(nvvmCompileProgram(program, 0, NULL) == NVVM_ERROR_COMPILATION && holds(program, 1, "forked"));
    exit(nvvmDestroyProgram(&program));
  }
  int status;
  assert(wait(&status) > 0 && status == 0);
  compileMany(NULL);
}

int main(void) {
  checkQueries();
  checkMisuse();
  checkThreads();
  checkFork();
}
