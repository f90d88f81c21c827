; ModuleID = 'passes.c'
source_filename = "passes.c"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

%struct.Record = type { i32, [2 x i16], double }
%struct.anon = type { i32, [12 x i32] }

@one = dso_local global i32 1, align 4, !dbg !0
@five = dso_local global i32 5, align 4, !dbg !11
@table = dso_local global [16 x i32] [i32 3, i32 1, i32 4, i32 1, i32 5, i32 9, i32 2, i32 6, i32 5, i32 3, i32 5, i32 8, i32 9, i32 7, i32 9, i32 3], align 4, !dbg !14
@zero = dso_local global i32 0, align 4, !dbg !21
@sink = dso_local global i32 0, align 4, !dbg !19

; Function Attrs: convergent nounwind
define dso_local ptx_kernel void @test(ptr noundef %0) #0 !dbg !32 {
  %2 = alloca ptr, align 8
  %3 = alloca i32, align 4
  %4 = alloca %struct.Record, align 8
  store ptr %0, ptr %2, align 8, !tbaa !40
    #dbg_declare(ptr %2, !37, !DIExpression(), !43)
  call void @llvm.lifetime.start.p0(ptr %3) #5, !dbg !44
    #dbg_declare(ptr %3, !38, !DIExpression(), !45)
  %5 = load volatile i32, ptr @zero, align 4, !dbg !46, !tbaa !28
  store i32 %5, ptr %3, align 4, !dbg !47, !tbaa !28
  br label %6, !dbg !44

6:                                                ; preds = %14, %1
  %7 = load i32, ptr %3, align 4, !dbg !48, !tbaa !28
  %8 = load volatile i32, ptr @five, align 4, !dbg !50, !tbaa !28
  %9 = icmp slt i32 %7, %8, !dbg !51
  br i1 %9, label %11, label %10, !dbg !52

10:                                               ; preds = %6
  call void @llvm.lifetime.end.p0(ptr %3) #5, !dbg !53
  br label %17

11:                                               ; preds = %6
  %12 = load i32, ptr %3, align 4, !dbg !54, !tbaa !28
  call void @branches(i32 noundef %12) #6, !dbg !56
  %13 = load i32, ptr %3, align 4, !dbg !57, !tbaa !28
  call void @threaded(i32 noundef %13) #6, !dbg !58
  br label %14, !dbg !59

14:                                               ; preds = %11
  %15 = load i32, ptr %3, align 4, !dbg !60, !tbaa !28
  %16 = add nsw i32 %15, 1, !dbg !61
  store i32 %16, ptr %3, align 4, !dbg !62, !tbaa !28
  br label %6, !dbg !53, !llvm.loop !63

17:                                               ; preds = %10
  %18 = load volatile i32, ptr @five, align 4, !dbg !67, !tbaa !28
  call void @unrolled(i32 noundef %18) #6, !dbg !68
  %19 = load volatile i32, ptr @five, align 4, !dbg !69, !tbaa !28
  call void @swapped(i32 noundef %19) #6, !dbg !70
  %20 = load volatile i32, ptr @five, align 4, !dbg !71, !tbaa !28
  call void @quietLoops(i32 noundef %20) #6, !dbg !72
  %21 = load volatile i32, ptr @five, align 4, !dbg !73, !tbaa !28
  %22 = load volatile i32, ptr @zero, align 4, !dbg !74, !tbaa !28
  call void @unswitched(i32 noundef %21, i32 noundef %22) #6, !dbg !75
  %23 = load volatile i32, ptr @five, align 4, !dbg !76, !tbaa !28
  %24 = load volatile i32, ptr @one, align 4, !dbg !77, !tbaa !28
  call void @unswitched(i32 noundef %23, i32 noundef %24) #6, !dbg !78
  %25 = getelementptr inbounds nuw %struct.Record, ptr %4, i32 0, i32 0, !dbg !79
  %26 = load volatile i32, ptr @five, align 4, !dbg !80, !tbaa !28
  store i32 %26, ptr %25, align 8, !dbg !79, !tbaa !81
  %27 = getelementptr inbounds nuw %struct.Record, ptr %4, i32 0, i32 1, !dbg !79
  store i16 1, ptr %27, align 2, !dbg !84, !tbaa !85
  %28 = getelementptr inbounds i16, ptr %27, i64 1, !dbg !84
  store i16 2, ptr %28, align 2, !dbg !84, !tbaa !85
  %29 = getelementptr inbounds nuw %struct.Record, ptr %4, i32 0, i32 2, !dbg !79
  store double 2.500000e-01, ptr %29, align 8, !dbg !79, !tbaa !87
  call void @pieces(ptr noundef byval(%struct.Record) align 8 %4) #6, !dbg !88
  %30 = load volatile i32, ptr @five, align 4, !dbg !89, !tbaa !28
  call void @indexed(i32 noundef %30) #6, !dbg !90
  %31 = load volatile i32, ptr @five, align 4, !dbg !91, !tbaa !28
  call void @inMemory(i32 noundef %31) #6, !dbg !92
  %32 = load volatile i32, ptr @five, align 4, !dbg !93, !tbaa !28
  call void @sharedSlot(i32 noundef %32) #6, !dbg !94
  %33 = load volatile i32, ptr @five, align 4, !dbg !95, !tbaa !28
  call void @calls(i32 noundef %33) #6, !dbg !96
  %34 = load volatile i32, ptr @five, align 4, !dbg !97, !tbaa !28
  call void @widths(i32 noundef %34) #6, !dbg !98
  %35 = load volatile i32, ptr @five, align 4, !dbg !99, !tbaa !28
  call void @manyPieces(i32 noundef %35) #6, !dbg !100
  ret void, !dbg !101
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: convergent noinline nounwind
define internal void @branches(i32 noundef %0) #2 !dbg !102 {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  store i32 %0, ptr %2, align 4, !tbaa !28
    #dbg_declare(ptr %2, !106, !DIExpression(), !109)
  call void @llvm.lifetime.start.p0(ptr %3) #5, !dbg !110
    #dbg_declare(ptr %3, !107, !DIExpression(), !111)
  %5 = load i32, ptr %2, align 4, !dbg !112, !tbaa !28
  %6 = add nsw i32 %5, 1, !dbg !113
  store i32 %6, ptr %3, align 4, !dbg !114, !tbaa !28
  call void @llvm.lifetime.start.p0(ptr %4) #5, !dbg !110
    #dbg_declare(ptr %4, !108, !DIExpression(), !115)
  store i32 7, ptr %4, align 4, !dbg !116, !tbaa !28
  call void asm sideeffect "brkpt;", ""() #7, !dbg !117, !srcloc !118
  %7 = load i32, ptr %2, align 4, !dbg !119, !tbaa !28
  %8 = icmp sgt i32 %7, 2, !dbg !121
  br i1 %8, label %9, label %12, !dbg !122

9:                                                ; preds = %1
  %10 = load i32, ptr %2, align 4, !dbg !123, !tbaa !28
  %11 = mul nsw i32 %10, 3, !dbg !125
  store i32 %11, ptr %3, align 4, !dbg !126, !tbaa !28
  store i32 8, ptr %4, align 4, !dbg !127, !tbaa !28
  br label %13, !dbg !128

12:                                               ; preds = %1
  store i32 9, ptr %3, align 4, !dbg !129, !tbaa !28
  br label %13

13:                                               ; preds = %12, %9
  call void asm sideeffect "brkpt;", ""() #7, !dbg !131, !srcloc !132
  %14 = load i32, ptr %2, align 4, !dbg !133, !tbaa !28
  %15 = and i32 %14, 1, !dbg !135
  %16 = icmp ne i32 %15, 0, !dbg !136
  br i1 %16, label %17, label %19, !dbg !137

17:                                               ; preds = %13
  %18 = load i32, ptr %3, align 4, !dbg !138, !tbaa !28
  store i32 %18, ptr %4, align 4, !dbg !139, !tbaa !28
  br label %19, !dbg !140

19:                                               ; preds = %17, %13
  call void asm sideeffect "brkpt;", ""() #7, !dbg !141, !srcloc !142
  %20 = load i32, ptr %3, align 4, !dbg !143, !tbaa !28
  store volatile i32 %20, ptr @sink, align 4, !dbg !144, !tbaa !28
  %21 = load i32, ptr %2, align 4, !dbg !145, !tbaa !28
  %22 = sext i32 %21 to i64, !dbg !146
  %23 = getelementptr inbounds [16 x i32], ptr @table, i64 0, i64 %22, !dbg !146
  %24 = load i32, ptr %23, align 4, !dbg !147, !tbaa !28
  store i32 %24, ptr %3, align 4, !dbg !148, !tbaa !28
  call void asm sideeffect "brkpt;", ""() #7, !dbg !149, !srcloc !150
  call void @llvm.lifetime.end.p0(ptr %4) #5, !dbg !151
  call void @llvm.lifetime.end.p0(ptr %3) #5, !dbg !151
  ret void, !dbg !152
}

; Function Attrs: convergent noinline nounwind
define internal void @threaded(i32 noundef %0) #2 !dbg !153 {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  store i32 %0, ptr %2, align 4, !tbaa !28
    #dbg_declare(ptr %2, !155, !DIExpression(), !158)
  call void @llvm.lifetime.start.p0(ptr %3) #5, !dbg !159
    #dbg_declare(ptr %3, !156, !DIExpression(), !160)
  store i32 0, ptr %3, align 4, !dbg !161, !tbaa !28
  call void @llvm.lifetime.start.p0(ptr %4) #5, !dbg !159
    #dbg_declare(ptr %4, !157, !DIExpression(), !162)
  store i32 0, ptr %4, align 4, !dbg !163, !tbaa !28
  %5 = load i32, ptr %2, align 4, !dbg !164, !tbaa !28
  %6 = icmp ne i32 %5, 0, !dbg !166
  br i1 %6, label %7, label %8, !dbg !167

7:                                                ; preds = %1
  store i32 1, ptr %3, align 4, !dbg !168, !tbaa !28
  store volatile i32 1, ptr @sink, align 4, !dbg !170, !tbaa !28
  br label %8, !dbg !171

8:                                                ; preds = %7, %1
  %9 = load i32, ptr %3, align 4, !dbg !172, !tbaa !28
  %10 = add nsw i32 %9, 10, !dbg !173
  store i32 %10, ptr %4, align 4, !dbg !174, !tbaa !28
  %11 = load i32, ptr %3, align 4, !dbg !175, !tbaa !28
  %12 = icmp ne i32 %11, 0, !dbg !177
  br i1 %12, label %13, label %14, !dbg !178

13:                                               ; preds = %8
  store volatile i32 2, ptr @sink, align 4, !dbg !179, !tbaa !28
  call void asm sideeffect "brkpt;", ""() #7, !dbg !181, !srcloc !182
  br label %15, !dbg !183

14:                                               ; preds = %8
  call void asm sideeffect "brkpt;", ""() #7, !dbg !184, !srcloc !186
  store volatile i32 3, ptr @sink, align 4, !dbg !187, !tbaa !28
  br label %15

15:                                               ; preds = %14, %13
  call void asm sideeffect "brkpt;", ""() #7, !dbg !188, !srcloc !189
  call void @llvm.lifetime.end.p0(ptr %4) #5, !dbg !190
  call void @llvm.lifetime.end.p0(ptr %3) #5, !dbg !190
  ret void, !dbg !191
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: convergent noinline nounwind
define internal void @unrolled(i32 noundef %0) #2 !dbg !192 {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  %4 = alloca [4 x i32], align 4
  %5 = alloca i32, align 4
  %6 = alloca i32, align 4
  store i32 %0, ptr %2, align 4, !tbaa !28
    #dbg_declare(ptr %2, !194, !DIExpression(), !205)
  call void @llvm.lifetime.start.p0(ptr %3) #5, !dbg !206
    #dbg_declare(ptr %3, !195, !DIExpression(), !207)
  store i32 0, ptr %3, align 4, !dbg !208, !tbaa !28
  call void @llvm.lifetime.start.p0(ptr %4) #5, !dbg !206
    #dbg_declare(ptr %4, !196, !DIExpression(), !209)
  call void @llvm.memset.p0.i64(ptr align 4 %4, i8 0, i64 16, i1 false), !dbg !210
  call void @llvm.lifetime.start.p0(ptr %5) #5, !dbg !211
    #dbg_declare(ptr %5, !200, !DIExpression(), !212)
  store i32 0, ptr %5, align 4, !dbg !213, !tbaa !28
  br label %7, !dbg !211

7:                                                ; preds = %22, %1
  %8 = load i32, ptr %5, align 4, !dbg !214, !tbaa !28
  %9 = icmp slt i32 %8, 4, !dbg !215
  br i1 %9, label %11, label %10, !dbg !216

10:                                               ; preds = %7
  call void @llvm.lifetime.end.p0(ptr %5) #5, !dbg !217
  br label %25

11:                                               ; preds = %7
  call void @llvm.lifetime.start.p0(ptr %6) #5, !dbg !218
    #dbg_declare(ptr %6, !202, !DIExpression(), !219)
  %12 = load i32, ptr %2, align 4, !dbg !220, !tbaa !28
  %13 = load i32, ptr %5, align 4, !dbg !221, !tbaa !28
  %14 = mul nsw i32 %12, %13, !dbg !222
  store i32 %14, ptr %6, align 4, !dbg !223, !tbaa !28
  %15 = load i32, ptr %6, align 4, !dbg !224, !tbaa !28
  %16 = load i32, ptr %5, align 4, !dbg !225, !tbaa !28
  %17 = sext i32 %16 to i64, !dbg !226
  %18 = getelementptr inbounds [4 x i32], ptr %4, i64 0, i64 %17, !dbg !226
  store i32 %15, ptr %18, align 4, !dbg !227, !tbaa !28
  %19 = load i32, ptr %6, align 4, !dbg !228, !tbaa !28
  %20 = load i32, ptr %3, align 4, !dbg !229, !tbaa !28
  %21 = add nsw i32 %20, %19, !dbg !230
  store i32 %21, ptr %3, align 4, !dbg !231, !tbaa !28
  call void asm sideeffect "brkpt;", ""() #7, !dbg !232, !srcloc !233
  call void @llvm.lifetime.end.p0(ptr %6) #5, !dbg !234
  br label %22, !dbg !235

22:                                               ; preds = %11
  %23 = load i32, ptr %5, align 4, !dbg !236, !tbaa !28
  %24 = add nsw i32 %23, 1, !dbg !237
  store i32 %24, ptr %5, align 4, !dbg !238, !tbaa !28
  br label %7, !dbg !217, !llvm.loop !239

25:                                               ; preds = %10
  %26 = load i32, ptr %3, align 4, !dbg !242, !tbaa !28
  %27 = getelementptr inbounds [4 x i32], ptr %4, i64 0, i64 3, !dbg !243
  %28 = load i32, ptr %27, align 4, !dbg !243, !tbaa !28
  %29 = add nsw i32 %26, %28, !dbg !244
  store volatile i32 %29, ptr @sink, align 4, !dbg !245, !tbaa !28
  call void asm sideeffect "brkpt;", ""() #7, !dbg !246, !srcloc !247
  call void @llvm.lifetime.end.p0(ptr %4) #5, !dbg !248
  call void @llvm.lifetime.end.p0(ptr %3) #5, !dbg !248
  ret void, !dbg !249
}

; Function Attrs: convergent noinline nounwind
define internal void @swapped(i32 noundef %0) #2 !dbg !250 {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  %5 = alloca i32, align 4
  %6 = alloca i32, align 4
  store i32 %0, ptr %2, align 4, !tbaa !28
    #dbg_declare(ptr %2, !252, !DIExpression(), !260)
  call void @llvm.lifetime.start.p0(ptr %3) #5, !dbg !261
    #dbg_declare(ptr %3, !253, !DIExpression(), !262)
  store i32 0, ptr %3, align 4, !dbg !263, !tbaa !28
  call void @llvm.lifetime.start.p0(ptr %4) #5, !dbg !261
    #dbg_declare(ptr %4, !254, !DIExpression(), !264)
  store i32 1, ptr %4, align 4, !dbg !265, !tbaa !28
  call void @llvm.lifetime.start.p0(ptr %5) #5, !dbg !266
    #dbg_declare(ptr %5, !255, !DIExpression(), !267)
  store i32 0, ptr %5, align 4, !dbg !268, !tbaa !28
  br label %7, !dbg !266

7:                                                ; preds = %18, %1
  %8 = load i32, ptr %5, align 4, !dbg !269, !tbaa !28
  %9 = load i32, ptr %2, align 4, !dbg !270, !tbaa !28
  %10 = icmp slt i32 %8, %9, !dbg !271
  br i1 %10, label %12, label %11, !dbg !272

11:                                               ; preds = %7
  call void @llvm.lifetime.end.p0(ptr %5) #5, !dbg !273
  br label %21

12:                                               ; preds = %7
  call void @llvm.lifetime.start.p0(ptr %6) #5, !dbg !274
    #dbg_declare(ptr %6, !257, !DIExpression(), !275)
  %13 = load i32, ptr %3, align 4, !dbg !276, !tbaa !28
  store i32 %13, ptr %6, align 4, !dbg !277, !tbaa !28
  %14 = load i32, ptr %4, align 4, !dbg !278, !tbaa !28
  store i32 %14, ptr %3, align 4, !dbg !279, !tbaa !28
  %15 = load i32, ptr %6, align 4, !dbg !280, !tbaa !28
  %16 = load i32, ptr %4, align 4, !dbg !281, !tbaa !28
  %17 = add nsw i32 %16, %15, !dbg !282
  store i32 %17, ptr %4, align 4, !dbg !283, !tbaa !28
  call void asm sideeffect "brkpt;", ""() #7, !dbg !284, !srcloc !285
  call void @llvm.lifetime.end.p0(ptr %6) #5, !dbg !286
  br label %18, !dbg !287

18:                                               ; preds = %12
  %19 = load i32, ptr %5, align 4, !dbg !288, !tbaa !28
  %20 = add nsw i32 %19, 1, !dbg !289
  store i32 %20, ptr %5, align 4, !dbg !290, !tbaa !28
  br label %7, !dbg !273, !llvm.loop !291

21:                                               ; preds = %11
  %22 = load i32, ptr %4, align 4, !dbg !294, !tbaa !28
  store volatile i32 %22, ptr @sink, align 4, !dbg !295, !tbaa !28
  call void asm sideeffect "brkpt;", ""() #7, !dbg !296, !srcloc !297
  call void @llvm.lifetime.end.p0(ptr %4) #5, !dbg !298
  call void @llvm.lifetime.end.p0(ptr %3) #5, !dbg !298
  ret void, !dbg !299
}

; Function Attrs: convergent noinline nounwind
define internal void @quietLoops(i32 noundef %0) #2 !dbg !300 {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  %5 = alloca i32, align 4
  %6 = alloca i32, align 4
  %7 = alloca i32, align 4
  store i32 %0, ptr %2, align 4, !tbaa !28
    #dbg_declare(ptr %2, !302, !DIExpression(), !310)
  call void @llvm.lifetime.start.p0(ptr %3) #5, !dbg !311
    #dbg_declare(ptr %3, !303, !DIExpression(), !312)
  store i32 -1, ptr %3, align 4, !dbg !313, !tbaa !28
  call void @llvm.lifetime.start.p0(ptr %4) #5, !dbg !311
    #dbg_declare(ptr %4, !304, !DIExpression(), !314)
  store i32 0, ptr %4, align 4, !dbg !315, !tbaa !28
  call void @llvm.lifetime.start.p0(ptr %5) #5, !dbg !311
    #dbg_declare(ptr %5, !305, !DIExpression(), !316)
  store i32 0, ptr %5, align 4, !dbg !317, !tbaa !28
  call void @llvm.lifetime.start.p0(ptr %6) #5, !dbg !318
    #dbg_declare(ptr %6, !306, !DIExpression(), !319)
  store i32 0, ptr %6, align 4, !dbg !320, !tbaa !28
  br label %8, !dbg !318

8:                                                ; preds = %17, %1
  %9 = load i32, ptr %6, align 4, !dbg !321, !tbaa !28
  %10 = load i32, ptr %2, align 4, !dbg !323, !tbaa !28
  %11 = icmp slt i32 %9, %10, !dbg !324
  br i1 %11, label %13, label %12, !dbg !325

12:                                               ; preds = %8
  call void @llvm.lifetime.end.p0(ptr %6) #5, !dbg !326
  br label %20

13:                                               ; preds = %8
  %14 = load i32, ptr %6, align 4, !dbg !327, !tbaa !28
  store i32 %14, ptr %3, align 4, !dbg !329, !tbaa !28
  %15 = load i32, ptr %4, align 4, !dbg !330, !tbaa !28
  %16 = add nsw i32 %15, 2, !dbg !331
  store i32 %16, ptr %4, align 4, !dbg !332, !tbaa !28
  br label %17, !dbg !333

17:                                               ; preds = %13
  %18 = load i32, ptr %6, align 4, !dbg !334, !tbaa !28
  %19 = add nsw i32 %18, 1, !dbg !335
  store i32 %19, ptr %6, align 4, !dbg !336, !tbaa !28
  br label %8, !dbg !326, !llvm.loop !337

20:                                               ; preds = %12
  call void asm sideeffect "brkpt;", ""() #7, !dbg !340, !srcloc !341
  call void @llvm.lifetime.start.p0(ptr %7) #5, !dbg !342
    #dbg_declare(ptr %7, !308, !DIExpression(), !343)
  store i32 0, ptr %7, align 4, !dbg !344, !tbaa !28
  br label %21, !dbg !342

21:                                               ; preds = %35, %20
  %22 = load i32, ptr %7, align 4, !dbg !345, !tbaa !28
  %23 = load i32, ptr %2, align 4, !dbg !347, !tbaa !28
  %24 = mul nsw i32 2, %23, !dbg !348
  %25 = icmp slt i32 %22, %24, !dbg !349
  br i1 %25, label %27, label %26, !dbg !350

26:                                               ; preds = %21
  call void @llvm.lifetime.end.p0(ptr %7) #5, !dbg !351
  br label %38

27:                                               ; preds = %21
  %28 = load i32, ptr %7, align 4, !dbg !352, !tbaa !28
  %29 = sext i32 %28 to i64, !dbg !354
  %30 = getelementptr inbounds [16 x i32], ptr @table, i64 0, i64 %29, !dbg !354
  %31 = load i32, ptr %30, align 4, !dbg !355, !tbaa !28
  store i32 %31, ptr %3, align 4, !dbg !356, !tbaa !28
  %32 = load i32, ptr %3, align 4, !dbg !357, !tbaa !28
  %33 = load i32, ptr %5, align 4, !dbg !358, !tbaa !28
  %34 = add nsw i32 %33, %32, !dbg !359
  store i32 %34, ptr %5, align 4, !dbg !360, !tbaa !28
  br label %35, !dbg !361

35:                                               ; preds = %27
  %36 = load i32, ptr %7, align 4, !dbg !362, !tbaa !28
  %37 = add nsw i32 %36, 1, !dbg !363
  store i32 %37, ptr %7, align 4, !dbg !364, !tbaa !28
  br label %21, !dbg !351, !llvm.loop !365

38:                                               ; preds = %26
  call void asm sideeffect "brkpt;", ""() #7, !dbg !368, !srcloc !369
  %39 = load i32, ptr %5, align 4, !dbg !370, !tbaa !28
  store volatile i32 %39, ptr @sink, align 4, !dbg !371, !tbaa !28
  call void @llvm.lifetime.end.p0(ptr %5) #5, !dbg !372
  call void @llvm.lifetime.end.p0(ptr %4) #5, !dbg !372
  call void @llvm.lifetime.end.p0(ptr %3) #5, !dbg !372
  ret void, !dbg !373
}

; Function Attrs: convergent noinline nounwind
define internal void @unswitched(i32 noundef %0, i32 noundef %1) #2 !dbg !374 {
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  %5 = alloca i32, align 4
  %6 = alloca i32, align 4
  store i32 %0, ptr %3, align 4, !tbaa !28
    #dbg_declare(ptr %3, !378, !DIExpression(), !383)
  store i32 %1, ptr %4, align 4, !tbaa !28
    #dbg_declare(ptr %4, !379, !DIExpression(), !384)
  call void @llvm.lifetime.start.p0(ptr %5) #5, !dbg !385
    #dbg_declare(ptr %5, !380, !DIExpression(), !386)
  store i32 0, ptr %5, align 4, !dbg !387, !tbaa !28
  call void @llvm.lifetime.start.p0(ptr %6) #5, !dbg !388
    #dbg_declare(ptr %6, !381, !DIExpression(), !389)
  store i32 0, ptr %6, align 4, !dbg !390, !tbaa !28
  br label %7, !dbg !388

7:                                                ; preds = %24, %2
  %8 = load i32, ptr %6, align 4, !dbg !391, !tbaa !28
  %9 = load i32, ptr %3, align 4, !dbg !393, !tbaa !28
  %10 = icmp slt i32 %8, %9, !dbg !394
  br i1 %10, label %12, label %11, !dbg !395

11:                                               ; preds = %7
  call void @llvm.lifetime.end.p0(ptr %6) #5, !dbg !396
  br label %27

12:                                               ; preds = %7
  %13 = load i32, ptr %4, align 4, !dbg !397, !tbaa !28
  %14 = icmp ne i32 %13, 0, !dbg !400
  br i1 %14, label %15, label %19, !dbg !401

15:                                               ; preds = %12
  %16 = load i32, ptr %6, align 4, !dbg !402, !tbaa !28
  %17 = mul nsw i32 %16, 2, !dbg !404
  store i32 %17, ptr %5, align 4, !dbg !405, !tbaa !28
  %18 = load i32, ptr %5, align 4, !dbg !406, !tbaa !28
  store volatile i32 %18, ptr @sink, align 4, !dbg !407, !tbaa !28
  br label %23, !dbg !408

19:                                               ; preds = %12
  %20 = load i32, ptr %6, align 4, !dbg !409, !tbaa !28
  %21 = sub nsw i32 0, %20, !dbg !411
  store i32 %21, ptr %5, align 4, !dbg !412, !tbaa !28
  %22 = load i32, ptr %5, align 4, !dbg !413, !tbaa !28
  store i32 %22, ptr getelementptr inbounds ([16 x i32], ptr @table, i64 0, i64 15), align 4, !dbg !414, !tbaa !28
  br label %23

23:                                               ; preds = %19, %15
  call void asm sideeffect "brkpt;", ""() #7, !dbg !415, !srcloc !416
  br label %24, !dbg !417

24:                                               ; preds = %23
  %25 = load i32, ptr %6, align 4, !dbg !418, !tbaa !28
  %26 = add nsw i32 %25, 1, !dbg !419
  store i32 %26, ptr %6, align 4, !dbg !420, !tbaa !28
  br label %7, !dbg !396, !llvm.loop !421

27:                                               ; preds = %11
  call void @llvm.lifetime.end.p0(ptr %5) #5, !dbg !424
  ret void, !dbg !425
}

; Function Attrs: convergent noinline nounwind
define internal void @pieces(ptr noundef byval(%struct.Record) align 8 %0) #2 !dbg !426 {
  %2 = alloca %struct.Record, align 8
  %3 = alloca %struct.Record, align 8
    #dbg_declare(ptr %0, !441, !DIExpression(), !444)
  call void @llvm.lifetime.start.p0(ptr %2) #5, !dbg !445
    #dbg_declare(ptr %2, !442, !DIExpression(), !446)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %2, ptr align 8 %0, i64 16, i1 false), !dbg !447, !tbaa.struct !448
  call void @llvm.lifetime.start.p0(ptr %3) #5, !dbg !445
    #dbg_declare(ptr %3, !443, !DIExpression(), !451)
  %4 = load volatile i32, ptr @five, align 4, !dbg !452, !tbaa !28
  %5 = trunc i32 %4 to i16, !dbg !453
  %6 = getelementptr inbounds nuw %struct.Record, ptr %2, i32 0, i32 1, !dbg !454
  %7 = getelementptr inbounds [2 x i16], ptr %6, i64 0, i64 1, !dbg !455
  store i16 %5, ptr %7, align 2, !dbg !456, !tbaa !85
  call void asm sideeffect "brkpt;", ""() #7, !dbg !457, !srcloc !458
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %3, ptr align 8 %2, i64 16, i1 false), !dbg !459, !tbaa.struct !448
  %8 = getelementptr inbounds nuw %struct.Record, ptr %3, i32 0, i32 0, !dbg !460
  %9 = load i32, ptr %8, align 8, !dbg !460, !tbaa !81
  %10 = sitofp i32 %9 to double, !dbg !461
  %11 = fmul double %10, 5.000000e-01, !dbg !462
  %12 = getelementptr inbounds nuw %struct.Record, ptr %2, i32 0, i32 2, !dbg !463
  store double %11, ptr %12, align 8, !dbg !464, !tbaa !87
  call void asm sideeffect "brkpt;", ""() #7, !dbg !465, !srcloc !466
  %13 = getelementptr inbounds nuw %struct.Record, ptr %2, i32 0, i32 2, !dbg !467
  %14 = load double, ptr %13, align 8, !dbg !467, !tbaa !87
  %15 = getelementptr inbounds nuw %struct.Record, ptr %3, i32 0, i32 1, !dbg !468
  %16 = getelementptr inbounds [2 x i16], ptr %15, i64 0, i64 1, !dbg !469
  %17 = load i16, ptr %16, align 2, !dbg !469, !tbaa !85
  %18 = sext i16 %17 to i32, !dbg !469
  %19 = sitofp i32 %18 to double, !dbg !469
  %20 = fadd double %14, %19, !dbg !470
  %21 = fptosi double %20 to i32, !dbg !471
  store volatile i32 %21, ptr @sink, align 4, !dbg !472, !tbaa !28
  %22 = getelementptr inbounds nuw %struct.Record, ptr %0, i32 0, i32 0, !dbg !473
  store i32 77, ptr %22, align 8, !dbg !474, !tbaa !81
  call void asm sideeffect "brkpt;", ""() #7, !dbg !475, !srcloc !476
  call void @llvm.lifetime.end.p0(ptr %3) #5, !dbg !477
  call void @llvm.lifetime.end.p0(ptr %2) #5, !dbg !477
  ret void, !dbg !478
}

; Function Attrs: convergent noinline nounwind
define internal void @indexed(i32 noundef %0) #2 !dbg !479 {
  %2 = alloca i32, align 4
  %3 = alloca %struct.anon, align 4
  %4 = alloca [2 x i32], align 4
  store i32 %0, ptr %2, align 4, !tbaa !28
    #dbg_declare(ptr %2, !481, !DIExpression(), !492)
  call void @llvm.lifetime.start.p0(ptr %3) #5, !dbg !493
    #dbg_declare(ptr %3, !482, !DIExpression(), !494)
  call void @llvm.memset.p0.i64(ptr align 4 %3, i8 0, i64 52, i1 false), !dbg !495
  call void @llvm.lifetime.start.p0(ptr %4) #5, !dbg !496
    #dbg_declare(ptr %4, !490, !DIExpression(), !497)
  %5 = load i32, ptr %2, align 4, !dbg !498, !tbaa !28
  store i32 %5, ptr %4, align 4, !dbg !499, !tbaa !28
  %6 = getelementptr inbounds i32, ptr %4, i64 1, !dbg !500
  store i32 7, ptr %6, align 4, !dbg !499, !tbaa !28
  br label %7, !dbg !501

7:                                                ; preds = %23, %1
  %8 = getelementptr inbounds nuw %struct.anon, ptr %3, i32 0, i32 0, !dbg !502
  %9 = load i32, ptr %8, align 4, !dbg !502, !tbaa !505
  %10 = load i32, ptr %2, align 4, !dbg !507, !tbaa !28
  %11 = icmp slt i32 %9, %10, !dbg !508
  br i1 %11, label %12, label %27, !dbg !509

12:                                               ; preds = %7
  %13 = getelementptr inbounds nuw %struct.anon, ptr %3, i32 0, i32 0, !dbg !510
  %14 = load i32, ptr %13, align 4, !dbg !510, !tbaa !505
  %15 = sext i32 %14 to i64, !dbg !511
  %16 = getelementptr inbounds [16 x i32], ptr @table, i64 0, i64 %15, !dbg !511
  %17 = load i32, ptr %16, align 4, !dbg !512, !tbaa !28
  %18 = getelementptr inbounds nuw %struct.anon, ptr %3, i32 0, i32 1, !dbg !513
  %19 = getelementptr inbounds nuw %struct.anon, ptr %3, i32 0, i32 0, !dbg !514
  %20 = load i32, ptr %19, align 4, !dbg !514, !tbaa !505
  %21 = sext i32 %20 to i64, !dbg !515
  %22 = getelementptr inbounds [12 x i32], ptr %18, i64 0, i64 %21, !dbg !515
  store i32 %17, ptr %22, align 4, !dbg !516, !tbaa !28
  br label %23, !dbg !517

23:                                               ; preds = %12
  %24 = getelementptr inbounds nuw %struct.anon, ptr %3, i32 0, i32 0, !dbg !518
  %25 = load i32, ptr %24, align 4, !dbg !519, !tbaa !505
  %26 = add nsw i32 %25, 1, !dbg !520
  store i32 %26, ptr %24, align 4, !dbg !521, !tbaa !505
  br label %7, !dbg !522, !llvm.loop !523

27:                                               ; preds = %7
  %28 = load i32, ptr %2, align 4, !dbg !526, !tbaa !28
  %29 = and i32 %28, 1, !dbg !527
  %30 = sext i32 %29 to i64, !dbg !528
  %31 = getelementptr inbounds [2 x i32], ptr %4, i64 0, i64 %30, !dbg !528
  %32 = load i32, ptr %31, align 4, !dbg !529, !tbaa !28
  %33 = add nsw i32 %32, 4, !dbg !530
  store i32 %33, ptr %31, align 4, !dbg !531, !tbaa !28
  call void asm sideeffect "brkpt;", ""() #7, !dbg !532, !srcloc !533
  %34 = getelementptr inbounds nuw %struct.anon, ptr %3, i32 0, i32 1, !dbg !534
  %35 = load i32, ptr %2, align 4, !dbg !535, !tbaa !28
  %36 = sub nsw i32 %35, 1, !dbg !536
  %37 = sext i32 %36 to i64, !dbg !537
  %38 = getelementptr inbounds [12 x i32], ptr %34, i64 0, i64 %37, !dbg !537
  %39 = load i32, ptr %38, align 4, !dbg !537, !tbaa !28
  %40 = load volatile i32, ptr @one, align 4, !dbg !538, !tbaa !28
  %41 = sext i32 %40 to i64, !dbg !539
  %42 = getelementptr inbounds [2 x i32], ptr %4, i64 0, i64 %41, !dbg !539
  %43 = load i32, ptr %42, align 4, !dbg !539, !tbaa !28
  %44 = add nsw i32 %39, %43, !dbg !540
  store volatile i32 %44, ptr @sink, align 4, !dbg !541, !tbaa !28
  %45 = getelementptr inbounds nuw %struct.anon, ptr %3, i32 0, i32 1, !dbg !542
  %46 = load volatile i32, ptr @zero, align 4, !dbg !543, !tbaa !28
  %47 = sext i32 %46 to i64, !dbg !544
  %48 = getelementptr inbounds [12 x i32], ptr %45, i64 0, i64 %47, !dbg !544
  store i32 50, ptr %48, align 4, !dbg !545, !tbaa !28
  call void asm sideeffect "brkpt;", ""() #7, !dbg !546, !srcloc !547
  call void @llvm.lifetime.end.p0(ptr %4) #5, !dbg !548
  call void @llvm.lifetime.end.p0(ptr %3) #5, !dbg !548
  ret void, !dbg !549
}

; Function Attrs: convergent noinline nounwind
define internal void @inMemory(i32 noundef %0) #2 !dbg !550 {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  %4 = alloca [2 x i32], align 4
  %5 = alloca i32, align 4
  store i32 %0, ptr %2, align 4, !tbaa !28
    #dbg_declare(ptr %2, !552, !DIExpression(), !557)
  call void @llvm.lifetime.start.p0(ptr %3) #5, !dbg !558
    #dbg_declare(ptr %3, !553, !DIExpression(), !559)
  store i32 1, ptr %3, align 4, !dbg !560, !tbaa !28
  call void @llvm.lifetime.start.p0(ptr %4) #5, !dbg !558
    #dbg_declare(ptr %4, !554, !DIExpression(), !561)
  call void @llvm.memset.p0.i64(ptr align 4 %4, i8 0, i64 8, i1 false), !dbg !562
  call void @peek(ptr noundef %3) #6, !dbg !563
  %6 = getelementptr inbounds [2 x i32], ptr %4, i64 0, i64 0, !dbg !564
  call void @peek(ptr noundef %6) #6, !dbg !565
  store i32 2, ptr %3, align 4, !dbg !566, !tbaa !28
  %7 = load i32, ptr %2, align 4, !dbg !567, !tbaa !28
  %8 = getelementptr inbounds [2 x i32], ptr %4, i64 0, i64 0, !dbg !568
  store i32 %7, ptr %8, align 4, !dbg !569, !tbaa !28
  call void asm sideeffect "brkpt;", ""() #7, !dbg !570, !srcloc !571
  store i32 3, ptr %3, align 4, !dbg !572, !tbaa !28
  %9 = load i32, ptr %2, align 4, !dbg !573, !tbaa !28
  %10 = add nsw i32 %9, 1, !dbg !574
  %11 = getelementptr inbounds [2 x i32], ptr %4, i64 0, i64 1, !dbg !575
  store i32 %10, ptr %11, align 4, !dbg !576, !tbaa !28
  call void @llvm.lifetime.start.p0(ptr %5) #5, !dbg !577
    #dbg_declare(ptr %5, !555, !DIExpression(), !578)
  store i32 0, ptr %5, align 4, !dbg !579, !tbaa !28
  br label %12, !dbg !577

12:                                               ; preds = %21, %1
  %13 = load i32, ptr %5, align 4, !dbg !580, !tbaa !28
  %14 = load i32, ptr %2, align 4, !dbg !582, !tbaa !28
  %15 = icmp slt i32 %13, %14, !dbg !583
  br i1 %15, label %17, label %16, !dbg !584

16:                                               ; preds = %12
  call void @llvm.lifetime.end.p0(ptr %5) #5, !dbg !585
  br label %24

17:                                               ; preds = %12
  %18 = load i32, ptr %5, align 4, !dbg !586, !tbaa !28
  %19 = load i32, ptr %3, align 4, !dbg !588, !tbaa !28
  %20 = add nsw i32 %19, %18, !dbg !589
  store i32 %20, ptr %3, align 4, !dbg !590, !tbaa !28
  call void asm sideeffect "brkpt;", ""() #7, !dbg !591, !srcloc !592
  br label %21, !dbg !593

21:                                               ; preds = %17
  %22 = load i32, ptr %5, align 4, !dbg !594, !tbaa !28
  %23 = add nsw i32 %22, 1, !dbg !595
  store i32 %23, ptr %5, align 4, !dbg !596, !tbaa !28
  br label %12, !dbg !585, !llvm.loop !597

24:                                               ; preds = %16
  call void @peek(ptr noundef %3) #6, !dbg !600
  %25 = getelementptr inbounds [2 x i32], ptr %4, i64 0, i64 0, !dbg !601
  call void @peek(ptr noundef %25) #6, !dbg !602
  call void @llvm.lifetime.end.p0(ptr %4) #5, !dbg !603
  call void @llvm.lifetime.end.p0(ptr %3) #5, !dbg !603
  ret void, !dbg !604
}

; Function Attrs: convergent noinline nounwind
define internal void @sharedSlot(i32 noundef %0) #2 !dbg !605 {
  %2 = alloca i32, align 4
  %3 = alloca [8 x i32], align 4
  %4 = alloca [8 x i32], align 4
  store i32 %0, ptr %2, align 4, !tbaa !28
    #dbg_declare(ptr %2, !607, !DIExpression(), !615)
  call void @llvm.lifetime.start.p0(ptr %3) #5, !dbg !616
    #dbg_declare(ptr %3, !608, !DIExpression(), !617)
  call void @llvm.memset.p0.i64(ptr align 4 %3, i8 0, i64 32, i1 false), !dbg !617
  %5 = load i32, ptr %2, align 4, !dbg !618, !tbaa !28
  store i32 %5, ptr %3, align 4, !dbg !619, !tbaa !28
  %6 = getelementptr inbounds [8 x i32], ptr %3, i64 0, i64 0, !dbg !620
  call void @peek(ptr noundef %6) #6, !dbg !621
  call void @llvm.lifetime.end.p0(ptr %3) #5, !dbg !622
  call void @llvm.lifetime.start.p0(ptr %4) #5, !dbg !623
    #dbg_declare(ptr %4, !613, !DIExpression(), !624)
  call void @llvm.memset.p0.i64(ptr align 4 %4, i8 0, i64 32, i1 false), !dbg !624
  %7 = load i32, ptr %2, align 4, !dbg !625, !tbaa !28
  %8 = sub nsw i32 0, %7, !dbg !626
  store i32 %8, ptr %4, align 4, !dbg !627, !tbaa !28
  %9 = getelementptr inbounds i32, ptr %4, i64 1, !dbg !628
  store i32 2, ptr %9, align 4, !dbg !627, !tbaa !28
  %10 = getelementptr inbounds [8 x i32], ptr %4, i64 0, i64 0, !dbg !629
  call void @peek(ptr noundef %10) #6, !dbg !630
  call void @llvm.lifetime.end.p0(ptr %4) #5, !dbg !631
  ret void, !dbg !632
}

; Function Attrs: convergent noinline nounwind
define internal void @calls(i32 noundef %0) #2 !dbg !633 {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  store i32 %0, ptr %2, align 4, !tbaa !28
    #dbg_declare(ptr %2, !635, !DIExpression(), !638)
  call void @llvm.lifetime.start.p0(ptr %3) #5, !dbg !639
    #dbg_declare(ptr %3, !636, !DIExpression(), !640)
  %5 = load i32, ptr %2, align 4, !dbg !641, !tbaa !28
  %6 = call i32 @scaled(i32 noundef %5, i32 noundef 1) #6, !dbg !642
  store i32 %6, ptr %3, align 4, !dbg !643, !tbaa !28
  call void @llvm.lifetime.start.p0(ptr %4) #5, !dbg !639
    #dbg_declare(ptr %4, !637, !DIExpression(), !644)
  %7 = load i32, ptr %3, align 4, !dbg !645, !tbaa !28
  %8 = load i32, ptr %2, align 4, !dbg !646, !tbaa !28
  %9 = call i32 @scaled(i32 noundef %7, i32 noundef %8) #6, !dbg !647
  store i32 %9, ptr %4, align 4, !dbg !648, !tbaa !28
  call void asm sideeffect "brkpt;", ""() #7, !dbg !649, !srcloc !650
  %10 = load i32, ptr %4, align 4, !dbg !651, !tbaa !28
  %11 = load i32, ptr %2, align 4, !dbg !652, !tbaa !28
  %12 = call i32 @tail(i32 noundef %11, i32 noundef 0) #6, !dbg !653
  %13 = add nsw i32 %10, %12, !dbg !654
  store volatile i32 %13, ptr @sink, align 4, !dbg !655, !tbaa !28
  call void @llvm.lifetime.end.p0(ptr %4) #5, !dbg !656
  call void @llvm.lifetime.end.p0(ptr %3) #5, !dbg !656
  ret void, !dbg !657
}

; Function Attrs: convergent noinline nounwind
define internal void @widths(i32 noundef %0) #2 !dbg !658 {
  %2 = alloca i32, align 4
  %3 = alloca i8, align 1
  %4 = alloca i8, align 1
  %5 = alloca i16, align 2
  %6 = alloca i64, align 8
  %7 = alloca i128, align 16
  %8 = alloca float, align 4
  %9 = alloca <4 x i32>, align 16
  store i32 %0, ptr %2, align 4, !tbaa !28
    #dbg_declare(ptr %2, !660, !DIExpression(), !675)
  call void @llvm.lifetime.start.p0(ptr %3) #5, !dbg !676
    #dbg_declare(ptr %3, !661, !DIExpression(), !677)
  %10 = load i32, ptr %2, align 4, !dbg !678, !tbaa !28
  %11 = icmp sgt i32 %10, 1, !dbg !679
  %12 = zext i1 %11 to i8, !dbg !680
  store i8 %12, ptr %3, align 1, !dbg !681, !tbaa !682
  call void @llvm.lifetime.start.p0(ptr %4) #5, !dbg !684
    #dbg_declare(ptr %4, !663, !DIExpression(), !685)
  %13 = load i32, ptr %2, align 4, !dbg !686, !tbaa !28
  %14 = sub nsw i32 0, %13, !dbg !687
  %15 = trunc i32 %14 to i8, !dbg !688
  store i8 %15, ptr %4, align 1, !dbg !689, !tbaa !449
  call void @llvm.lifetime.start.p0(ptr %5) #5, !dbg !690
    #dbg_declare(ptr %5, !665, !DIExpression(), !691)
  %16 = load i32, ptr %2, align 4, !dbg !692, !tbaa !28
  %17 = mul nsw i32 %16, 20000, !dbg !693
  %18 = trunc i32 %17 to i16, !dbg !694
  store i16 %18, ptr %5, align 2, !dbg !695, !tbaa !85
  call void @llvm.lifetime.start.p0(ptr %6) #5, !dbg !696
    #dbg_declare(ptr %6, !667, !DIExpression(), !697)
  %19 = load i32, ptr %2, align 4, !dbg !698, !tbaa !28
  %20 = sext i32 %19 to i64, !dbg !698
  %21 = mul nsw i64 -3, %20, !dbg !699
  store i64 %21, ptr %6, align 8, !dbg !700, !tbaa !701
  call void @llvm.lifetime.start.p0(ptr %7) #5, !dbg !703
    #dbg_declare(ptr %7, !669, !DIExpression(), !704)
  %22 = load i64, ptr %6, align 8, !dbg !705, !tbaa !701
  %23 = sext i64 %22 to i128, !dbg !706
  %24 = shl i128 %23, 70, !dbg !707
  store i128 %24, ptr %7, align 16, !dbg !708, !tbaa !709
  call void @llvm.lifetime.start.p0(ptr %8) #5, !dbg !711
    #dbg_declare(ptr %8, !670, !DIExpression(), !712)
  %25 = load i32, ptr %2, align 4, !dbg !713, !tbaa !28
  %26 = sitofp i32 %25 to float, !dbg !713
  %27 = fdiv float %26, 4.000000e+00, !dbg !714
  store float %27, ptr %8, align 4, !dbg !715, !tbaa !716
  call void @llvm.lifetime.start.p0(ptr %9) #5, !dbg !718
    #dbg_declare(ptr %9, !672, !DIExpression(), !719)
  %28 = load i32, ptr %2, align 4, !dbg !720, !tbaa !28
  %29 = insertelement <4 x i32> poison, i32 %28, i32 0, !dbg !721
  %30 = insertelement <4 x i32> %29, i32 2, i32 1, !dbg !721
  %31 = insertelement <4 x i32> %30, i32 3, i32 2, !dbg !721
  %32 = insertelement <4 x i32> %31, i32 4, i32 3, !dbg !722
  store <4 x i32> %32, ptr %9, align 16, !dbg !723, !tbaa !449
  call void asm sideeffect "brkpt;", ""() #7, !dbg !724, !srcloc !725
  %33 = load volatile i32, ptr @zero, align 4, !dbg !726, !tbaa !28
  %34 = load <4 x i32>, ptr %9, align 16, !dbg !727
  %35 = insertelement <4 x i32> %34, i32 9, i32 %33, !dbg !728
  store <4 x i32> %35, ptr %9, align 16, !dbg !729
  %36 = load i8, ptr %4, align 1, !dbg !730, !tbaa !449
  %37 = sext i8 %36 to i32, !dbg !730
  %38 = ashr i32 %37, 1, !dbg !731
  %39 = trunc i32 %38 to i8, !dbg !732
  store i8 %39, ptr %4, align 1, !dbg !733, !tbaa !449
  %40 = load i16, ptr %5, align 2, !dbg !734, !tbaa !85
  %41 = zext i16 %40 to i32, !dbg !734
  %42 = sdiv i32 %41, 3, !dbg !735
  %43 = trunc i32 %42 to i16, !dbg !736
  store i16 %43, ptr %5, align 2, !dbg !737, !tbaa !85
  call void asm sideeffect "brkpt;", ""() #7, !dbg !738, !srcloc !739
  %44 = load i8, ptr %3, align 1, !dbg !740, !tbaa !682, !range !741, !noundef !742
  %45 = trunc i8 %44 to i1, !dbg !740
  %46 = zext i1 %45 to i32, !dbg !740
  %47 = load i8, ptr %4, align 1, !dbg !743, !tbaa !449
  %48 = sext i8 %47 to i32, !dbg !743
  %49 = add nsw i32 %46, %48, !dbg !744
  %50 = load i16, ptr %5, align 2, !dbg !745, !tbaa !85
  %51 = zext i16 %50 to i32, !dbg !745
  %52 = add nsw i32 %49, %51, !dbg !746
  %53 = sext i32 %52 to i64, !dbg !740
  %54 = load i64, ptr %6, align 8, !dbg !747, !tbaa !701
  %55 = add nsw i64 %53, %54, !dbg !748
  %56 = load i128, ptr %7, align 16, !dbg !749, !tbaa !709
  %57 = load i32, ptr %2, align 4, !dbg !750, !tbaa !28
  %58 = add nsw i32 64, %57, !dbg !751
  %59 = zext i32 %58 to i128, !dbg !752
  %60 = ashr i128 %56, %59, !dbg !752
  %61 = trunc i128 %60 to i32, !dbg !753
  %62 = sext i32 %61 to i64, !dbg !753
  %63 = add nsw i64 %55, %62, !dbg !754
  %64 = sitofp i64 %63 to float, !dbg !740
  %65 = load float, ptr %8, align 4, !dbg !755, !tbaa !716
  %66 = fadd float %64, %65, !dbg !756
  %67 = load <4 x i32>, ptr %9, align 16, !dbg !757, !tbaa !449
  %68 = load volatile i32, ptr @one, align 4, !dbg !758, !tbaa !28
  %69 = extractelement <4 x i32> %67, i32 %68, !dbg !757
  %70 = sitofp i32 %69 to float, !dbg !757
  %71 = fadd float %66, %70, !dbg !759
  %72 = fptosi float %71 to i32, !dbg !760
  store volatile i32 %72, ptr @sink, align 4, !dbg !761, !tbaa !28
  call void @llvm.lifetime.end.p0(ptr %9) #5, !dbg !762
  call void @llvm.lifetime.end.p0(ptr %8) #5, !dbg !762
  call void @llvm.lifetime.end.p0(ptr %7) #5, !dbg !762
  call void @llvm.lifetime.end.p0(ptr %6) #5, !dbg !762
  call void @llvm.lifetime.end.p0(ptr %5) #5, !dbg !762
  call void @llvm.lifetime.end.p0(ptr %4) #5, !dbg !762
  call void @llvm.lifetime.end.p0(ptr %3) #5, !dbg !762
  ret void, !dbg !763
}

; Function Attrs: convergent noinline nounwind
define internal void @manyPieces(i32 noundef %0) #2 !dbg !764 {
  %2 = alloca i32, align 4
  %3 = alloca [24 x i32], align 4
  %4 = alloca i32, align 4
  %5 = alloca i32, align 4
  store i32 %0, ptr %2, align 4, !tbaa !28
    #dbg_declare(ptr %2, !766, !DIExpression(), !775)
  call void @llvm.lifetime.start.p0(ptr %3) #5, !dbg !776
    #dbg_declare(ptr %3, !767, !DIExpression(), !777)
  call void @llvm.lifetime.start.p0(ptr %4) #5, !dbg !778
    #dbg_declare(ptr %4, !771, !DIExpression(), !779)
  store i32 0, ptr %4, align 4, !dbg !780, !tbaa !28
  br label %6, !dbg !778

6:                                                ; preds = %23, %1
  %7 = load i32, ptr %4, align 4, !dbg !781, !tbaa !28
  %8 = icmp slt i32 %7, 24, !dbg !783
  br i1 %8, label %10, label %9, !dbg !784

9:                                                ; preds = %6
  call void @llvm.lifetime.end.p0(ptr %4) #5, !dbg !785
  br label %26

10:                                               ; preds = %6
  %11 = load i32, ptr %4, align 4, !dbg !786, !tbaa !28
  %12 = srem i32 %11, 16, !dbg !787
  %13 = sext i32 %12 to i64, !dbg !788
  %14 = getelementptr inbounds [16 x i32], ptr @table, i64 0, i64 %13, !dbg !788
  %15 = load i32, ptr %14, align 4, !dbg !788, !tbaa !28
  %16 = load i32, ptr %2, align 4, !dbg !789, !tbaa !28
  %17 = mul nsw i32 %15, %16, !dbg !790
  %18 = load i32, ptr %4, align 4, !dbg !791, !tbaa !28
  %19 = add nsw i32 %17, %18, !dbg !792
  %20 = load i32, ptr %4, align 4, !dbg !793, !tbaa !28
  %21 = sext i32 %20 to i64, !dbg !794
  %22 = getelementptr inbounds [24 x i32], ptr %3, i64 0, i64 %21, !dbg !794
  store i32 %19, ptr %22, align 4, !dbg !795, !tbaa !28
  br label %23, !dbg !796

23:                                               ; preds = %10
  %24 = load i32, ptr %4, align 4, !dbg !797, !tbaa !28
  %25 = add nsw i32 %24, 1, !dbg !798
  store i32 %25, ptr %4, align 4, !dbg !799, !tbaa !28
  br label %6, !dbg !785, !llvm.loop !800

26:                                               ; preds = %9
  call void @llvm.lifetime.start.p0(ptr %5) #5, !dbg !804
    #dbg_declare(ptr %5, !773, !DIExpression(), !805)
  store i32 1, ptr %5, align 4, !dbg !806, !tbaa !28
  br label %27, !dbg !804

27:                                               ; preds = %42, %26
  %28 = load i32, ptr %5, align 4, !dbg !807, !tbaa !28
  %29 = icmp slt i32 %28, 24, !dbg !809
  br i1 %29, label %31, label %30, !dbg !810

30:                                               ; preds = %27
  call void @llvm.lifetime.end.p0(ptr %5) #5, !dbg !811
  br label %45

31:                                               ; preds = %27
  %32 = load i32, ptr %5, align 4, !dbg !812, !tbaa !28
  %33 = sub nsw i32 %32, 1, !dbg !814
  %34 = sext i32 %33 to i64, !dbg !815
  %35 = getelementptr inbounds [24 x i32], ptr %3, i64 0, i64 %34, !dbg !815
  %36 = load i32, ptr %35, align 4, !dbg !815, !tbaa !28
  %37 = load i32, ptr %5, align 4, !dbg !816, !tbaa !28
  %38 = sext i32 %37 to i64, !dbg !817
  %39 = getelementptr inbounds [24 x i32], ptr %3, i64 0, i64 %38, !dbg !817
  %40 = load i32, ptr %39, align 4, !dbg !818, !tbaa !28
  %41 = xor i32 %40, %36, !dbg !819
  store i32 %41, ptr %39, align 4, !dbg !820, !tbaa !28
  call void asm sideeffect "brkpt;", ""() #7, !dbg !821, !srcloc !822
  br label %42, !dbg !823

42:                                               ; preds = %31
  %43 = load i32, ptr %5, align 4, !dbg !824, !tbaa !28
  %44 = add nsw i32 %43, 1, !dbg !825
  store i32 %44, ptr %5, align 4, !dbg !826, !tbaa !28
  br label %27, !dbg !811, !llvm.loop !827

45:                                               ; preds = %30
  %46 = getelementptr inbounds [24 x i32], ptr %3, i64 0, i64 23, !dbg !830
  %47 = load i32, ptr %46, align 4, !dbg !831, !tbaa !28
  store volatile i32 %47, ptr @sink, align 4, !dbg !832, !tbaa !28
  call void @llvm.lifetime.end.p0(ptr %3) #5, !dbg !833
  ret void, !dbg !834
}

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #3

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #4

; Function Attrs: convergent noinline nounwind
define internal void @peek(ptr noundef %0) #2 !dbg !835 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8, !tbaa !841
    #dbg_declare(ptr %2, !840, !DIExpression(), !842)
  %3 = load ptr, ptr %2, align 8, !dbg !843, !tbaa !841
  %4 = load volatile i8, ptr %3, align 1, !dbg !844, !tbaa !449
  %5 = sext i8 %4 to i32, !dbg !845
  store volatile i32 %5, ptr @sink, align 4, !dbg !846, !tbaa !28
  call void asm sideeffect "brkpt;", ""() #7, !dbg !847, !srcloc !848
  ret void, !dbg !849
}

; Function Attrs: convergent nounwind
define internal i32 @scaled(i32 noundef %0, i32 noundef %1) #0 !dbg !850 {
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  %5 = alloca i32, align 4
  store i32 %0, ptr %3, align 4, !tbaa !28
    #dbg_declare(ptr %3, !854, !DIExpression(), !857)
  store i32 %1, ptr %4, align 4, !tbaa !28
    #dbg_declare(ptr %4, !855, !DIExpression(), !858)
  call void @llvm.lifetime.start.p0(ptr %5) #5, !dbg !859
    #dbg_declare(ptr %5, !856, !DIExpression(), !860)
  %6 = load i32, ptr %3, align 4, !dbg !861, !tbaa !28
  %7 = mul nsw i32 %6, 3, !dbg !862
  store i32 %7, ptr %5, align 4, !dbg !863, !tbaa !28
  call void asm sideeffect "brkpt;", ""() #7, !dbg !864, !srcloc !865
  %8 = load i32, ptr %5, align 4, !dbg !866, !tbaa !28
  call void @llvm.lifetime.end.p0(ptr %5) #5, !dbg !867
  ret i32 %8, !dbg !868
}

; Function Attrs: convergent noinline nounwind
define internal i32 @tail(i32 noundef %0, i32 noundef %1) #2 !dbg !869 {
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  store i32 %0, ptr %3, align 4, !tbaa !28
    #dbg_declare(ptr %3, !871, !DIExpression(), !873)
  store i32 %1, ptr %4, align 4, !tbaa !28
    #dbg_declare(ptr %4, !872, !DIExpression(), !874)
  call void asm sideeffect "brkpt;", ""() #7, !dbg !875, !srcloc !876
  %5 = load i32, ptr %3, align 4, !dbg !877, !tbaa !28
  %6 = icmp eq i32 %5, 0, !dbg !878
  br i1 %6, label %7, label %9, !dbg !879

7:                                                ; preds = %2
  %8 = load i32, ptr %4, align 4, !dbg !880, !tbaa !28
  br label %16, !dbg !877

9:                                                ; preds = %2
  %10 = load i32, ptr %3, align 4, !dbg !881, !tbaa !28
  %11 = sub nsw i32 %10, 1, !dbg !882
  %12 = load i32, ptr %4, align 4, !dbg !883, !tbaa !28
  %13 = load i32, ptr %3, align 4, !dbg !884, !tbaa !28
  %14 = add nsw i32 %12, %13, !dbg !885
  %15 = call i32 @tail(i32 noundef %11, i32 noundef %14) #6, !dbg !886
  br label %16, !dbg !877

16:                                               ; preds = %9, %7
  %17 = phi i32 [ %8, %7 ], [ %15, %9 ], !dbg !887
  ret i32 %17, !dbg !888
}

attributes #0 = { convergent nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_75" "target-features"="+ptx63,+sm_75" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { convergent noinline nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_75" "target-features"="+ptx63,+sm_75" }
attributes #3 = { nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #4 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #5 = { nounwind }
attributes #6 = { convergent }
attributes #7 = { convergent nounwind }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!23, !24, !25, !26}
!llvm.ident = !{!27}
!llvm.errno.tbaa = !{!28}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "one", scope: !2, file: !3, line: 8, type: !13, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, retainedTypes: !4, globals: !10, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "passes.c", directory: ".")
!4 = !{!5, !8, !9}
!5 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !6, size: 64)
!6 = !DIDerivedType(tag: DW_TAG_volatile_type, baseType: !7)
!7 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!8 = !DIBasicType(name: "__int128", size: 128, encoding: DW_ATE_signed)
!9 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!10 = !{!0, !11, !14, !19, !21}
!11 = !DIGlobalVariableExpression(var: !12, expr: !DIExpression())
!12 = distinct !DIGlobalVariable(name: "five", scope: !2, file: !3, line: 8, type: !13, isLocal: false, isDefinition: true)
!13 = !DIDerivedType(tag: DW_TAG_volatile_type, baseType: !9)
!14 = !DIGlobalVariableExpression(var: !15, expr: !DIExpression())
!15 = distinct !DIGlobalVariable(name: "table", scope: !2, file: !3, line: 9, type: !16, isLocal: false, isDefinition: true)
!16 = !DICompositeType(tag: DW_TAG_array_type, baseType: !9, size: 512, elements: !17)
!17 = !{!18}
!18 = !DISubrange(count: 16)
!19 = !DIGlobalVariableExpression(var: !20, expr: !DIExpression())
!20 = distinct !DIGlobalVariable(name: "sink", scope: !2, file: !3, line: 8, type: !13, isLocal: false, isDefinition: true)
!21 = !DIGlobalVariableExpression(var: !22, expr: !DIExpression())
!22 = distinct !DIGlobalVariable(name: "zero", scope: !2, file: !3, line: 8, type: !13, isLocal: false, isDefinition: true)
!23 = !{i32 7, !"Dwarf Version", i32 2}
!24 = !{i32 2, !"Debug Info Version", i32 3}
!25 = !{i32 1, !"wchar_size", i32 4}
!26 = !{i32 7, !"frame-pointer", i32 2}
!27 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!28 = !{!29, !29, i64 0}
!29 = !{!"int", !30, i64 0}
!30 = !{!"omnipotent char", !31, i64 0}
!31 = !{!"Simple C/C++ TBAA"}
!32 = distinct !DISubprogram(name: "test", scope: !3, file: !3, line: 158, type: !33, scopeLine: 158, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !36, keyInstructions: true)
!33 = !DISubroutineType(cc: DW_CC_LLVM_DeviceKernel, types: !34)
!34 = !{null, !35}
!35 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !9, size: 64)
!36 = !{!37, !38}
!37 = !DILocalVariable(name: "out", arg: 1, scope: !32, file: !3, line: 158, type: !35)
!38 = !DILocalVariable(name: "a", scope: !39, file: !3, line: 159, type: !9)
!39 = distinct !DILexicalBlock(scope: !32, file: !3, line: 159, column: 3)
!40 = !{!41, !41, i64 0}
!41 = !{!"p1 int", !42, i64 0}
!42 = !{!"any pointer", !30, i64 0}
!43 = !DILocation(line: 158, column: 46, scope: !32)
!44 = !DILocation(line: 159, column: 8, scope: !39)
!45 = !DILocation(line: 159, column: 12, scope: !39)
!46 = !DILocation(line: 159, column: 16, scope: !39, atomGroup: 1, atomRank: 2)
!47 = !DILocation(line: 159, column: 12, scope: !39, atomGroup: 1, atomRank: 1)
!48 = !DILocation(line: 159, column: 22, scope: !49)
!49 = distinct !DILexicalBlock(scope: !39, file: !3, line: 159, column: 3)
!50 = !DILocation(line: 159, column: 26, scope: !49)
!51 = !DILocation(line: 159, column: 24, scope: !49, atomGroup: 2, atomRank: 1)
!52 = !DILocation(line: 159, column: 3, scope: !39, atomGroup: 3, atomRank: 1)
!53 = !DILocation(line: 159, column: 3, scope: !49)
!54 = !DILocation(line: 159, column: 48, scope: !55)
!55 = distinct !DILexicalBlock(scope: !49, file: !3, line: 159, column: 37)
!56 = !DILocation(line: 159, column: 39, scope: !55)
!57 = !DILocation(line: 159, column: 61, scope: !55)
!58 = !DILocation(line: 159, column: 52, scope: !55)
!59 = !DILocation(line: 159, column: 65, scope: !55, atomGroup: 5, atomRank: 1)
!60 = !DILocation(line: 159, column: 33, scope: !49)
!61 = !DILocation(line: 159, column: 33, scope: !49, atomGroup: 4, atomRank: 2)
!62 = !DILocation(line: 159, column: 33, scope: !49, atomGroup: 4, atomRank: 1)
!63 = distinct !{!63, !64, !65, !66}
!64 = !DILocation(line: 159, column: 3, scope: !39)
!65 = !DILocation(line: 159, column: 65, scope: !39)
!66 = !{!"llvm.loop.mustprogress"}
!67 = !DILocation(line: 160, column: 12, scope: !32)
!68 = !DILocation(line: 160, column: 3, scope: !32)
!69 = !DILocation(line: 161, column: 11, scope: !32)
!70 = !DILocation(line: 161, column: 3, scope: !32)
!71 = !DILocation(line: 162, column: 14, scope: !32)
!72 = !DILocation(line: 162, column: 3, scope: !32)
!73 = !DILocation(line: 163, column: 14, scope: !32)
!74 = !DILocation(line: 163, column: 20, scope: !32)
!75 = !DILocation(line: 163, column: 3, scope: !32)
!76 = !DILocation(line: 164, column: 14, scope: !32)
!77 = !DILocation(line: 164, column: 20, scope: !32)
!78 = !DILocation(line: 164, column: 3, scope: !32)
!79 = !DILocation(line: 165, column: 18, scope: !32)
!80 = !DILocation(line: 165, column: 19, scope: !32)
!81 = !{!82, !29, i64 0}
!82 = !{!"", !29, i64 0, !30, i64 4, !83, i64 8}
!83 = !{!"double", !30, i64 0}
!84 = !DILocation(line: 165, column: 25, scope: !32)
!85 = !{!86, !86, i64 0}
!86 = !{!"short", !30, i64 0}
!87 = !{!82, !83, i64 8}
!88 = !DILocation(line: 165, column: 3, scope: !32)
!89 = !DILocation(line: 166, column: 11, scope: !32)
!90 = !DILocation(line: 166, column: 3, scope: !32)
!91 = !DILocation(line: 167, column: 12, scope: !32)
!92 = !DILocation(line: 167, column: 3, scope: !32)
!93 = !DILocation(line: 168, column: 14, scope: !32)
!94 = !DILocation(line: 168, column: 3, scope: !32)
!95 = !DILocation(line: 169, column: 9, scope: !32)
!96 = !DILocation(line: 169, column: 3, scope: !32)
!97 = !DILocation(line: 170, column: 10, scope: !32)
!98 = !DILocation(line: 170, column: 3, scope: !32)
!99 = !DILocation(line: 171, column: 14, scope: !32)
!100 = !DILocation(line: 171, column: 3, scope: !32)
!101 = !DILocation(line: 172, column: 1, scope: !32, atomGroup: 6, atomRank: 1)
!102 = distinct !DISubprogram(name: "branches", scope: !3, file: !3, line: 13, type: !103, scopeLine: 13, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !105, keyInstructions: true)
!103 = !DISubroutineType(types: !104)
!104 = !{null, !9}
!105 = !{!106, !107, !108}
!106 = !DILocalVariable(name: "a", arg: 1, scope: !102, file: !3, line: 13, type: !9)
!107 = !DILocalVariable(name: "x", scope: !102, file: !3, line: 14, type: !9)
!108 = !DILocalVariable(name: "unused", scope: !102, file: !3, line: 14, type: !9)
!109 = !DILocation(line: 13, column: 25, scope: !102)
!110 = !DILocation(line: 14, column: 3, scope: !102)
!111 = !DILocation(line: 14, column: 7, scope: !102)
!112 = !DILocation(line: 14, column: 11, scope: !102)
!113 = !DILocation(line: 14, column: 13, scope: !102, atomGroup: 1, atomRank: 2)
!114 = !DILocation(line: 14, column: 7, scope: !102, atomGroup: 1, atomRank: 1)
!115 = !DILocation(line: 14, column: 18, scope: !102)
!116 = !DILocation(line: 14, column: 18, scope: !102, atomGroup: 2, atomRank: 1)
!117 = !DILocation(line: 15, column: 3, scope: !102, atomGroup: 3, atomRank: 1)
!118 = !{i64 2147504217}
!119 = !DILocation(line: 16, column: 7, scope: !120)
!120 = distinct !DILexicalBlock(scope: !102, file: !3, line: 16, column: 7)
!121 = !DILocation(line: 16, column: 9, scope: !120, atomGroup: 4, atomRank: 2)
!122 = !DILocation(line: 16, column: 9, scope: !120, atomGroup: 4, atomRank: 1)
!123 = !DILocation(line: 16, column: 20, scope: !124)
!124 = distinct !DILexicalBlock(scope: !120, file: !3, line: 16, column: 14)
!125 = !DILocation(line: 16, column: 22, scope: !124, atomGroup: 5, atomRank: 2)
!126 = !DILocation(line: 16, column: 18, scope: !124, atomGroup: 5, atomRank: 1)
!127 = !DILocation(line: 16, column: 34, scope: !124, atomGroup: 6, atomRank: 1)
!128 = !DILocation(line: 16, column: 39, scope: !124)
!129 = !DILocation(line: 16, column: 50, scope: !130, atomGroup: 7, atomRank: 1)
!130 = distinct !DILexicalBlock(scope: !120, file: !3, line: 16, column: 46)
!131 = !DILocation(line: 17, column: 3, scope: !102, atomGroup: 8, atomRank: 1)
!132 = !{i64 2147504244}
!133 = !DILocation(line: 18, column: 7, scope: !134)
!134 = distinct !DILexicalBlock(scope: !102, file: !3, line: 18, column: 7)
!135 = !DILocation(line: 18, column: 9, scope: !134)
!136 = !DILocation(line: 18, column: 9, scope: !134, atomGroup: 9, atomRank: 2)
!137 = !DILocation(line: 18, column: 9, scope: !134, atomGroup: 9, atomRank: 1)
!138 = !DILocation(line: 18, column: 23, scope: !134, atomGroup: 10, atomRank: 2)
!139 = !DILocation(line: 18, column: 21, scope: !134, atomGroup: 10, atomRank: 1)
!140 = !DILocation(line: 18, column: 14, scope: !134)
!141 = !DILocation(line: 19, column: 3, scope: !102, atomGroup: 11, atomRank: 1)
!142 = !{i64 2147504271}
!143 = !DILocation(line: 20, column: 10, scope: !102, atomGroup: 12, atomRank: 2)
!144 = !DILocation(line: 20, column: 8, scope: !102, atomGroup: 12, atomRank: 1)
!145 = !DILocation(line: 21, column: 13, scope: !102)
!146 = !DILocation(line: 21, column: 7, scope: !102)
!147 = !DILocation(line: 21, column: 7, scope: !102, atomGroup: 13, atomRank: 2)
!148 = !DILocation(line: 21, column: 5, scope: !102, atomGroup: 13, atomRank: 1)
!149 = !DILocation(line: 22, column: 3, scope: !102, atomGroup: 14, atomRank: 1)
!150 = !{i64 2147504298}
!151 = !DILocation(line: 23, column: 1, scope: !102)
!152 = !DILocation(line: 23, column: 1, scope: !102, atomGroup: 15, atomRank: 1)
!153 = distinct !DISubprogram(name: "threaded", scope: !3, file: !3, line: 25, type: !103, scopeLine: 25, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !154, keyInstructions: true)
!154 = !{!155, !156, !157}
!155 = !DILocalVariable(name: "a", arg: 1, scope: !153, file: !3, line: 25, type: !9)
!156 = !DILocalVariable(name: "kind", scope: !153, file: !3, line: 26, type: !9)
!157 = !DILocalVariable(name: "seen", scope: !153, file: !3, line: 26, type: !9)
!158 = !DILocation(line: 25, column: 25, scope: !153)
!159 = !DILocation(line: 26, column: 3, scope: !153)
!160 = !DILocation(line: 26, column: 7, scope: !153)
!161 = !DILocation(line: 26, column: 7, scope: !153, atomGroup: 1, atomRank: 1)
!162 = !DILocation(line: 26, column: 17, scope: !153)
!163 = !DILocation(line: 26, column: 17, scope: !153, atomGroup: 2, atomRank: 1)
!164 = !DILocation(line: 27, column: 7, scope: !165)
!165 = distinct !DILexicalBlock(scope: !153, file: !3, line: 27, column: 7)
!166 = !DILocation(line: 27, column: 7, scope: !165, atomGroup: 3, atomRank: 2)
!167 = !DILocation(line: 27, column: 7, scope: !165, atomGroup: 3, atomRank: 1)
!168 = !DILocation(line: 27, column: 17, scope: !169, atomGroup: 4, atomRank: 1)
!169 = distinct !DILexicalBlock(scope: !165, file: !3, line: 27, column: 10)
!170 = !DILocation(line: 27, column: 27, scope: !169, atomGroup: 5, atomRank: 1)
!171 = !DILocation(line: 27, column: 32, scope: !169)
!172 = !DILocation(line: 28, column: 10, scope: !153)
!173 = !DILocation(line: 28, column: 15, scope: !153, atomGroup: 6, atomRank: 2)
!174 = !DILocation(line: 28, column: 8, scope: !153, atomGroup: 6, atomRank: 1)
!175 = !DILocation(line: 29, column: 7, scope: !176)
!176 = distinct !DILexicalBlock(scope: !153, file: !3, line: 29, column: 7)
!177 = !DILocation(line: 29, column: 7, scope: !176, atomGroup: 7, atomRank: 2)
!178 = !DILocation(line: 29, column: 7, scope: !176, atomGroup: 7, atomRank: 1)
!179 = !DILocation(line: 29, column: 20, scope: !180, atomGroup: 8, atomRank: 1)
!180 = distinct !DILexicalBlock(scope: !176, file: !3, line: 29, column: 13)
!181 = !DILocation(line: 29, column: 25, scope: !180, atomGroup: 9, atomRank: 1)
!182 = !{i64 2147504358}
!183 = !DILocation(line: 29, column: 31, scope: !180)
!184 = !DILocation(line: 29, column: 40, scope: !185, atomGroup: 10, atomRank: 1)
!185 = distinct !DILexicalBlock(scope: !176, file: !3, line: 29, column: 38)
!186 = !{i64 2147504385}
!187 = !DILocation(line: 29, column: 51, scope: !185, atomGroup: 11, atomRank: 1)
!188 = !DILocation(line: 30, column: 3, scope: !153, atomGroup: 12, atomRank: 1)
!189 = !{i64 2147504412}
!190 = !DILocation(line: 31, column: 1, scope: !153)
!191 = !DILocation(line: 31, column: 1, scope: !153, atomGroup: 13, atomRank: 1)
!192 = distinct !DISubprogram(name: "unrolled", scope: !3, file: !3, line: 33, type: !103, scopeLine: 33, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !193, keyInstructions: true)
!193 = !{!194, !195, !196, !200, !202}
!194 = !DILocalVariable(name: "a", arg: 1, scope: !192, file: !3, line: 33, type: !9)
!195 = !DILocalVariable(name: "sum", scope: !192, file: !3, line: 34, type: !9)
!196 = !DILocalVariable(name: "parts", scope: !192, file: !3, line: 34, type: !197)
!197 = !DICompositeType(tag: DW_TAG_array_type, baseType: !9, size: 128, elements: !198)
!198 = !{!199}
!199 = !DISubrange(count: 4)
!200 = !DILocalVariable(name: "i", scope: !201, file: !3, line: 35, type: !9)
!201 = distinct !DILexicalBlock(scope: !192, file: !3, line: 35, column: 3)
!202 = !DILocalVariable(name: "term", scope: !203, file: !3, line: 36, type: !9)
!203 = distinct !DILexicalBlock(scope: !204, file: !3, line: 35, column: 31)
!204 = distinct !DILexicalBlock(scope: !201, file: !3, line: 35, column: 3)
!205 = !DILocation(line: 33, column: 25, scope: !192)
!206 = !DILocation(line: 34, column: 3, scope: !192)
!207 = !DILocation(line: 34, column: 7, scope: !192)
!208 = !DILocation(line: 34, column: 7, scope: !192, atomGroup: 1, atomRank: 1)
!209 = !DILocation(line: 34, column: 16, scope: !192)
!210 = !DILocation(line: 34, column: 16, scope: !192, atomGroup: 2, atomRank: 1)
!211 = !DILocation(line: 35, column: 8, scope: !201)
!212 = !DILocation(line: 35, column: 12, scope: !201)
!213 = !DILocation(line: 35, column: 12, scope: !201, atomGroup: 3, atomRank: 1)
!214 = !DILocation(line: 35, column: 19, scope: !204)
!215 = !DILocation(line: 35, column: 21, scope: !204, atomGroup: 4, atomRank: 1)
!216 = !DILocation(line: 35, column: 3, scope: !201, atomGroup: 5, atomRank: 1)
!217 = !DILocation(line: 35, column: 3, scope: !204)
!218 = !DILocation(line: 36, column: 5, scope: !203)
!219 = !DILocation(line: 36, column: 9, scope: !203)
!220 = !DILocation(line: 36, column: 16, scope: !203)
!221 = !DILocation(line: 36, column: 20, scope: !203)
!222 = !DILocation(line: 36, column: 18, scope: !203, atomGroup: 6, atomRank: 2)
!223 = !DILocation(line: 36, column: 9, scope: !203, atomGroup: 6, atomRank: 1)
!224 = !DILocation(line: 37, column: 16, scope: !203, atomGroup: 7, atomRank: 2)
!225 = !DILocation(line: 37, column: 11, scope: !203)
!226 = !DILocation(line: 37, column: 5, scope: !203)
!227 = !DILocation(line: 37, column: 14, scope: !203, atomGroup: 7, atomRank: 1)
!228 = !DILocation(line: 38, column: 12, scope: !203)
!229 = !DILocation(line: 38, column: 9, scope: !203)
!230 = !DILocation(line: 38, column: 9, scope: !203, atomGroup: 8, atomRank: 2)
!231 = !DILocation(line: 38, column: 9, scope: !203, atomGroup: 8, atomRank: 1)
!232 = !DILocation(line: 39, column: 5, scope: !203, atomGroup: 9, atomRank: 1)
!233 = !{i64 2147504472}
!234 = !DILocation(line: 40, column: 3, scope: !204)
!235 = !DILocation(line: 40, column: 3, scope: !203, atomGroup: 11, atomRank: 1)
!236 = !DILocation(line: 35, column: 27, scope: !204)
!237 = !DILocation(line: 35, column: 27, scope: !204, atomGroup: 10, atomRank: 2)
!238 = !DILocation(line: 35, column: 27, scope: !204, atomGroup: 10, atomRank: 1)
!239 = distinct !{!239, !240, !241, !66}
!240 = !DILocation(line: 35, column: 3, scope: !201)
!241 = !DILocation(line: 40, column: 3, scope: !201)
!242 = !DILocation(line: 41, column: 10, scope: !192)
!243 = !DILocation(line: 41, column: 16, scope: !192)
!244 = !DILocation(line: 41, column: 14, scope: !192, atomGroup: 12, atomRank: 2)
!245 = !DILocation(line: 41, column: 8, scope: !192, atomGroup: 12, atomRank: 1)
!246 = !DILocation(line: 42, column: 3, scope: !192, atomGroup: 13, atomRank: 1)
!247 = !{i64 2147504499}
!248 = !DILocation(line: 43, column: 1, scope: !192)
!249 = !DILocation(line: 43, column: 1, scope: !192, atomGroup: 14, atomRank: 1)
!250 = distinct !DISubprogram(name: "swapped", scope: !3, file: !3, line: 45, type: !103, scopeLine: 45, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !251, keyInstructions: true)
!251 = !{!252, !253, !254, !255, !257}
!252 = !DILocalVariable(name: "n", arg: 1, scope: !250, file: !3, line: 45, type: !9)
!253 = !DILocalVariable(name: "a", scope: !250, file: !3, line: 46, type: !9)
!254 = !DILocalVariable(name: "b", scope: !250, file: !3, line: 46, type: !9)
!255 = !DILocalVariable(name: "i", scope: !256, file: !3, line: 47, type: !9)
!256 = distinct !DILexicalBlock(scope: !250, file: !3, line: 47, column: 3)
!257 = !DILocalVariable(name: "old", scope: !258, file: !3, line: 48, type: !9)
!258 = distinct !DILexicalBlock(scope: !259, file: !3, line: 47, column: 31)
!259 = distinct !DILexicalBlock(scope: !256, file: !3, line: 47, column: 3)
!260 = !DILocation(line: 45, column: 24, scope: !250)
!261 = !DILocation(line: 46, column: 3, scope: !250)
!262 = !DILocation(line: 46, column: 7, scope: !250)
!263 = !DILocation(line: 46, column: 7, scope: !250, atomGroup: 1, atomRank: 1)
!264 = !DILocation(line: 46, column: 14, scope: !250)
!265 = !DILocation(line: 46, column: 14, scope: !250, atomGroup: 2, atomRank: 1)
!266 = !DILocation(line: 47, column: 8, scope: !256)
!267 = !DILocation(line: 47, column: 12, scope: !256)
!268 = !DILocation(line: 47, column: 12, scope: !256, atomGroup: 3, atomRank: 1)
!269 = !DILocation(line: 47, column: 19, scope: !259)
!270 = !DILocation(line: 47, column: 23, scope: !259)
!271 = !DILocation(line: 47, column: 21, scope: !259, atomGroup: 4, atomRank: 1)
!272 = !DILocation(line: 47, column: 3, scope: !256, atomGroup: 5, atomRank: 1)
!273 = !DILocation(line: 47, column: 3, scope: !259)
!274 = !DILocation(line: 48, column: 5, scope: !258)
!275 = !DILocation(line: 48, column: 9, scope: !258)
!276 = !DILocation(line: 48, column: 15, scope: !258, atomGroup: 6, atomRank: 2)
!277 = !DILocation(line: 48, column: 9, scope: !258, atomGroup: 6, atomRank: 1)
!278 = !DILocation(line: 49, column: 9, scope: !258, atomGroup: 7, atomRank: 2)
!279 = !DILocation(line: 49, column: 7, scope: !258, atomGroup: 7, atomRank: 1)
!280 = !DILocation(line: 50, column: 10, scope: !258)
!281 = !DILocation(line: 50, column: 7, scope: !258)
!282 = !DILocation(line: 50, column: 7, scope: !258, atomGroup: 8, atomRank: 2)
!283 = !DILocation(line: 50, column: 7, scope: !258, atomGroup: 8, atomRank: 1)
!284 = !DILocation(line: 51, column: 5, scope: !258, atomGroup: 9, atomRank: 1)
!285 = !{i64 2147504559}
!286 = !DILocation(line: 52, column: 3, scope: !259)
!287 = !DILocation(line: 52, column: 3, scope: !258, atomGroup: 11, atomRank: 1)
!288 = !DILocation(line: 47, column: 27, scope: !259)
!289 = !DILocation(line: 47, column: 27, scope: !259, atomGroup: 10, atomRank: 2)
!290 = !DILocation(line: 47, column: 27, scope: !259, atomGroup: 10, atomRank: 1)
!291 = distinct !{!291, !292, !293, !66}
!292 = !DILocation(line: 47, column: 3, scope: !256)
!293 = !DILocation(line: 52, column: 3, scope: !256)
!294 = !DILocation(line: 53, column: 10, scope: !250, atomGroup: 12, atomRank: 2)
!295 = !DILocation(line: 53, column: 8, scope: !250, atomGroup: 12, atomRank: 1)
!296 = !DILocation(line: 54, column: 3, scope: !250, atomGroup: 13, atomRank: 1)
!297 = !{i64 2147504586}
!298 = !DILocation(line: 55, column: 1, scope: !250)
!299 = !DILocation(line: 55, column: 1, scope: !250, atomGroup: 14, atomRank: 1)
!300 = distinct !DISubprogram(name: "quietLoops", scope: !3, file: !3, line: 57, type: !103, scopeLine: 57, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !301, keyInstructions: true)
!301 = !{!302, !303, !304, !305, !306, !308}
!302 = !DILocalVariable(name: "n", arg: 1, scope: !300, file: !3, line: 57, type: !9)
!303 = !DILocalVariable(name: "last", scope: !300, file: !3, line: 58, type: !9)
!304 = !DILocalVariable(name: "count", scope: !300, file: !3, line: 58, type: !9)
!305 = !DILocalVariable(name: "sum", scope: !300, file: !3, line: 58, type: !9)
!306 = !DILocalVariable(name: "i", scope: !307, file: !3, line: 59, type: !9)
!307 = distinct !DILexicalBlock(scope: !300, file: !3, line: 59, column: 3)
!308 = !DILocalVariable(name: "i", scope: !309, file: !3, line: 61, type: !9)
!309 = distinct !DILexicalBlock(scope: !300, file: !3, line: 61, column: 3)
!310 = !DILocation(line: 57, column: 27, scope: !300)
!311 = !DILocation(line: 58, column: 3, scope: !300)
!312 = !DILocation(line: 58, column: 7, scope: !300)
!313 = !DILocation(line: 58, column: 7, scope: !300, atomGroup: 1, atomRank: 1)
!314 = !DILocation(line: 58, column: 18, scope: !300)
!315 = !DILocation(line: 58, column: 18, scope: !300, atomGroup: 2, atomRank: 1)
!316 = !DILocation(line: 58, column: 29, scope: !300)
!317 = !DILocation(line: 58, column: 29, scope: !300, atomGroup: 3, atomRank: 1)
!318 = !DILocation(line: 59, column: 8, scope: !307)
!319 = !DILocation(line: 59, column: 12, scope: !307)
!320 = !DILocation(line: 59, column: 12, scope: !307, atomGroup: 4, atomRank: 1)
!321 = !DILocation(line: 59, column: 19, scope: !322)
!322 = distinct !DILexicalBlock(scope: !307, file: !3, line: 59, column: 3)
!323 = !DILocation(line: 59, column: 23, scope: !322)
!324 = !DILocation(line: 59, column: 21, scope: !322, atomGroup: 5, atomRank: 1)
!325 = !DILocation(line: 59, column: 3, scope: !307, atomGroup: 6, atomRank: 1)
!326 = !DILocation(line: 59, column: 3, scope: !322)
!327 = !DILocation(line: 59, column: 40, scope: !328, atomGroup: 7, atomRank: 2)
!328 = distinct !DILexicalBlock(scope: !322, file: !3, line: 59, column: 31)
!329 = !DILocation(line: 59, column: 38, scope: !328, atomGroup: 7, atomRank: 1)
!330 = !DILocation(line: 59, column: 49, scope: !328)
!331 = !DILocation(line: 59, column: 49, scope: !328, atomGroup: 8, atomRank: 2)
!332 = !DILocation(line: 59, column: 49, scope: !328, atomGroup: 8, atomRank: 1)
!333 = !DILocation(line: 59, column: 55, scope: !328, atomGroup: 10, atomRank: 1)
!334 = !DILocation(line: 59, column: 27, scope: !322)
!335 = !DILocation(line: 59, column: 27, scope: !322, atomGroup: 9, atomRank: 2)
!336 = !DILocation(line: 59, column: 27, scope: !322, atomGroup: 9, atomRank: 1)
!337 = distinct !{!337, !338, !339, !66}
!338 = !DILocation(line: 59, column: 3, scope: !307)
!339 = !DILocation(line: 59, column: 55, scope: !307)
!340 = !DILocation(line: 60, column: 3, scope: !300, atomGroup: 11, atomRank: 1)
!341 = !{i64 2147504646}
!342 = !DILocation(line: 61, column: 8, scope: !309)
!343 = !DILocation(line: 61, column: 12, scope: !309)
!344 = !DILocation(line: 61, column: 12, scope: !309, atomGroup: 12, atomRank: 1)
!345 = !DILocation(line: 61, column: 19, scope: !346)
!346 = distinct !DILexicalBlock(scope: !309, file: !3, line: 61, column: 3)
!347 = !DILocation(line: 61, column: 27, scope: !346)
!348 = !DILocation(line: 61, column: 25, scope: !346)
!349 = !DILocation(line: 61, column: 21, scope: !346, atomGroup: 13, atomRank: 1)
!350 = !DILocation(line: 61, column: 3, scope: !309, atomGroup: 14, atomRank: 1)
!351 = !DILocation(line: 61, column: 3, scope: !346)
!352 = !DILocation(line: 61, column: 50, scope: !353)
!353 = distinct !DILexicalBlock(scope: !346, file: !3, line: 61, column: 35)
!354 = !DILocation(line: 61, column: 44, scope: !353)
!355 = !DILocation(line: 61, column: 44, scope: !353, atomGroup: 15, atomRank: 2)
!356 = !DILocation(line: 61, column: 42, scope: !353, atomGroup: 15, atomRank: 1)
!357 = !DILocation(line: 61, column: 61, scope: !353)
!358 = !DILocation(line: 61, column: 58, scope: !353)
!359 = !DILocation(line: 61, column: 58, scope: !353, atomGroup: 16, atomRank: 2)
!360 = !DILocation(line: 61, column: 58, scope: !353, atomGroup: 16, atomRank: 1)
!361 = !DILocation(line: 61, column: 67, scope: !353, atomGroup: 18, atomRank: 1)
!362 = !DILocation(line: 61, column: 31, scope: !346)
!363 = !DILocation(line: 61, column: 31, scope: !346, atomGroup: 17, atomRank: 2)
!364 = !DILocation(line: 61, column: 31, scope: !346, atomGroup: 17, atomRank: 1)
!365 = distinct !{!365, !366, !367, !66}
!366 = !DILocation(line: 61, column: 3, scope: !309)
!367 = !DILocation(line: 61, column: 67, scope: !309)
!368 = !DILocation(line: 62, column: 3, scope: !300, atomGroup: 19, atomRank: 1)
!369 = !{i64 2147504673}
!370 = !DILocation(line: 63, column: 10, scope: !300, atomGroup: 20, atomRank: 2)
!371 = !DILocation(line: 63, column: 8, scope: !300, atomGroup: 20, atomRank: 1)
!372 = !DILocation(line: 64, column: 1, scope: !300)
!373 = !DILocation(line: 64, column: 1, scope: !300, atomGroup: 21, atomRank: 1)
!374 = distinct !DISubprogram(name: "unswitched", scope: !3, file: !3, line: 66, type: !375, scopeLine: 66, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !377, keyInstructions: true)
!375 = !DISubroutineType(types: !376)
!376 = !{null, !9, !9}
!377 = !{!378, !379, !380, !381}
!378 = !DILocalVariable(name: "n", arg: 1, scope: !374, file: !3, line: 66, type: !9)
!379 = !DILocalVariable(name: "mode", arg: 2, scope: !374, file: !3, line: 66, type: !9)
!380 = !DILocalVariable(name: "step", scope: !374, file: !3, line: 67, type: !9)
!381 = !DILocalVariable(name: "i", scope: !382, file: !3, line: 68, type: !9)
!382 = distinct !DILexicalBlock(scope: !374, file: !3, line: 68, column: 3)
!383 = !DILocation(line: 66, column: 27, scope: !374)
!384 = !DILocation(line: 66, column: 34, scope: !374)
!385 = !DILocation(line: 67, column: 3, scope: !374)
!386 = !DILocation(line: 67, column: 7, scope: !374)
!387 = !DILocation(line: 67, column: 7, scope: !374, atomGroup: 1, atomRank: 1)
!388 = !DILocation(line: 68, column: 8, scope: !382)
!389 = !DILocation(line: 68, column: 12, scope: !382)
!390 = !DILocation(line: 68, column: 12, scope: !382, atomGroup: 2, atomRank: 1)
!391 = !DILocation(line: 68, column: 19, scope: !392)
!392 = distinct !DILexicalBlock(scope: !382, file: !3, line: 68, column: 3)
!393 = !DILocation(line: 68, column: 23, scope: !392)
!394 = !DILocation(line: 68, column: 21, scope: !392, atomGroup: 3, atomRank: 1)
!395 = !DILocation(line: 68, column: 3, scope: !382, atomGroup: 4, atomRank: 1)
!396 = !DILocation(line: 68, column: 3, scope: !392)
!397 = !DILocation(line: 69, column: 9, scope: !398)
!398 = distinct !DILexicalBlock(scope: !399, file: !3, line: 69, column: 9)
!399 = distinct !DILexicalBlock(scope: !392, file: !3, line: 68, column: 31)
!400 = !DILocation(line: 69, column: 9, scope: !398, atomGroup: 5, atomRank: 2)
!401 = !DILocation(line: 69, column: 9, scope: !398, atomGroup: 5, atomRank: 1)
!402 = !DILocation(line: 69, column: 24, scope: !403)
!403 = distinct !DILexicalBlock(scope: !398, file: !3, line: 69, column: 15)
!404 = !DILocation(line: 69, column: 26, scope: !403, atomGroup: 6, atomRank: 2)
!405 = !DILocation(line: 69, column: 22, scope: !403, atomGroup: 6, atomRank: 1)
!406 = !DILocation(line: 69, column: 38, scope: !403, atomGroup: 7, atomRank: 2)
!407 = !DILocation(line: 69, column: 36, scope: !403, atomGroup: 7, atomRank: 1)
!408 = !DILocation(line: 69, column: 44, scope: !403)
!409 = !DILocation(line: 69, column: 61, scope: !410)
!410 = distinct !DILexicalBlock(scope: !398, file: !3, line: 69, column: 51)
!411 = !DILocation(line: 69, column: 60, scope: !410, atomGroup: 8, atomRank: 2)
!412 = !DILocation(line: 69, column: 58, scope: !410, atomGroup: 8, atomRank: 1)
!413 = !DILocation(line: 69, column: 76, scope: !410, atomGroup: 9, atomRank: 2)
!414 = !DILocation(line: 69, column: 74, scope: !410, atomGroup: 9, atomRank: 1)
!415 = !DILocation(line: 70, column: 5, scope: !399, atomGroup: 10, atomRank: 1)
!416 = !{i64 2147504733}
!417 = !DILocation(line: 71, column: 3, scope: !399, atomGroup: 12, atomRank: 1)
!418 = !DILocation(line: 68, column: 27, scope: !392)
!419 = !DILocation(line: 68, column: 27, scope: !392, atomGroup: 11, atomRank: 2)
!420 = !DILocation(line: 68, column: 27, scope: !392, atomGroup: 11, atomRank: 1)
!421 = distinct !{!421, !422, !423, !66}
!422 = !DILocation(line: 68, column: 3, scope: !382)
!423 = !DILocation(line: 71, column: 3, scope: !382)
!424 = !DILocation(line: 72, column: 1, scope: !374)
!425 = !DILocation(line: 72, column: 1, scope: !374, atomGroup: 13, atomRank: 1)
!426 = distinct !DISubprogram(name: "pieces", scope: !3, file: !3, line: 74, type: !427, scopeLine: 74, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !440, keyInstructions: true)
!427 = !DISubroutineType(types: !428)
!428 = !{null, !429}
!429 = !DIDerivedType(tag: DW_TAG_typedef, name: "Record", file: !3, line: 5, baseType: !430)
!430 = distinct !DICompositeType(tag: DW_TAG_structure_type, file: !3, line: 5, size: 128, elements: !431)
!431 = !{!432, !433, !438}
!432 = !DIDerivedType(tag: DW_TAG_member, name: "x", scope: !430, file: !3, line: 5, baseType: !9, size: 32)
!433 = !DIDerivedType(tag: DW_TAG_member, name: "y", scope: !430, file: !3, line: 5, baseType: !434, size: 32, offset: 32)
!434 = !DICompositeType(tag: DW_TAG_array_type, baseType: !435, size: 32, elements: !436)
!435 = !DIBasicType(name: "short", size: 16, encoding: DW_ATE_signed)
!436 = !{!437}
!437 = !DISubrange(count: 2)
!438 = !DIDerivedType(tag: DW_TAG_member, name: "z", scope: !430, file: !3, line: 5, baseType: !439, size: 64, offset: 64)
!439 = !DIBasicType(name: "double", size: 64, encoding: DW_ATE_float)
!440 = !{!441, !442, !443}
!441 = !DILocalVariable(name: "given", arg: 1, scope: !426, file: !3, line: 74, type: !429)
!442 = !DILocalVariable(name: "r", scope: !426, file: !3, line: 75, type: !429)
!443 = !DILocalVariable(name: "copy", scope: !426, file: !3, line: 75, type: !429)
!444 = !DILocation(line: 74, column: 26, scope: !426)
!445 = !DILocation(line: 75, column: 3, scope: !426)
!446 = !DILocation(line: 75, column: 10, scope: !426)
!447 = !DILocation(line: 75, column: 14, scope: !426, atomGroup: 1, atomRank: 1)
!448 = !{i64 0, i64 4, !28, i64 4, i64 4, !449, i64 8, i64 8, !450}
!449 = !{!30, !30, i64 0}
!450 = !{!83, !83, i64 0}
!451 = !DILocation(line: 75, column: 21, scope: !426)
!452 = !DILocation(line: 76, column: 12, scope: !426, atomGroup: 2, atomRank: 3)
!453 = !DILocation(line: 76, column: 12, scope: !426, atomGroup: 2, atomRank: 2)
!454 = !DILocation(line: 76, column: 5, scope: !426)
!455 = !DILocation(line: 76, column: 3, scope: !426)
!456 = !DILocation(line: 76, column: 10, scope: !426, atomGroup: 2, atomRank: 1)
!457 = !DILocation(line: 77, column: 3, scope: !426, atomGroup: 3, atomRank: 1)
!458 = !{i64 2147504793}
!459 = !DILocation(line: 78, column: 10, scope: !426, atomGroup: 4, atomRank: 1)
!460 = !DILocation(line: 79, column: 14, scope: !426)
!461 = !DILocation(line: 79, column: 9, scope: !426)
!462 = !DILocation(line: 79, column: 16, scope: !426, atomGroup: 5, atomRank: 2)
!463 = !DILocation(line: 79, column: 5, scope: !426)
!464 = !DILocation(line: 79, column: 7, scope: !426, atomGroup: 5, atomRank: 1)
!465 = !DILocation(line: 80, column: 3, scope: !426, atomGroup: 6, atomRank: 1)
!466 = !{i64 2147504820}
!467 = !DILocation(line: 81, column: 12, scope: !426)
!468 = !DILocation(line: 81, column: 21, scope: !426)
!469 = !DILocation(line: 81, column: 16, scope: !426)
!470 = !DILocation(line: 81, column: 14, scope: !426, atomGroup: 7, atomRank: 3)
!471 = !DILocation(line: 81, column: 10, scope: !426, atomGroup: 7, atomRank: 2)
!472 = !DILocation(line: 81, column: 8, scope: !426, atomGroup: 7, atomRank: 1)
!473 = !DILocation(line: 82, column: 9, scope: !426)
!474 = !DILocation(line: 82, column: 11, scope: !426, atomGroup: 8, atomRank: 1)
!475 = !DILocation(line: 83, column: 3, scope: !426, atomGroup: 9, atomRank: 1)
!476 = !{i64 2147504847}
!477 = !DILocation(line: 84, column: 1, scope: !426)
!478 = !DILocation(line: 84, column: 1, scope: !426, atomGroup: 10, atomRank: 1)
!479 = distinct !DISubprogram(name: "indexed", scope: !3, file: !3, line: 86, type: !103, scopeLine: 86, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !480, keyInstructions: true)
!480 = !{!481, !482, !490}
!481 = !DILocalVariable(name: "at", arg: 1, scope: !479, file: !3, line: 86, type: !9)
!482 = !DILocalVariable(name: "list", scope: !479, file: !3, line: 87, type: !483)
!483 = distinct !DICompositeType(tag: DW_TAG_structure_type, scope: !479, file: !3, line: 87, size: 416, elements: !484)
!484 = !{!485, !486}
!485 = !DIDerivedType(tag: DW_TAG_member, name: "count", scope: !483, file: !3, line: 87, baseType: !9, size: 32)
!486 = !DIDerivedType(tag: DW_TAG_member, name: "items", scope: !483, file: !3, line: 87, baseType: !487, size: 384, offset: 32)
!487 = !DICompositeType(tag: DW_TAG_array_type, baseType: !9, size: 384, elements: !488)
!488 = !{!489}
!489 = !DISubrange(count: 12)
!490 = !DILocalVariable(name: "tiny", scope: !479, file: !3, line: 88, type: !491)
!491 = !DICompositeType(tag: DW_TAG_array_type, baseType: !9, size: 64, elements: !436)
!492 = !DILocation(line: 86, column: 24, scope: !479)
!493 = !DILocation(line: 87, column: 3, scope: !479)
!494 = !DILocation(line: 87, column: 36, scope: !479)
!495 = !DILocation(line: 87, column: 36, scope: !479, atomGroup: 1, atomRank: 1)
!496 = !DILocation(line: 88, column: 3, scope: !479)
!497 = !DILocation(line: 88, column: 7, scope: !479)
!498 = !DILocation(line: 88, column: 18, scope: !479, atomGroup: 2, atomRank: 2)
!499 = !DILocation(line: 88, column: 17, scope: !479, atomGroup: 2, atomRank: 1)
!500 = !DILocation(line: 88, column: 17, scope: !479)
!501 = !DILocation(line: 89, column: 3, scope: !479)
!502 = !DILocation(line: 89, column: 15, scope: !503)
!503 = distinct !DILexicalBlock(scope: !504, file: !3, line: 89, column: 3)
!504 = distinct !DILexicalBlock(scope: !479, file: !3, line: 89, column: 3)
!505 = !{!506, !29, i64 0}
!506 = !{!"", !29, i64 0, !30, i64 4}
!507 = !DILocation(line: 89, column: 23, scope: !503)
!508 = !DILocation(line: 89, column: 21, scope: !503, atomGroup: 3, atomRank: 1)
!509 = !DILocation(line: 89, column: 3, scope: !504, atomGroup: 4, atomRank: 1)
!510 = !DILocation(line: 89, column: 77, scope: !503)
!511 = !DILocation(line: 89, column: 66, scope: !503)
!512 = !DILocation(line: 89, column: 66, scope: !503, atomGroup: 5, atomRank: 2)
!513 = !DILocation(line: 89, column: 46, scope: !503)
!514 = !DILocation(line: 89, column: 57, scope: !503)
!515 = !DILocation(line: 89, column: 41, scope: !503)
!516 = !DILocation(line: 89, column: 64, scope: !503, atomGroup: 5, atomRank: 1)
!517 = !DILocation(line: 89, column: 41, scope: !503, atomGroup: 7, atomRank: 1)
!518 = !DILocation(line: 89, column: 32, scope: !503)
!519 = !DILocation(line: 89, column: 37, scope: !503)
!520 = !DILocation(line: 89, column: 37, scope: !503, atomGroup: 6, atomRank: 2)
!521 = !DILocation(line: 89, column: 37, scope: !503, atomGroup: 6, atomRank: 1)
!522 = !DILocation(line: 89, column: 3, scope: !503)
!523 = distinct !{!523, !524, !525, !66}
!524 = !DILocation(line: 89, column: 3, scope: !504)
!525 = !DILocation(line: 89, column: 82, scope: !504)
!526 = !DILocation(line: 90, column: 8, scope: !479)
!527 = !DILocation(line: 90, column: 11, scope: !479)
!528 = !DILocation(line: 90, column: 3, scope: !479)
!529 = !DILocation(line: 90, column: 16, scope: !479)
!530 = !DILocation(line: 90, column: 16, scope: !479, atomGroup: 8, atomRank: 2)
!531 = !DILocation(line: 90, column: 16, scope: !479, atomGroup: 8, atomRank: 1)
!532 = !DILocation(line: 91, column: 3, scope: !479, atomGroup: 9, atomRank: 1)
!533 = !{i64 2147504907}
!534 = !DILocation(line: 92, column: 15, scope: !479)
!535 = !DILocation(line: 92, column: 21, scope: !479)
!536 = !DILocation(line: 92, column: 24, scope: !479)
!537 = !DILocation(line: 92, column: 10, scope: !479)
!538 = !DILocation(line: 92, column: 36, scope: !479)
!539 = !DILocation(line: 92, column: 31, scope: !479)
!540 = !DILocation(line: 92, column: 29, scope: !479, atomGroup: 10, atomRank: 2)
!541 = !DILocation(line: 92, column: 8, scope: !479, atomGroup: 10, atomRank: 1)
!542 = !DILocation(line: 93, column: 8, scope: !479)
!543 = !DILocation(line: 93, column: 14, scope: !479)
!544 = !DILocation(line: 93, column: 3, scope: !479)
!545 = !DILocation(line: 93, column: 20, scope: !479, atomGroup: 11, atomRank: 1)
!546 = !DILocation(line: 94, column: 3, scope: !479, atomGroup: 12, atomRank: 1)
!547 = !{i64 2147504934}
!548 = !DILocation(line: 95, column: 1, scope: !479)
!549 = !DILocation(line: 95, column: 1, scope: !479, atomGroup: 13, atomRank: 1)
!550 = distinct !DISubprogram(name: "inMemory", scope: !3, file: !3, line: 97, type: !103, scopeLine: 97, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !551, keyInstructions: true)
!551 = !{!552, !553, !554, !555}
!552 = !DILocalVariable(name: "n", arg: 1, scope: !550, file: !3, line: 97, type: !9)
!553 = !DILocalVariable(name: "cell", scope: !550, file: !3, line: 98, type: !9)
!554 = !DILocalVariable(name: "pair", scope: !550, file: !3, line: 98, type: !491)
!555 = !DILocalVariable(name: "i", scope: !556, file: !3, line: 106, type: !9)
!556 = distinct !DILexicalBlock(scope: !550, file: !3, line: 106, column: 3)
!557 = !DILocation(line: 97, column: 25, scope: !550)
!558 = !DILocation(line: 98, column: 3, scope: !550)
!559 = !DILocation(line: 98, column: 7, scope: !550)
!560 = !DILocation(line: 98, column: 7, scope: !550, atomGroup: 1, atomRank: 1)
!561 = !DILocation(line: 98, column: 17, scope: !550)
!562 = !DILocation(line: 98, column: 17, scope: !550, atomGroup: 2, atomRank: 1)
!563 = !DILocation(line: 99, column: 3, scope: !550)
!564 = !DILocation(line: 100, column: 8, scope: !550)
!565 = !DILocation(line: 100, column: 3, scope: !550)
!566 = !DILocation(line: 101, column: 8, scope: !550, atomGroup: 3, atomRank: 1)
!567 = !DILocation(line: 102, column: 13, scope: !550, atomGroup: 4, atomRank: 2)
!568 = !DILocation(line: 102, column: 3, scope: !550)
!569 = !DILocation(line: 102, column: 11, scope: !550, atomGroup: 4, atomRank: 1)
!570 = !DILocation(line: 103, column: 3, scope: !550, atomGroup: 5, atomRank: 1)
!571 = !{i64 2147504994}
!572 = !DILocation(line: 104, column: 8, scope: !550, atomGroup: 6, atomRank: 1)
!573 = !DILocation(line: 105, column: 13, scope: !550)
!574 = !DILocation(line: 105, column: 15, scope: !550, atomGroup: 7, atomRank: 2)
!575 = !DILocation(line: 105, column: 3, scope: !550)
!576 = !DILocation(line: 105, column: 11, scope: !550, atomGroup: 7, atomRank: 1)
!577 = !DILocation(line: 106, column: 8, scope: !556)
!578 = !DILocation(line: 106, column: 12, scope: !556)
!579 = !DILocation(line: 106, column: 12, scope: !556, atomGroup: 8, atomRank: 1)
!580 = !DILocation(line: 106, column: 19, scope: !581)
!581 = distinct !DILexicalBlock(scope: !556, file: !3, line: 106, column: 3)
!582 = !DILocation(line: 106, column: 23, scope: !581)
!583 = !DILocation(line: 106, column: 21, scope: !581, atomGroup: 9, atomRank: 1)
!584 = !DILocation(line: 106, column: 3, scope: !556, atomGroup: 10, atomRank: 1)
!585 = !DILocation(line: 106, column: 3, scope: !581)
!586 = !DILocation(line: 106, column: 41, scope: !587)
!587 = distinct !DILexicalBlock(scope: !581, file: !3, line: 106, column: 31)
!588 = !DILocation(line: 106, column: 38, scope: !587)
!589 = !DILocation(line: 106, column: 38, scope: !587, atomGroup: 11, atomRank: 2)
!590 = !DILocation(line: 106, column: 38, scope: !587, atomGroup: 11, atomRank: 1)
!591 = !DILocation(line: 106, column: 44, scope: !587, atomGroup: 12, atomRank: 1)
!592 = !{i64 2147505021}
!593 = !DILocation(line: 106, column: 50, scope: !587, atomGroup: 14, atomRank: 1)
!594 = !DILocation(line: 106, column: 27, scope: !581)
!595 = !DILocation(line: 106, column: 27, scope: !581, atomGroup: 13, atomRank: 2)
!596 = !DILocation(line: 106, column: 27, scope: !581, atomGroup: 13, atomRank: 1)
!597 = distinct !{!597, !598, !599, !66}
!598 = !DILocation(line: 106, column: 3, scope: !556)
!599 = !DILocation(line: 106, column: 50, scope: !556)
!600 = !DILocation(line: 107, column: 3, scope: !550)
!601 = !DILocation(line: 108, column: 8, scope: !550)
!602 = !DILocation(line: 108, column: 3, scope: !550)
!603 = !DILocation(line: 109, column: 1, scope: !550)
!604 = !DILocation(line: 109, column: 1, scope: !550, atomGroup: 15, atomRank: 1)
!605 = distinct !DISubprogram(name: "sharedSlot", scope: !3, file: !3, line: 111, type: !103, scopeLine: 111, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !606, keyInstructions: true)
!606 = !{!607, !608, !613}
!607 = !DILocalVariable(name: "n", arg: 1, scope: !605, file: !3, line: 111, type: !9)
!608 = !DILocalVariable(name: "first", scope: !609, file: !3, line: 112, type: !610)
!609 = distinct !DILexicalBlock(scope: !605, file: !3, line: 112, column: 3)
!610 = !DICompositeType(tag: DW_TAG_array_type, baseType: !9, size: 256, elements: !611)
!611 = !{!612}
!612 = !DISubrange(count: 8)
!613 = !DILocalVariable(name: "second", scope: !614, file: !3, line: 113, type: !610)
!614 = distinct !DILexicalBlock(scope: !605, file: !3, line: 113, column: 3)
!615 = !DILocation(line: 111, column: 27, scope: !605)
!616 = !DILocation(line: 112, column: 5, scope: !609)
!617 = !DILocation(line: 112, column: 9, scope: !609)
!618 = !DILocation(line: 112, column: 21, scope: !609, atomGroup: 1, atomRank: 2)
!619 = !DILocation(line: 112, column: 20, scope: !609, atomGroup: 1, atomRank: 1)
!620 = !DILocation(line: 112, column: 30, scope: !609)
!621 = !DILocation(line: 112, column: 25, scope: !609)
!622 = !DILocation(line: 112, column: 38, scope: !605)
!623 = !DILocation(line: 113, column: 5, scope: !614)
!624 = !DILocation(line: 113, column: 9, scope: !614)
!625 = !DILocation(line: 113, column: 23, scope: !614)
!626 = !DILocation(line: 113, column: 22, scope: !614, atomGroup: 2, atomRank: 2)
!627 = !DILocation(line: 113, column: 21, scope: !614, atomGroup: 2, atomRank: 1)
!628 = !DILocation(line: 113, column: 21, scope: !614)
!629 = !DILocation(line: 113, column: 35, scope: !614)
!630 = !DILocation(line: 113, column: 30, scope: !614)
!631 = !DILocation(line: 113, column: 44, scope: !605)
!632 = !DILocation(line: 114, column: 1, scope: !605, atomGroup: 3, atomRank: 1)
!633 = distinct !DISubprogram(name: "calls", scope: !3, file: !3, line: 127, type: !103, scopeLine: 127, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !634, keyInstructions: true)
!634 = !{!635, !636, !637}
!635 = !DILocalVariable(name: "a", arg: 1, scope: !633, file: !3, line: 127, type: !9)
!636 = !DILocalVariable(name: "first", scope: !633, file: !3, line: 128, type: !9)
!637 = !DILocalVariable(name: "second", scope: !633, file: !3, line: 128, type: !9)
!638 = !DILocation(line: 127, column: 22, scope: !633)
!639 = !DILocation(line: 128, column: 3, scope: !633)
!640 = !DILocation(line: 128, column: 7, scope: !633)
!641 = !DILocation(line: 128, column: 22, scope: !633)
!642 = !DILocation(line: 128, column: 15, scope: !633, atomGroup: 1, atomRank: 2)
!643 = !DILocation(line: 128, column: 7, scope: !633, atomGroup: 1, atomRank: 1)
!644 = !DILocation(line: 128, column: 29, scope: !633)
!645 = !DILocation(line: 128, column: 45, scope: !633)
!646 = !DILocation(line: 128, column: 52, scope: !633)
!647 = !DILocation(line: 128, column: 38, scope: !633, atomGroup: 2, atomRank: 2)
!648 = !DILocation(line: 128, column: 29, scope: !633, atomGroup: 2, atomRank: 1)
!649 = !DILocation(line: 129, column: 3, scope: !633, atomGroup: 3, atomRank: 1)
!650 = !{i64 2147505201}
!651 = !DILocation(line: 130, column: 10, scope: !633)
!652 = !DILocation(line: 130, column: 24, scope: !633)
!653 = !DILocation(line: 130, column: 19, scope: !633)
!654 = !DILocation(line: 130, column: 17, scope: !633, atomGroup: 4, atomRank: 2)
!655 = !DILocation(line: 130, column: 8, scope: !633, atomGroup: 4, atomRank: 1)
!656 = !DILocation(line: 131, column: 1, scope: !633)
!657 = !DILocation(line: 131, column: 1, scope: !633, atomGroup: 5, atomRank: 1)
!658 = distinct !DISubprogram(name: "widths", scope: !3, file: !3, line: 133, type: !103, scopeLine: 133, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !659, keyInstructions: true)
!659 = !{!660, !661, !663, !665, !667, !669, !670, !672}
!660 = !DILocalVariable(name: "a", arg: 1, scope: !658, file: !3, line: 133, type: !9)
!661 = !DILocalVariable(name: "flag", scope: !658, file: !3, line: 134, type: !662)
!662 = !DIBasicType(name: "_Bool", size: 8, encoding: DW_ATE_boolean)
!663 = !DILocalVariable(name: "small", scope: !658, file: !3, line: 135, type: !664)
!664 = !DIBasicType(name: "signed char", size: 8, encoding: DW_ATE_signed_char)
!665 = !DILocalVariable(name: "half", scope: !658, file: !3, line: 136, type: !666)
!666 = !DIBasicType(name: "unsigned short", size: 16, encoding: DW_ATE_unsigned)
!667 = !DILocalVariable(name: "wide", scope: !658, file: !3, line: 137, type: !668)
!668 = !DIBasicType(name: "long long", size: 64, encoding: DW_ATE_signed)
!669 = !DILocalVariable(name: "widest", scope: !658, file: !3, line: 138, type: !8)
!670 = !DILocalVariable(name: "real", scope: !658, file: !3, line: 139, type: !671)
!671 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!672 = !DILocalVariable(name: "lanes", scope: !658, file: !3, line: 140, type: !673)
!673 = !DIDerivedType(tag: DW_TAG_typedef, name: "Lanes", file: !3, line: 6, baseType: !674)
!674 = !DICompositeType(tag: DW_TAG_array_type, baseType: !9, size: 128, flags: DIFlagVector, elements: !198)
!675 = !DILocation(line: 133, column: 23, scope: !658)
!676 = !DILocation(line: 134, column: 3, scope: !658)
!677 = !DILocation(line: 134, column: 9, scope: !658)
!678 = !DILocation(line: 134, column: 16, scope: !658)
!679 = !DILocation(line: 134, column: 18, scope: !658, atomGroup: 1, atomRank: 3)
!680 = !DILocation(line: 134, column: 9, scope: !658, atomGroup: 1, atomRank: 2)
!681 = !DILocation(line: 134, column: 9, scope: !658, atomGroup: 1, atomRank: 1)
!682 = !{!683, !683, i64 0}
!683 = !{!"_Bool", !30, i64 0}
!684 = !DILocation(line: 135, column: 3, scope: !658)
!685 = !DILocation(line: 135, column: 15, scope: !658)
!686 = !DILocation(line: 135, column: 24, scope: !658)
!687 = !DILocation(line: 135, column: 23, scope: !658, atomGroup: 2, atomRank: 3)
!688 = !DILocation(line: 135, column: 23, scope: !658, atomGroup: 2, atomRank: 2)
!689 = !DILocation(line: 135, column: 15, scope: !658, atomGroup: 2, atomRank: 1)
!690 = !DILocation(line: 136, column: 3, scope: !658)
!691 = !DILocation(line: 136, column: 18, scope: !658)
!692 = !DILocation(line: 136, column: 25, scope: !658)
!693 = !DILocation(line: 136, column: 27, scope: !658, atomGroup: 3, atomRank: 3)
!694 = !DILocation(line: 136, column: 25, scope: !658, atomGroup: 3, atomRank: 2)
!695 = !DILocation(line: 136, column: 18, scope: !658, atomGroup: 3, atomRank: 1)
!696 = !DILocation(line: 137, column: 3, scope: !658)
!697 = !DILocation(line: 137, column: 13, scope: !658)
!698 = !DILocation(line: 137, column: 27, scope: !658)
!699 = !DILocation(line: 137, column: 25, scope: !658, atomGroup: 4, atomRank: 2)
!700 = !DILocation(line: 137, column: 13, scope: !658, atomGroup: 4, atomRank: 1)
!701 = !{!702, !702, i64 0}
!702 = !{!"long long", !30, i64 0}
!703 = !DILocation(line: 138, column: 3, scope: !658)
!704 = !DILocation(line: 138, column: 12, scope: !658)
!705 = !DILocation(line: 138, column: 31, scope: !658)
!706 = !DILocation(line: 138, column: 21, scope: !658)
!707 = !DILocation(line: 138, column: 36, scope: !658, atomGroup: 5, atomRank: 2)
!708 = !DILocation(line: 138, column: 12, scope: !658, atomGroup: 5, atomRank: 1)
!709 = !{!710, !710, i64 0}
!710 = !{!"__int128", !30, i64 0}
!711 = !DILocation(line: 139, column: 3, scope: !658)
!712 = !DILocation(line: 139, column: 9, scope: !658)
!713 = !DILocation(line: 139, column: 16, scope: !658)
!714 = !DILocation(line: 139, column: 18, scope: !658, atomGroup: 6, atomRank: 2)
!715 = !DILocation(line: 139, column: 9, scope: !658, atomGroup: 6, atomRank: 1)
!716 = !{!717, !717, i64 0}
!717 = !{!"float", !30, i64 0}
!718 = !DILocation(line: 140, column: 3, scope: !658)
!719 = !DILocation(line: 140, column: 9, scope: !658)
!720 = !DILocation(line: 140, column: 18, scope: !658)
!721 = !DILocation(line: 140, column: 17, scope: !658)
!722 = !DILocation(line: 140, column: 17, scope: !658, atomGroup: 7, atomRank: 2)
!723 = !DILocation(line: 140, column: 9, scope: !658, atomGroup: 7, atomRank: 1)
!724 = !DILocation(line: 141, column: 3, scope: !658, atomGroup: 8, atomRank: 1)
!725 = !{i64 2147505261}
!726 = !DILocation(line: 142, column: 9, scope: !658)
!727 = !DILocation(line: 142, column: 15, scope: !658)
!728 = !DILocation(line: 142, column: 15, scope: !658, atomGroup: 9, atomRank: 2)
!729 = !DILocation(line: 142, column: 15, scope: !658, atomGroup: 9, atomRank: 1)
!730 = !DILocation(line: 143, column: 9, scope: !658)
!731 = !DILocation(line: 143, column: 9, scope: !658, atomGroup: 10, atomRank: 3)
!732 = !DILocation(line: 143, column: 9, scope: !658, atomGroup: 10, atomRank: 2)
!733 = !DILocation(line: 143, column: 9, scope: !658, atomGroup: 10, atomRank: 1)
!734 = !DILocation(line: 144, column: 8, scope: !658)
!735 = !DILocation(line: 144, column: 8, scope: !658, atomGroup: 11, atomRank: 3)
!736 = !DILocation(line: 144, column: 8, scope: !658, atomGroup: 11, atomRank: 2)
!737 = !DILocation(line: 144, column: 8, scope: !658, atomGroup: 11, atomRank: 1)
!738 = !DILocation(line: 145, column: 3, scope: !658, atomGroup: 12, atomRank: 1)
!739 = !{i64 2147505288}
!740 = !DILocation(line: 146, column: 10, scope: !658)
!741 = !{i8 0, i8 2}
!742 = !{}
!743 = !DILocation(line: 146, column: 17, scope: !658)
!744 = !DILocation(line: 146, column: 15, scope: !658)
!745 = !DILocation(line: 146, column: 25, scope: !658)
!746 = !DILocation(line: 146, column: 23, scope: !658)
!747 = !DILocation(line: 146, column: 32, scope: !658)
!748 = !DILocation(line: 146, column: 30, scope: !658)
!749 = !DILocation(line: 146, column: 45, scope: !658)
!750 = !DILocation(line: 146, column: 61, scope: !658)
!751 = !DILocation(line: 146, column: 59, scope: !658)
!752 = !DILocation(line: 146, column: 52, scope: !658)
!753 = !DILocation(line: 146, column: 39, scope: !658)
!754 = !DILocation(line: 146, column: 37, scope: !658)
!755 = !DILocation(line: 146, column: 67, scope: !658)
!756 = !DILocation(line: 146, column: 65, scope: !658)
!757 = !DILocation(line: 146, column: 74, scope: !658)
!758 = !DILocation(line: 146, column: 80, scope: !658)
!759 = !DILocation(line: 146, column: 72, scope: !658, atomGroup: 13, atomRank: 3)
!760 = !DILocation(line: 146, column: 10, scope: !658, atomGroup: 13, atomRank: 2)
!761 = !DILocation(line: 146, column: 8, scope: !658, atomGroup: 13, atomRank: 1)
!762 = !DILocation(line: 147, column: 1, scope: !658)
!763 = !DILocation(line: 147, column: 1, scope: !658, atomGroup: 14, atomRank: 1)
!764 = distinct !DISubprogram(name: "manyPieces", scope: !3, file: !3, line: 149, type: !103, scopeLine: 149, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !765, keyInstructions: true)
!765 = !{!766, !767, !771, !773}
!766 = !DILocalVariable(name: "a", arg: 1, scope: !764, file: !3, line: 149, type: !9)
!767 = !DILocalVariable(name: "cells", scope: !764, file: !3, line: 150, type: !768)
!768 = !DICompositeType(tag: DW_TAG_array_type, baseType: !9, size: 768, elements: !769)
!769 = !{!770}
!770 = !DISubrange(count: 24)
!771 = !DILocalVariable(name: "i", scope: !772, file: !3, line: 152, type: !9)
!772 = distinct !DILexicalBlock(scope: !764, file: !3, line: 152, column: 3)
!773 = !DILocalVariable(name: "i", scope: !774, file: !3, line: 154, type: !9)
!774 = distinct !DILexicalBlock(scope: !764, file: !3, line: 154, column: 3)
!775 = !DILocation(line: 149, column: 27, scope: !764)
!776 = !DILocation(line: 150, column: 3, scope: !764)
!777 = !DILocation(line: 150, column: 7, scope: !764)
!778 = !DILocation(line: 152, column: 8, scope: !772)
!779 = !DILocation(line: 152, column: 12, scope: !772)
!780 = !DILocation(line: 152, column: 12, scope: !772, atomGroup: 1, atomRank: 1)
!781 = !DILocation(line: 152, column: 19, scope: !782)
!782 = distinct !DILexicalBlock(scope: !772, file: !3, line: 152, column: 3)
!783 = !DILocation(line: 152, column: 21, scope: !782, atomGroup: 2, atomRank: 1)
!784 = !DILocation(line: 152, column: 3, scope: !772, atomGroup: 3, atomRank: 1)
!785 = !DILocation(line: 152, column: 3, scope: !782)
!786 = !DILocation(line: 152, column: 49, scope: !782)
!787 = !DILocation(line: 152, column: 51, scope: !782)
!788 = !DILocation(line: 152, column: 43, scope: !782)
!789 = !DILocation(line: 152, column: 59, scope: !782)
!790 = !DILocation(line: 152, column: 57, scope: !782)
!791 = !DILocation(line: 152, column: 63, scope: !782)
!792 = !DILocation(line: 152, column: 61, scope: !782, atomGroup: 4, atomRank: 2)
!793 = !DILocation(line: 152, column: 38, scope: !782)
!794 = !DILocation(line: 152, column: 32, scope: !782)
!795 = !DILocation(line: 152, column: 41, scope: !782, atomGroup: 4, atomRank: 1)
!796 = !DILocation(line: 152, column: 32, scope: !782, atomGroup: 6, atomRank: 1)
!797 = !DILocation(line: 152, column: 28, scope: !782)
!798 = !DILocation(line: 152, column: 28, scope: !782, atomGroup: 5, atomRank: 2)
!799 = !DILocation(line: 152, column: 28, scope: !782, atomGroup: 5, atomRank: 1)
!800 = distinct !{!800, !801, !802, !66, !803}
!801 = !DILocation(line: 152, column: 3, scope: !772)
!802 = !DILocation(line: 152, column: 63, scope: !772)
!803 = !{!"llvm.loop.unroll.enable"}
!804 = !DILocation(line: 154, column: 8, scope: !774)
!805 = !DILocation(line: 154, column: 12, scope: !774)
!806 = !DILocation(line: 154, column: 12, scope: !774, atomGroup: 7, atomRank: 1)
!807 = !DILocation(line: 154, column: 19, scope: !808)
!808 = distinct !DILexicalBlock(scope: !774, file: !3, line: 154, column: 3)
!809 = !DILocation(line: 154, column: 21, scope: !808, atomGroup: 8, atomRank: 1)
!810 = !DILocation(line: 154, column: 3, scope: !774, atomGroup: 9, atomRank: 1)
!811 = !DILocation(line: 154, column: 3, scope: !808)
!812 = !DILocation(line: 154, column: 52, scope: !813)
!813 = distinct !DILexicalBlock(scope: !808, file: !3, line: 154, column: 32)
!814 = !DILocation(line: 154, column: 54, scope: !813)
!815 = !DILocation(line: 154, column: 46, scope: !813)
!816 = !DILocation(line: 154, column: 40, scope: !813)
!817 = !DILocation(line: 154, column: 34, scope: !813)
!818 = !DILocation(line: 154, column: 43, scope: !813)
!819 = !DILocation(line: 154, column: 43, scope: !813, atomGroup: 10, atomRank: 2)
!820 = !DILocation(line: 154, column: 43, scope: !813, atomGroup: 10, atomRank: 1)
!821 = !DILocation(line: 154, column: 60, scope: !813, atomGroup: 11, atomRank: 1)
!822 = !{i64 2147505348}
!823 = !DILocation(line: 154, column: 66, scope: !813, atomGroup: 13, atomRank: 1)
!824 = !DILocation(line: 154, column: 28, scope: !808)
!825 = !DILocation(line: 154, column: 28, scope: !808, atomGroup: 12, atomRank: 2)
!826 = !DILocation(line: 154, column: 28, scope: !808, atomGroup: 12, atomRank: 1)
!827 = distinct !{!827, !828, !829, !66, !803}
!828 = !DILocation(line: 154, column: 3, scope: !774)
!829 = !DILocation(line: 154, column: 66, scope: !774)
!830 = !DILocation(line: 155, column: 10, scope: !764)
!831 = !DILocation(line: 155, column: 10, scope: !764, atomGroup: 14, atomRank: 2)
!832 = !DILocation(line: 155, column: 8, scope: !764, atomGroup: 14, atomRank: 1)
!833 = !DILocation(line: 156, column: 1, scope: !764)
!834 = !DILocation(line: 156, column: 1, scope: !764, atomGroup: 15, atomRank: 1)
!835 = distinct !DISubprogram(name: "peek", scope: !3, file: !3, line: 11, type: !836, scopeLine: 11, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !839, keyInstructions: true)
!836 = !DISubroutineType(types: !837)
!837 = !{null, !838}
!838 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64)
!839 = !{!840}
!840 = !DILocalVariable(name: "p", arg: 1, scope: !835, file: !3, line: 11, type: !838)
!841 = !{!42, !42, i64 0}
!842 = !DILocation(line: 11, column: 23, scope: !835)
!843 = !DILocation(line: 11, column: 53, scope: !835)
!844 = !DILocation(line: 11, column: 35, scope: !835, atomGroup: 1, atomRank: 3)
!845 = !DILocation(line: 11, column: 35, scope: !835, atomGroup: 1, atomRank: 2)
!846 = !DILocation(line: 11, column: 33, scope: !835, atomGroup: 1, atomRank: 1)
!847 = !DILocation(line: 11, column: 56, scope: !835, atomGroup: 2, atomRank: 1)
!848 = !{i64 2147504157}
!849 = !DILocation(line: 11, column: 62, scope: !835, atomGroup: 3, atomRank: 1)
!850 = distinct !DISubprogram(name: "scaled", scope: !3, file: !3, line: 116, type: !851, scopeLine: 116, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !853, keyInstructions: true)
!851 = !DISubroutineType(types: !852)
!852 = !{!9, !9, !9}
!853 = !{!854, !855, !856}
!854 = !DILocalVariable(name: "value", arg: 1, scope: !850, file: !3, line: 116, type: !9)
!855 = !DILocalVariable(name: "ignored", arg: 2, scope: !850, file: !3, line: 116, type: !9)
!856 = !DILocalVariable(name: "result", scope: !850, file: !3, line: 117, type: !9)
!857 = !DILocation(line: 116, column: 23, scope: !850)
!858 = !DILocation(line: 116, column: 34, scope: !850)
!859 = !DILocation(line: 117, column: 3, scope: !850)
!860 = !DILocation(line: 117, column: 7, scope: !850)
!861 = !DILocation(line: 117, column: 16, scope: !850)
!862 = !DILocation(line: 117, column: 22, scope: !850, atomGroup: 1, atomRank: 2)
!863 = !DILocation(line: 117, column: 7, scope: !850, atomGroup: 1, atomRank: 1)
!864 = !DILocation(line: 118, column: 3, scope: !850, atomGroup: 2, atomRank: 1)
!865 = !{i64 2147505081}
!866 = !DILocation(line: 119, column: 10, scope: !850, atomGroup: 4, atomRank: 2)
!867 = !DILocation(line: 120, column: 1, scope: !850)
!868 = !DILocation(line: 119, column: 3, scope: !850, atomGroup: 4, atomRank: 1)
!869 = distinct !DISubprogram(name: "tail", scope: !3, file: !3, line: 122, type: !851, scopeLine: 122, flags: DIFlagPrototyped, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !870, keyInstructions: true)
!870 = !{!871, !872}
!871 = !DILocalVariable(name: "n", arg: 1, scope: !869, file: !3, line: 122, type: !9)
!872 = !DILocalVariable(name: "total", arg: 2, scope: !869, file: !3, line: 122, type: !9)
!873 = !DILocation(line: 122, column: 20, scope: !869)
!874 = !DILocation(line: 122, column: 27, scope: !869)
!875 = !DILocation(line: 123, column: 3, scope: !869, atomGroup: 1, atomRank: 1)
!876 = !{i64 2147505141}
!877 = !DILocation(line: 124, column: 10, scope: !869)
!878 = !DILocation(line: 124, column: 12, scope: !869, atomGroup: 3, atomRank: 2)
!879 = !DILocation(line: 124, column: 10, scope: !869, atomGroup: 3, atomRank: 1)
!880 = !DILocation(line: 124, column: 19, scope: !869)
!881 = !DILocation(line: 124, column: 32, scope: !869)
!882 = !DILocation(line: 124, column: 34, scope: !869)
!883 = !DILocation(line: 124, column: 39, scope: !869)
!884 = !DILocation(line: 124, column: 47, scope: !869)
!885 = !DILocation(line: 124, column: 45, scope: !869)
!886 = !DILocation(line: 124, column: 27, scope: !869)
!887 = !DILocation(line: 124, column: 10, scope: !869, atomGroup: 2, atomRank: 2)
!888 = !DILocation(line: 124, column: 3, scope: !869, atomGroup: 2, atomRank: 1)
