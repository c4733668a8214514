; optwitness opt -passes=libcalls-shrinkwrap
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g0 = global [32 x i8] c"abcdef\05\06\07\08\09\0A\0B\0C\0D\0E\0F\10\11\12\13\14\15\16\17\18\19\1A\1B\1C\1D\1E", align 16
@g1 = global i64 32, align 8
@g2 = global i64 255, align 8
@g3 = internal global i32 0, align 4
@out = global [18 x i64] zeroinitializer, align 8

define internal noundef i64 @f0(float noundef %0, i64 %1, ptr readonly %2) #0 {
  %4 = fcmp une float %0, -0.000000e+00
  %5 = select i1 %4, i64 %1, i64 -9223372036854775808
  %6 = call i32 @llvm.fptoui.sat.i32.f32(float %0)
  %7 = load i32, ptr %2, align 4
  %8 = mul i32 %7, -2147483648
  %9 = fcmp oeq float %0, %0
  %10 = zext i1 %9 to i64
  %11 = add i64 %1, %10
  %12 = sub i64 %5, -1378542064324052155
  %13 = select i1 %9, i64 %5, i64 %12
  %14 = and i64 %13, 3
  switch i64 %14, label %16 [
    i64 -1, label %15
  ]

15:
  br label %17

16:
  br label %17

17:
  %18 = phi i64 [ %14, %15 ], [ 0, %16 ]
  %19 = phi float [ -0.000000e+00, %15 ], [ -0.000000e+00, %16 ]
  %20 = zext i32 %6 to i64
  %21 = add i64 %18, %20
  %22 = zext i32 %8 to i64
  %23 = add i64 %21, %22
  %24 = zext i1 %9 to i64
  %25 = sub i64 %23, %24
  %26 = xor i64 %25, %11
  %27 = sub i64 %26, %12
  %28 = fcmp uno float %19, %19
  %29 = select i1 %28, float 1.500000e+00, float %19
  %30 = bitcast float %29 to i32
  %31 = zext i32 %30 to i64
  %32 = sub i64 %27, %31
  ret i64 %32
}

define internal float @f1(ptr noundef %0, ptr noundef readnone dereferenceable(4) %1, i8 noundef %2) #1 personality ptr @__gxx_personality_v0 {
  %4 = alloca i32, align 4
  %5 = xor i8 %2, 47
  %6 = zext i8 %2 to i32
  switch i8 %2, label %12 [
    i8 3, label %7
    i8 5, label %7
  ]

7:
  %8 = sext i8 %2 to i64
  %9 = zext i8 %2 to i64
  %10 = zext i8 %2 to i32
  %11 = add i64 %8, %9
  br label %14

12:
  %13 = sext i8 %2 to i32
  br label %14

14:
  %15 = phi i64 [ %11, %7 ], [ 0, %12 ]
  %16 = phi i32 [ %10, %7 ], [ %13, %12 ]
  %17 = sitofp i32 %16 to float
  %18 = zext i32 %16 to i64
  store i32 %16, ptr %4, align 4
  %19 = call noundef i64 @f0(float noundef %17, i64 %18, ptr readonly %4) #0
  %20 = sitofp i64 %19 to float
  %21 = invoke i64 @f0(float %20, i64 %19, ptr %4)
          to label %24 unwind label %22

22:
  %23 = landingpad { ptr, i32 }
          catch ptr null
  br label %24

24:
  %25 = phi i64 [ %21, %14 ], [ 0, %22 ]
  store i32 5, ptr %4, align 4
  store i32 %16, ptr %4, align 4
  %26 = load i32, ptr %4, align 4
  %27 = icmp ne ptr %0, @g1
  %28 = zext i8 %5 to i64
  %29 = xor i64 %15, %28
  %30 = xor i64 %29, %25
  %31 = zext i32 %26 to i64
  %32 = xor i64 %30, %31
  %33 = zext i1 %27 to i64
  %34 = add i64 %32, %33
  %35 = uitofp i64 %34 to float
  ret float %35
}

define internal noundef i64 @f2(float %0, i64 %1, ptr readonly dereferenceable(4) %2) #2 personality ptr @__gxx_personality_v0 {
  %4 = alloca i32, align 4
  %5 = fdiv float %0, 0x7FF8000000000000
  store i32 7, ptr %4, align 4
  %6 = invoke noundef i64 @f0(float %5, i64 %1, ptr %4)
          to label %9 unwind label %7

7:
  %8 = landingpad { ptr, i32 }
          catch ptr null
  br label %9

9:
  %10 = phi i64 [ %6, %3 ], [ 0, %7 ]
  %11 = load i32, ptr %2, align 4
  %12 = load i32, ptr %4, align 4
  %13 = add i64 %1, %10
  %14 = zext i32 %11 to i64
  %15 = add i64 %13, %14
  %16 = zext i32 %12 to i64
  %17 = xor i64 %15, %16
  ret i64 %17
}

define internal nonnull align 8 ptr @f3(i32 noundef %0, ptr nonnull readnone %1) #3 personality ptr @__gxx_personality_v0 {
  %3 = alloca i32, align 4
  %4 = and i32 %0, 7
  %5 = ashr i32 %0, %4
  %6 = add i32 %0, -1
  %7 = icmp ult i32 %6, 2
  br i1 %7, label %8, label %12

8:
  %9 = call ptr @f3(i32 %6, ptr %1)
  %10 = icmp eq ptr %9, null
  %11 = zext i1 %10 to i64
  br label %12

12:
  %13 = phi i64 [ 0, %2 ], [ %11, %8 ]
  %14 = phi i64 [ 5, %2 ], [ 7, %8 ]
  %15 = mul i64 4, %14
  %16 = sitofp i32 %0 to float
  %17 = sitofp i64 %15 to float
  %18 = fdiv float %16, %17
  store i32 0, ptr %3, align 4
  %19 = invoke noundef i64 @f0(float noundef %18, i64 %14, ptr readonly %3) #0
          to label %22 unwind label %20

20:
  %21 = landingpad { ptr, i32 }
          cleanup
  resume { ptr, i32 } %21

22:
  %23 = zext i32 %5 to i64
  %24 = sub i64 %13, %23
  %25 = sub i64 %24, %19
  ret ptr @g0
}

define noundef i64 @entry(i64 noundef %0, ptr align 8 dereferenceable(16) %1, ptr nonnull readonly dereferenceable(16) %2, i64 noundef %3) #4 personality ptr @__gxx_personality_v0 {
  %5 = alloca i32, align 4
  %6 = alloca i32, align 4
  %7 = trunc i64 %0 to i32
  %8 = sitofp i32 %7 to float
  %9 = icmp eq i64 %3, 2
  %10 = select i1 %9, float 0xC01037D320000000, float 0xC0115AD6C0000000
  %11 = call ptr @__errno_location()
  %12 = call float @powf(float %8, float %10)
  %13 = load i32, ptr %11, align 4
  store i32 %13, ptr @out, align 8
  %14 = icmp sle i64 %3, 1
  %15 = select i1 %14, double -1.022000e+03, double 1.024000e+03
  %16 = call ptr @__errno_location()
  store i32 0, ptr %16, align 4
  %17 = call double @exp2(double %15) #5
  %18 = load i32, ptr %16, align 4
  store i32 %18, ptr getelementptr inbounds (i8, ptr @out, i64 8), align 8
  %19 = icmp ult i64 1, %0
  %20 = select i1 %19, ptr @f2, ptr @f0
  %21 = sitofp i64 %0 to float
  %22 = call i64 %20(float %21, i64 %0, ptr %2)
  %23 = and i64 %0, 3
  %24 = getelementptr i32, ptr %1, i64 %23
  %25 = lshr i64 %3, 2
  %26 = trunc i64 %25 to i32
  %27 = trunc i64 %25 to i32
  store i32 %27, ptr %6, align 4
  %28 = invoke nonnull align 8 ptr @f3(i32 noundef %26, ptr nonnull readnone %6) #3
          to label %31 unwind label %29

29:
  %30 = landingpad { ptr, i32 }
          cleanup
  resume { ptr, i32 } %30

31:
  %32 = sitofp i64 %0 to float
  %33 = fcmp une float %32, %32
  br i1 %33, label %34, label %57

34:
  %35 = fcmp oeq float %32, %32
  %36 = uitofp i64 %25 to float
  br i1 %35, label %37, label %38

37:
  br label %38

38:
  %39 = phi float [ %36, %34 ], [ %32, %37 ]
  %40 = trunc i64 %25 to i8
  switch i8 %40, label %54 [
    i8 0, label %41
    i8 1, label %41
  ]

41:
  %42 = sitofp i8 %40 to float
  %43 = sext i8 %40 to i64
  %44 = call i64 %20(float %42, i64 %43, ptr %1)
  %45 = icmp sgt i64 0, %0
  %46 = icmp ne i64 0, %44
  %47 = and i1 %45, %46
  br i1 %47, label %48, label %50

48:
  %49 = trunc i64 %25 to i8
  store i64 %0, ptr getelementptr inbounds (i8, ptr @out, i64 16), align 8
  store i64 %44, ptr getelementptr inbounds (i8, ptr @out, i64 24), align 8
  store i8 %49, ptr getelementptr inbounds (i8, ptr @out, i64 32), align 8
  br label %53

50:
  %51 = getelementptr inbounds i8, ptr %1, i64 8
  %52 = load i64, ptr %51, align 8
  store i64 %0, ptr getelementptr inbounds (i8, ptr @out, i64 40), align 8
  store i64 %44, ptr getelementptr inbounds (i8, ptr @out, i64 48), align 8
  store i64 %52, ptr getelementptr inbounds (i8, ptr @out, i64 56), align 8
  br label %53

53:
  store i64 %0, ptr getelementptr inbounds (i8, ptr @out, i64 64), align 8
  store i64 %44, ptr getelementptr inbounds (i8, ptr @out, i64 72), align 8
  br label %56

54:
  %55 = trunc i64 %3 to i32
  store i8 %40, ptr getelementptr inbounds (i8, ptr @out, i64 80), align 8
  store i32 %55, ptr getelementptr inbounds (i8, ptr @out, i64 88), align 8
  br label %56

56:
  store float %39, ptr getelementptr inbounds (i8, ptr @out, i64 96), align 8
  store i8 %40, ptr getelementptr inbounds (i8, ptr @out, i64 104), align 8
  br label %57

57:
  %58 = phi ptr [ @g1, %31 ], [ @g1, %56 ]
  store i32 0, ptr %5, align 4
  %59 = invoke float @f1(ptr noundef %5, ptr noundef readnone dereferenceable(4) %5, i8 noundef 5) #1
          to label %62 unwind label %60

60:
  %61 = landingpad { ptr, i32 }
          cleanup
  resume { ptr, i32 } %61

62:
  %63 = load i32, ptr %24, align 4
  %64 = load i64, ptr %28, align 8
  %65 = load i32, ptr %58, align 4
  store float %59, ptr getelementptr inbounds (i8, ptr @out, i64 112), align 8
  store i32 %63, ptr getelementptr inbounds (i8, ptr @out, i64 120), align 8
  store i64 %64, ptr getelementptr inbounds (i8, ptr @out, i64 128), align 8
  store i32 %65, ptr getelementptr inbounds (i8, ptr @out, i64 136), align 8
  ret i64 %0
}

declare i32 @llvm.fptoui.sat.i32.f32(float) #6

declare i32 @__gxx_personality_v0(...)

declare ptr @__errno_location()

declare float @powf(float, float)

declare double @exp2(double)

attributes #0 = { nounwind willreturn memory(argmem: read) }
attributes #1 = { nosync nounwind memory(none) }
attributes #2 = { nounwind memory(argmem: read) }
attributes #3 = { memory(none) }
attributes #4 = { mustprogress nounwind willreturn memory(readwrite, argmem: read) }
attributes #5 = { nounwind willreturn memory(errnomem: write) }
attributes #6 = { nocallback nofree nounwind willreturn memory(none) }
