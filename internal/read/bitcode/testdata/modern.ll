; One of everything that the reader knows, in the spelling of LLVM 22.
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

module asm ".global .b32 from_asm;"

%pair = type { i32, [2 x float] }
%hidden = type opaque

@0 = private unnamed_addr constant [6 x i8] c"text\0A\00", align 1
@bytes = constant [3 x i8] c"\00\01\FF"
@shorts = addrspace(4) constant [3 x i16] [i16 1, i16 -2, i16 3], align 2
@doubles = weak_odr global [2 x double] [double 1.5, double 0x7FF0000000000001]
@floats = linkonce global { half, bfloat, float, fp128 } { half 0xH3C01, bfloat 0xR7FC1, float 0x7FF4000000000000, fp128 0xL00000000000000013FFF000000000000 }
@wide = global { i65, i128, i64 } { i65 -1, i128 18446744073709551616, i64 -9223372036854775808 }
@lanes = global <2 x i32> <i32 1, i32 poison>
@shared = internal addrspace(3) global [4 x %pair] undef, align 16
@outside = external addrspace(1) externally_initialized global %hidden
@maybe = extern_weak global i8
@tentative = common global i32 0, align 4
@local = thread_local global <{ i8, ptr }> <{ i8 1, ptr @0 }>
@self = global [2 x ptr] [ptr getelementptr inbounds nuw (i8, ptr @self, i64 8), ptr addrspacecast (ptr addrspace(4) @shorts to ptr)]
@distance = global i64 sub (i64 ptrtoint (ptr @bytes to i64), i64 ptrtoint (ptr @wide to i64))
@vtable = global ptr getelementptr inbounds inrange(-8, 8) (i8, ptr @self, i64 8)
@managed = addrspace(1) global i32 7
@llvm.used = appending global [1 x ptr] [ptr @kept], section "llvm.metadata"

@other_name = weak alias i32 (i32, i32), ptr @integers

define internal void @kept() unnamed_addr align 16 {
  unreachable
}

define signext i32 @integers(i32 zeroext %x, i32 range(i32 0, 9) %y) alwaysinline willreturn memory(none) {
  %a = add nuw nsw i32 %x, %y
  %b = sub nsw i32 %a, -1
  %c = mul i32 %b, 3
  %d = udiv exact i32 %c, %y
  %e = sdiv i32 %d, %y
  %f = urem i32 %e, %y
  %g = srem i32 %f, %y
  %h = shl nuw i32 %g, 1
  %i = lshr exact i32 %h, 1
  %j = ashr i32 %i, 1
  %k = and i32 %j, %x
  %l = or disjoint i32 %k, 1
  %m = xor i32 %l, %y
  %n = trunc nuw i32 %m to i7
  %o = zext nneg i7 %n to i32
  %p = icmp samesign sle i32 %o, %x
  %q = select i1 %p, i32 %o, i32 %x
  %r = freeze i32 %q
  %s = call i32 @llvm.ctlz.i32(i32 %r, i1 true)
  %t = call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %s, i32 %y)
  %u = extractvalue { i32, i1 } %t, 0
  ret i32 %u
}

define double @reals(float %x, i128 range(i128 0, 18446744073709551617) %n) memory(argmem: read) "flag" "key"="value" {
  %a = fadd fast float %x, 1.0
  %b = fsub nnan ninf float %a, %x
  %c = fmul contract float %b, %x
  %d = fdiv arcp afn float %c, %x
  %e = frem reassoc nsz float %d, %x
  %f = fneg nnan float %e
  %g = fcmp ninf uge float %f, 0.0
  %h = select nsz i1 %g, float %f, float %x
  %i = call afn float @llvm.sqrt.f32(float %h)
  %j = call float @llvm.sin.f32(float %i)
  %k = fptosi float %j to i32
  %l = uitofp nneg i32 %k to half
  %m = fpext contract half %l to double
  ret double %m
}

define i1 @strict(float %x) strictfp {
  %a = call i1 @llvm.experimental.constrained.fcmp.f32(float %x, float 0.0, metadata !"olt", metadata !"fpexcept.strict") strictfp willreturn
  ret i1 %a
}

define %pair @composites(<4 x i8> %v, %pair %p, <2 x ptr> %pointers) {
  %a = extractelement <4 x i8> %v, i64 1
  %b = insertelement <4 x i8> splat (i8 3), i8 %a, i32 2
  %c = shufflevector <4 x i8> %b, <4 x i8> %v, <2 x i32> <i32 7, i32 poison>
  %d = bitcast <2 x i8> %c to i16
  %e = extractvalue %pair %p, 1, 0
  %f = insertvalue %pair { i32 1, [2 x float] [float 1.0, float 2.0] }, float %e, 1, 1
  %g = getelementptr %pair, <2 x ptr> %pointers, <2 x i64> <i64 0, i64 1>, i32 1
  ret %pair %f
}

define ptx_kernel void @memory(ptr noalias readonly captures(none) dereferenceable(8) align 8 %p, ptr byval(%pair) "nvvm.grid_constant" %arg, ptr initializes((0, 4), (8, 12)) %out, i64 alignstack(16) %n) convergent "nvvm.maxntid"="64,2" {
  %slot = alloca %pair, i64 %n, align 4294967296
  %far = alloca i8, align 1, addrspace(5)
  %field = getelementptr inbounds %pair, ptr %slot, i64 0, i32 1, i64 %n
  %a = load i32, ptr %p, align 4, !tbaa !10, !invariant.load !{}
  store volatile i32 %a, ptr %field, align 2, !nontemporal !{i32 1}
  %b = load atomic i32, ptr %p syncscope("block") acquire, align 4
  store atomic i32 %b, ptr %out syncscope("singlethread") release, align 4
  %c = atomicrmw volatile uinc_wrap ptr %out, i32 %b syncscope("device") monotonic, align 8
  %d = cmpxchg weak ptr %out, i32 %c, i32 0 acq_rel acquire, align 4
  fence syncscope("cluster") seq_cst
  call void @llvm.memcpy.p0.p3.i64(ptr align 4 %out, ptr addrspace(3) align 8 getelementptr (i8, ptr addrspace(3) @shared, i32 8), i64 %n, i1 true)
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret void
}

define i32 @control(i32 %x, ptr %f, ...) personality ptr null {
entry:
  br label %head
exit:
  %result = phi i32 [ %next, %head ], [ %next, %head ], [ %thrown, %call ]
  %early = add i32 %result, %next
  ret i32 %early
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %next = add i32 %i, 1
  switch i32 %next, label %latch [ i32 1, label %exit
                                   i32 -2, label %exit
                                   i32 3, label %call ]
latch:
  %more = icmp ult i32 %next, %x
  br i1 %more, label %head, label %call, !llvm.loop !20
call:
  %asm = call i32 asm sideeffect "mov.b32 $0, $1;", "=r,r"(i32 %x) convergent
  %any = call i32 (i32, ptr, ...) @control(i32 %asm, ptr null, double 1.0, ptr byval(i64) %f) [ "deopt"(i32 %x) ]
  %arg = va_arg ptr %f, i16
  %thrown = invoke zeroext i32 %f(i16 signext %arg) to label %exit unwind label %pad
pad:
  %from = phi i32 [ %any, %call ]
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
}

define i32 @lines(i32 %x) !dbg !32 {
  %a = add i32 %x, 1, !dbg !35
  %b = add i32 %a, 2, !dbg !35
    #dbg_value(i32 %b, !39, !DIExpression(), !35)
  %c = add i32 %b, 3
  %d = add i32 %c, 4, !dbg !36
  ret i32 %d, !dbg !37
}

!nvvm.annotations = !{!0}
!llvm.module.flags = !{!1, !2, !3}
!llvm.dbg.cu = !{!30}

!0 = !{ptr addrspace(1) @managed, !"managed", i32 1}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !{i32 4, !"nvvm-reflect-ftz", i32 0}
!3 = !{i32 1, !"not a number", !"text"}

!10 = !{!11, !12, i64 0}
!11 = !{!"pair", !12, i64 0, !13, i64 4}
!12 = !{!"int", !13, i64 0}
!13 = !{!"char", !14, i64 0}
!14 = !{!"root"}

!20 = distinct !{!20, !21}
!21 = !{!"llvm.loop.unroll.count", i32 4}

!30 = distinct !DICompileUnit(language: DW_LANG_C99, file: !31, emissionKind: FullDebug)
!31 = !DIFile(filename: "main.c", directory: "/src")
!32 = distinct !DISubprogram(name: "lines", file: !31, line: 10, type: !DISubroutineType(types: !{}), scopeLine: 11, spFlags: DISPFlagDefinition, unit: !30)
!33 = distinct !DISubprogram(name: "helper", linkageName: "_Z6helperv", file: !38, line: 2, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !30)
!34 = distinct !DILexicalBlock(scope: !32, file: !31, line: 12)
!35 = !DILocation(line: 13, column: 5, scope: !34)
!36 = !DILocation(line: 3, column: 7, scope: !33, inlinedAt: !35)
!37 = !DILocation(line: 40, column: 1, scope: !DILexicalBlockFile(scope: !34, file: !38, discriminator: 0))
!38 = !DIFile(filename: "helper.h", directory: "/src")
!39 = !DILocalVariable(name: "b", scope: !32)
