target triple = "nvptx64-nvidia-nvcl"

define ptx_kernel void @relay(ptr addrspace(1) align 4 %out, ptr addrspace(3) align 4 %scratch) {
  store volatile i32 42, ptr addrspace(3) %scratch
  %value = load volatile i32, ptr addrspace(3) %scratch
  store i32 %value, ptr addrspace(1) %out
  ret void
}
