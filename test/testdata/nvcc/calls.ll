; ModuleID = 'testdata/nvcc/calls.cu'
source_filename = "testdata/nvcc/calls.cu"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

%struct.Nested = type { %struct.Odd, %struct.Mixed, [5 x float] }
%struct.Odd = type { [3 x i8] }
%struct.Mixed = type { i8, double, i16 }
%struct.Byte = type { i8 }
%struct.Quad = type { i32, i32, i32, i32 }
%struct.Wide = type { i32, i32, i32, i32 }

@__const.ptxc_check.n = private unnamed_addr constant %struct.Nested { %struct.Odd { [3 x i8] c"\01\02\03" }, %struct.Mixed { i8 4, double 5.500000e+00, i16 -6 }, [5 x float] [float 7.000000e+00, float 8.000000e+00, float 9.000000e+00, float 1.000000e+01, float 1.100000e+01] }, align 8

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: read)
define dso_local %struct.Byte @ptxc_byte(ptr noundef readonly byval(%struct.Byte) align 1 captures(none) %0, i8 noundef signext %1, i1 noundef zeroext %2) local_unnamed_addr #0 {
  %4 = load i8, ptr %0, align 1
  %5 = select i1 %2, i8 %4, i8 0
  %6 = add i8 %5, %1
  %7 = insertvalue %struct.Byte poison, i8 %6, 0
  ret %struct.Byte %7
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: read)
define dso_local %struct.Odd @ptxc_odd(i16 noundef signext %0, ptr noundef readonly byval(%struct.Odd) align 1 captures(none) %1) local_unnamed_addr #0 {
  %3 = getelementptr inbounds nuw i8, ptr %1, i64 2
  %4 = load i8, ptr %3, align 1, !tbaa !8
  %5 = trunc i16 %0 to i8
  %6 = load i8, ptr %1, align 1, !tbaa !8
  %7 = insertvalue %struct.Odd poison, i8 %4, 0, 0
  %8 = insertvalue %struct.Odd %7, i8 %5, 0, 1
  %9 = insertvalue %struct.Odd %8, i8 %6, 0, 2
  ret %struct.Odd %9
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: read)
define dso_local %struct.Quad @ptxc_wide(i8 noundef signext %0, ptr noundef readonly byval(%struct.Wide) align 16 captures(none) %1) local_unnamed_addr #0 {
  %3 = getelementptr inbounds nuw i8, ptr %1, i64 12
  %4 = load i32, ptr %3, align 4, !tbaa !9
  %5 = getelementptr inbounds nuw i8, ptr %1, i64 8
  %6 = load i32, ptr %5, align 8, !tbaa !11
  %7 = sext i8 %0 to i32
  %8 = add nsw i32 %6, %7
  %9 = getelementptr inbounds nuw i8, ptr %1, i64 4
  %10 = load i32, ptr %9, align 4, !tbaa !12
  %11 = load i32, ptr %1, align 16, !tbaa !13
  %12 = insertvalue %struct.Quad poison, i32 %4, 0
  %13 = insertvalue %struct.Quad %12, i32 %8, 1
  %14 = insertvalue %struct.Quad %13, i32 %10, 2
  %15 = insertvalue %struct.Quad %14, i32 %11, 3
  ret %struct.Quad %15
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: read)
define dso_local %struct.Mixed @ptxc_mixed(ptr noundef readonly byval(%struct.Mixed) align 8 captures(none) %0, ptr noundef readonly byval(%struct.Nested) align 8 captures(none) %1) local_unnamed_addr #0 {
  %3 = getelementptr inbounds nuw i8, ptr %1, i64 1
  %4 = load i8, ptr %3, align 1, !tbaa !8
  %5 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %6 = load double, ptr %5, align 8, !tbaa !14
  %7 = getelementptr inbounds nuw i8, ptr %1, i64 16
  %8 = load double, ptr %7, align 8, !tbaa !18
  %9 = fadd contract double %6, %8
  %10 = getelementptr inbounds nuw i8, ptr %1, i64 48
  %11 = load float, ptr %10, align 8, !tbaa !21
  %12 = fpext contract float %11 to double
  %13 = fadd contract double %9, %12
  %14 = getelementptr inbounds nuw i8, ptr %0, i64 16
  %15 = load i16, ptr %14, align 8, !tbaa !23
  %16 = getelementptr inbounds nuw i8, ptr %1, i64 24
  %17 = load i16, ptr %16, align 8, !tbaa !24
  %18 = sub i16 %15, %17
  %19 = load i8, ptr %0, align 8, !tbaa !25
  %20 = sext i8 %19 to i16
  %21 = add i16 %18, %20
  %22 = insertvalue %struct.Mixed poison, i8 %4, 0
  %23 = insertvalue %struct.Mixed %22, double %13, 1
  %24 = insertvalue %struct.Mixed %23, i16 %21, 2
  ret %struct.Mixed %24
}

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: readwrite)
define dso_local %struct.Nested @ptxc_nested(ptr noundef byval(%struct.Nested) align 8 captures(none) %0, i32 noundef %1) local_unnamed_addr #1 {
  %3 = getelementptr inbounds nuw i8, ptr %0, i64 8
  %4 = getelementptr inbounds nuw i8, ptr %0, i64 16
  %5 = load double, ptr %4, align 8, !tbaa !18
  %6 = fptrunc contract double %5 to float
  %7 = getelementptr inbounds nuw i8, ptr %0, i64 32
  %8 = sext i32 %1 to i64
  %9 = getelementptr inbounds float, ptr %7, i64 %8
  store float %6, ptr %9, align 4, !tbaa !21
  %10 = load i8, ptr %0, align 8
  %11 = getelementptr inbounds nuw i8, ptr %0, i64 1
  %12 = load i8, ptr %11, align 1
  %13 = getelementptr inbounds nuw i8, ptr %0, i64 2
  %14 = load i8, ptr %13, align 2, !tbaa !8
  %15 = load i8, ptr %3, align 8, !tbaa !8
  %16 = getelementptr inbounds nuw i8, ptr %0, i64 24
  %17 = load i16, ptr %16, align 8, !tbaa !26
  %18 = load float, ptr %7, align 8
  %19 = getelementptr inbounds nuw i8, ptr %0, i64 36
  %20 = load float, ptr %19, align 4
  %21 = getelementptr inbounds nuw i8, ptr %0, i64 40
  %22 = load float, ptr %21, align 8
  %23 = getelementptr inbounds nuw i8, ptr %0, i64 44
  %24 = load float, ptr %23, align 4
  %25 = getelementptr inbounds nuw i8, ptr %0, i64 48
  %26 = load float, ptr %25, align 8, !tbaa !8
  %27 = insertvalue %struct.Nested poison, i8 %10, 0, 0, 0
  %28 = insertvalue %struct.Nested %27, i8 %12, 0, 0, 1
  %29 = insertvalue %struct.Nested %28, i8 %14, 0, 0, 2
  %30 = insertvalue %struct.Nested %29, i8 %15, 1, 0
  %31 = insertvalue %struct.Nested %30, double %5, 1, 1
  %32 = insertvalue %struct.Nested %31, i16 %17, 1, 2
  %33 = insertvalue %struct.Nested %32, float %18, 2, 0
  %34 = insertvalue %struct.Nested %33, float %20, 2, 1
  %35 = insertvalue %struct.Nested %34, float %22, 2, 2
  %36 = insertvalue %struct.Nested %35, float %24, 2, 3
  %37 = insertvalue %struct.Nested %36, float %26, 2, 4
  ret %struct.Nested %37
}

; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #2

; Function Attrs: convergent mustprogress noinline nounwind
define dso_local range(i32 0, 32) i32 @ptxc_check(i32 noundef %0) local_unnamed_addr #3 {
  %2 = alloca %struct.Byte, align 1
  %3 = alloca %struct.Wide, align 16
  %4 = alloca %struct.Mixed, align 8
  %5 = alloca %struct.Nested, align 8
  %6 = alloca %struct.Nested, align 8
  store i8 -100, ptr %2, align 1, !tbaa !27
  %7 = trunc i32 %0 to i8
  %8 = sub i8 0, %7
  %9 = tail call %struct.Byte @nvcc_byte(ptr noundef nonnull byval(%struct.Byte) align 1 %2, i8 noundef signext %8, i1 noundef zeroext true) #5
  %10 = extractvalue %struct.Byte %9, 0
  %11 = trunc i32 %0 to i16
  %12 = mul i16 %11, -2
  %13 = tail call %struct.Odd @nvcc_odd(i16 noundef signext %12, ptr noundef nonnull byval(%struct.Odd) align 1 @__const.ptxc_check.n) #5
  %14 = extractvalue %struct.Odd %13, 0
  %15 = extractvalue [3 x i8] %14, 0
  %16 = extractvalue [3 x i8] %14, 1
  store i32 10, ptr %3, align 16, !tbaa !13
  %17 = getelementptr inbounds nuw i8, ptr %3, i64 4
  store i32 20, ptr %17, align 4, !tbaa !12
  %18 = getelementptr inbounds nuw i8, ptr %3, i64 8
  store i32 30, ptr %18, align 8, !tbaa !11
  %19 = getelementptr inbounds nuw i8, ptr %3, i64 12
  store i32 40, ptr %19, align 4, !tbaa !9
  %20 = tail call %struct.Quad @nvcc_wide(i8 noundef signext %7, ptr noundef nonnull byval(%struct.Wide) align 16 %3) #5
  %21 = extractvalue %struct.Quad %20, 0
  %22 = extractvalue %struct.Quad %20, 1
  %23 = extractvalue %struct.Quad %20, 2
  %24 = extractvalue %struct.Quad %20, 3
  store i8 %7, ptr %4, align 8, !tbaa !25
  %25 = getelementptr inbounds nuw i8, ptr %4, i64 8
  store double 2.500000e-01, ptr %25, align 8, !tbaa !14
  %26 = getelementptr inbounds nuw i8, ptr %4, i64 16
  store i16 300, ptr %26, align 8, !tbaa !23
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 8 dereferenceable(36) %5, ptr noundef nonnull align 8 dereferenceable(36) @__const.ptxc_check.n, i64 36, i1 false), !tbaa.struct !29
  %27 = getelementptr inbounds nuw i8, ptr %5, i64 36
  store float 8.000000e+00, ptr %27, align 4
  %28 = getelementptr inbounds nuw i8, ptr %5, i64 40
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 8 dereferenceable(16) %28, ptr noundef nonnull align 8 dereferenceable(16) getelementptr inbounds nuw (i8, ptr @__const.ptxc_check.n, i64 40), i64 16, i1 false), !tbaa.struct !31
  %29 = tail call %struct.Mixed @nvcc_mixed(ptr noundef nonnull byval(%struct.Mixed) align 8 %4, ptr noundef nonnull byval(%struct.Nested) align 8 %5) #5
  %30 = extractvalue %struct.Mixed %29, 0
  %31 = extractvalue %struct.Mixed %29, 1
  %32 = extractvalue %struct.Mixed %29, 2
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 8 dereferenceable(36) %6, ptr noundef nonnull align 8 dereferenceable(36) @__const.ptxc_check.n, i64 36, i1 false), !tbaa.struct !29
  %33 = getelementptr inbounds nuw i8, ptr %6, i64 36
  store float 8.000000e+00, ptr %33, align 4
  %34 = getelementptr inbounds nuw i8, ptr %6, i64 40
  call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 8 dereferenceable(16) %34, ptr noundef nonnull align 8 dereferenceable(16) getelementptr inbounds nuw (i8, ptr @__const.ptxc_check.n, i64 40), i64 16, i1 false), !tbaa.struct !31
  %35 = tail call %struct.Nested @nvcc_nested(ptr noundef nonnull byval(%struct.Nested) align 8 %6, i32 noundef %0) #5
  %36 = extractvalue %struct.Nested %35, 0
  %37 = extractvalue %struct.Odd %36, 0, 2
  %38 = extractvalue %struct.Nested %35, 1
  %39 = extractvalue %struct.Mixed %38, 2
  %40 = extractvalue %struct.Nested %35, 2
  %41 = extractvalue [5 x float] %40, 0
  %42 = extractvalue [5 x float] %40, 1
  %43 = extractvalue [5 x float] %40, 4
  %44 = icmp eq i8 %10, -101
  %45 = zext i1 %44 to i32
  %46 = icmp eq i8 %15, 3
  %47 = icmp eq i8 %16, -2
  %48 = select i1 %46, i1 %47, i1 false
  %49 = extractvalue [3 x i8] %14, 2
  %50 = icmp eq i8 %49, 1
  %51 = select i1 %48, i1 %50, i1 false
  %52 = select i1 %51, i32 2, i32 0
  %53 = or disjoint i32 %52, %45
  %54 = icmp eq i32 %21, 40
  %55 = icmp eq i32 %22, 31
  %56 = select i1 %54, i1 %55, i1 false
  %57 = icmp eq i32 %23, 20
  %58 = select i1 %56, i1 %57, i1 false
  %59 = icmp eq i32 %24, 10
  %60 = select i1 %58, i1 %59, i1 false
  %61 = select i1 %60, i32 4, i32 0
  %62 = icmp eq i8 %30, 2
  %63 = fcmp contract oeq double %31, 1.675000e+01
  %64 = select i1 %62, i1 %63, i1 false
  %65 = icmp eq i16 %32, 307
  %66 = select i1 %64, i1 %65, i1 false
  %67 = select i1 %66, i32 8, i32 0
  %68 = icmp eq i8 %37, 3
  %69 = icmp eq i16 %39, -6
  %70 = select i1 %68, i1 %69, i1 false
  %71 = fcmp contract oeq float %41, 7.000000e+00
  %72 = select i1 %70, i1 %71, i1 false
  %73 = fcmp contract oeq float %42, 5.500000e+00
  %74 = select i1 %72, i1 %73, i1 false
  %75 = fcmp contract oeq float %43, 1.100000e+01
  %76 = select i1 %74, i1 %75, i1 false
  %77 = select i1 %76, i32 16, i32 0
  %78 = or disjoint i32 %53, %61
  %79 = or disjoint i32 %78, %67
  %80 = or disjoint i32 %79, %77
  ret i32 %80
}

; Function Attrs: convergent nounwind
declare dso_local %struct.Byte @nvcc_byte(ptr noundef byval(%struct.Byte) align 1, i8 noundef signext, i1 noundef zeroext) local_unnamed_addr #4

; Function Attrs: convergent nounwind
declare dso_local %struct.Odd @nvcc_odd(i16 noundef signext, ptr noundef byval(%struct.Odd) align 1) local_unnamed_addr #4

; Function Attrs: convergent nounwind
declare dso_local %struct.Quad @nvcc_wide(i8 noundef signext, ptr noundef byval(%struct.Wide) align 16) local_unnamed_addr #4

; Function Attrs: convergent nounwind
declare dso_local %struct.Mixed @nvcc_mixed(ptr noundef byval(%struct.Mixed) align 8, ptr noundef byval(%struct.Nested) align 8) local_unnamed_addr #4

; Function Attrs: convergent nounwind
declare dso_local %struct.Nested @nvcc_nested(ptr noundef byval(%struct.Nested) align 8, i32 noundef) local_unnamed_addr #4

attributes #0 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: read) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_75" "target-features"="+ptx63,+sm_75" }
attributes #1 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: readwrite) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_75" "target-features"="+ptx63,+sm_75" }
attributes #2 = { mustprogress nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { convergent mustprogress noinline nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_75" "target-features"="+ptx63,+sm_75" }
attributes #4 = { convergent nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_75" "target-features"="+ptx63,+sm_75" }
attributes #5 = { convergent nounwind }

!llvm.module.flags = !{!0, !1, !2}
!llvm.ident = !{!3}
!llvm.errno.tbaa = !{!4}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 4, !"nvvm-reflect-ftz", i32 0}
!2 = !{i32 7, !"frame-pointer", i32 2}
!3 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!4 = !{!5, !5, i64 0}
!5 = !{!"int", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C++ TBAA"}
!8 = !{!6, !6, i64 0}
!9 = !{!10, !5, i64 12}
!10 = !{!"_ZTS4Wide", !5, i64 0, !5, i64 4, !5, i64 8, !5, i64 12}
!11 = !{!10, !5, i64 8}
!12 = !{!10, !5, i64 4}
!13 = !{!10, !5, i64 0}
!14 = !{!15, !16, i64 8}
!15 = !{!"_ZTS5Mixed", !6, i64 0, !16, i64 8, !17, i64 16}
!16 = !{!"double", !6, i64 0}
!17 = !{!"short", !6, i64 0}
!18 = !{!19, !16, i64 16}
!19 = !{!"_ZTS6Nested", !20, i64 0, !15, i64 8, !6, i64 32}
!20 = !{!"_ZTS3Odd", !6, i64 0}
!21 = !{!22, !22, i64 0}
!22 = !{!"float", !6, i64 0}
!23 = !{!15, !17, i64 16}
!24 = !{!19, !17, i64 24}
!25 = !{!15, !6, i64 0}
!26 = !{!17, !17, i64 0}
!27 = !{!28, !6, i64 0}
!28 = !{!"_ZTS4Byte", !6, i64 0}
!29 = !{i64 0, i64 3, !8, i64 8, i64 1, !8, i64 16, i64 8, !30, i64 24, i64 2, !26, i64 32, i64 20, !8}
!30 = !{!16, !16, i64 0}
!31 = !{i64 0, i64 12, !8}
