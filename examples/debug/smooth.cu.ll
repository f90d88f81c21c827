; ModuleID = 'smooth.cu'
source_filename = "smooth.cu"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

%struct.__cuda_builtin_threadIdx_t = type { i8 }
%struct.Window = type { i32, float }

@weights = dso_local addrspace(4) externally_initialized constant [3 x i32] [i32 1, i32 2, i32 1], align 4, !dbg !0
@bias = dso_local addrspace(1) externally_initialized global i32 100, align 4, !dbg !40
@_ZZ6smoothE4tile = internal addrspace(3) global [8 x i32] undef, align 4, !dbg !43
@threadIdx = extern_weak dso_local addrspace(1) global %struct.__cuda_builtin_threadIdx_t, align 1
@llvm.compiler.used = appending global [2 x ptr] [ptr addrspacecast (ptr addrspace(4) @weights to ptr), ptr addrspacecast (ptr addrspace(1) @bias to ptr)], section "llvm.metadata"

; Function Attrs: convergent mustprogress noinline nounwind optnone
define dso_local noundef float @_Z5blend6WindowPKi(ptr noundef byval(%struct.Window) align 4 %0, ptr noundef %1) #0 !dbg !65 {
  %3 = alloca ptr, align 8
  %4 = alloca [3 x i32], align 4
  %5 = alloca i32, align 4
  %6 = alloca i32, align 4
    #dbg_declare(ptr %0, !72, !DIExpression(), !73)
  store ptr %1, ptr %3, align 8
    #dbg_declare(ptr %3, !74, !DIExpression(), !75)
    #dbg_declare(ptr %4, !76, !DIExpression(), !77)
    #dbg_declare(ptr %5, !78, !DIExpression(), !80)
  store i32 0, ptr %5, align 4, !dbg !80
  br label %7, !dbg !81

7:                                                ; preds = %29, %2
  %8 = load i32, ptr %5, align 4, !dbg !82
  %9 = icmp slt i32 %8, 3, !dbg !84
  br i1 %9, label %10, label %32, !dbg !85

10:                                               ; preds = %7
  %11 = load i32, ptr %5, align 4, !dbg !86
  %12 = sext i32 %11 to i64, !dbg !87
  %13 = getelementptr inbounds [3 x i32], ptr addrspacecast (ptr addrspace(4) @weights to ptr), i64 0, i64 %12, !dbg !87
  %14 = load i32, ptr %13, align 4, !dbg !87
  %15 = load ptr, ptr %3, align 8, !dbg !88
  %16 = getelementptr inbounds nuw %struct.Window, ptr %0, i32 0, i32 0, !dbg !89
  %17 = load i32, ptr %16, align 4, !dbg !89
  %18 = load i32, ptr %5, align 4, !dbg !90
  %19 = add nsw i32 %17, %18, !dbg !91
  %20 = add nsw i32 %19, 7, !dbg !92
  %21 = srem i32 %20, 8, !dbg !93
  %22 = sext i32 %21 to i64, !dbg !88
  %23 = getelementptr inbounds i32, ptr %15, i64 %22, !dbg !88
  %24 = load i32, ptr %23, align 4, !dbg !88
  %25 = mul nsw i32 %14, %24, !dbg !94
  %26 = load i32, ptr %5, align 4, !dbg !95
  %27 = sext i32 %26 to i64, !dbg !96
  %28 = getelementptr inbounds [3 x i32], ptr %4, i64 0, i64 %27, !dbg !96
  store i32 %25, ptr %28, align 4, !dbg !97
  br label %29, !dbg !96

29:                                               ; preds = %10
  %30 = load i32, ptr %5, align 4, !dbg !98
  %31 = add nsw i32 %30, 1, !dbg !98
  store i32 %31, ptr %5, align 4, !dbg !98
  br label %7, !dbg !99, !llvm.loop !100

32:                                               ; preds = %7
    #dbg_declare(ptr %6, !103, !DIExpression(), !104)
  %33 = getelementptr inbounds [3 x i32], ptr %4, i64 0, i64 0, !dbg !105
  %34 = load i32, ptr %33, align 4, !dbg !105
  %35 = getelementptr inbounds [3 x i32], ptr %4, i64 0, i64 1, !dbg !106
  %36 = load i32, ptr %35, align 4, !dbg !106
  %37 = add nsw i32 %34, %36, !dbg !107
  %38 = getelementptr inbounds [3 x i32], ptr %4, i64 0, i64 2, !dbg !108
  %39 = load i32, ptr %38, align 4, !dbg !108
  %40 = add nsw i32 %37, %39, !dbg !109
  store i32 %40, ptr %6, align 4, !dbg !104
  %41 = getelementptr inbounds nuw %struct.Window, ptr %0, i32 0, i32 1, !dbg !110
  %42 = load float, ptr %41, align 4, !dbg !110
  %43 = load i32, ptr %6, align 4, !dbg !111
  %44 = sitofp i32 %43 to float, !dbg !111
  %45 = fmul contract float %42, %44, !dbg !112
  %46 = load i32, ptr addrspacecast (ptr addrspace(1) @bias to ptr), align 4, !dbg !113
  %47 = sitofp i32 %46 to float, !dbg !113
  %48 = fadd contract float %45, %47, !dbg !114
  ret float %48, !dbg !115
}

; Function Attrs: convergent mustprogress noinline norecurse nounwind optnone
define dso_local ptx_kernel void @smooth(float noundef %0, ptr noundef %1, ptr noundef %2) #1 !dbg !45 {
  %4 = alloca float, align 4
  %5 = alloca ptr, align 8
  %6 = alloca ptr, align 8
  %7 = alloca i32, align 4
  %8 = alloca %struct.Window, align 4
  %9 = alloca %struct.Window, align 4
  store float %0, ptr %4, align 4
    #dbg_declare(ptr %4, !116, !DIExpression(), !117)
  store ptr %1, ptr %5, align 8
    #dbg_declare(ptr %5, !118, !DIExpression(), !119)
  store ptr %2, ptr %6, align 8
    #dbg_declare(ptr %6, !120, !DIExpression(), !121)
    #dbg_declare(ptr %7, !122, !DIExpression(), !123)
  %10 = call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x(), !dbg !124
  store i32 %10, ptr %7, align 4, !dbg !123
  %11 = load ptr, ptr %5, align 8, !dbg !127
  %12 = load i32, ptr %7, align 4, !dbg !128
  %13 = sext i32 %12 to i64, !dbg !127
  %14 = getelementptr inbounds i32, ptr %11, i64 %13, !dbg !127
  %15 = load i32, ptr %14, align 4, !dbg !127
  %16 = mul nsw i32 %15, 10, !dbg !129
  %17 = load i32, ptr %7, align 4, !dbg !130
  %18 = sext i32 %17 to i64, !dbg !131
  %19 = getelementptr inbounds [8 x i32], ptr addrspacecast (ptr addrspace(3) @_ZZ6smoothE4tile to ptr), i64 0, i64 %18, !dbg !131
  store i32 %16, ptr %19, align 4, !dbg !132
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0), !dbg !133
    #dbg_declare(ptr %8, !134, !DIExpression(), !135)
  %20 = getelementptr inbounds nuw %struct.Window, ptr %8, i32 0, i32 0, !dbg !136
  %21 = load i32, ptr %7, align 4, !dbg !137
  store i32 %21, ptr %20, align 4, !dbg !136
  %22 = getelementptr inbounds nuw %struct.Window, ptr %8, i32 0, i32 1, !dbg !136
  %23 = load float, ptr %4, align 4, !dbg !138
  store float %23, ptr %22, align 4, !dbg !136
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %9, ptr align 4 %8, i64 8, i1 false), !dbg !139
  %24 = call contract noundef float @_Z5blend6WindowPKi(ptr noundef byval(%struct.Window) align 4 %9, ptr noundef addrspacecast (ptr addrspace(3) @_ZZ6smoothE4tile to ptr)) #5, !dbg !140
  %25 = load ptr, ptr %6, align 8, !dbg !141
  %26 = load i32, ptr %7, align 4, !dbg !142
  %27 = sext i32 %26 to i64, !dbg !141
  %28 = getelementptr inbounds float, ptr %25, i64 %27, !dbg !141
  store float %24, ptr %28, align 4, !dbg !143
  ret void, !dbg !144
}

; Function Attrs: convergent nocallback nounwind
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32) #2

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #3

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() #4

attributes #0 = { convergent mustprogress noinline nounwind optnone "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_75" "target-features"="+ptx63,+sm_75" }
attributes #1 = { convergent mustprogress noinline norecurse nounwind optnone "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_75" "target-features"="+ptx63,+sm_75" "uniform-work-group-size"="true" }
attributes #2 = { convergent nocallback nounwind }
attributes #3 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #4 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #5 = { convergent nounwind }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!59, !60, !61, !62, !63}
!llvm.ident = !{!64}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression(DW_OP_constu, 4, DW_OP_swap, DW_OP_xderef))
!1 = distinct !DIGlobalVariable(name: "weights", scope: !2, file: !3, line: 15, type: !56, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !3, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, retainedTypes: !4, globals: !39, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "smooth.cu", directory: ".")
!4 = !{!5}
!5 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "__cuda_builtin_threadIdx_t", file: !6, line: 52, size: 8, flags: DIFlagTypePassByReference, elements: !7, identifier: "_ZTS26__cuda_builtin_threadIdx_t")
!6 = !DIFile(filename: "/usr/lib/llvm-22/lib/clang/22/include/__clang_cuda_builtin_vars.h", directory: "")
!7 = !{!8, !12, !13, !14, !20, !24, !28, !32, !35}
!8 = !DISubprogram(name: "__fetch_builtin_x", linkageName: "_ZN26__cuda_builtin_threadIdx_t17__fetch_builtin_xEv", scope: !5, file: !6, line: 53, type: !9, scopeLine: 53, flags: DIFlagPrototyped | DIFlagStaticMember, spFlags: 0)
!9 = !DISubroutineType(types: !10)
!10 = !{!11}
!11 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!12 = !DISubprogram(name: "__fetch_builtin_y", linkageName: "_ZN26__cuda_builtin_threadIdx_t17__fetch_builtin_yEv", scope: !5, file: !6, line: 54, type: !9, scopeLine: 54, flags: DIFlagPrototyped | DIFlagStaticMember, spFlags: 0)
!13 = !DISubprogram(name: "__fetch_builtin_z", linkageName: "_ZN26__cuda_builtin_threadIdx_t17__fetch_builtin_zEv", scope: !5, file: !6, line: 55, type: !9, scopeLine: 55, flags: DIFlagPrototyped | DIFlagStaticMember, spFlags: 0)
!14 = !DISubprogram(name: "operator dim3", linkageName: "_ZNK26__cuda_builtin_threadIdx_tcv4dim3Ev", scope: !5, file: !6, line: 58, type: !15, scopeLine: 58, flags: DIFlagPrototyped, spFlags: 0)
!15 = !DISubroutineType(types: !16)
!16 = !{!17, !18}
!17 = !DICompositeType(tag: DW_TAG_structure_type, name: "dim3", file: !6, line: 15, flags: DIFlagFwdDecl | DIFlagNonTrivial, identifier: "_ZTS4dim3")
!18 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !19, size: 64, flags: DIFlagArtificial | DIFlagObjectPointer)
!19 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !5)
!20 = !DISubprogram(name: "operator uint3", linkageName: "_ZNK26__cuda_builtin_threadIdx_tcv5uint3Ev", scope: !5, file: !6, line: 59, type: !21, scopeLine: 59, flags: DIFlagPrototyped, spFlags: 0)
!21 = !DISubroutineType(types: !22)
!22 = !{!23, !18}
!23 = !DICompositeType(tag: DW_TAG_structure_type, name: "uint3", file: !6, line: 14, flags: DIFlagFwdDecl | DIFlagNonTrivial, identifier: "_ZTS5uint3")
!24 = !DISubprogram(name: "__cuda_builtin_threadIdx_t", linkageName: "_ZN26__cuda_builtin_threadIdx_tC4Ev", scope: !5, file: !6, line: 62, type: !25, scopeLine: 62, flags: DIFlagPrivate | DIFlagPrototyped, spFlags: DISPFlagDeleted)
!25 = !DISubroutineType(types: !26)
!26 = !{null, !27}
!27 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !5, size: 64, flags: DIFlagArtificial | DIFlagObjectPointer)
!28 = !DISubprogram(name: "__cuda_builtin_threadIdx_t", linkageName: "_ZN26__cuda_builtin_threadIdx_tC4ERKS_", scope: !5, file: !6, line: 62, type: !29, scopeLine: 62, flags: DIFlagPrivate | DIFlagPrototyped, spFlags: DISPFlagDeleted)
!29 = !DISubroutineType(types: !30)
!30 = !{null, !27, !31}
!31 = !DIDerivedType(tag: DW_TAG_reference_type, baseType: !19, size: 64)
!32 = !DISubprogram(name: "operator=", linkageName: "_ZNK26__cuda_builtin_threadIdx_taSERKS_", scope: !5, file: !6, line: 62, type: !33, scopeLine: 62, flags: DIFlagPrivate | DIFlagPrototyped, spFlags: DISPFlagDeleted)
!33 = !DISubroutineType(types: !34)
!34 = !{null, !18, !31}
!35 = !DISubprogram(name: "operator&", linkageName: "_ZNK26__cuda_builtin_threadIdx_tadEv", scope: !5, file: !6, line: 62, type: !36, scopeLine: 62, flags: DIFlagPrivate | DIFlagPrototyped, spFlags: DISPFlagDeleted)
!36 = !DISubroutineType(types: !37)
!37 = !{!38, !18}
!38 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !5, size: 64)
!39 = !{!0, !40, !43}
!40 = !DIGlobalVariableExpression(var: !41, expr: !DIExpression())
!41 = distinct !DIGlobalVariable(name: "bias", scope: !2, file: !3, line: 16, type: !42, isLocal: false, isDefinition: true)
!42 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!43 = !DIGlobalVariableExpression(var: !44, expr: !DIExpression(DW_OP_constu, 8, DW_OP_swap, DW_OP_xderef))
!44 = distinct !DIGlobalVariable(name: "tile", scope: !45, file: !3, line: 27, type: !53, isLocal: true, isDefinition: true)
!45 = distinct !DISubprogram(name: "smooth", scope: !3, file: !3, line: 26, type: !46, scopeLine: 26, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !52)
!46 = !DISubroutineType(types: !47)
!47 = !{null, !48, !49, !51}
!48 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!49 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !50, size: 64)
!50 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !42)
!51 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !48, size: 64)
!52 = !{}
!53 = !DICompositeType(tag: DW_TAG_array_type, baseType: !42, size: 256, elements: !54)
!54 = !{!55}
!55 = !DISubrange(count: 8)
!56 = !DICompositeType(tag: DW_TAG_array_type, baseType: !42, size: 96, elements: !57)
!57 = !{!58}
!58 = !DISubrange(count: 3)
!59 = !{i32 7, !"Dwarf Version", i32 2}
!60 = !{i32 2, !"Debug Info Version", i32 3}
!61 = !{i32 1, !"wchar_size", i32 4}
!62 = !{i32 4, !"nvvm-reflect-ftz", i32 0}
!63 = !{i32 7, !"frame-pointer", i32 2}
!64 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!65 = distinct !DISubprogram(name: "blend", linkageName: "_Z5blend6WindowPKi", scope: !3, file: !3, line: 18, type: !66, scopeLine: 18, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !52)
!66 = !DISubroutineType(types: !67)
!67 = !{!48, !68, !49}
!68 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Window", file: !3, line: 10, size: 64, flags: DIFlagTypePassByValue, elements: !69, identifier: "_ZTS6Window")
!69 = !{!70, !71}
!70 = !DIDerivedType(tag: DW_TAG_member, name: "centre", scope: !68, file: !3, line: 11, baseType: !42, size: 32)
!71 = !DIDerivedType(tag: DW_TAG_member, name: "scale", scope: !68, file: !3, line: 12, baseType: !48, size: 32, offset: 32)
!72 = !DILocalVariable(name: "window", arg: 1, scope: !65, file: !3, line: 18, type: !68)
!73 = !DILocation(line: 18, column: 31, scope: !65)
!74 = !DILocalVariable(name: "tile", arg: 2, scope: !65, file: !3, line: 18, type: !49)
!75 = !DILocation(line: 18, column: 50, scope: !65)
!76 = !DILocalVariable(name: "taps", scope: !65, file: !3, line: 19, type: !56)
!77 = !DILocation(line: 19, column: 7, scope: !65)
!78 = !DILocalVariable(name: "k", scope: !79, file: !3, line: 20, type: !42)
!79 = distinct !DILexicalBlock(scope: !65, file: !3, line: 20, column: 3)
!80 = !DILocation(line: 20, column: 12, scope: !79)
!81 = !DILocation(line: 20, column: 8, scope: !79)
!82 = !DILocation(line: 20, column: 19, scope: !83)
!83 = distinct !DILexicalBlock(scope: !79, file: !3, line: 20, column: 3)
!84 = !DILocation(line: 20, column: 21, scope: !83)
!85 = !DILocation(line: 20, column: 3, scope: !79)
!86 = !DILocation(line: 21, column: 23, scope: !83)
!87 = !DILocation(line: 21, column: 15, scope: !83)
!88 = !DILocation(line: 21, column: 28, scope: !83)
!89 = !DILocation(line: 21, column: 41, scope: !83)
!90 = !DILocation(line: 21, column: 50, scope: !83)
!91 = !DILocation(line: 21, column: 48, scope: !83)
!92 = !DILocation(line: 21, column: 52, scope: !83)
!93 = !DILocation(line: 21, column: 57, scope: !83)
!94 = !DILocation(line: 21, column: 26, scope: !83)
!95 = !DILocation(line: 21, column: 10, scope: !83)
!96 = !DILocation(line: 21, column: 5, scope: !83)
!97 = !DILocation(line: 21, column: 13, scope: !83)
!98 = !DILocation(line: 20, column: 27, scope: !83)
!99 = !DILocation(line: 20, column: 3, scope: !83)
!100 = distinct !{!100, !85, !101, !102}
!101 = !DILocation(line: 21, column: 60, scope: !79)
!102 = !{!"llvm.loop.mustprogress"}
!103 = !DILocalVariable(name: "sum", scope: !65, file: !3, line: 22, type: !42)
!104 = !DILocation(line: 22, column: 7, scope: !65)
!105 = !DILocation(line: 22, column: 13, scope: !65)
!106 = !DILocation(line: 22, column: 23, scope: !65)
!107 = !DILocation(line: 22, column: 21, scope: !65)
!108 = !DILocation(line: 22, column: 33, scope: !65)
!109 = !DILocation(line: 22, column: 31, scope: !65)
!110 = !DILocation(line: 23, column: 17, scope: !65)
!111 = !DILocation(line: 23, column: 25, scope: !65)
!112 = !DILocation(line: 23, column: 23, scope: !65)
!113 = !DILocation(line: 23, column: 31, scope: !65)
!114 = !DILocation(line: 23, column: 29, scope: !65)
!115 = !DILocation(line: 23, column: 3, scope: !65)
!116 = !DILocalVariable(name: "scale", arg: 1, scope: !45, file: !3, line: 26, type: !48)
!117 = !DILocation(line: 26, column: 41, scope: !45)
!118 = !DILocalVariable(name: "in", arg: 2, scope: !45, file: !3, line: 26, type: !49)
!119 = !DILocation(line: 26, column: 59, scope: !45)
!120 = !DILocalVariable(name: "out", arg: 3, scope: !45, file: !3, line: 26, type: !51)
!121 = !DILocation(line: 26, column: 70, scope: !45)
!122 = !DILocalVariable(name: "i", scope: !45, file: !3, line: 28, type: !42)
!123 = !DILocation(line: 28, column: 7, scope: !45)
!124 = !DILocation(line: 53, column: 27, scope: !125, inlinedAt: !126)
!125 = distinct !DISubprogram(name: "__fetch_builtin_x", linkageName: "_ZN26__cuda_builtin_threadIdx_t17__fetch_builtin_xEv", scope: !5, file: !6, line: 53, type: !9, scopeLine: 53, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, declaration: !8)
!126 = distinct !DILocation(line: 28, column: 11, scope: !45)
!127 = !DILocation(line: 29, column: 13, scope: !45)
!128 = !DILocation(line: 29, column: 16, scope: !45)
!129 = !DILocation(line: 29, column: 19, scope: !45)
!130 = !DILocation(line: 29, column: 8, scope: !45)
!131 = !DILocation(line: 29, column: 3, scope: !45)
!132 = !DILocation(line: 29, column: 11, scope: !45)
!133 = !DILocation(line: 30, column: 3, scope: !45)
!134 = !DILocalVariable(name: "window", scope: !45, file: !3, line: 31, type: !68)
!135 = !DILocation(line: 31, column: 10, scope: !45)
!136 = !DILocation(line: 31, column: 19, scope: !45)
!137 = !DILocation(line: 31, column: 20, scope: !45)
!138 = !DILocation(line: 31, column: 23, scope: !45)
!139 = !DILocation(line: 32, column: 18, scope: !45)
!140 = !DILocation(line: 32, column: 12, scope: !45)
!141 = !DILocation(line: 32, column: 3, scope: !45)
!142 = !DILocation(line: 32, column: 7, scope: !45)
!143 = !DILocation(line: 32, column: 10, scope: !45)
!144 = !DILocation(line: 33, column: 1, scope: !45)
