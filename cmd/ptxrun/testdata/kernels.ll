; add adds %x and the second member of %pair to each value.
define ptx_kernel void @add(ptr addrspace(1) %values, float %x, ptr byval({ i32, i32 }) %pair) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %at = getelementptr [2 x float], ptr addrspace(1) %values, i32 %block, i32 %thread
  %second.at = getelementptr i32, ptr %pair, i32 1
  %second = load i32, ptr %second.at
  %y = sitofp i32 %second to float
  %old = load float, ptr addrspace(1) %at
  %step = fadd float %x, %y
  %new = fadd float %old, %step
  store float %new, ptr addrspace(1) %at
  ret void
}

@format = private addrspace(1) constant [9 x i8] c"got %ld\0A\00"

define ptx_kernel void @print(i64 %n) {
  %arguments = alloca i64
  store i64 %n, ptr %arguments
  call i32 @vprintf(ptr addrspacecast (ptr addrspace(1) @format to ptr), ptr %arguments)
  ret void
}

declare i32 @vprintf(ptr, ptr)
declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
