; The functions of string.h that compilers and language runtimes call. $size stands for size_t.

define ptr @memcpy(ptr %to, ptr %from, $size %n) alwaysinline {
  call void @llvm.memcpy.p0.p0.$size(ptr %to, ptr %from, $size %n, i1 false)
  ret ptr %to
}

define ptr @memmove(ptr %to, ptr %from, $size %n) alwaysinline {
  call void @llvm.memmove.p0.p0.$size(ptr %to, ptr %from, $size %n, i1 false)
  ret ptr %to
}

define ptr @memset(ptr %to, i32 %c, $size %n) alwaysinline {
  %byte = trunc i32 %c to i8
  call void @llvm.memset.p0.$size(ptr %to, i8 %byte, $size %n, i1 false)
  ret ptr %to
}

define i32 @memcmp(ptr %a, ptr %b, $size %n) {
entry:
  br label %test
test:
  %i = phi $size [ 0, %entry ], [ %next, %compare ]
  %ended = icmp eq $size %i, %n
  br i1 %ended, label %done, label %compare
compare:
  %x = call i32 @byte_at(ptr %a, $size %i)
  %y = call i32 @byte_at(ptr %b, $size %i)
  %difference = sub i32 %x, %y
  %next = add nuw $size %i, 1
  %same = icmp eq i32 %x, %y
  br i1 %same, label %test, label %done
done:
  %result = phi i32 [ 0, %test ], [ %difference, %compare ]
  ret i32 %result
}

define i32 @bcmp(ptr %a, ptr %b, $size %n) alwaysinline {
  %result = call i32 @memcmp(ptr %a, ptr %b, $size %n)
  ret i32 %result
}

define i32 @strcmp(ptr %a, ptr %b) alwaysinline {
  %length = call $size @strlen(ptr %a)
  %n = add nuw $size %length, 1
  %result = call i32 @memcmp(ptr %a, ptr %b, $size %n) ; which stops at the first difference, and so at the end of %b
  ret i32 %result
}

define ptr @memchr(ptr %s, i32 %c, $size %n) {
entry:
  %wanted = trunc i32 %c to i8
  br label %test
test:
  %i = phi $size [ 0, %entry ], [ %next, %compare ]
  %ended = icmp eq $size %i, %n
  br i1 %ended, label %done, label %compare
compare:
  %at = getelementptr inbounds i8, ptr %s, $size %i
  %x = load i8, ptr %at
  %next = add nuw $size %i, 1
  %found = icmp eq i8 %x, %wanted
  br i1 %found, label %done, label %test
done:
  %result = phi ptr [ null, %test ], [ %at, %compare ]
  ret ptr %result
}

define $size @strlen(ptr %s) {
entry:
  br label %test
test:
  %i = phi $size [ 0, %entry ], [ %next, %test ]
  %x = call i32 @byte_at(ptr %s, $size %i)
  %next = add nuw $size %i, 1
  %ended = icmp eq i32 %x, 0
  br i1 %ended, label %done, label %test
done:
  ret $size %i
}

define internal i32 @byte_at(ptr %s, $size %i) alwaysinline {
  %at = getelementptr inbounds i8, ptr %s, $size %i
  %byte = load i8, ptr %at
  %wide = zext i8 %byte to i32
  ret i32 %wide
}

declare void @llvm.memcpy.p0.p0.$size(ptr, ptr, $size, i1)
declare void @llvm.memmove.p0.p0.$size(ptr, ptr, $size, i1)
declare void @llvm.memset.p0.$size(ptr, i8, $size, i1)
