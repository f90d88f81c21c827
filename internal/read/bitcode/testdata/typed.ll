; What changed in the format since LLVM 3.8, in a spelling that it and LLVM 7 both take.
target triple = "nvptx64-nvidia-cuda"

%list = type { %node*, i32 }
%node = type { %list, float }

@head = addrspace(1) global %node zeroinitializer, align 8
@text = internal constant [3 x i8] c"hi\00"
@first = global i8* getelementptr inbounds ([3 x i8], [3 x i8]* @text, i64 0, i64 1)
@count = global i64 mul (i64 zext (i1 icmp ugt (i8** inttoptr (i64 64 to i8**), i8** @first) to i64), i64 3)
@choice = global i32 select (i1 icmp ult (i8** inttoptr (i64 64 to i8**), i8** @first), i32 1, i32 2)

@second = alias i8*, i8** @first

declare float @external(%list* byval align 8, i8* nocapture readonly, ...) readnone

define void @kernel(%list* byval %arg, %list* %out, i32** %indirect) {
entry:
  %slot = alloca %list, align 8
  %field = getelementptr inbounds %list, %list* %out, i64 0, i32 1
  %loaded = load i32*, i32** %indirect, align 8, !tbaa !3
  br label %loop
exit:
  %a = atomicrmw add i32* %field, i32 %next seq_cst
  %b = atomicrmw volatile max i32* %loaded, i32 %next monotonic
  %c = cmpxchg i32* %field, i32 %a, i32 %b seq_cst monotonic
  %bytes = bitcast %list* %slot to i8*
  %d = call float (%list*, i8*, ...) @external(%list* byval %arg, i8* %bytes, %list* byval %slot)
  %e = call float asm "abs.f32 $0, $1;", "=f,f"(float %d) readnone
  store float %e, float addrspace(1)* getelementptr (%node, %node addrspace(1)* @head, i64 1, i32 1), align 4
  ret void
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %done = icmp eq i32 %next, 8
  br i1 %done, label %exit, label %loop, !llvm.loop !1
}

!nvvm.annotations = !{!0}

!0 = !{void (%list*, %list*, i32**)* @kernel, !"kernel", i32 1, !"maxntidy", i32 4}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.unroll.disable"}
!3 = !{!4, !4, i64 0}
!4 = !{!"any pointer", !5, i64 0}
!5 = !{!"root"}
