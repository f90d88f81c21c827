; Thread t builds the linked list t+1, t, ..., 1 on the device's heap. It then takes the list apart, adding it up,
; stores the sum, and prints it.
%node = type { ptr, i32 }

@format = private addrspace(1) constant [24 x i8] c"list %d adds up to %d.\0A\00"

define ptx_kernel void @lists(ptr addrspace(1) %sums) {
entry:
  %arguments = alloca [2 x i32], align 8
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %allocate

allocate:
  %length = phi i32 [ 0, %entry ], [ %value, %push ]
  %head = phi ptr [ null, %entry ], [ %new, %push ]
  %new = call ptr @malloc(i64 16)
  %failed = icmp eq ptr %new, null
  br i1 %failed, label %give.up, label %push

push:
  %value = add i32 %length, 1
  store ptr %head, ptr %new
  %value.at = getelementptr %node, ptr %new, i32 0, i32 1
  store i32 %value, ptr %value.at
  %more = icmp ule i32 %value, %thread
  br i1 %more, label %allocate, label %pop

pop:
  %current = phi ptr [ %new, %push ], [ %next, %pop ]
  %partial = phi i32 [ 0, %push ], [ %sum, %pop ]
  %contents = load %node, ptr %current
  call void @free(ptr %current)
  %next = extractvalue %node %contents, 0
  %item = extractvalue %node %contents, 1
  %sum = add i32 %partial, %item
  %empty = icmp eq ptr %next, null
  br i1 %empty, label %report, label %pop

report:
  %sum.at = getelementptr i32, ptr addrspace(1) %sums, i32 %thread
  store i32 %sum, ptr addrspace(1) %sum.at
  store i32 %thread, ptr %arguments
  %second = getelementptr i32, ptr %arguments, i32 1
  store i32 %sum, ptr %second
  call i32 @vprintf(ptr addrspacecast (ptr addrspace(1) @format to ptr), ptr %arguments)
  ret void

give.up:
  call void @llvm.trap()
  unreachable
}

declare ptr @malloc(i64)
declare void @free(ptr)
declare i32 @vprintf(ptr, ptr)
declare void @llvm.trap()
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
