; Runs a block of threads on one thread of a CPU. Each is a coroutine, which hands over to the next at a barrier.

%context = type { i64, ptr, ptr, i32, i64, [8192 x i8] } ; ucontext_t: flags, link, stack, its flags and size, the rest

@contexts = internal global [65 x %context] zeroinitializer, align 16
@stacks = internal global [64 x [262144 x i8]] zeroinitializer, align 16
@threads = internal global i32 0
@current = internal global i32 0
@stdout = external global ptr

declare i32 @getcontext(ptr)
declare void @makecontext(ptr, ptr, i32, ...)
declare i32 @swapcontext(ptr, ptr)
declare ptr @calloc(i64, i64)
declare void @free(ptr)
declare i64 @fwrite(ptr, i64, i64, ptr)

define internal void @thread(ptr %kernel, ptr %buffer) {
  call void %kernel(ptr %buffer)
  %tid = load i32, ptr @current
  %next = add i32 %tid, 1
  store i32 %next, ptr @current
  ret void
}

define void @launch(ptr %kernel, i32 %threads, i64 %bufferSize, i64 %resultSize) {
entry:
  %buffer = call ptr @calloc(i64 %bufferSize, i64 1)
  store i32 %threads, ptr @threads
  store i32 0, ptr @current
  br label %prepare
prepare:
  %tid = phi i32 [ 0, %entry ], [ %next, %prepare ]
  %next = add i32 %tid, 1
  %context = getelementptr %context, ptr @contexts, i32 %tid
  %following = getelementptr %context, ptr @contexts, i32 %next
  %stack = getelementptr [262144 x i8], ptr @stacks, i32 %tid
  call i32 @getcontext(ptr %context)
  %linkField = getelementptr %context, ptr %context, i32 0, i32 1
  store ptr %following, ptr %linkField
  %stackField = getelementptr %context, ptr %context, i32 0, i32 2
  store ptr %stack, ptr %stackField
  %sizeField = getelementptr %context, ptr %context, i32 0, i32 4
  store i64 262144, ptr %sizeField
  call void (ptr, ptr, i32, ...) @makecontext(ptr %context, ptr @thread, i32 2, ptr %kernel, ptr %buffer)
  %done = icmp eq i32 %next, %threads
  br i1 %done, label %run, label %prepare
run:
  call i32 @swapcontext(ptr %following, ptr @contexts)
  %stdout = load ptr, ptr @stdout
  call i64 @fwrite(ptr %buffer, i64 1, i64 %resultSize, ptr %stdout)
  call void @free(ptr %buffer)
  ret void
}

define i32 @nvvm.read.ptx.sreg.tid.x() {
  %tid = load i32, ptr @current
  ret i32 %tid
}

define void @nvvm.barrier.cta.sync.aligned.all(i32 %barrier) {
  %tid = load i32, ptr @current
  %threads = load i32, ptr @threads
  %following = add i32 %tid, 1
  %next = urem i32 %following, %threads
  store i32 %next, ptr @current
  %from = getelementptr %context, ptr @contexts, i32 %tid
  %to = getelementptr %context, ptr @contexts, i32 %next
  call i32 @swapcontext(ptr %from, ptr %to)
  ret void
}

; Here the code for local memory and that for the rest both work anywhere, so half of the threads take each.
define i1 @nvvm.isspacep.local(ptr %p) {
  %tid = load i32, ptr @current
  %odd = trunc i32 %tid to i1
  ret i1 %odd
}

; The C library may lack this.
define bfloat @__truncsfbf2(float %x) {
  %bits = bitcast float %x to i32
  %kept = lshr i32 %bits, 16
  %odd = and i32 %kept, 1
  %bias = add i32 %odd, 32767
  %rounded = add i32 %bits, %bias
  %nan = fcmp uno float %x, %x
  %result = select i1 %nan, i32 2143289344, i32 %rounded
  %halves = bitcast i32 %result to <2 x bfloat>
  %upper = extractelement <2 x bfloat> %halves, i32 1
  ret bfloat %upper
}
