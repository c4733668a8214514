target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g0 = weak_odr global [32 x i8] c"abcdefg\92\93\94\95\96\97\98\99\9A\9B\9C\9D\9E\9F\A0\A1\A2\A3\A4\A5\A6\A7\A8\A9\AA", align 16
@g1 = weak global i64 6, align 8
@g2 = internal constant i64 156, align 8
@g3 = internal global [16 x i8] c"abcdef\D0\D1\D2\D3\D4\D5\D6\D7\D8\D9", align 16
@out = global [26 x i64] zeroinitializer, align 8
@optional = extern_weak global i32, align 4

define internal noundef float @f0(x86_fp80 %0, float noundef %1) #0 !prof !0 {
  %3 = fcmp oeq float %1, 0xC7EC363CC0000000
  %4 = select i1 %3, x86_fp80 0xK400CB174DDC031AEC000, x86_fp80 0xKC00CB173FFFFFFFFFFFF
  %5 = call ptr @__errno_location()
  store i32 0, ptr %5, align 4
  %6 = call x86_fp80 @coshl(x86_fp80 %4) #1
  %7 = load i32, ptr %5, align 4
  store i32 %7, ptr @out, align 8
  %8 = icmp ne i64 1, 137438953472
  %9 = select i1 %8, i3 3, i3 -2
  %10 = call ptr @__errno_location()
  %11 = call float @log10f(float 0xB6A0000000000000) #1
  %12 = load i32, ptr %10, align 4
  store i32 %12, ptr getelementptr inbounds (i8, ptr @out, i64 8), align 8
  %13 = fcmp une x86_fp80 %0, 0xK00000000000000000000
  %14 = fptrunc x86_fp80 %0 to float
  %15 = fadd float %1, %14
  %16 = zext i1 %13 to i64
  %17 = select i1 %13, i64 9223372036854775807, i64 %16
  %18 = sitofp i64 %17 to float
  %19 = call ptr @__errno_location()
  store i32 0, ptr %19, align 4
  %20 = call float @powf(float %18, float 0xC007FFFFE0000000)
  %21 = load i32, ptr %19, align 4
  store i32 %21, ptr getelementptr inbounds (i8, ptr @out, i64 16), align 8
  store i3 %9, ptr getelementptr inbounds (i8, ptr @out, i64 24), align 8
  ret float %15
}

define internal float @f1(x86_fp80 %0, float noundef %1) #2 !prof !1 {
  %3 = icmp sgt i64 1, 0
  %4 = fneg float %1
  %5 = call ptr @__errno_location()
  %6 = call float @atanhf(float %4)
  %7 = load i32, ptr %5, align 4
  store i32 %7, ptr getelementptr inbounds (i8, ptr @out, i64 32), align 8
  store x86_fp80 %0, ptr getelementptr inbounds (i8, ptr @out, i64 40), align 8
  store i1 %3, ptr getelementptr inbounds (i8, ptr @out, i64 56), align 8
  ret float %4
}

define internal ptr @f2(float noundef %0, ptr %1) #3 !prof !2 {
  %3 = icmp sle i64 8, 8
  %4 = select i1 %3, float -0.000000e+00, float %0
  %5 = fcmp olt float %4, 0.000000e+00
  %6 = select i1 %5, float %0, float undef
  %7 = call float @f1(x86_fp80 0xK00000000000000000000, float noundef 0x7FF8000000000000) #4
  %8 = call float %1(x86_fp80 0xK00000000000000000000, float 0x7FF8000000000000)
  %9 = and i64 156, 4
  %10 = call i64 @llvm.smax.i64(i64 %9, i64 9223372036854775804)
  %11 = icmp uge i64 %10, 0
  br i1 %11, label %12, label %13, !prof !3

12:
  ret ptr %1

13:
  %14 = icmp eq ptr @optional, null
  store float %6, ptr getelementptr inbounds (i8, ptr @out, i64 64), align 8
  store float %7, ptr getelementptr inbounds (i8, ptr @out, i64 72), align 8
  store float %8, ptr getelementptr inbounds (i8, ptr @out, i64 80), align 8
  store i64 %10, ptr getelementptr inbounds (i8, ptr @out, i64 88), align 8
  store i1 %14, ptr getelementptr inbounds (i8, ptr @out, i64 96), align 8
  ret ptr %1
}

define internal float @f3(x86_fp80 %0, float noundef %1) #5 !prof !4 {
  %3 = icmp ne i3 1, -1
  %4 = select i1 %3, float 0.000000e+00, float %1
  %5 = fcmp oeq float %4, 0.000000e+00
  %6 = icmp sgt i64 156, 156
  %7 = select i1 %5, i1 true, i1 %6
  %8 = fcmp oeq float %1, 0.000000e+00
  br i1 %8, label %9, label %10

9:
  ret float %1

10:
  %11 = fptrunc x86_fp80 %0 to double
  %12 = fcmp uno double %11, %11
  %13 = select i1 %12, double 1.500000e+00, double %11
  %14 = bitcast double %13 to i64
  %15 = zext i1 %7 to i64
  %16 = xor i64 %14, %15
  %17 = uitofp i64 %16 to float
  ret float %17
}

define internal fastcc void @f4(i64 %0) #6 !prof !5 {
  %2 = alloca { i64, i64 }, align 8
  %3 = icmp ule i64 4, %0
  br i1 %3, label %7, label %4, !prof !6

4:
  %5 = and i64 %0, 156
  %6 = sub i64 %0, %5
  ret void

7:
  br label %8

8:
  %9 = phi i64 [ %0, %7 ]
  %10 = phi i1 [ true, %7 ]
  call void @llvm.memset.p0.i64(ptr %2, i8 97, i64 16, i1 false)
  store i64 4, ptr %2, align 8
  %11 = trunc i64 %0 to i8
  %12 = and i8 %11, 7
  call void @llvm.memcpy.p0.p0.i8(ptr align 8 %2, ptr %2, i8 %12, i1 false), !prof !7
  %13 = load i64, ptr %2, align 8
  %14 = ashr i64 %13, 0
  %15 = icmp ult i64 %13, -1
  br i1 %15, label %19, label %16, !prof !8

16:
  %17 = trunc i64 %0 to i3
  %18 = add i64 %9, %13
  br label %19

19:
  %20 = phi i64 [ %9, %8 ], [ %18, %16 ]
  %21 = phi i3 [ -4, %8 ], [ %17, %16 ]
  %22 = sext i3 %21 to i64
  %23 = zext i1 %10 to i64
  %24 = xor i64 %20, %23
  %25 = xor i64 %24, %14
  ret void
}

define x86_fp80 @entry(i64 %0, i64 %1, i64 %2) #7 !prof !9 {
  %4 = alloca { i64, i64 }, align 8
  %5 = icmp uge i64 0, %0
  %6 = select i1 %5, float 0xFFF0000000000000, float 0x47EFFFFFE0000000
  %7 = call ptr @__errno_location()
  store i32 0, ptr %7, align 4
  %8 = call float @sinf(float %6) #1
  %9 = load i32, ptr %7, align 4
  store i32 %9, ptr getelementptr inbounds (i8, ptr @out, i64 104), align 8
  %10 = call ptr @__errno_location()
  store i32 0, ptr %10, align 4
  %11 = call double @exp10(double 0x4073500000000001) #1
  %12 = load i32, ptr %10, align 4
  store i32 %12, ptr getelementptr inbounds (i8, ptr @out, i64 112), align 8
  %13 = icmp ule i64 %0, 5
  %14 = icmp eq i64 %0, 0
  %15 = or i1 %13, %14
  br i1 %15, label %16, label %17, !prof !10

16:
  store i64 %0, ptr getelementptr inbounds (i8, ptr @out, i64 120), align 8
  store i64 %0, ptr getelementptr inbounds (i8, ptr @out, i64 128), align 8
  br label %17

17:
  %18 = phi i64 [ %1, %3 ], [ %2, %16 ]
  %19 = and i64 %0, 3
  call fastcc void @f4(i64 %0)
  %20 = sub i64 %2, %19
  %21 = icmp ne i64 %0, 2097153
  %22 = select i1 %21, x86_fp80 0xK400CB174DDC031AEC001, x86_fp80 0xKC00CB174DDC031AEC000
  %23 = call ptr @__errno_location()
  store i32 0, ptr %23, align 4
  %24 = call x86_fp80 @sinhl(x86_fp80 %22) #1
  %25 = load i32, ptr %23, align 4
  store i32 %25, ptr getelementptr inbounds (i8, ptr @out, i64 136), align 8
  %26 = getelementptr i8, ptr @g1, i64 2
  %27 = urem i64 %0, 5
  %28 = trunc i64 %0 to i8
  call void @llvm.memset.p0.i64(ptr %26, i8 %28, i64 %27, i1 false), !prof !11
  %29 = load i32, ptr %26, align 2
  call void @llvm.memset.p0.i64(ptr %4, i8 97, i64 16, i1 false)
  store i64 5869887484609312326, ptr %4, align 8
  %30 = trunc i64 %0 to i8
  %31 = and i8 %30, 3
  call void @llvm.memcpy.p0.p0.i8(ptr align 8 @g3, ptr %4, i8 %31, i1 true), !prof !12
  %32 = load i64, ptr @g3, align 8
  %33 = sitofp i64 %32 to float
  %34 = icmp ugt i32 %29, -1
  %35 = select i1 %34, float 0.000000e+00, float %33
  %36 = fcmp ugt float %35, 0.000000e+00
  %37 = icmp sge i64 %0, 8191
  br i1 %37, label %38, label %40, !prof !13

38:
  %39 = lshr i64 %20, 2
  store i64 %39, ptr getelementptr inbounds (i8, ptr @out, i64 144), align 8
  br label %40

40:
  %41 = select i1 %36, ptr @f1, ptr @f1
  %42 = tail call float %41(x86_fp80 0xK00000000000000000000, float 0x7FF8000000000000)
  %43 = tail call float @f1(x86_fp80 0xK00000000000000000000, float noundef 0x7FF8000000000000) #4
  %44 = call float @f1(x86_fp80 0xK00000000000000000000, float 0x7FF8000000000000)
  %45 = xor i64 %20, %1
  %46 = call ptr @f2(float noundef 2.800000e+02, ptr @f0) #8
  %47 = tail call ptr @f2(float 2.800000e+02, ptr @f1)
  %48 = call float %46(x86_fp80 0xK00000000000000000000, float 0x7FF8000000000000)
  %49 = call float %47(x86_fp80 0xK00000000000000000000, float 0x7FF8000000000000)
  store i64 %18, ptr getelementptr inbounds (i8, ptr @out, i64 152), align 8
  store float %42, ptr getelementptr inbounds (i8, ptr @out, i64 160), align 8
  store float %43, ptr getelementptr inbounds (i8, ptr @out, i64 168), align 8
  store float %44, ptr getelementptr inbounds (i8, ptr @out, i64 176), align 8
  store i64 %45, ptr getelementptr inbounds (i8, ptr @out, i64 184), align 8
  store float %48, ptr getelementptr inbounds (i8, ptr @out, i64 192), align 8
  store float %49, ptr getelementptr inbounds (i8, ptr @out, i64 200), align 8
  ret x86_fp80 undef
}

declare ptr @__errno_location()

declare x86_fp80 @coshl(x86_fp80)

declare float @log10f(float)

declare float @powf(float, float)

declare float @atanhf(float)

declare i64 @llvm.smax.i64(i64, i64) #9

declare void @llvm.memset.p0.i64(ptr captures(none), i8, i64, i1 immarg) #10

declare void @llvm.memcpy.p0.p0.i8(ptr captures(none), ptr captures(none), i8, i1 immarg) #11

declare float @sinf(float)

declare double @exp10(double)

declare x86_fp80 @sinhl(x86_fp80)

attributes #0 = { noduplicate willreturn memory(readwrite, argmem: none) }
attributes #1 = { nounwind willreturn memory(errnomem: write) }
attributes #2 = { mustprogress noinline nounwind willreturn memory(readwrite, argmem: none) }
attributes #3 = { noduplicate nounwind memory(readwrite, argmem: none) }
attributes #4 = { mustprogress nounwind willreturn memory(readwrite, argmem: none) }
attributes #5 = { mustprogress noinline nounwind optnone memory(none) }
attributes #6 = { mustprogress nounwind optsize }
attributes #7 = { memory(readwrite, argmem: none) }
attributes #8 = { nounwind memory(readwrite, argmem: none) }
attributes #9 = { nocallback nofree nounwind willreturn memory(none) }
attributes #10 = { nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #11 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }

!0 = !{!"function_entry_count", i64 80000}
!1 = !{!"function_entry_count", i64 280000}
!2 = !{!"function_entry_count", i64 80000}
!3 = !{!"branch_weights", i32 80000, i32 0}
!4 = !{!"function_entry_count", i64 0}
!5 = !{!"function_entry_count", i64 40000}
!6 = !{!"branch_weights", i32 20000, i32 20000}
!7 = !{!"VP", i32 1, i64 20000, i64 0, i64 10000, i64 7, i64 10000}
!8 = !{!"branch_weights", i32 20000, i32 0}
!9 = !{!"function_entry_count", i64 40000}
!10 = !{!"branch_weights", i32 20000, i32 20000}
!11 = !{!"VP", i32 1, i64 40000, i64 3, i64 30000, i64 0, i64 10000}
!12 = !{!"VP", i32 1, i64 40000, i64 3, i64 30000, i64 0, i64 10000}
!13 = !{!"branch_weights", i32 0, i32 40000}
