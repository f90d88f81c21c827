; ModuleID = 'collatz.82b075b41ad64a10-cgu.0'
source_filename = "collatz.82b075b41ad64a10-cgu.0"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: write)
define ptx_kernel void @collatz(i32 noundef %n, ptr noundef writeonly captures(none) %steps) unnamed_addr #0 {
start:
  %_5 = tail call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %_6 = tail call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %_4 = mul i32 %_5, %_6
  %_7 = tail call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = add i32 %_4, %_7
  %_8 = icmp ult i32 %i, %n
  br i1 %_8, label %bb1, label %bb2

bb2:                                              ; preds = %bb9, %start
  ret void

bb1:                                              ; preds = %start
  %_13 = zext i32 %i to i64
  %_12 = add nuw nsw i64 %_13, 1
  br label %bb6.i

bb6.i:                                            ; preds = %bb1, %bb8
  %_17.sroa.0.04 = phi i32 [ 0, %bb1 ], [ %_21.0, %bb8 ]
  %_10.sroa.6.02 = phi i64 [ %_12, %bb1 ], [ %_10.sroa.6.1, %bb8 ]
  %0 = icmp eq i64 %_10.sroa.6.02, 1
  br i1 %0, label %bb9, label %bb1.i.i.i

bb1.i.i.i:                                        ; preds = %bb6.i
  %_3.i.i.i = and i64 %_10.sroa.6.02, 1
  %1 = icmp eq i64 %_3.i.i.i, 0
  br i1 %1, label %bb3.i.i.i, label %bb4.i.i.i

bb3.i.i.i:                                        ; preds = %bb1.i.i.i
  %_41.i.i.i = lshr exact i64 %_10.sroa.6.02, 1
  br label %bb8

bb4.i.i.i:                                        ; preds = %bb1.i.i.i
  %2 = tail call { i64, i1 } @llvm.umul.with.overflow.i64(i64 %_10.sroa.6.02, i64 3)
  %_11.1.i.i.i = extractvalue { i64, i1 } %2, 1
  %_11.0.i.i.i = extractvalue { i64, i1 } %2, 0
  %_15.1.i.i.i = icmp ne i64 %_11.0.i.i.i, -1
  %_15.0.i.i.i = add i64 %_11.0.i.i.i, 1
  %not._11.1.i.i.i = xor i1 %_11.1.i.i.i, true
  %narrow.i.i.i = and i1 %_15.1.i.i.i, %not._11.1.i.i.i
  br label %bb8

bb8:                                              ; preds = %bb4.i.i.i, %bb3.i.i.i
  %_10.sroa.6.1 = phi i64 [ %_41.i.i.i, %bb3.i.i.i ], [ %_15.0.i.i.i, %bb4.i.i.i ]
  %_10.sroa.0.1 = phi i1 [ true, %bb3.i.i.i ], [ %narrow.i.i.i, %bb4.i.i.i ]
  %_21.0 = add i32 %_17.sroa.0.04, 1
  br i1 %_10.sroa.0.1, label %bb6.i, label %bb9

bb9:                                              ; preds = %bb8, %bb6.i
  %_14 = getelementptr inbounds nuw i32, ptr %steps, i64 %_13
  store i32 %_17.sroa.0.04, ptr %_14, align 4
  br label %bb2
}

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare { i64, i1 } @llvm.umul.with.overflow.i64(i64, i64) #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 2147483647) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() unnamed_addr #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 1, 1025) i32 @llvm.nvvm.read.ptx.sreg.ntid.x() unnamed_addr #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() unnamed_addr #2

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: write) "target-cpu"="sm_75" }
attributes #1 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!0}
!llvm.ident = !{!1}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
