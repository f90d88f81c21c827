define ptx_kernel void @test(ptr %out) !dbg !3 {
  %slot = alloca i32
    #dbg_declare(ptr %slot, !DILocalVariable(name: "slot", scope: !3, file: !1, line: 1, type: !2), !DIExpression(), !4)
    #dbg_value(i32 1, !7, !DIExpression(), !4)
  store i32 7, ptr %slot, !dbg !4
  %zero = load i32, ptr %out, !dbg !4
  %taken = icmp eq i32 %zero, 0, !dbg !4
  br i1 %taken, label %assign, label %join, !dbg !4
assign:
    #dbg_value(i32 2, !7, !DIExpression(), !4)
  br label %join, !dbg !4
join:
  call void @callee(i32 5, ptr byval(i32) %slot, ptr %slot), !dbg !4
  ret void, !dbg !4
}

; All of it is on one line, so a debugger stops in its prologue.
define void @callee(i32 %n, ptr byval(i32) %copy, ptr %p) !dbg !5 {
  %n.addr = alloca i32
  %closure = alloca ptr
  call void asm sideeffect "brkpt;", ""()
  store i32 %n, ptr %n.addr
  %captures = alloca [2 x ptr]
  %capture = getelementptr ptr, ptr %captures, i32 1
  store ptr %p, ptr %capture
  store ptr %captures, ptr %closure
    #dbg_declare(ptr %n.addr, !DILocalVariable(name: "stored", arg: 1, scope: !5, file: !1, line: 9, type: !2), !DIExpression(), !6)
    #dbg_declare(ptr %copy, !DILocalVariable(name: "byValue", arg: 2, scope: !5, file: !1, line: 9, type: !2), !DIExpression(), !6)
    #dbg_declare(ptr %p, !DILocalVariable(name: "indirect", arg: 3, scope: !5, file: !1, line: 9, type: !2), !DIExpression(), !6)
    #dbg_declare(ptr %closure, !DILocalVariable(name: "captured", arg: 4, scope: !5, file: !1, line: 9, type: !2), !DIExpression(DW_OP_deref, DW_OP_plus_uconst, 8, DW_OP_deref), !6)
  call void asm sideeffect "brkpt;", ""(), !dbg !6
  ret void, !dbg !6
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!9}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "places.c", directory: "/src")
!2 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!3 = distinct !DISubprogram(name: "test", file: !1, line: 1, type: !8, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 2, scope: !3)
!5 = distinct !DISubprogram(name: "callee", file: !1, line: 9, type: !8, spFlags: DISPFlagDefinition, unit: !0)
!6 = !DILocation(line: 9, column: 20, scope: !5)
!7 = !DILocalVariable(name: "joined", scope: !3, file: !1, line: 1, type: !2)
!8 = !DISubroutineType(types: !{null})
!9 = !{i32 2, !"Debug Info Version", i32 3}
