; ModuleID = 'smooth.d247e15d19f4cc1f-cgu.0'
source_filename = "smooth.d247e15d19f4cc1f-cgu.0"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@BIAS = global [4 x i8] c"d\00\00\00", align 4, !dbg !0
@alloc_954024c4c38756bc4af74d9f95650540 = private unnamed_addr constant [10 x i8] c"smooth.rs\00", align 1
@alloc_fa007a1a11521e2985899a9c1f998688 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_954024c4c38756bc4af74d9f95650540, [16 x i8] c"\09\00\00\00\00\00\00\00\10\00\00\006\00\00\00" }>, align 8
@alloc_65a4fa83a4b04660c68f48e950a90d92 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_954024c4c38756bc4af74d9f95650540, [16 x i8] c"\09\00\00\00\00\00\00\00\1F\00\00\00-\00\00\00" }>, align 8
@alloc_8986f614601dd22b4d9d0c702e046dd2 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_954024c4c38756bc4af74d9f95650540, [16 x i8] c"\09\00\00\00\00\00\00\00\1F\00\00\00\1D\00\00\00" }>, align 8
@alloc_47ec07f09c453b6363ece0f1ac777659 = private unnamed_addr constant <{ ptr, [16 x i8] }> <{ ptr @alloc_954024c4c38756bc4af74d9f95650540, [16 x i8] c"\09\00\00\00\00\00\00\00\22\00\00\00\0E\00\00\00" }>, align 8

; smooth::blend::{closure#0}
; Function Attrs: inlinehint nounwind
define internal i32 @_RNCNvCsi3jOOAk6CHb_6smooth5blend0B3_(ptr align 8 %_1, i64 %offset) unnamed_addr #0 !dbg !12 {
start:
  %count.dbg.spill.i = alloca [8 x i8], align 8
  %self.dbg.spill.i1 = alloca [8 x i8], align 8
  %self.dbg.spill.i = alloca [16 x i8], align 8
  %offset.dbg.spill = alloca [8 x i8], align 8
  %_1.dbg.spill = alloca [8 x i8], align 8
  store ptr %_1, ptr %_1.dbg.spill, align 8
    #dbg_declare(ptr %_1.dbg.spill, !36, !DIExpression(DW_OP_deref, DW_OP_deref), !38)
    #dbg_declare(ptr %_1.dbg.spill, !37, !DIExpression(DW_OP_deref, DW_OP_plus_uconst, 8, DW_OP_deref), !39)
  store i64 %offset, ptr %offset.dbg.spill, align 8
    #dbg_declare(ptr %offset.dbg.spill, !35, !DIExpression(), !40)
  %_9 = load ptr, ptr %_1, align 8, !dbg !41
  store ptr %_9, ptr %self.dbg.spill.i, align 8
  %0 = getelementptr inbounds i8, ptr %self.dbg.spill.i, i64 8
  store i64 8, ptr %0, align 8
    #dbg_declare(ptr %self.dbg.spill.i, !42, !DIExpression(), !59)
  %1 = getelementptr inbounds i8, ptr %_1, i64 8, !dbg !61
  %_10 = load ptr, ptr %1, align 8, !dbg !61
  %_8 = load i64, ptr %_10, align 8, !dbg !61
  %_7 = add i64 %_8, %offset, !dbg !62
  %_6 = and i64 %_7, 7, !dbg !62
  store ptr %_9, ptr %self.dbg.spill.i1, align 8
    #dbg_declare(ptr %self.dbg.spill.i1, !63, !DIExpression(), !103)
  store i64 %_6, ptr %count.dbg.spill.i, align 8
    #dbg_declare(ptr %count.dbg.spill.i, !102, !DIExpression(), !105)
  %_0.i = getelementptr inbounds nuw i32, ptr %_9, i64 %_6, !dbg !106
  %_0 = load i32, ptr %_0.i, align 4, !dbg !107
  ret i32 %_0, !dbg !108
}

; smooth::blend
; Function Attrs: nounwind
define internal float @_RNvCsi3jOOAk6CHb_6smooth5blend(ptr align 8 %window, ptr align 4 %tile) unnamed_addr #1 !dbg !109 {
start:
  %sum.dbg.spill = alloca [4 x i8], align 4
  %tile.dbg.spill = alloca [8 x i8], align 8
  %window.dbg.spill = alloca [8 x i8], align 8
  %taps = alloca [12 x i8], align 4
  %at = alloca [16 x i8], align 8
  store ptr %window, ptr %window.dbg.spill, align 8
    #dbg_declare(ptr %window.dbg.spill, !113, !DIExpression(), !124)
  store ptr %tile, ptr %tile.dbg.spill, align 8
    #dbg_declare(ptr %tile.dbg.spill, !114, !DIExpression(), !125)
    #dbg_declare(ptr %at, !115, !DIExpression(), !126)
    #dbg_declare(ptr %taps, !117, !DIExpression(), !127)
  store ptr %tile, ptr %at, align 8, !dbg !128
  %0 = getelementptr inbounds i8, ptr %at, i64 8, !dbg !128
  store ptr %window, ptr %0, align 8, !dbg !128
; call smooth::blend::{closure#0}
  %_5 = call i32 @_RNCNvCsi3jOOAk6CHb_6smooth5blend0B3_(ptr align 8 %at, i64 7) #4, !dbg !129
; call smooth::blend::{closure#0}
  %_9 = call i32 @_RNCNvCsi3jOOAk6CHb_6smooth5blend0B3_(ptr align 8 %at, i64 0) #4, !dbg !130
  %_8 = mul i32 2, %_9, !dbg !131
; call smooth::blend::{closure#0}
  %_12 = call i32 @_RNCNvCsi3jOOAk6CHb_6smooth5blend0B3_(ptr align 8 %at, i64 1) #4, !dbg !132
  %1 = getelementptr inbounds nuw i32, ptr %taps, i64 0, !dbg !133
  store i32 %_5, ptr %1, align 4, !dbg !133
  %2 = getelementptr inbounds nuw i32, ptr %taps, i64 1, !dbg !133
  store i32 %_8, ptr %2, align 4, !dbg !133
  %3 = getelementptr inbounds nuw i32, ptr %taps, i64 2, !dbg !133
  store i32 %_12, ptr %3, align 4, !dbg !133
  %4 = getelementptr inbounds nuw i32, ptr %taps, i64 0, !dbg !134
  %_17 = load i32, ptr %4, align 4, !dbg !134
  %5 = getelementptr inbounds nuw i32, ptr %taps, i64 1, !dbg !135
  %_20 = load i32, ptr %5, align 4, !dbg !135
  %_16 = add i32 %_17, %_20, !dbg !134
  %6 = getelementptr inbounds nuw i32, ptr %taps, i64 2, !dbg !136
  %_23 = load i32, ptr %6, align 4, !dbg !136
  %sum = add i32 %_16, %_23, !dbg !134
  store i32 %sum, ptr %sum.dbg.spill, align 4, !dbg !134
    #dbg_declare(ptr %sum.dbg.spill, !122, !DIExpression(), !137)
  %7 = getelementptr inbounds i8, ptr %window, i64 8, !dbg !138
  %_27 = load float, ptr %7, align 8, !dbg !138
  %_28 = sitofp i32 %sum to float, !dbg !139
  %_26 = fmul float %_27, %_28, !dbg !138
  %_30 = load i32, ptr @BIAS, align 4, !dbg !140
  %_29 = sitofp i32 %_30 to float, !dbg !141
  %_0 = fadd float %_26, %_29, !dbg !138
  ret float %_0, !dbg !142
}

; core::core_arch::nvptx::_syncthreads
; Function Attrs: inlinehint nounwind
define internal void @_RNvNtNtCs1peUGmbrgHn_4core9core_arch5nvptx12__syncthreadsCsi3jOOAk6CHb_6smooth() unnamed_addr #0 !dbg !143 {
start:
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0), !dbg !149
  ret void, !dbg !150
}

; core::core_arch::nvptx::_thread_idx_x
; Function Attrs: inlinehint nounwind
define internal i32 @_RNvNtNtCs1peUGmbrgHn_4core9core_arch5nvptx13__thread_idx_xCsi3jOOAk6CHb_6smooth() unnamed_addr #0 !dbg !151 {
start:
  %_0 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x(), !dbg !154
  ret i32 %_0, !dbg !155
}

; Function Attrs: nounwind
define ptx_kernel void @smooth(float %scale, ptr %input, ptr %out) unnamed_addr #1 !dbg !156 {
start:
  %count.dbg.spill.i4 = alloca [8 x i8], align 8
  %self.dbg.spill.i5 = alloca [8 x i8], align 8
  %count.dbg.spill.i1 = alloca [8 x i8], align 8
  %self.dbg.spill.i2 = alloca [8 x i8], align 8
  %count.dbg.spill.i = alloca [8 x i8], align 8
  %self.dbg.spill.i = alloca [8 x i8], align 8
  %i.dbg.spill = alloca [8 x i8], align 8
  %out.dbg.spill = alloca [8 x i8], align 8
  %input.dbg.spill = alloca [8 x i8], align 8
  %scale.dbg.spill = alloca [4 x i8], align 4
  %window = alloca [16 x i8], align 8
  %tile = alloca [8 x i8], align 8
  store float %scale, ptr %scale.dbg.spill, align 4
    #dbg_declare(ptr %scale.dbg.spill, !161, !DIExpression(), !171)
  store ptr %input, ptr %input.dbg.spill, align 8
    #dbg_declare(ptr %input.dbg.spill, !162, !DIExpression(), !172)
  store ptr %out, ptr %out.dbg.spill, align 8
    #dbg_declare(ptr %out.dbg.spill, !163, !DIExpression(), !173)
    #dbg_declare(ptr %tile, !164, !DIExpression(), !174)
    #dbg_declare(ptr %window, !169, !DIExpression(), !175)
  %0 = call ptr asm sideeffect alignstack ".shared .align 4 .b8 tile[32]; cvta.shared.u64 ${0}, tile;", "=&l,~{memory}"(), !dbg !176, !srcloc !177
  store ptr %0, ptr %tile, align 8, !dbg !176
; call core::core_arch::nvptx::_thread_idx_x
  %_6 = call i32 @_RNvNtNtCs1peUGmbrgHn_4core9core_arch5nvptx13__thread_idx_xCsi3jOOAk6CHb_6smooth() #4, !dbg !178
  %i = zext i32 %_6 to i64, !dbg !178
  store i64 %i, ptr %i.dbg.spill, align 8, !dbg !178
    #dbg_declare(ptr %i.dbg.spill, !167, !DIExpression(), !179)
  store ptr %input, ptr %self.dbg.spill.i5, align 8
    #dbg_declare(ptr %self.dbg.spill.i5, !63, !DIExpression(), !180)
  store i64 %i, ptr %count.dbg.spill.i4, align 8
    #dbg_declare(ptr %count.dbg.spill.i4, !102, !DIExpression(), !182)
  %_0.i6 = getelementptr inbounds nuw i32, ptr %input, i64 %i, !dbg !183
  %_7 = load i32, ptr %_0.i6, align 4, !dbg !184
  %_11 = load ptr, ptr %tile, align 8, !dbg !185
  store ptr %_11, ptr %self.dbg.spill.i2, align 8
    #dbg_declare(ptr %self.dbg.spill.i2, !186, !DIExpression(), !196)
  store i64 %i, ptr %count.dbg.spill.i1, align 8
    #dbg_declare(ptr %count.dbg.spill.i1, !195, !DIExpression(), !198)
  %_0.i3 = getelementptr inbounds nuw i32, ptr %_11, i64 %i, !dbg !199
  %1 = mul i32 %_7, 10, !dbg !200
  store i32 %1, ptr %_0.i3, align 4, !dbg !200
; call core::core_arch::nvptx::_syncthreads
  call void @_RNvNtNtCs1peUGmbrgHn_4core9core_arch5nvptx12__syncthreadsCsi3jOOAk6CHb_6smooth() #4, !dbg !201
  store i64 %i, ptr %window, align 8, !dbg !202
  %2 = getelementptr inbounds i8, ptr %window, i64 8, !dbg !202
  store float %scale, ptr %2, align 8, !dbg !202
  %_16 = load ptr, ptr %tile, align 8, !dbg !203
; call smooth::blend
  %_14 = call float @_RNvCsi3jOOAk6CHb_6smooth5blend(ptr align 8 %window, ptr align 4 %_16) #5, !dbg !204
  store ptr %out, ptr %self.dbg.spill.i, align 8
    #dbg_declare(ptr %self.dbg.spill.i, !205, !DIExpression(), !213)
  store i64 %i, ptr %count.dbg.spill.i, align 8
    #dbg_declare(ptr %count.dbg.spill.i, !210, !DIExpression(), !215)
  %_0.i = getelementptr inbounds nuw float, ptr %out, i64 %i, !dbg !216
  store float %_14, ptr %_0.i, align 4, !dbg !217
  ret void, !dbg !218
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() unnamed_addr #2

; Function Attrs: convergent nocallback nounwind
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32) #3

attributes #0 = { inlinehint nounwind "target-cpu"="sm_75" }
attributes #1 = { nounwind "target-cpu"="sm_75" }
attributes #2 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { convergent nocallback nounwind }
attributes #4 = { inlinehint nounwind }
attributes #5 = { nounwind }

!llvm.module.flags = !{!5, !6, !7}
!llvm.ident = !{!8}
!llvm.dbg.cu = !{!9}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "BIAS", scope: !2, file: !3, line: 13, type: !4, isLocal: false, isDefinition: true, align: 32)
!2 = !DINamespace(name: "smooth", scope: null)
!3 = !DIFile(filename: "smooth.rs", directory: ".", checksumkind: CSK_MD5, checksum: "436be59843f301a58617e94b86ed3392")
!4 = !DIBasicType(name: "i32", size: 32, encoding: DW_ATE_signed)
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{i32 7, !"Dwarf Version", i32 4}
!7 = !{i32 2, !"Debug Info Version", i32 3}
!8 = !{!"rustc version 1.95.0 (59807616e 2026-04-14)"}
!9 = distinct !DICompileUnit(language: DW_LANG_Rust, file: !10, producer: "clang LLVM (rustc version 1.95.0 (59807616e 2026-04-14))", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, globals: !11, splitDebugInlining: false, nameTableKind: None)
!10 = !DIFile(filename: "smooth.rs/@/smooth.d247e15d19f4cc1f-cgu.0", directory: ".")
!11 = !{!0}
!12 = distinct !DISubprogram(name: "{closure#0}", linkageName: "_RNCNvCsi3jOOAk6CHb_6smooth5blend0B3_", scope: !13, file: !3, line: 16, type: !14, scopeLine: 16, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !9, templateParams: !33, retainedNodes: !34)
!13 = !DINamespace(name: "blend", scope: !2)
!14 = !DISubroutineType(types: !15)
!15 = !{!4, !16, !30}
!16 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "&smooth::blend::{closure_env#0}", baseType: !17, size: 64, align: 64, dwarfAddressSpace: 0)
!17 = !DICompositeType(tag: DW_TAG_structure_type, name: "{closure_env#0}", scope: !13, file: !18, size: 128, align: 64, elements: !19, templateParams: !33, identifier: "807e2083037761da313fdfa60c95a847")
!18 = !DIFile(filename: "<unknown>", directory: "")
!19 = !{!20, !25}
!20 = !DIDerivedType(tag: DW_TAG_member, name: "_ref__tile", scope: !17, file: !18, baseType: !21, size: 64, align: 64)
!21 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "&[i32; 8]", baseType: !22, size: 64, align: 64, dwarfAddressSpace: 0)
!22 = !DICompositeType(tag: DW_TAG_array_type, baseType: !4, size: 256, align: 32, elements: !23)
!23 = !{!24}
!24 = !DISubrange(count: 8, lowerBound: 0)
!25 = !DIDerivedType(tag: DW_TAG_member, name: "_ref__window", scope: !17, file: !18, baseType: !26, size: 64, align: 64, offset: 64)
!26 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "&smooth::Window", baseType: !27, size: 64, align: 64, dwarfAddressSpace: 0)
!27 = !DICompositeType(tag: DW_TAG_structure_type, name: "Window", scope: !2, file: !18, size: 128, align: 64, flags: DIFlagPrivate, elements: !28, templateParams: !33, identifier: "2fc2b28f8225de45b8b54376815fc65")
!28 = !{!29, !31}
!29 = !DIDerivedType(tag: DW_TAG_member, name: "centre", scope: !27, file: !18, baseType: !30, size: 64, align: 64, flags: DIFlagPrivate)
!30 = !DIBasicType(name: "usize", size: 64, encoding: DW_ATE_unsigned)
!31 = !DIDerivedType(tag: DW_TAG_member, name: "scale", scope: !27, file: !18, baseType: !32, size: 32, align: 32, offset: 64, flags: DIFlagPrivate)
!32 = !DIBasicType(name: "f32", size: 32, encoding: DW_ATE_float)
!33 = !{}
!34 = !{!35, !36, !37}
!35 = !DILocalVariable(name: "offset", arg: 2, scope: !12, file: !3, line: 16, type: !30)
!36 = !DILocalVariable(name: "tile", scope: !12, file: !3, line: 15, type: !22, align: 32)
!37 = !DILocalVariable(name: "window", scope: !12, file: !3, line: 15, type: !27, align: 64)
!38 = !DILocation(line: 15, column: 27, scope: !12)
!39 = !DILocation(line: 15, column: 10, scope: !12)
!40 = !DILocation(line: 16, column: 15, scope: !12)
!41 = !DILocation(line: 16, column: 40, scope: !12)
!42 = !DILocalVariable(name: "self", arg: 1, scope: !43, file: !44, line: 726, type: !51)
!43 = distinct !DISubprogram(name: "as_ptr<i32>", linkageName: "_RNvMNtCs1peUGmbrgHn_4core5sliceSl6as_ptrCsi3jOOAk6CHb_6smooth", scope: !45, file: !44, line: 726, type: !48, scopeLine: 726, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !9, templateParams: !57, retainedNodes: !56)
!44 = !DIFile(filename: "/rustc/library/core/src/slice/mod.rs", directory: "", checksumkind: CSK_MD5, checksum: "b606e5d97bff599edd0dcbc6067a14f1")
!45 = !DINamespace(name: "{impl#0}", scope: !46)
!46 = !DINamespace(name: "slice", scope: !47)
!47 = !DINamespace(name: "core", scope: null)
!48 = !DISubroutineType(types: !49)
!49 = !{!50, !51}
!50 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "*const i32", baseType: !4, size: 64, align: 64, dwarfAddressSpace: 0)
!51 = !DICompositeType(tag: DW_TAG_structure_type, name: "&[i32]", file: !18, size: 128, align: 64, elements: !52, templateParams: !33, identifier: "6b57523f38171cc87b38da8cc3de4ac3")
!52 = !{!53, !55}
!53 = !DIDerivedType(tag: DW_TAG_member, name: "data_ptr", scope: !51, file: !18, baseType: !54, size: 64, align: 64)
!54 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !4, size: 64, align: 64, dwarfAddressSpace: 0)
!55 = !DIDerivedType(tag: DW_TAG_member, name: "length", scope: !51, file: !18, baseType: !30, size: 64, align: 64, offset: 64)
!56 = !{!42}
!57 = !{!58}
!58 = !DITemplateTypeParameter(name: "T", type: !4)
!59 = !DILocation(line: 726, column: 25, scope: !43, inlinedAt: !60)
!60 = distinct !DILocation(line: 16, column: 45, scope: !12)
!61 = !DILocation(line: 16, column: 59, scope: !12)
!62 = !DILocation(line: 16, column: 58, scope: !12)
!63 = !DILocalVariable(name: "self", arg: 1, scope: !64, file: !65, line: 829, type: !50)
!64 = distinct !DISubprogram(name: "add<i32>", linkageName: "_RNvMNtNtCs1peUGmbrgHn_4core3ptr9const_ptrPl3addCsi3jOOAk6CHb_6smooth", scope: !66, file: !65, line: 829, type: !69, scopeLine: 829, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !9, templateParams: !57, retainedNodes: !101)
!65 = !DIFile(filename: "/rustc/library/core/src/ptr/const_ptr.rs", directory: "", checksumkind: CSK_MD5, checksum: "48638a38fe414ca30cde797e4a40b3a9")
!66 = !DINamespace(name: "{impl#0}", scope: !67)
!67 = !DINamespace(name: "const_ptr", scope: !68)
!68 = !DINamespace(name: "ptr", scope: !47)
!69 = !DISubroutineType(types: !70)
!70 = !{!50, !50, !30, !71}
!71 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "&core::panic::location::Location", baseType: !72, size: 64, align: 64, dwarfAddressSpace: 0)
!72 = !DICompositeType(tag: DW_TAG_structure_type, name: "Location", scope: !73, file: !18, size: 192, align: 64, flags: DIFlagPublic, elements: !75, templateParams: !33, identifier: "1e6b4001320438289c6036f45769b3fa")
!73 = !DINamespace(name: "location", scope: !74)
!74 = !DINamespace(name: "panic", scope: !47)
!75 = !{!76, !89, !91, !92}
!76 = !DIDerivedType(tag: DW_TAG_member, name: "filename", scope: !72, file: !18, baseType: !77, size: 128, align: 64, flags: DIFlagPrivate)
!77 = !DICompositeType(tag: DW_TAG_structure_type, name: "NonNull<str>", scope: !78, file: !18, size: 128, align: 64, flags: DIFlagPublic, elements: !79, templateParams: !87, identifier: "ce6711e4f39ceb4ae264a3f2a34dc387")
!78 = !DINamespace(name: "non_null", scope: !68)
!79 = !{!80}
!80 = !DIDerivedType(tag: DW_TAG_member, name: "pointer", scope: !77, file: !18, baseType: !81, size: 128, align: 64, flags: DIFlagPrivate)
!81 = !DICompositeType(tag: DW_TAG_structure_type, name: "*const str", file: !18, size: 128, align: 64, elements: !82, templateParams: !33, identifier: "238a44609877474087c05adf26cd41fa")
!82 = !{!83, !86}
!83 = !DIDerivedType(tag: DW_TAG_member, name: "data_ptr", scope: !81, file: !18, baseType: !84, size: 64, align: 64)
!84 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !85, size: 64, align: 64, dwarfAddressSpace: 0)
!85 = !DIBasicType(name: "u8", size: 8, encoding: DW_ATE_unsigned)
!86 = !DIDerivedType(tag: DW_TAG_member, name: "length", scope: !81, file: !18, baseType: !30, size: 64, align: 64, offset: 64)
!87 = !{!88}
!88 = !DITemplateTypeParameter(name: "T", type: !85)
!89 = !DIDerivedType(tag: DW_TAG_member, name: "line", scope: !72, file: !18, baseType: !90, size: 32, align: 32, offset: 128, flags: DIFlagPrivate)
!90 = !DIBasicType(name: "u32", size: 32, encoding: DW_ATE_unsigned)
!91 = !DIDerivedType(tag: DW_TAG_member, name: "col", scope: !72, file: !18, baseType: !90, size: 32, align: 32, offset: 160, flags: DIFlagPrivate)
!92 = !DIDerivedType(tag: DW_TAG_member, name: "_filename", scope: !72, file: !18, baseType: !93, align: 8, offset: 192, flags: DIFlagPrivate)
!93 = !DICompositeType(tag: DW_TAG_structure_type, name: "PhantomData<&str>", scope: !94, file: !18, align: 8, flags: DIFlagPublic, elements: !33, templateParams: !95, identifier: "2a5674dc1f03f69ebed7e8c52855edf0")
!94 = !DINamespace(name: "marker", scope: !47)
!95 = !{!96}
!96 = !DITemplateTypeParameter(name: "T", type: !97)
!97 = !DICompositeType(tag: DW_TAG_structure_type, name: "&str", file: !18, size: 128, align: 64, elements: !98, templateParams: !33, identifier: "9277eecd40495f85161460476aacc992")
!98 = !{!99, !100}
!99 = !DIDerivedType(tag: DW_TAG_member, name: "data_ptr", scope: !97, file: !18, baseType: !84, size: 64, align: 64)
!100 = !DIDerivedType(tag: DW_TAG_member, name: "length", scope: !97, file: !18, baseType: !30, size: 64, align: 64, offset: 64)
!101 = !{!63, !102}
!102 = !DILocalVariable(name: "count", arg: 2, scope: !64, file: !65, line: 829, type: !30)
!103 = !DILocation(line: 829, column: 29, scope: !64, inlinedAt: !104)
!104 = distinct !DILocation(line: 16, column: 54, scope: !12)
!105 = !DILocation(line: 829, column: 35, scope: !64, inlinedAt: !104)
!106 = !DILocation(line: 863, column: 18, scope: !64, inlinedAt: !104)
!107 = !DILocation(line: 16, column: 39, scope: !12)
!108 = !DILocation(line: 16, column: 89, scope: !12)
!109 = distinct !DISubprogram(name: "blend", linkageName: "_RNvCsi3jOOAk6CHb_6smooth5blend", scope: !2, file: !3, line: 15, type: !110, scopeLine: 15, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !9, templateParams: !33, retainedNodes: !112)
!110 = !DISubroutineType(types: !111)
!111 = !{!32, !26, !21}
!112 = !{!113, !114, !115, !117, !122}
!113 = !DILocalVariable(name: "window", arg: 1, scope: !109, file: !3, line: 15, type: !26)
!114 = !DILocalVariable(name: "tile", arg: 2, scope: !109, file: !3, line: 15, type: !21)
!115 = !DILocalVariable(name: "at", scope: !116, file: !3, line: 16, type: !17, align: 64)
!116 = distinct !DILexicalBlock(scope: !109, file: !3, line: 16, column: 5)
!117 = !DILocalVariable(name: "taps", scope: !118, file: !3, line: 17, type: !119, align: 32)
!118 = distinct !DILexicalBlock(scope: !116, file: !3, line: 17, column: 5)
!119 = !DICompositeType(tag: DW_TAG_array_type, baseType: !4, size: 96, align: 32, elements: !120)
!120 = !{!121}
!121 = !DISubrange(count: 3, lowerBound: 0)
!122 = !DILocalVariable(name: "sum", scope: !123, file: !3, line: 18, type: !4, align: 32)
!123 = distinct !DILexicalBlock(scope: !118, file: !3, line: 18, column: 5)
!124 = !DILocation(line: 15, column: 10, scope: !109)
!125 = !DILocation(line: 15, column: 27, scope: !109)
!126 = !DILocation(line: 16, column: 9, scope: !116)
!127 = !DILocation(line: 17, column: 9, scope: !118)
!128 = !DILocation(line: 16, column: 14, scope: !109)
!129 = !DILocation(line: 17, column: 17, scope: !116)
!130 = !DILocation(line: 17, column: 28, scope: !116)
!131 = !DILocation(line: 17, column: 24, scope: !116)
!132 = !DILocation(line: 17, column: 35, scope: !116)
!133 = !DILocation(line: 17, column: 16, scope: !116)
!134 = !DILocation(line: 18, column: 15, scope: !118)
!135 = !DILocation(line: 18, column: 25, scope: !118)
!136 = !DILocation(line: 18, column: 35, scope: !118)
!137 = !DILocation(line: 18, column: 9, scope: !123)
!138 = !DILocation(line: 19, column: 5, scope: !123)
!139 = !DILocation(line: 19, column: 20, scope: !123)
!140 = !DILocation(line: 19, column: 42, scope: !123)
!141 = !DILocation(line: 19, column: 33, scope: !123)
!142 = !DILocation(line: 20, column: 2, scope: !109)
!143 = distinct !DISubprogram(name: "_syncthreads", linkageName: "_RNvNtNtCs1peUGmbrgHn_4core9core_arch5nvptx12__syncthreadsCsi3jOOAk6CHb_6smooth", scope: !145, file: !144, line: 54, type: !147, scopeLine: 54, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !9, templateParams: !33)
!144 = !DIFile(filename: "/rustc/library/core/src/../../stdarch/crates/core_arch/src/nvptx/mod.rs", directory: "", checksumkind: CSK_MD5, checksum: "16a4dad78f062ae677bda6260d25b363")
!145 = !DINamespace(name: "nvptx", scope: !146)
!146 = !DINamespace(name: "core_arch", scope: !47)
!147 = !DISubroutineType(types: !148)
!148 = !{null}
!149 = !DILocation(line: 55, column: 5, scope: !143)
!150 = !DILocation(line: 56, column: 2, scope: !143)
!151 = distinct !DISubprogram(name: "_thread_idx_x", linkageName: "_RNvNtNtCs1peUGmbrgHn_4core9core_arch5nvptx13__thread_idx_xCsi3jOOAk6CHb_6smooth", scope: !145, file: !144, line: 124, type: !152, scopeLine: 124, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !9, templateParams: !33)
!152 = !DISubroutineType(types: !153)
!153 = !{!90}
!154 = !DILocation(line: 125, column: 5, scope: !151)
!155 = !DILocation(line: 126, column: 2, scope: !151)
!156 = distinct !DISubprogram(name: "smooth", scope: !2, file: !3, line: 26, type: !157, scopeLine: 26, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !9, templateParams: !33, retainedNodes: !160)
!157 = !DISubroutineType(types: !158)
!158 = !{null, !32, !50, !159}
!159 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "*mut f32", baseType: !32, size: 64, align: 64, dwarfAddressSpace: 0)
!160 = !{!161, !162, !163, !164, !167, !169}
!161 = !DILocalVariable(name: "scale", arg: 1, scope: !156, file: !3, line: 26, type: !32)
!162 = !DILocalVariable(name: "input", arg: 2, scope: !156, file: !3, line: 26, type: !50)
!163 = !DILocalVariable(name: "out", arg: 3, scope: !156, file: !3, line: 26, type: !159)
!164 = !DILocalVariable(name: "tile", scope: !165, file: !3, line: 28, type: !166, align: 64)
!165 = distinct !DILexicalBlock(scope: !156, file: !3, line: 28, column: 9)
!166 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "*mut [i32; 8]", baseType: !22, size: 64, align: 64, dwarfAddressSpace: 0)
!167 = !DILocalVariable(name: "i", scope: !168, file: !3, line: 30, type: !30, align: 64)
!168 = distinct !DILexicalBlock(scope: !165, file: !3, line: 30, column: 9)
!169 = !DILocalVariable(name: "window", scope: !170, file: !3, line: 33, type: !27, align: 64)
!170 = distinct !DILexicalBlock(scope: !168, file: !3, line: 33, column: 9)
!171 = !DILocation(line: 26, column: 42, scope: !156)
!172 = !DILocation(line: 26, column: 54, scope: !156)
!173 = !DILocation(line: 26, column: 73, scope: !156)
!174 = !DILocation(line: 28, column: 13, scope: !165)
!175 = !DILocation(line: 33, column: 13, scope: !170)
!176 = !DILocation(line: 29, column: 9, scope: !165)
!177 = !{i64 4230542787489}
!178 = !DILocation(line: 30, column: 17, scope: !165)
!179 = !DILocation(line: 30, column: 13, scope: !168)
!180 = !DILocation(line: 829, column: 29, scope: !64, inlinedAt: !181)
!181 = distinct !DILocation(line: 31, column: 45, scope: !168)
!182 = !DILocation(line: 829, column: 35, scope: !64, inlinedAt: !181)
!183 = !DILocation(line: 863, column: 18, scope: !64, inlinedAt: !181)
!184 = !DILocation(line: 31, column: 38, scope: !168)
!185 = !DILocation(line: 31, column: 11, scope: !168)
!186 = !DILocalVariable(name: "self", arg: 1, scope: !187, file: !188, line: 927, type: !193)
!187 = distinct !DISubprogram(name: "add<i32>", linkageName: "_RNvMNtNtCs1peUGmbrgHn_4core3ptr7mut_ptrOl3addCsi3jOOAk6CHb_6smooth", scope: !189, file: !188, line: 927, type: !191, scopeLine: 927, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !9, templateParams: !57, retainedNodes: !194)
!188 = !DIFile(filename: "/rustc/library/core/src/ptr/mut_ptr.rs", directory: "", checksumkind: CSK_MD5, checksum: "7c03c8e0ae695174f7f10881dc49d2cb")
!189 = !DINamespace(name: "{impl#0}", scope: !190)
!190 = !DINamespace(name: "mut_ptr", scope: !68)
!191 = !DISubroutineType(types: !192)
!192 = !{!193, !193, !30, !71}
!193 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "*mut i32", baseType: !4, size: 64, align: 64, dwarfAddressSpace: 0)
!194 = !{!186, !195}
!195 = !DILocalVariable(name: "count", arg: 2, scope: !187, file: !188, line: 927, type: !30)
!196 = !DILocation(line: 927, column: 29, scope: !187, inlinedAt: !197)
!197 = distinct !DILocation(line: 31, column: 29, scope: !168)
!198 = !DILocation(line: 927, column: 35, scope: !187, inlinedAt: !197)
!199 = !DILocation(line: 961, column: 18, scope: !187, inlinedAt: !197)
!200 = !DILocation(line: 31, column: 9, scope: !168)
!201 = !DILocation(line: 32, column: 9, scope: !168)
!202 = !DILocation(line: 33, column: 22, scope: !168)
!203 = !DILocation(line: 34, column: 38, scope: !170)
!204 = !DILocation(line: 34, column: 23, scope: !170)
!205 = !DILocalVariable(name: "self", arg: 1, scope: !206, file: !188, line: 927, type: !159)
!206 = distinct !DISubprogram(name: "add<f32>", linkageName: "_RNvMNtNtCs1peUGmbrgHn_4core3ptr7mut_ptrOf3addCsi3jOOAk6CHb_6smooth", scope: !189, file: !188, line: 927, type: !207, scopeLine: 927, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition, unit: !9, templateParams: !211, retainedNodes: !209)
!207 = !DISubroutineType(types: !208)
!208 = !{!159, !159, !30, !71}
!209 = !{!205, !210}
!210 = !DILocalVariable(name: "count", arg: 2, scope: !206, file: !188, line: 927, type: !30)
!211 = !{!212}
!212 = !DITemplateTypeParameter(name: "T", type: !32)
!213 = !DILocation(line: 927, column: 29, scope: !206, inlinedAt: !214)
!214 = distinct !DILocation(line: 34, column: 14, scope: !170)
!215 = !DILocation(line: 927, column: 35, scope: !206, inlinedAt: !214)
!216 = !DILocation(line: 961, column: 18, scope: !206, inlinedAt: !214)
!217 = !DILocation(line: 34, column: 9, scope: !170)
!218 = !DILocation(line: 36, column: 2, scope: !156)
