; ModuleID = 'types.cu'
source_filename = "types.cu"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

%"struct.geometry::Vector" = type { [2 x i32] }
%struct.__cuda_builtin_threadIdx_t = type { i8 }
%union.Word = type { i32 }
%struct.Node = type { ptr, i64 }
%struct.Flags = type { i16, [2 x i8] }
%class.Shape = type { %struct.Base, %struct.Other, i32 }
%struct.Base = type { i32 }
%struct.Other = type { i8 }

$_ZN5ShapeC1Ei = comdat any

$_ZNK5Shape4areaEv = comdat any

$_ZN5ShapeC2Ei = comdat any

@_ZN8geometry4unitE = dso_local addrspace(4) externally_initialized constant double 2.500000e+00, align 8, !dbg !0
@grid = dso_local addrspace(1) externally_initialized global [2 x [3 x i16]] [[3 x i16] [i16 1, i16 2, i16 3], [3 x i16] [i16 4, i16 5, i16 6]], align 2, !dbg !5
@_ZZ5typesE6common = internal addrspace(3) global %"struct.geometry::Vector" undef, align 4, !dbg !74
@threadIdx = extern_weak dso_local addrspace(1) global %struct.__cuda_builtin_threadIdx_t, align 1
@__const.types.word = private unnamed_addr constant %union.Word { i32 1065353216 }, align 4
@__const.types.flags = private unnamed_addr constant { i8, i8, [2 x i8] } { i8 -67, i8 3, [2 x i8] undef }, align 4
@__const.types.last = private unnamed_addr constant %struct.Node { ptr null, i64 2 }, align 8
@llvm.compiler.used = appending global [2 x ptr] [ptr addrspacecast (ptr addrspace(4) @_ZN8geometry4unitE to ptr), ptr addrspacecast (ptr addrspace(1) @grid to ptr)], section "llvm.metadata"

; Function Attrs: convergent mustprogress noinline norecurse nounwind optnone
define dso_local ptx_kernel void @types(ptr noundef byval(%struct.Flags) align 4 %0, ptr noundef %1) #0 !dbg !76 {
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  %5 = alloca ptr, align 8
  %6 = alloca i16, align 2
  %7 = alloca i8, align 1
  %8 = alloca %class.Shape, align 4
  %9 = alloca %union.Word, align 4
  %10 = alloca %struct.Flags, align 4
  %11 = alloca %struct.Node, align 8
  %12 = alloca %struct.Node, align 8
  %13 = alloca ptr, align 8
  %14 = alloca i8, align 1
  %15 = alloca i32, align 4
    #dbg_declare(ptr %0, !104, !DIExpression(), !105)
  store ptr %1, ptr %5, align 8
    #dbg_declare(ptr %5, !106, !DIExpression(), !107)
  %16 = call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x(), !dbg !108
  %17 = add i32 %16, 40, !dbg !111
  %18 = call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x(), !dbg !112
  %19 = urem i32 %18, 2, !dbg !114
  %20 = zext i32 %19 to i64, !dbg !115
  %21 = getelementptr inbounds nuw [2 x i32], ptr addrspacecast (ptr addrspace(3) @_ZZ5typesE6common to ptr), i64 0, i64 %20, !dbg !115
  store i32 %17, ptr %21, align 4, !dbg !116
    #dbg_declare(ptr %6, !117, !DIExpression(), !120)
  store i16 3, ptr %6, align 2, !dbg !120
    #dbg_declare(ptr %7, !121, !DIExpression(), !122)
  store i8 -1, ptr %7, align 1, !dbg !122
    #dbg_declare(ptr %8, !123, !DIExpression(), !124)
  call void @_ZN5ShapeC1Ei(ptr noundef nonnull align 4 dereferenceable(12) %8, i32 noundef 5) #4, !dbg !124
    #dbg_declare(ptr %9, !125, !DIExpression(), !131)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %9, ptr align 4 @__const.types.word, i64 4, i1 false), !dbg !131
    #dbg_declare(ptr %10, !132, !DIExpression(), !133)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %10, ptr align 4 @__const.types.flags, i64 4, i1 false), !dbg !133
    #dbg_declare(ptr %11, !134, !DIExpression(), !141)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %11, ptr align 8 @__const.types.last, i64 16, i1 false), !dbg !141
    #dbg_declare(ptr %12, !142, !DIExpression(), !143)
  %22 = getelementptr inbounds nuw %struct.Node, ptr %12, i32 0, i32 0, !dbg !144
  store ptr %11, ptr %22, align 8, !dbg !144
  %23 = getelementptr inbounds nuw %struct.Node, ptr %12, i32 0, i32 1, !dbg !144
  store i64 1, ptr %23, align 8, !dbg !144
    #dbg_declare(ptr %13, !145, !DIExpression(), !147)
  %24 = load ptr, ptr %5, align 8, !dbg !148
  %25 = getelementptr inbounds i32, ptr %24, i64 0, !dbg !148
  store ptr %25, ptr %13, align 8, !dbg !147
    #dbg_declare(ptr %14, !149, !DIExpression(), !151)
  %26 = call noundef i32 @llvm.nvvm.read.ptx.sreg.tid.x(), !dbg !152
  %27 = icmp eq i32 %26, 0, !dbg !154
  %28 = zext i1 %27 to i8, !dbg !151
  store i8 %28, ptr %14, align 1, !dbg !151
    #dbg_declare(ptr %15, !155, !DIExpression(), !157)
  %29 = call noundef i32 @_ZNK5Shape4areaEv(ptr noundef nonnull align 4 dereferenceable(12) %8) #4, !dbg !158
  store i32 %29, ptr %3, align 4
    #dbg_declare(ptr %3, !159, !DIExpression(), !163)
    #dbg_declare(ptr %4, !165, !DIExpression(), !166)
  %30 = load i32, ptr %3, align 4, !dbg !167
  %31 = mul nsw i32 %30, 2, !dbg !168
  store i32 %31, ptr %4, align 4, !dbg !166
  %32 = load i32, ptr %4, align 4, !dbg !169
  %33 = load i16, ptr addrspacecast (ptr addrspace(1) @grid to ptr), align 2, !dbg !170
  %34 = sext i16 %33 to i32, !dbg !170
  %35 = add nsw i32 %32, %34, !dbg !171
  store i32 %35, ptr %15, align 4, !dbg !157
  %36 = load i32, ptr %15, align 4, !dbg !172
  %37 = load i16, ptr %0, align 4, !dbg !173
  %38 = shl i16 %37, 6, !dbg !173
  %39 = ashr i16 %38, 9, !dbg !173
  %40 = sext i16 %39 to i32, !dbg !173
  %41 = add nsw i32 %36, %40, !dbg !174
  %42 = load ptr, ptr %13, align 8, !dbg !175, !nonnull !84, !align !176
  store i32 %41, ptr %42, align 4, !dbg !177
  %43 = load i16, ptr %6, align 2, !dbg !178
  %44 = zext i16 %43 to i32, !dbg !178
  %45 = load i8, ptr %7, align 1, !dbg !179
  %46 = sext i8 %45 to i32, !dbg !180
  %47 = add nsw i32 %44, %46, !dbg !181
  %48 = sitofp i32 %47 to float, !dbg !178
  %49 = load float, ptr %9, align 4, !dbg !182
  %50 = fadd contract float %48, %49, !dbg !183
  %51 = load i16, ptr %10, align 4, !dbg !184
  %52 = shl i16 %51, 6, !dbg !184
  %53 = ashr i16 %52, 9, !dbg !184
  %54 = sext i16 %53 to i32, !dbg !184
  %55 = sitofp i32 %54 to float, !dbg !185
  %56 = fadd contract float %50, %55, !dbg !186
  %57 = getelementptr inbounds nuw %struct.Node, ptr %12, i32 0, i32 0, !dbg !187
  %58 = load ptr, ptr %57, align 8, !dbg !187
  %59 = getelementptr inbounds nuw %struct.Node, ptr %58, i32 0, i32 1, !dbg !188
  %60 = load i64, ptr %59, align 8, !dbg !188
  %61 = sitofp i64 %60 to float, !dbg !189
  %62 = fadd contract float %56, %61, !dbg !190
  %63 = load i8, ptr %14, align 1, !dbg !191
  %64 = trunc i8 %63 to i1, !dbg !191
  %65 = zext i1 %64 to i32, !dbg !191
  %66 = sitofp i32 %65 to float, !dbg !191
  %67 = fadd contract float %62, %66, !dbg !192
  %68 = load i32, ptr addrspacecast (ptr addrspace(3) @_ZZ5typesE6common to ptr), align 4, !dbg !193
  %69 = sitofp i32 %68 to float, !dbg !193
  %70 = fadd contract float %67, %69, !dbg !194
  %71 = fpext contract float %70 to double, !dbg !178
  %72 = load double, ptr addrspacecast (ptr addrspace(4) @_ZN8geometry4unitE to ptr), align 8, !dbg !195
  %73 = fadd contract double %71, %72, !dbg !196
  %74 = fptosi double %73 to i32, !dbg !178
  %75 = load ptr, ptr %5, align 8, !dbg !197
  %76 = getelementptr inbounds i32, ptr %75, i64 1, !dbg !197
  store i32 %74, ptr %76, align 4, !dbg !198
  ret void, !dbg !199
}

; Function Attrs: convergent mustprogress noinline nounwind optnone
define linkonce_odr dso_local void @_ZN5ShapeC1Ei(ptr noundef nonnull align 4 dereferenceable(12) %0, i32 noundef %1) unnamed_addr #1 comdat align 2 !dbg !200 {
  %3 = alloca ptr, align 8
  %4 = alloca i32, align 4
  store ptr %0, ptr %3, align 8
    #dbg_declare(ptr %3, !201, !DIExpression(), !203)
  store i32 %1, ptr %4, align 4
    #dbg_declare(ptr %4, !204, !DIExpression(), !205)
  %5 = load ptr, ptr %3, align 8
  %6 = load i32, ptr %4, align 4, !dbg !206
  call void @_ZN5ShapeC2Ei(ptr noundef nonnull align 4 dereferenceable(12) %5, i32 noundef %6) #4, !dbg !206
  ret void, !dbg !207
}

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #2

; Function Attrs: convergent mustprogress noinline nounwind optnone
define linkonce_odr dso_local noundef i32 @_ZNK5Shape4areaEv(ptr noundef nonnull align 4 dereferenceable(12) %0) #1 comdat align 2 !dbg !208 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
    #dbg_declare(ptr %2, !209, !DIExpression(), !211)
  %3 = load ptr, ptr %2, align 8
  %4 = getelementptr inbounds nuw %class.Shape, ptr %3, i32 0, i32 2, !dbg !212
  %5 = load i32, ptr %4, align 4, !dbg !212
  %6 = getelementptr inbounds nuw %class.Shape, ptr %3, i32 0, i32 2, !dbg !213
  %7 = load i32, ptr %6, align 4, !dbg !213
  %8 = mul nsw i32 %5, %7, !dbg !214
  ret i32 %8, !dbg !215
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() #3

; Function Attrs: convergent mustprogress noinline nounwind optnone
define linkonce_odr dso_local void @_ZN5ShapeC2Ei(ptr noundef nonnull align 4 dereferenceable(12) %0, i32 noundef %1) unnamed_addr #1 comdat align 2 !dbg !216 {
  %3 = alloca ptr, align 8
  %4 = alloca i32, align 4
  store ptr %0, ptr %3, align 8
    #dbg_declare(ptr %3, !217, !DIExpression(), !218)
  store i32 %1, ptr %4, align 4
    #dbg_declare(ptr %4, !219, !DIExpression(), !220)
  %5 = load ptr, ptr %3, align 8
  %6 = getelementptr inbounds nuw %struct.Base, ptr %5, i32 0, i32 0, !dbg !221
  store i32 7, ptr %6, align 4, !dbg !221
  %7 = getelementptr inbounds i8, ptr %5, i64 4, !dbg !222
  %8 = getelementptr inbounds nuw %struct.Other, ptr %7, i32 0, i32 0, !dbg !223
  store i8 115, ptr %8, align 4, !dbg !223
  %9 = getelementptr inbounds nuw %class.Shape, ptr %5, i32 0, i32 2, !dbg !224
  %10 = load i32, ptr %4, align 4, !dbg !225
  store i32 %10, ptr %9, align 4, !dbg !224
  ret void, !dbg !226
}

attributes #0 = { convergent mustprogress noinline norecurse nounwind optnone "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_75" "target-features"="+ptx63,+sm_75" "uniform-work-group-size"="true" }
attributes #1 = { convergent mustprogress noinline nounwind optnone "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_75" "target-features"="+ptx63,+sm_75" }
attributes #2 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { convergent nounwind }

!llvm.dbg.cu = !{!7}
!llvm.module.flags = !{!98, !99, !100, !101, !102}
!llvm.ident = !{!103}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression(DW_OP_constu, 4, DW_OP_swap, DW_OP_xderef))
!1 = distinct !DIGlobalVariable(name: "unit", linkageName: "_ZN8geometry4unitE", scope: !2, file: !3, line: 12, type: !4, isLocal: false, isDefinition: true)
!2 = !DINamespace(name: "geometry", scope: null)
!3 = !DIFile(filename: "types.cu", directory: ".")
!4 = !DIBasicType(name: "double", size: 64, encoding: DW_ATE_float)
!5 = !DIGlobalVariableExpression(var: !6, expr: !DIExpression())
!6 = distinct !DIGlobalVariable(name: "grid", scope: !7, file: !3, line: 31, type: !94, isLocal: false, isDefinition: true)
!7 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !3, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, enums: !8, retainedTypes: !14, globals: !73, splitDebugInlining: false, nameTableKind: None)
!8 = !{!9}
!9 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "Side", scope: !2, file: !3, line: 10, baseType: !10, size: 8, flags: DIFlagEnumClass, elements: !11, identifier: "_ZTSN8geometry4SideE")
!10 = !DIBasicType(name: "signed char", size: 8, encoding: DW_ATE_signed_char)
!11 = !{!12, !13}
!12 = !DIEnumerator(name: "Left", value: -1)
!13 = !DIEnumerator(name: "Right", value: 1)
!14 = !{!15, !16, !50}
!15 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!16 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "__cuda_builtin_threadIdx_t", file: !17, line: 52, size: 8, flags: DIFlagTypePassByReference, elements: !18, identifier: "_ZTS26__cuda_builtin_threadIdx_t")
!17 = !DIFile(filename: "clang/include/__clang_cuda_builtin_vars.h", directory: "")
!18 = !{!19, !23, !24, !25, !31, !35, !39, !43, !46}
!19 = !DISubprogram(name: "__fetch_builtin_x", linkageName: "_ZN26__cuda_builtin_threadIdx_t17__fetch_builtin_xEv", scope: !16, file: !17, line: 53, type: !20, scopeLine: 53, flags: DIFlagPrototyped | DIFlagStaticMember, spFlags: 0)
!20 = !DISubroutineType(types: !21)
!21 = !{!22}
!22 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!23 = !DISubprogram(name: "__fetch_builtin_y", linkageName: "_ZN26__cuda_builtin_threadIdx_t17__fetch_builtin_yEv", scope: !16, file: !17, line: 54, type: !20, scopeLine: 54, flags: DIFlagPrototyped | DIFlagStaticMember, spFlags: 0)
!24 = !DISubprogram(name: "__fetch_builtin_z", linkageName: "_ZN26__cuda_builtin_threadIdx_t17__fetch_builtin_zEv", scope: !16, file: !17, line: 55, type: !20, scopeLine: 55, flags: DIFlagPrototyped | DIFlagStaticMember, spFlags: 0)
!25 = !DISubprogram(name: "operator dim3", linkageName: "_ZNK26__cuda_builtin_threadIdx_tcv4dim3Ev", scope: !16, file: !17, line: 58, type: !26, scopeLine: 58, flags: DIFlagPrototyped, spFlags: 0)
!26 = !DISubroutineType(types: !27)
!27 = !{!28, !29}
!28 = !DICompositeType(tag: DW_TAG_structure_type, name: "dim3", file: !17, line: 15, flags: DIFlagFwdDecl | DIFlagNonTrivial, identifier: "_ZTS4dim3")
!29 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !30, size: 64, flags: DIFlagArtificial | DIFlagObjectPointer)
!30 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !16)
!31 = !DISubprogram(name: "operator uint3", linkageName: "_ZNK26__cuda_builtin_threadIdx_tcv5uint3Ev", scope: !16, file: !17, line: 59, type: !32, scopeLine: 59, flags: DIFlagPrototyped, spFlags: 0)
!32 = !DISubroutineType(types: !33)
!33 = !{!34, !29}
!34 = !DICompositeType(tag: DW_TAG_structure_type, name: "uint3", file: !17, line: 14, flags: DIFlagFwdDecl | DIFlagNonTrivial, identifier: "_ZTS5uint3")
!35 = !DISubprogram(name: "__cuda_builtin_threadIdx_t", linkageName: "_ZN26__cuda_builtin_threadIdx_tC4Ev", scope: !16, file: !17, line: 62, type: !36, scopeLine: 62, flags: DIFlagPrivate | DIFlagPrototyped, spFlags: DISPFlagDeleted)
!36 = !DISubroutineType(types: !37)
!37 = !{null, !38}
!38 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !16, size: 64, flags: DIFlagArtificial | DIFlagObjectPointer)
!39 = !DISubprogram(name: "__cuda_builtin_threadIdx_t", linkageName: "_ZN26__cuda_builtin_threadIdx_tC4ERKS_", scope: !16, file: !17, line: 62, type: !40, scopeLine: 62, flags: DIFlagPrivate | DIFlagPrototyped, spFlags: DISPFlagDeleted)
!40 = !DISubroutineType(types: !41)
!41 = !{null, !38, !42}
!42 = !DIDerivedType(tag: DW_TAG_reference_type, baseType: !30, size: 64)
!43 = !DISubprogram(name: "operator=", linkageName: "_ZNK26__cuda_builtin_threadIdx_taSERKS_", scope: !16, file: !17, line: 62, type: !44, scopeLine: 62, flags: DIFlagPrivate | DIFlagPrototyped, spFlags: DISPFlagDeleted)
!44 = !DISubroutineType(types: !45)
!45 = !{null, !29, !42}
!46 = !DISubprogram(name: "operator&", linkageName: "_ZNK26__cuda_builtin_threadIdx_tadEv", scope: !16, file: !17, line: 62, type: !47, scopeLine: 62, flags: DIFlagPrivate | DIFlagPrototyped, spFlags: DISPFlagDeleted)
!47 = !DISubroutineType(types: !48)
!48 = !{!49, !29}
!49 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !16, size: 64)
!50 = distinct !DICompositeType(tag: DW_TAG_class_type, name: "Shape", file: !3, line: 17, size: 96, flags: DIFlagTypePassByValue | DIFlagNonTrivial, elements: !51, identifier: "_ZTS5Shape")
!51 = !{!52, !56, !61, !63, !64, !68}
!52 = !DIDerivedType(tag: DW_TAG_inheritance, scope: !50, baseType: !53, flags: DIFlagPublic, extraData: i32 0)
!53 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Base", file: !3, line: 15, size: 32, flags: DIFlagTypePassByValue, elements: !54, identifier: "_ZTS4Base")
!54 = !{!55}
!55 = !DIDerivedType(tag: DW_TAG_member, name: "id", scope: !53, file: !3, line: 15, baseType: !15, size: 32)
!56 = !DIDerivedType(tag: DW_TAG_inheritance, scope: !50, baseType: !57, offset: 32, flags: DIFlagPublic, extraData: i32 0)
!57 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Other", file: !3, line: 16, size: 8, flags: DIFlagTypePassByValue, elements: !58, identifier: "_ZTS5Other")
!58 = !{!59}
!59 = !DIDerivedType(tag: DW_TAG_member, name: "mark", scope: !57, file: !3, line: 16, baseType: !60, size: 8)
!60 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!61 = !DIDerivedType(tag: DW_TAG_member, name: "corners", scope: !50, file: !3, line: 19, baseType: !62, flags: DIFlagPublic | DIFlagStaticMember, extraData: i32 4)
!62 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !15)
!63 = !DIDerivedType(tag: DW_TAG_member, name: "side", scope: !50, file: !3, line: 24, baseType: !15, size: 32, offset: 64)
!64 = !DISubprogram(name: "Shape", linkageName: "_ZN5ShapeC4Ei", scope: !50, file: !3, line: 20, type: !65, scopeLine: 20, flags: DIFlagPublic | DIFlagPrototyped, spFlags: 0)
!65 = !DISubroutineType(types: !66)
!66 = !{null, !67, !15}
!67 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !50, size: 64, flags: DIFlagArtificial | DIFlagObjectPointer)
!68 = !DISubprogram(name: "area", linkageName: "_ZNK5Shape4areaEv", scope: !50, file: !3, line: 21, type: !69, scopeLine: 21, flags: DIFlagPublic | DIFlagPrototyped, spFlags: 0)
!69 = !DISubroutineType(types: !70)
!70 = !{!15, !71}
!71 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !72, size: 64, flags: DIFlagArtificial | DIFlagObjectPointer)
!72 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !50)
!73 = !{!0, !5, !74}
!74 = !DIGlobalVariableExpression(var: !75, expr: !DIExpression(DW_OP_constu, 8, DW_OP_swap, DW_OP_xderef))
!75 = distinct !DIGlobalVariable(name: "common", scope: !76, file: !3, line: 39, type: !85, isLocal: true, isDefinition: true)
!76 = distinct !DISubprogram(name: "types", scope: !3, file: !3, line: 38, type: !77, scopeLine: 38, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !7, retainedNodes: !84)
!77 = !DISubroutineType(types: !78)
!78 = !{null, !79, !83}
!79 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Flags", file: !3, line: 28, size: 32, flags: DIFlagTypePassByValue, elements: !80, identifier: "_ZTS5Flags")
!80 = !{!81, !82}
!81 = !DIDerivedType(tag: DW_TAG_member, name: "low", scope: !79, file: !3, line: 28, baseType: !22, size: 3, flags: DIFlagBitField, extraData: i64 0)
!82 = !DIDerivedType(tag: DW_TAG_member, name: "high", scope: !79, file: !3, line: 28, baseType: !15, size: 7, offset: 3, flags: DIFlagBitField, extraData: i64 0)
!83 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !15, size: 64)
!84 = !{}
!85 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Vector<int, 2>", scope: !2, file: !3, line: 11, size: 64, flags: DIFlagTypePassByValue, elements: !86, templateParams: !91, identifier: "_ZTSN8geometry6VectorIiLi2EEE")
!86 = !{!87}
!87 = !DIDerivedType(tag: DW_TAG_member, name: "at", scope: !85, file: !3, line: 11, baseType: !88, size: 64)
!88 = !DICompositeType(tag: DW_TAG_array_type, baseType: !15, size: 64, elements: !89)
!89 = !{!90}
!90 = !DISubrange(count: 2)
!91 = !{!92, !93}
!92 = !DITemplateTypeParameter(name: "T", type: !15)
!93 = !DITemplateValueParameter(name: "N", type: !15, value: i32 2)
!94 = !DICompositeType(tag: DW_TAG_array_type, baseType: !95, size: 96, elements: !96)
!95 = !DIBasicType(name: "short", size: 16, encoding: DW_ATE_signed)
!96 = !{!90, !97}
!97 = !DISubrange(count: 3)
!98 = !{i32 7, !"Dwarf Version", i32 2}
!99 = !{i32 2, !"Debug Info Version", i32 3}
!100 = !{i32 1, !"wchar_size", i32 4}
!101 = !{i32 4, !"nvvm-reflect-ftz", i32 0}
!102 = !{i32 7, !"frame-pointer", i32 2}
!103 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!104 = !DILocalVariable(name: "given", arg: 1, scope: !76, file: !3, line: 38, type: !79)
!105 = !DILocation(line: 38, column: 40, scope: !76)
!106 = !DILocalVariable(name: "out", arg: 2, scope: !76, file: !3, line: 38, type: !83)
!107 = !DILocation(line: 38, column: 52, scope: !76)
!108 = !DILocation(line: 53, column: 27, scope: !109, inlinedAt: !110)
!109 = distinct !DISubprogram(name: "__fetch_builtin_x", linkageName: "_ZN26__cuda_builtin_threadIdx_t17__fetch_builtin_xEv", scope: !16, file: !17, line: 53, type: !20, scopeLine: 53, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !7, declaration: !19)
!110 = distinct !DILocation(line: 40, column: 32, scope: !76)
!111 = !DILocation(line: 40, column: 44, scope: !76)
!112 = !DILocation(line: 53, column: 27, scope: !109, inlinedAt: !113)
!113 = distinct !DILocation(line: 40, column: 13, scope: !76)
!114 = !DILocation(line: 40, column: 25, scope: !76)
!115 = !DILocation(line: 40, column: 3, scope: !76)
!116 = !DILocation(line: 40, column: 30, scope: !76)
!117 = !DILocalVariable(name: "count", scope: !76, file: !3, line: 41, type: !118)
!118 = !DIDerivedType(tag: DW_TAG_typedef, name: "Count", scope: !2, file: !3, line: 9, baseType: !119)
!119 = !DIBasicType(name: "unsigned short", size: 16, encoding: DW_ATE_unsigned)
!120 = !DILocation(line: 41, column: 19, scope: !76)
!121 = !DILocalVariable(name: "side", scope: !76, file: !3, line: 42, type: !9)
!122 = !DILocation(line: 42, column: 18, scope: !76)
!123 = !DILocalVariable(name: "shape", scope: !76, file: !3, line: 43, type: !50)
!124 = !DILocation(line: 43, column: 9, scope: !76)
!125 = !DILocalVariable(name: "word", scope: !76, file: !3, line: 44, type: !126)
!126 = distinct !DICompositeType(tag: DW_TAG_union_type, name: "Word", file: !3, line: 27, size: 32, flags: DIFlagTypePassByValue, elements: !127, identifier: "_ZTS4Word")
!127 = !{!128, !129}
!128 = !DIDerivedType(tag: DW_TAG_member, name: "bits", scope: !126, file: !3, line: 27, baseType: !22, size: 32)
!129 = !DIDerivedType(tag: DW_TAG_member, name: "real", scope: !126, file: !3, line: 27, baseType: !130, size: 32)
!130 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!131 = !DILocation(line: 44, column: 8, scope: !76)
!132 = !DILocalVariable(name: "flags", scope: !76, file: !3, line: 45, type: !79)
!133 = !DILocation(line: 45, column: 9, scope: !76)
!134 = !DILocalVariable(name: "last", scope: !76, file: !3, line: 46, type: !135)
!135 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Node", file: !3, line: 29, size: 128, flags: DIFlagTypePassByValue, elements: !136, identifier: "_ZTS4Node")
!136 = !{!137, !139}
!137 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !135, file: !3, line: 29, baseType: !138, size: 64)
!138 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !135, size: 64)
!139 = !DIDerivedType(tag: DW_TAG_member, name: "value", scope: !135, file: !3, line: 29, baseType: !140, size: 64, offset: 64)
!140 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!141 = !DILocation(line: 46, column: 8, scope: !76)
!142 = !DILocalVariable(name: "first", scope: !76, file: !3, line: 46, type: !135)
!143 = !DILocation(line: 46, column: 29, scope: !76)
!144 = !DILocation(line: 46, column: 37, scope: !76)
!145 = !DILocalVariable(name: "alias", scope: !76, file: !3, line: 47, type: !146)
!146 = !DIDerivedType(tag: DW_TAG_reference_type, baseType: !15, size: 64)
!147 = !DILocation(line: 47, column: 8, scope: !76)
!148 = !DILocation(line: 47, column: 16, scope: !76)
!149 = !DILocalVariable(name: "isFirst", scope: !76, file: !3, line: 48, type: !150)
!150 = !DIBasicType(name: "bool", size: 8, encoding: DW_ATE_boolean)
!151 = !DILocation(line: 48, column: 8, scope: !76)
!152 = !DILocation(line: 53, column: 27, scope: !109, inlinedAt: !153)
!153 = distinct !DILocation(line: 48, column: 18, scope: !76)
!154 = !DILocation(line: 48, column: 30, scope: !76)
!155 = !DILocalVariable(name: "count", scope: !156, file: !3, line: 50, type: !15)
!156 = distinct !DILexicalBlock(scope: !76, file: !3, line: 49, column: 3)
!157 = !DILocation(line: 50, column: 9, scope: !156)
!158 = !DILocation(line: 50, column: 29, scope: !156)
!159 = !DILocalVariable(name: "n", arg: 1, scope: !160, file: !3, line: 33, type: !15)
!160 = distinct !DISubprogram(name: "twice", linkageName: "_ZL5twicei", scope: !3, file: !3, line: 33, type: !161, scopeLine: 33, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !7, retainedNodes: !84)
!161 = !DISubroutineType(types: !162)
!162 = !{!15, !15}
!163 = !DILocation(line: 33, column: 71, scope: !160, inlinedAt: !164)
!164 = distinct !DILocation(line: 50, column: 17, scope: !156)
!165 = !DILocalVariable(name: "doubled", scope: !160, file: !3, line: 34, type: !15)
!166 = !DILocation(line: 34, column: 7, scope: !160, inlinedAt: !164)
!167 = !DILocation(line: 34, column: 17, scope: !160, inlinedAt: !164)
!168 = !DILocation(line: 34, column: 19, scope: !160, inlinedAt: !164)
!169 = !DILocation(line: 35, column: 10, scope: !160, inlinedAt: !164)
!170 = !DILocation(line: 35, column: 20, scope: !160, inlinedAt: !164)
!171 = !DILocation(line: 35, column: 18, scope: !160, inlinedAt: !164)
!172 = !DILocation(line: 51, column: 13, scope: !156)
!173 = !DILocation(line: 51, column: 27, scope: !156)
!174 = !DILocation(line: 51, column: 19, scope: !156)
!175 = !DILocation(line: 51, column: 5, scope: !156)
!176 = !{i64 4}
!177 = !DILocation(line: 51, column: 11, scope: !156)
!178 = !DILocation(line: 53, column: 12, scope: !76)
!179 = !DILocation(line: 53, column: 24, scope: !76)
!180 = !DILocation(line: 53, column: 20, scope: !76)
!181 = !DILocation(line: 53, column: 18, scope: !76)
!182 = !DILocation(line: 53, column: 37, scope: !76)
!183 = !DILocation(line: 53, column: 30, scope: !76)
!184 = !DILocation(line: 53, column: 50, scope: !76)
!185 = !DILocation(line: 53, column: 44, scope: !76)
!186 = !DILocation(line: 53, column: 42, scope: !76)
!187 = !DILocation(line: 53, column: 63, scope: !76)
!188 = !DILocation(line: 53, column: 69, scope: !76)
!189 = !DILocation(line: 53, column: 57, scope: !76)
!190 = !DILocation(line: 53, column: 55, scope: !76)
!191 = !DILocation(line: 53, column: 77, scope: !76)
!192 = !DILocation(line: 53, column: 75, scope: !76)
!193 = !DILocation(line: 53, column: 87, scope: !76)
!194 = !DILocation(line: 53, column: 85, scope: !76)
!195 = !DILocation(line: 53, column: 102, scope: !76)
!196 = !DILocation(line: 53, column: 100, scope: !76)
!197 = !DILocation(line: 53, column: 3, scope: !76)
!198 = !DILocation(line: 53, column: 10, scope: !76)
!199 = !DILocation(line: 54, column: 1, scope: !76)
!200 = distinct !DISubprogram(name: "Shape", linkageName: "_ZN5ShapeC1Ei", scope: !50, file: !3, line: 20, type: !65, scopeLine: 20, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !7, declaration: !64, retainedNodes: !84)
!201 = !DILocalVariable(name: "this", arg: 1, scope: !200, type: !202, flags: DIFlagArtificial | DIFlagObjectPointer)
!202 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !50, size: 64)
!203 = !DILocation(line: 0, scope: !200)
!204 = !DILocalVariable(name: "side", arg: 2, scope: !200, file: !3, line: 20, type: !15)
!205 = !DILocation(line: 20, column: 24, scope: !200)
!206 = !DILocation(line: 20, column: 64, scope: !200)
!207 = !DILocation(line: 20, column: 65, scope: !200)
!208 = distinct !DISubprogram(name: "area", linkageName: "_ZNK5Shape4areaEv", scope: !50, file: !3, line: 21, type: !69, scopeLine: 21, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !7, declaration: !68, retainedNodes: !84)
!209 = !DILocalVariable(name: "this", arg: 1, scope: !208, type: !210, flags: DIFlagArtificial | DIFlagObjectPointer)
!210 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !72, size: 64)
!211 = !DILocation(line: 0, scope: !208)
!212 = !DILocation(line: 21, column: 40, scope: !208)
!213 = !DILocation(line: 21, column: 47, scope: !208)
!214 = !DILocation(line: 21, column: 45, scope: !208)
!215 = !DILocation(line: 21, column: 33, scope: !208)
!216 = distinct !DISubprogram(name: "Shape", linkageName: "_ZN5ShapeC2Ei", scope: !50, file: !3, line: 20, type: !65, scopeLine: 20, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !7, declaration: !64, retainedNodes: !84)
!217 = !DILocalVariable(name: "this", arg: 1, scope: !216, type: !202, flags: DIFlagArtificial | DIFlagObjectPointer)
!218 = !DILocation(line: 0, scope: !216)
!219 = !DILocalVariable(name: "side", arg: 2, scope: !216, file: !3, line: 20, type: !15)
!220 = !DILocation(line: 20, column: 24, scope: !216)
!221 = !DILocation(line: 20, column: 36, scope: !216)
!222 = !DILocation(line: 20, column: 64, scope: !216)
!223 = !DILocation(line: 20, column: 46, scope: !216)
!224 = !DILocation(line: 20, column: 53, scope: !216)
!225 = !DILocation(line: 20, column: 58, scope: !216)
!226 = !DILocation(line: 20, column: 65, scope: !216)
