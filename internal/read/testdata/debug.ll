; Debug information in the dialect of LLVM 14, which all three readers take.
target datalayout = "e-i64:64"
target triple = "nvptx64-nvidia-cuda"

; CHECK: @head = {{.*}}, !dbg [[HEAD:![0-9]+]]
@head = addrspace(1) global i8* null, !dbg !30

; CHECK: define i32 @walk(i32 %0, i32 %1) !dbg [[WALK:![0-9]+]]
; CHECK: [[SLOT:%[0-9]+]] = alloca
; CHECK-NEXT: #dbg_declare(ptr [[SLOT]], [[ITEM:![0-9]+]], !DIExpression(), [[START:![0-9]+]])
; CHECK-NEXT: #dbg_value(i32 %0, [[N:![0-9]+]], !DIExpression(), [[START]])
; CHECK-NEXT: [[SUM:%[0-9]+]] = add
; CHECK-NEXT: #dbg_value(i32 [[SUM]], [[WIDE:![0-9]+]], !DIExpression(DW_OP_LLVM_fragment, 0, 32), [[INNER:![0-9]+]])
; CHECK-NEXT: #dbg_value(i32 -7, [[WIDE]], !DIExpression(DW_OP_LLVM_fragment, 32, 32), [[INNER]])
; CHECK-NEXT: #dbg_value(!DIArgList(i32 %0, i32 %1), [[N]], !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_minus, DW_OP_stack_value), [[START]])
; CHECK-NEXT: #dbg_value(ptr poison, [[N]], !DIExpression(), [[START]])
; CHECK-NEXT: ret i32
define i32 @walk(i32 %n, i32 %m) !dbg !20 {
  %item = alloca { i8*, i32 }, align 8
  call void @llvm.dbg.declare(metadata { i8*, i32 }* %item, metadata !23, metadata !DIExpression()), !dbg !26
  call void @llvm.dbg.value(metadata i32 %n, metadata !22, metadata !DIExpression()), !dbg !26
  %sum = add i32 %n, %m, !dbg !27
  call void @llvm.dbg.value(metadata i32 %sum, metadata !25, metadata !DIExpression(DW_OP_LLVM_fragment, 0, 32)), !dbg !27
  call void @llvm.dbg.value(metadata i32 -7, metadata !25, metadata !DIExpression(DW_OP_LLVM_fragment, 32, 32)), !dbg !27
  call void @llvm.dbg.value(metadata !DIArgList(i32 %n, i32 %m), metadata !22, metadata !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_minus, DW_OP_stack_value)), !dbg !26
  call void @llvm.dbg.value(metadata i32 undef, metadata !22, metadata !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value)), !dbg !26
  ret i32 %sum, !dbg !26
}

declare void @llvm.dbg.declare(metadata, metadata, metadata)
declare void @llvm.dbg.value(metadata, metadata, metadata)

; CHECK: !llvm.dbg.cu = !{[[UNIT:![0-9]+]]}
; CHECK-DAG: [[UNIT]] = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: {{.*}}, producer: "a \22compiler\22", emissionKind: FullDebug, enums: {{.*}}, globals:
; CHECK-DAG: [[HEAD]] = !DIGlobalVariableExpression(var: {{.*}}, expr: !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef))
; CHECK-DAG: distinct !DIGlobalVariable(name: "head", scope: [[LISTS:![0-9]+]], {{.*}}, isDefinition: true)
; CHECK-DAG: [[LISTS]] = !DINamespace(name: "lists", scope: null, exportSymbols: true)
; CHECK-DAG: [[WALK]] = distinct !DISubprogram(name: "walk", scope: [[LISTS]], {{.*}}, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: [[UNIT]]
; CHECK-DAG: [[N]] = !DILocalVariable(name: "n", arg: 1, scope: [[WALK]],
; CHECK-DAG: [[ITEM]] = !DILocalVariable(name: "item", {{.*}}, type: [[NODE:![0-9]+]])
; CHECK-DAG: [[WIDE]] = !DILocalVariable(name: "wide", scope: [[BLOCK:![0-9]+]],
; CHECK-DAG: [[BLOCK]] = distinct !DILexicalBlock(scope: [[WALK]], file: {{.*}}, line: 12, column: 3)
; CHECK-DAG: [[INNER]] = !DILocation(line: 13, column: 5, scope: [[BLOCK]])
; CHECK-DAG: [[NODE]] = !DICompositeType(tag: DW_TAG_structure_type, name: "Node<3>", {{.*}}, size: 128, elements: {{.*}}, templateParams: {{.*}}, identifier: "_ZTS4Node")
; CHECK-DAG: !DIDerivedType(tag: DW_TAG_pointer_type, baseType: [[NODE]], size: 64, dwarfAddressSpace: 12)
; CHECK-DAG: !DIDerivedType(tag: DW_TAG_member, name: "bits", scope: [[NODE]], baseType: {{.*}}, size: 3, offset: 64, flags: DIFlagPublic | DIFlagBitField, extraData: i64 64)
; CHECK-DAG: !DITemplateValueParameter(tag: DW_TAG_template_value_parameter, name: "N", type: {{.*}}, value: i32 3)
; CHECK-DAG: !DIEnumerator(name: "Back", value: -1)
; CHECK-DAG: !DIEnumerator(name: "Stay", value: 0)
; CHECK-DAG: !DISubrange(count: 2)
; CHECK-DAG: !DIBasicType(tag: DW_TAG_base_type, name: "int", size: 32, encoding: DW_ATE_signed)
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!40}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, producer: "a \22compiler\22", emissionKind: FullDebug, enums: !{!10}, globals: !{!30})
!1 = !DIFile(filename: "lists.cu", directory: "/src")
!2 = !DINamespace(name: "lists", scope: null, exportSymbols: true)
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Node<3>", scope: !2, file: !1, line: 2, size: 128, elements: !{!5, !7}, templateParams: !{!8}, identifier: "_ZTS4Node")
!5 = !DIDerivedType(tag: DW_TAG_member, name: "next", scope: !4, baseType: !6, size: 64)
!6 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !4, size: 64, dwarfAddressSpace: 12)
!7 = !DIDerivedType(tag: DW_TAG_member, name: "bits", scope: !4, baseType: !3, size: 3, offset: 64, flags: DIFlagPublic | DIFlagBitField, extraData: i64 64)
!8 = !DITemplateValueParameter(name: "N", type: !3, value: i32 3)
!10 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "Step", baseType: !3, size: 32, elements: !{!11, !12})
!11 = !DIEnumerator(name: "Back", value: -1)
!12 = !DIEnumerator(name: "Stay", value: 0)
!13 = !DICompositeType(tag: DW_TAG_array_type, baseType: !3, size: 64, elements: !{!14})
!14 = !DISubrange(count: 2)
!15 = !DIDerivedType(tag: DW_TAG_typedef, name: "Pair", baseType: !13)
!20 = distinct !DISubprogram(name: "walk", scope: !2, file: !1, line: 10, type: !21, scopeLine: 10, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !{!22})
!21 = !DISubroutineType(types: !{null, !3})
!22 = !DILocalVariable(name: "n", arg: 1, scope: !20, file: !1, line: 10, type: !3)
!23 = !DILocalVariable(name: "item", scope: !20, file: !1, line: 11, type: !4)
!24 = distinct !DILexicalBlock(scope: !20, file: !1, line: 12, column: 3)
!25 = !DILocalVariable(name: "wide", scope: !24, file: !1, line: 13, type: !15)
!26 = !DILocation(line: 11, column: 3, scope: !20)
!27 = !DILocation(line: 13, column: 5, scope: !24)
!30 = !DIGlobalVariableExpression(var: !31, expr: !DIExpression(DW_OP_constu, 5, DW_OP_swap, DW_OP_xderef))
!31 = distinct !DIGlobalVariable(name: "head", scope: !2, file: !1, line: 8, type: !6, isLocal: false, isDefinition: true)
!40 = !{i32 2, !"Debug Info Version", i32 3}
