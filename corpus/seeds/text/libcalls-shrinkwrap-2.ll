; optwitness opt -passes=libcalls-shrinkwrap,libcalls-shrinkwrap
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g0 = global [32 x i8] c"abcde\FE\FF\00\01\02\03\04\05\06\07\08\09\0A\0B\0C\0D\0E\0F\10\11\12\13\14\15\16\17\18", align 16
@g1 = global i64 0, align 8
@g2 = global [16 x i8] c"abcdefg\DD\DE\DF\E0\E1\E2\E3\E4\E5", align 16
@g3 = internal global i64 11, align 8
@out = global [11 x i64] zeroinitializer, align 8

define internal x86_fp80 @f2(x86_fp80 returned %0) #0 {
  %2 = icmp sgt i64 8, 7
  %3 = select i1 %2, x86_fp80 %0, x86_fp80 0xKC01E8000000000000000
  %4 = icmp eq i64 4, 4
  br i1 %4, label %5, label %8

5:
  %6 = fcmp oeq x86_fp80 %3, %3
  %7 = select i1 %6, i64 -9223372036854775808, i64 6
  br label %9

8:
  br label %9

9:
  %10 = phi i64 [ %7, %5 ], [ -9223372036854775808, %8 ]
  %11 = ashr i64 %10, 1
  ret x86_fp80 %0
}

define x86_fp80 @entry(i64 noundef %0, float %1, float %2) #1 {
  %4 = fcmp ult float %1, -1.000000e+00
  %5 = select i1 %4, x86_fp80 0xK3FFF8000000000000000, x86_fp80 0xK3FFF8000000000000000
  %6 = call ptr @__errno_location()
  store i32 0, ptr %6, align 4
  %7 = call x86_fp80 @acosl(x86_fp80 %5)
  %8 = load i32, ptr %6, align 4
  store volatile i32 %8, ptr @out, align 8
  %9 = add i64 %0, %0
  %10 = icmp eq i64 %9, 1
  %11 = select i1 %10, float 0x4043000020000000, float 0xC05693C6A0000000
  %12 = call ptr @__errno_location()
  store i32 0, ptr %12, align 4
  %13 = call float @exp10f(float %11) #2
  %14 = load i32, ptr %12, align 4
  store volatile i32 %14, ptr getelementptr inbounds (i8, ptr @out, i64 8), align 8
  %15 = getelementptr inbounds i32, ptr @g0, i64 6
  %16 = icmp sge i64 0, %9
  br i1 %16, label %17, label %28

17:
  %18 = uitofp i64 %9 to x86_fp80
  %19 = call ptr @__errno_location()
  store i32 0, ptr %19, align 4
  %20 = call x86_fp80 @acoshl(x86_fp80 %18)
  %21 = load i32, ptr %19, align 4
  store volatile i32 %21, ptr getelementptr inbounds (i8, ptr @out, i64 16), align 8
  %22 = fpext float %2 to x86_fp80
  %23 = call ptr @__errno_location()
  store i32 0, ptr %23, align 4
  %24 = call x86_fp80 @expm1l(x86_fp80 %22) #2
  %25 = load i32, ptr %23, align 4
  store volatile i32 %25, ptr getelementptr inbounds (i8, ptr @out, i64 24), align 8
  %26 = icmp ule i64 %0, -1
  %27 = select i1 %26, ptr @f2, ptr @f2
  br label %31

28:
  %29 = icmp ne i64 %9, -1
  %30 = select i1 %29, ptr @f2, ptr @f2
  br label %31

31:
  %32 = phi ptr [ %27, %17 ], [ %30, %28 ]
  %33 = sub nsw i64 %9, poison
  %34 = freeze i64 %33
  %35 = sub i64 %34, %34
  %36 = fpext float %1 to x86_fp80
  %37 = call x86_fp80 @f2(x86_fp80 %36)
  %38 = call x86_fp80 %32(x86_fp80 %37)
  %39 = load i64, ptr %15, align 8
  store volatile float %13, ptr getelementptr inbounds (i8, ptr @out, i64 32), align 8
  store volatile i64 %33, ptr getelementptr inbounds (i8, ptr @out, i64 40), align 8
  store volatile i64 %34, ptr getelementptr inbounds (i8, ptr @out, i64 48), align 8
  store volatile i64 %35, ptr getelementptr inbounds (i8, ptr @out, i64 56), align 8
  store volatile x86_fp80 %38, ptr getelementptr inbounds (i8, ptr @out, i64 64), align 8
  store volatile i64 %39, ptr getelementptr inbounds (i8, ptr @out, i64 80), align 8
  ret x86_fp80 %37
}

declare ptr @__errno_location()

declare x86_fp80 @acosl(x86_fp80)

declare float @exp10f(float)

declare x86_fp80 @acoshl(x86_fp80)

declare x86_fp80 @expm1l(x86_fp80)

attributes #0 = { nounwind memory(none) }
attributes #1 = { nounwind }
attributes #2 = { nounwind willreturn memory(errnomem: write) }
