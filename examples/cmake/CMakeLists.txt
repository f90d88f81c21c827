# An ordinary CUDA project, which knows nothing of ptxc. docs/clang.md shows how to build it.
cmake_minimum_required(VERSION 3.25)

set(CMAKE_CUDA_ARCHITECTURES 80 90 CACHE STRING "The GPUs to compile for")
project(orbits LANGUAGES CXX CUDA)

# The library's kernel calls a device function in another file.
add_library(collatz STATIC measure.cu orbit.cu)
set_target_properties(collatz PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS ON)
# CMake links device code itself, and expects the objects of clang's older driver.
target_compile_options(collatz PRIVATE $<$<COMPILE_LANG_AND_ID:CUDA,Clang>:--no-offload-new-driver>)

add_executable(orbits main.cu)
target_link_libraries(orbits PRIVATE collatz)
# The program's own kernel is embedded as PTX too.
target_compile_options(orbits PRIVATE $<$<COMPILE_LANG_AND_ID:CUDA,Clang>:--cuda-include-ptx=sm_90>)
