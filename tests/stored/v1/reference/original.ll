target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g0 = global [32 x i8] c"abc\10\11\12\13\14\15\16\17\18\19\1A\1B\1C\1D\1E\1F !\22#$%&'()*+,", align 16
@g1 = global i32 -2147483647, align 4
@g2 = internal global i32 2, align 4
@g3 = internal constant i64 8, align 8
@out = global [24 x i64] zeroinitializer, align 8

define internal double @f0(i32 %0, i64 range(i64 0, 16) %1, i64 noundef range(i64 0, 3) %2) #0 {
  %4 = trunc nuw i64 %2 to i32
  %5 = getelementptr i8, ptr @g0, i64 12
  %6 = load atomic i32, ptr %5 monotonic, align 4
  %7 = getelementptr i8, ptr @g0, i64 20
  %8 = load atomic i32, ptr %7 unordered, align 4
  %9 = add i32 %0, -1
  %10 = icmp ult i32 %9, 2
  br i1 %10, label %11, label %17

11:
  %12 = call double @f0(i32 %9, i64 %1, i64 %2)
  %13 = fptrunc double %12 to float
  %14 = fcmp uno float %13, %13
  %15 = select i1 %14, float 1.500000e+00, float %13
  %16 = bitcast float %15 to i32
  br label %17

17:
  %18 = phi i32 [ 0, %3 ], [ %16, %11 ]
  %19 = phi ptr [ @g0, %3 ], [ @g0, %11 ]
  %20 = and i64 %1, 7
  %21 = add i64 %20, 1
  %22 = icmp eq i64 %21, 8
  %23 = select i1 %22, double 0xC090CC0000000001, double 0xC05EAF5C28F5C290
  %24 = call ptr @__errno_location()
  store i32 0, ptr %24, align 4
  %25 = call double @pow(double 2.000000e+00, double %23) #1
  %26 = load i32, ptr %24, align 4
  %27 = xor i32 %18, %26
  %28 = icmp uge i32 %8, -1
  %29 = icmp ugt i32 %0, 2147483647
  br i1 %29, label %30, label %33

30:
  %31 = load i32, ptr @out, align 8
  %32 = add i32 %31, %27
  store i32 %32, ptr @out, align 8
  ret double 0.000000e+00

33:
  %34 = load i64, ptr %19, align 8
  %35 = trunc i64 %2 to i32
  %36 = xor i32 %27, %35
  %37 = xor i32 %36, %4
  %38 = xor i32 %37, %6
  %39 = zext i1 %28 to i32
  %40 = sub i32 %38, %39
  %41 = trunc i64 %34 to i32
  %42 = sub i32 %40, %41
  %43 = load i32, ptr getelementptr inbounds (i8, ptr @out, i64 8), align 8
  %44 = add i32 %43, %42
  store i32 %44, ptr getelementptr inbounds (i8, ptr @out, i64 8), align 8
  ret double 0.000000e+00
}

define internal double @f1(double noundef %0) #0 {
  %2 = urem i64 1048575, 3
  %3 = call double @f0(i32 2, i64 7, i64 %2)
  %4 = icmp eq i32 2, 3
  br i1 %4, label %5, label %6

5:
  ret double %3

6:
  ret double %0
}

define internal noundef i32 @f2(i32 %0) #2 {
  %2 = sub nuw i32 %0, 2
  %3 = freeze i32 %2
  %4 = sub i32 %3, %3
  %5 = icmp eq i32 %0, %0
  %6 = select i1 %5, ptr @g0, ptr @g0
  %7 = add nuw i32 %0, -2
  %8 = add i32 %0, -1
  %9 = icmp ult i32 %8, 2
  br i1 %9, label %10, label %16

10:
  %11 = trunc i32 %7 to i8
  %12 = and i8 %11, 7
  %13 = add i8 %12, 7
  %14 = call i64 @f3(i32 %8, i32 13, i8 %13)
  %15 = trunc i64 %14 to i32
  br label %16

16:
  %17 = phi i32 [ 0, %1 ], [ %15, %10 ]
  %18 = and i32 %0, 1
  %19 = getelementptr inbounds i32, ptr @g3, i32 %18
  %20 = load i64, ptr %6, align 8
  %21 = load i32, ptr %19, align 4
  store i32 %2, ptr getelementptr inbounds (i8, ptr @out, i64 16), align 8
  store i32 %3, ptr getelementptr inbounds (i8, ptr @out, i64 24), align 8
  store i32 %4, ptr getelementptr inbounds (i8, ptr @out, i64 32), align 8
  %22 = trunc i64 %20 to i32
  %23 = sub i32 %17, %22
  %24 = xor i32 %23, %21
  %25 = load i32, ptr getelementptr inbounds (i8, ptr @out, i64 40), align 8
  %26 = add i32 %25, %24
  store i32 %26, ptr getelementptr inbounds (i8, ptr @out, i64 40), align 8
  ret i32 %0
}

define internal range(i64 35184372088831, 35184372088839) i64 @f3(i32 %0, i32 range(i32 6, 22) %1, i8 %2) #2 {
  %4 = alloca { i64, i64 }, align 8
  call void @llvm.memset.p0.i64(ptr %4, i8 97, i64 16, i1 false)
  store i64 -4, ptr %4, align 8
  %5 = load i32, ptr %4, align 4
  %6 = add i32 %0, -1
  %7 = icmp ult i32 %6, 2
  %8 = uitofp i32 %5 to double
  br i1 %7, label %9, label %12

9:
  %10 = call noundef i32 @f2(i32 %6) #2
  %11 = uitofp i32 %10 to double
  br label %12

12:
  %13 = phi double [ %8, %3 ], [ %11, %9 ]
  %14 = add nsw i32 %0, 2147483647
  %15 = getelementptr inbounds i8, ptr %4, i64 12
  %16 = load atomic i32, ptr %15 monotonic, align 4
  %17 = fcmp uge double %13, 0.000000e+00
  br i1 %17, label %18, label %19

18:
  store volatile double %13, ptr getelementptr inbounds (i8, ptr @out, i64 48), align 8
  ret i64 35184372088831

19:
  %20 = phi i32 [ undef, %12 ]
  %21 = zext i32 %16 to i64
  %22 = and i64 %21, 7
  %23 = add i64 %22, 35184372088831
  store volatile i32 %0, ptr getelementptr inbounds (i8, ptr @out, i64 56), align 8
  store volatile i32 %1, ptr getelementptr inbounds (i8, ptr @out, i64 64), align 8
  store volatile i8 %2, ptr getelementptr inbounds (i8, ptr @out, i64 72), align 8
  store volatile i32 %14, ptr getelementptr inbounds (i8, ptr @out, i64 80), align 8
  store volatile i32 %20, ptr getelementptr inbounds (i8, ptr @out, i64 88), align 8
  store volatile double %13, ptr getelementptr inbounds (i8, ptr @out, i64 96), align 8
  ret i64 %23
}

define internal nonnull noundef dereferenceable(4) ptr @f4(double %0, double %1) #2 {
  %3 = fpext double %1 to x86_fp80
  %4 = call ptr @__errno_location()
  store i32 0, ptr %4, align 4
  %5 = call x86_fp80 @sinhl(x86_fp80 %3) #1
  %6 = load i32, ptr %4, align 4
  store volatile i32 %6, ptr getelementptr inbounds (i8, ptr @out, i64 104), align 8
  %7 = sitofp i8 7 to double
  %8 = call ptr @__errno_location()
  %9 = call double @pow(double %7, double %1)
  %10 = load i32, ptr %8, align 4
  store volatile i32 %10, ptr getelementptr inbounds (i8, ptr @out, i64 112), align 8
  %11 = icmp ugt i8 6, 5
  %12 = select i1 %11, double %0, double undef
  store volatile double %12, ptr getelementptr inbounds (i8, ptr @out, i64 120), align 8
  ret ptr @g1
}

define noundef double @entry(i32 %0, i32 %1, i32 %2) #2 {
  %4 = call ptr @__errno_location()
  store i32 0, ptr %4, align 4
  %5 = call double @cosh(double 0x409633CE8FB9F87D)
  %6 = load i32, ptr %4, align 4
  store i32 %6, ptr getelementptr inbounds (i8, ptr @out, i64 128), align 8
  %7 = call ptr @f4(double poison, double 0.000000e+00)
  %8 = mul i32 %2, -4
  %9 = lshr i32 %0, -3
  %10 = uitofp i32 %9 to double
  %11 = fdiv double %10, 0x7FEFFFFFFFFFFFFF
  %12 = icmp sge i32 %8, -8
  br i1 %12, label %17, label %13

13:
  %14 = call noundef i32 @f2(i32 2) #2
  %15 = icmp sle i32 %14, 2
  %16 = zext i32 %14 to i64
  store i1 %15, ptr getelementptr inbounds (i8, ptr @out, i64 136), align 8
  br label %19

17:
  %18 = sext i32 %8 to i64
  br label %19

19:
  %20 = phi i64 [ %16, %13 ], [ %18, %17 ]
  %21 = trunc i32 %2 to i16
  %22 = icmp uge i64 %20, 3
  %23 = select i1 %22, i16 0, i16 %21
  %24 = uitofp i16 %23 to float
  %25 = icmp ne i32 -8, %8
  %26 = select i1 %25, float 0xC01BFFFFE0000000, float -9.375000e+00
  %27 = call ptr @__errno_location()
  store i32 0, ptr %27, align 4
  %28 = call float @powf(float %24, float %26) #1
  %29 = load i32, ptr %27, align 4
  store i32 %29, ptr getelementptr inbounds (i8, ptr @out, i64 144), align 8
  %30 = cmpxchg ptr %7, i32 2147483647, i32 %1 seq_cst monotonic, align 4
  %31 = extractvalue { i32, i1 } %30, 0
  %32 = mul i32 %31, 2147483647
  %33 = and i32 %9, 15
  %34 = add i32 %33, 6
  %35 = call i64 @f3(i32 3, i32 %34, i8 7)
  %36 = sitofp i32 %31 to double
  %37 = call double @f1(double %36)
  %38 = sitofp i64 %35 to double
  %39 = load i32, ptr %7, align 4
  store double %11, ptr getelementptr inbounds (i8, ptr @out, i64 152), align 8
  store i64 %20, ptr getelementptr inbounds (i8, ptr @out, i64 160), align 8
  store i32 %32, ptr getelementptr inbounds (i8, ptr @out, i64 168), align 8
  store double %37, ptr getelementptr inbounds (i8, ptr @out, i64 176), align 8
  store i32 %39, ptr getelementptr inbounds (i8, ptr @out, i64 184), align 8
  ret double %38
}

declare ptr @__errno_location()

declare double @pow(double, double)

declare void @llvm.memset.p0.i64(ptr captures(none), i8, i64, i1 immarg) #3

declare x86_fp80 @sinhl(x86_fp80)

declare double @cosh(double)

declare float @powf(float, float)

attributes #0 = { nounwind memory(readwrite, argmem: none) }
attributes #1 = { nounwind willreturn memory(errnomem: write) }
attributes #2 = { memory(readwrite, argmem: none) }
attributes #3 = { nocallback nofree nounwind willreturn memory(argmem: write) }
