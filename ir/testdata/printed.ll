target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
module asm ".global .b32 from_asm;"

%T0 = type { i32, [2 x float] }
%T1 = type opaque

@"0" = private unnamed_addr constant [6 x i8] c"text\0A\00", align 1
@bytes = constant [3 x i8] c"\00\01\FF"
@shorts = addrspace(4) constant [3 x i16] [i16 1, i16 -2, i16 3], align 2
@doubles = weak_odr global [2 x double] [double 1.500000e+00, double 0x7FF0000000000001]
@floats = linkonce global { half, bfloat, float, fp128 } { half 0xH3C01, bfloat 0xR7FC1, float 0x7FF4000000000000, fp128 0xL00000000000000013FFF000000000000 }
@wide = global { i65, i128, i64 } { i65 -1, i128 18446744073709551616, i64 -9223372036854775808 }
@lanes = global <2 x i32> <i32 1, i32 undef>
@shared = internal addrspace(3) global [4 x %T0] undef, align 16
@outside = external addrspace(1) externally_initialized global %T1
@maybe = extern_weak global i8
@tentative = common global i32 0, align 4
@local = thread_local global <{ i8, ptr }> <{ i8 1, ptr @"0" }>
@self = global [2 x ptr] [ptr getelementptr inbounds nuw (i8, ptr @self, i64 8), ptr addrspacecast (ptr addrspace(4) @shorts to ptr)]
@distance = global i64 sub (i64 ptrtoint (ptr @bytes to i64), i64 ptrtoint (ptr @wide to i64))
@vtable = global ptr getelementptr inbounds (i8, ptr @self, i64 8)
@managed = addrspace(1) global i32 7
@other_name = weak alias i32 (i32, i32), ptr @integers
@llvm.used = appending global [1 x ptr] [ptr @kept], section "llvm.metadata"

define internal void @kept() unnamed_addr align 16 {
  unreachable
}

define signext i32 @integers(i32 zeroext %0, i32 %1) #0 {
  %3 = add nuw nsw i32 %0, %1
  %4 = sub nsw i32 %3, -1
  %5 = mul i32 %4, 3
  %6 = udiv exact i32 %5, %1
  %7 = sdiv i32 %6, %1
  %8 = urem i32 %7, %1
  %9 = srem i32 %8, %1
  %10 = shl nuw i32 %9, 1
  %11 = lshr exact i32 %10, 1
  %12 = ashr i32 %11, 1
  %13 = and i32 %12, %0
  %14 = or disjoint i32 %13, 1
  %15 = xor i32 %14, %1
  %16 = trunc nuw i32 %15 to i7
  %17 = zext nneg i7 %16 to i32
  %18 = icmp sle i32 %17, %0
  %19 = select i1 %18, i32 %17, i32 %0
  %20 = freeze i32 %19
  %21 = call i32 @llvm.ctlz.i32(i32 %20, i1 true)
  %22 = call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %21, i32 %1)
  %23 = extractvalue { i32, i1 } %22, 0
  ret i32 %23
}

define double @reals(float %0, i128 %1) #1 {
  %3 = fadd fast float %0, 1.000000e+00
  %4 = fsub nnan ninf float %3, %0
  %5 = fmul contract float %4, %0
  %6 = fdiv arcp afn float %5, %0
  %7 = frem reassoc nsz float %6, %0
  %8 = fneg nnan float %7
  %9 = fcmp ninf uge float %8, 0.000000e+00
  %10 = select nsz i1 %9, float %8, float %0
  %11 = call afn float @llvm.sqrt.f32(float %10)
  %12 = call float @llvm.sin.f32(float %11) #2
  %13 = fptosi float %12 to i32
  %14 = uitofp nneg i32 %13 to half
  %15 = fpext contract half %14 to double
  ret double %15
}

define %T0 @composites(<4 x i8> %0, %T0 %1, <2 x ptr> %2) {
  %4 = extractelement <4 x i8> %0, i64 1
  %5 = insertelement <4 x i8> <i8 3, i8 3, i8 3, i8 3>, i8 %4, i32 2
  %6 = shufflevector <4 x i8> %5, <4 x i8> %0, <2 x i32> <i32 7, i32 undef>
  %7 = bitcast <2 x i8> %6 to i16
  %8 = extractvalue %T0 %1, 1
  %9 = extractvalue [2 x float] %8, 0
  %10 = extractvalue %T0 { i32 1, [2 x float] [float 1.000000e+00, float 2.000000e+00] }, 1
  %11 = insertvalue [2 x float] %10, float %9, 1
  %12 = insertvalue %T0 { i32 1, [2 x float] [float 1.000000e+00, float 2.000000e+00] }, [2 x float] %11, 1
  %13 = getelementptr %T0, <2 x ptr> %2, <2 x i64> <i64 0, i64 1>, i32 1
  ret %T0 %12
}

define ptx_kernel void @memory(ptr noalias readonly captures(none) dereferenceable(8) align 8 %0, ptr "nvvm.grid_constant" byval(%T0) %1, ptr %2, i64 alignstack(16) %3) #3 {
  %5 = alloca %T0, i64 %3, align 4294967296
  %6 = alloca i8, align 1, addrspace(5)
  %7 = getelementptr inbounds %T0, ptr %5, i64 0, i32 1, i64 %3
  %8 = load i32, ptr %0, align 4, !tbaa !3, !invariant.load !4
  store volatile i32 %8, ptr %7, align 2, !nontemporal !5
  %9 = load atomic i32, ptr %0 syncscope("block") acquire, align 4
  store atomic i32 %9, ptr %2 syncscope("singlethread") release, align 4
  %10 = atomicrmw volatile uinc_wrap ptr %2, i32 %9 syncscope("device") monotonic, align 8
  %11 = cmpxchg weak ptr %2, i32 %10, i32 0 acq_rel acquire, align 4
  fence syncscope("cluster") seq_cst
  %12 = getelementptr i8, ptr addrspace(3) @shared, i32 8
  call void @llvm.memcpy.p0.p3.i64(ptr align 4 %2, ptr addrspace(3) align 8 %12, i64 %3, i1 true)
  ret void
}

define i32 @control(i32 %0, ptr %1, ...) {
  br label %3

3:
  %4 = phi i32 [ 0, %2 ], [ %5, %6 ]
  %5 = add i32 %4, 1
  switch i32 %5, label %6 [
    i32 1, label %13
    i32 -2, label %13
    i32 3, label %8
  ]

6:
  %7 = icmp ult i32 %5, %0
  br i1 %7, label %3, label %8, !llvm.loop !7

8:
  %9 = call i32 asm sideeffect "mov.b32 $0, $1;", "=r,r"(i32 %0) #4
  %10 = call i32 (i32, ptr, ...) @control(i32 %9, ptr null, double 1.000000e+00, ptr byval(i64) %1)
  %11 = va_arg ptr %1, i16
  %12 = call zeroext i32 %1(i16 signext %11)
  br label %13

13:
  %14 = phi i32 [ %5, %3 ], [ %5, %3 ], [ %12, %8 ]
  %15 = add i32 %14, %5
  ret i32 %15
}

define i32 @lines(i32 %0) !dbg !11 {
  %2 = add i32 %0, 1, !dbg !12
  %3 = add i32 %2, 2, !dbg !12
  %4 = add i32 %3, 3
  %5 = add i32 %4, 4, !dbg !15
  ret i32 %5, !dbg !17
}

declare i32 @llvm.ctlz.i32(i32, i1)
declare { i32, i1 } @llvm.smul.with.overflow.i32(i32, i32)
declare float @llvm.sqrt.f32(float)
declare float @llvm.sin.f32(float) speculatable
declare void @llvm.memcpy.p0.p3.i64(ptr, ptr addrspace(3), i64, i1)

attributes #0 = { alwaysinline willreturn memory(none) }
attributes #1 = { memory(argmem: read) "flag" "key"="value" }
attributes #2 = { willreturn memory(none) }
attributes #3 = { convergent "nvvm.maxntid"="64,2" }
attributes #4 = { convergent }

!llvm.dbg.cu = !{!9}
!llvm.module.flags = !{!18, !19}
!nvvm.annotations = !{!20}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!2, !2, i64 0}
!4 = !{}
!5 = !{i32 1}
!6 = !{!"llvm.loop.unroll.count", i32 4}
!7 = distinct !{!7, !6}
!8 = !DIFile(filename: "main.c", directory: "/src")
!9 = distinct !DICompileUnit(language: DW_LANG_C99, file: !8, emissionKind: LineTablesOnly)
!10 = !DISubroutineType(types: !{})
!11 = distinct !DISubprogram(name: "lines", file: !8, line: 10, type: !10, scopeLine: 10, spFlags: DISPFlagDefinition, unit: !9)
!12 = !DILocation(line: 13, column: 5, scope: !11)
!13 = !DIFile(filename: "helper.h", directory: "/src")
!14 = distinct !DISubprogram(name: "_Z6helperv", file: !13, line: 0, type: !10, scopeLine: 0, spFlags: DISPFlagDefinition, unit: !9)
!15 = !DILocation(line: 3, column: 7, scope: !14, inlinedAt: !12)
!16 = !DILexicalBlockFile(scope: !11, file: !13, discriminator: 0)
!17 = !DILocation(line: 40, column: 1, scope: !16)
!18 = !{i32 4, !"Debug Info Version", i32 3}
!19 = !{i32 4, !"nvvm-reflect-ftz", i32 0}
!20 = !{ptr addrspace(1) @managed, !"managed", i32 1}
