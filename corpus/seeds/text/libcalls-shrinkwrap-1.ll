; optwitness opt -passes=libcalls-shrinkwrap
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g0 = global [32 x i8] c"abcdeghijklmnopqrstuvwxyz{|}~\7F\80\81", align 16
@g1 = internal constant i32 3, align 4
@g2 = global i64 4, align 8
@g3 = global i32 3, align 4
@out = global [9 x i64] zeroinitializer, align 8

define internal i8 @f0(i8 %0, i32 %1) {
  %3 = icmp ult i8 %0, %0
  %4 = select i1 %3, i32 3, i32 %1
  %5 = shl i32 %4, 9
  %6 = icmp eq i32 1025, %5
  br i1 %6, label %7, label %10

7:
  %8 = freeze i32 %5
  %9 = sub i32 %8, 4
  store volatile i32 %9, ptr @out, align 8
  br label %16

10:
  %11 = icmp ne i32 %5, 1024
  %12 = select i1 %11, double 0xBFE0000000000001, double -4.940656e-324
  %13 = call ptr @__errno_location()
  store i32 0, ptr %13, align 4
  %14 = call double @logb(double %12)
  %15 = load i32, ptr %13, align 4
  store volatile i32 %15, ptr getelementptr inbounds (i8, ptr @out, i64 8), align 8
  br label %16

16:
  %17 = icmp ne i32 %4, 2
  %18 = icmp ne i32 %5, 4
  %19 = and i1 %17, %18
  br i1 %19, label %21, label %20

20:
  store volatile i32 %4, ptr getelementptr inbounds (i8, ptr @out, i64 16), align 8
  br label %23

21:
  %22 = uitofp i32 %5 to double
  store volatile i32 %5, ptr getelementptr inbounds (i8, ptr @out, i64 24), align 8
  br label %23

23:
  %24 = phi double [ poison, %20 ], [ %22, %21 ]
  store volatile double %24, ptr getelementptr inbounds (i8, ptr @out, i64 32), align 8
  ret i8 %0
}

define internal i8 @f1(i8 %0, i32 %1) {
  switch i8 %0, label %14 [
    i8 6, label %3
    i8 5, label %5
    i8 22, label %5
  ]

3:
  %4 = and i8 %0, poison
  br label %16

5:
  %6 = icmp ugt i8 %0, -57
  br i1 %6, label %7, label %9

7:
  %8 = zext i8 %0 to i32
  br label %10

9:
  br label %10

10:
  %11 = phi i32 [ %8, %7 ], [ 0, %9 ]
  %12 = phi i32 [ poison, %7 ], [ 4, %9 ]
  %13 = trunc i32 %1 to i8
  br label %16

14:
  %15 = zext i8 %0 to i32
  br label %16

16:
  %17 = phi i32 [ 0, %3 ], [ %11, %10 ], [ %15, %14 ]
  %18 = phi i8 [ %0, %3 ], [ %13, %10 ], [ %0, %14 ]
  %19 = zext i8 %18 to i32
  %20 = sub i32 %17, %19
  %21 = trunc i32 %20 to i8
  ret i8 %21
}

define internal i8 @f4(i8 %0, i32 %1) {
  %3 = alloca { i64, i64 }, align 8
  %4 = icmp eq i32 %1, 2
  br label %5

5:
  br i1 %4, label %5, label %6

6:
  call void @llvm.memset.p0.i64(ptr %3, i8 0, i64 16, i1 false)
  store i64 1, ptr %3, align 8
  %7 = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %0, i8 poison)
  %8 = extractvalue { i8, i1 } %7, 0
  %9 = extractvalue { i8, i1 } %7, 1
  %10 = sitofp i1 %9 to double
  %11 = fmul double %10, 0x7FF8000000000000
  %12 = call { i8, i1 } @llvm.smul.with.overflow.i8(i8 %0, i8 4)
  %13 = extractvalue { i8, i1 } %12, 0
  %14 = extractvalue { i8, i1 } %12, 1
  %15 = load i64, ptr %3, align 8
  %16 = zext i8 %13 to i32
  %17 = zext i1 %14 to i32
  %18 = sub i32 %16, %17
  %19 = trunc i64 %15 to i32
  %20 = add i32 %18, %19
  %21 = musttail call i8 @f1(i8 %0, i32 %1)
  ret i8 %21
}

define i32 @entry(i32 %0, ptr align 4 dereferenceable_or_null(4) %1, ptr %2) {
  %4 = call ptr @__errno_location()
  %5 = call x86_fp80 @logl(x86_fp80 0xK80000000000000000001)
  %6 = load i32, ptr %4, align 4
  %7 = icmp eq ptr %1, null
  br i1 %7, label %13, label %8

8:
  %9 = sdiv i32 %0, 2
  %10 = load i32, ptr %1, align 4
  %11 = add i32 %6, %9
  %12 = add i32 %11, %10
  br label %20

13:
  %14 = zext i32 %0 to i64
  %15 = icmp eq ptr %1, null
  %16 = trunc i64 %14 to i32
  %17 = add i32 %6, %16
  %18 = zext i1 %15 to i32
  %19 = add i32 %17, %18
  br label %20

20:
  %21 = phi i32 [ %12, %8 ], [ %19, %13 ]
  %22 = icmp sgt i32 %0, 1073741823
  %23 = select i1 %22, x86_fp80 %5, x86_fp80 0xK40078880000000000000
  %24 = icmp eq ptr %1, %2
  %25 = select i1 %24, ptr @f0, ptr @f4
  %26 = call i8 %25(i8 21, i32 1)
  %27 = icmp ugt i32 %0, 51
  %28 = select i1 %27, double 0x7FEFFFFFFFFFFFFF, double 0x7FEFFFFFFFFFFFFF
  %29 = call double @tan(double %28)
  %30 = sitofp i32 %0 to double
  %31 = fptosi double %30 to i64
  %32 = call i8 @f4(i8 21, i32 %0)
  %33 = icmp sle i8 %32, 4
  %34 = load i32, ptr %2, align 4
  store x86_fp80 %23, ptr getelementptr inbounds (i8, ptr @out, i64 40), align 8
  %35 = zext i8 %26 to i32
  %36 = add i32 %21, %35
  store i64 %31, ptr getelementptr inbounds (i8, ptr @out, i64 56), align 8
  %37 = zext i1 %33 to i32
  %38 = add i32 %36, %37
  %39 = sub i32 %38, %34
  %40 = load i32, ptr getelementptr inbounds (i8, ptr @out, i64 64), align 8
  %41 = add i32 %40, %39
  store i32 %41, ptr getelementptr inbounds (i8, ptr @out, i64 64), align 8
  ret i32 %0
}

declare ptr @__errno_location()

declare double @logb(double)

declare void @llvm.memset.p0.i64(ptr nocapture, i8, i64, i1 immarg) #0

declare { i8, i1 } @llvm.sadd.with.overflow.i8(i8, i8) #1

declare { i8, i1 } @llvm.smul.with.overflow.i8(i8, i8) #1

declare x86_fp80 @logl(x86_fp80)

declare double @tan(double)

attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #1 = { nocallback nofree nounwind willreturn memory(none) }
