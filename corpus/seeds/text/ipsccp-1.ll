; optwitness opt -passes=ipsccp
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g0 = global [32 x i8] c"abcdeghijklmnopqrstuvwxyz{|}~\7F\80\81", align 16
@g1 = internal constant i32 3, align 4
@g2 = global i64 4, align 8
@g3 = global i32 3, align 4
@out = global [5 x i64] zeroinitializer, align 8

define internal i8 @f0(i8 %0, i32 %1) {
  %3 = call { i32, i1 } @llvm.usub.with.overflow.i32(i32 %1, i32 2047)
  %4 = extractvalue { i32, i1 } %3, 0
  %5 = extractvalue { i32, i1 } %3, 1
  %6 = sext i1 %5 to i32
  %7 = and i32 %6, 7
  %8 = shl i32 %4, %7
  %9 = select i1 %5, i32 %8, i32 -2147483648
  %10 = lshr exact i8 %0, 1
  %11 = icmp eq i32 %9, -2147483648
  br i1 %11, label %12, label %13

12:
  br label %12

13:
  br i1 %5, label %14, label %15

14:
  store volatile i1 %5, i1* bitcast ([5 x i64]* @out to i1*), align 8
  br label %15

15:
  %16 = phi i8 [ poison, %13 ], [ 7, %14 ]
  store volatile i32 %4, i32* bitcast (i8* getelementptr inbounds (i8, i8* bitcast ([5 x i64]* @out to i8*), i64 8) to i32*), align 8
  store volatile i8 %10, i8* getelementptr inbounds (i8, i8* bitcast ([5 x i64]* @out to i8*), i64 16), align 8
  store volatile i8 %16, i8* getelementptr inbounds (i8, i8* bitcast ([5 x i64]* @out to i8*), i64 24), align 8
  ret i8 %0
}

define internal i8 @f1(i8 %0, i32 %1) {
  %3 = call i32 @llvm.ctpop.i32(i32 %1)
  %4 = and i8 %0, poison
  %5 = sext i8 %4 to i64
  %6 = icmp eq i8 (i8, i32)* @f0, @f0
  %7 = zext i1 %6 to i32
  %8 = sub i32 %3, %7
  %9 = trunc i32 %8 to i8
  ret i8 %9
}

define internal i8 @f4(i8 %0, i32 %1) {
  %3 = icmp eq i32 %1, 2
  br label %4

4:
  br i1 %3, label %4, label %5

5:
  %6 = urem i8 %0, 3
  switch i8 %6, label %7 [
    i8 2, label %16
  ]

7:
  %8 = and i8 %0, 3
  %9 = add i8 %8, 1
  %10 = sdiv i8 %6, %9
  %11 = icmp eq i8 %10, 0
  br i1 %11, label %12, label %13

12:
  br label %12

13:
  %14 = srem i8 %0, 3
  %15 = zext i8 %14 to i32
  br label %16

16:
  %17 = phi i32 [ 0, %5 ], [ %15, %13 ]
  %18 = phi i32 [ %1, %5 ], [ 2147483647, %13 ]
  %19 = sub i32 %17, %18
  %20 = icmp ne i32 %18, 1
  %21 = select i1 %20, i32 2, i32 2
  %22 = musttail call i8 @f1(i8 %0, i32 %21)
  ret i8 %22
}

define i32 @entry(i32 %0, i32* align 4 dereferenceable_or_null(4) %1, i32* %2) {
  %4 = icmp eq i32* %1, null
  br i1 %4, label %12, label %5

5:
  %6 = load i32, i32* %1, align 4
  %7 = load i32, i32* bitcast (i8* getelementptr inbounds (i8, i8* bitcast ([32 x i8]* @g0 to i8*), i64 28) to i32*), align 4
  %8 = icmp eq [32 x i8]* bitcast (i8* getelementptr inbounds (i8, i8* bitcast ([32 x i8]* @g0 to i8*), i64 28) to [32 x i8]*), @g0
  %9 = add i32 %6, %7
  %10 = zext i1 %8 to i32
  %11 = add i32 %9, %10
  br label %18

12:
  %13 = zext i32 %0 to i64
  %14 = icmp eq i32* %1, null
  %15 = trunc i64 %13 to i32
  %16 = zext i1 %14 to i32
  %17 = add i32 %15, %16
  br label %18

18:
  %19 = phi i32 [ %11, %5 ], [ %17, %12 ]
  %20 = icmp sge i32 %0, 50
  %21 = urem i32 %0, 3
  switch i32 %21, label %23 [
    i32 0, label %22
    i32 2, label %22
  ]

22:
  br label %30

23:
  %24 = icmp eq i32* %1, null
  %25 = select i1 %24, i8 (i8, i32)* @f1, i8 (i8, i32)* @f1
  %26 = call i8 %25(i8 21, i32 2)
  %27 = sub i32 %19, %21
  %28 = zext i8 %26 to i32
  %29 = xor i32 %27, %28
  br label %30

30:
  %31 = phi i32 [ %19, %22 ], [ %29, %23 ]
  %32 = phi i8 [ 3, %22 ], [ 4, %23 ]
  %33 = sub nuw i32 %0, 2
  %34 = call i8 @f4(i8 6, i32 96)
  %35 = zext i8 %34 to i32
  %36 = load i32, i32* %2, align 4
  %37 = icmp eq i32* %2, @g3
  %38 = zext i1 %20 to i32
  %39 = add i32 %31, %38
  %40 = zext i8 %32 to i32
  %41 = sub i32 %39, %40
  %42 = add i32 %41, %35
  %43 = sub i32 %42, %36
  %44 = zext i1 %37 to i32
  %45 = add i32 %43, %44
  %46 = load i32, i32* bitcast (i8* getelementptr inbounds (i8, i8* bitcast ([5 x i64]* @out to i8*), i64 32) to i32*), align 8
  %47 = add i32 %46, %45
  store i32 %47, i32* bitcast (i8* getelementptr inbounds (i8, i8* bitcast ([5 x i64]* @out to i8*), i64 32) to i32*), align 8
  ret i32 %33
}

declare { i32, i1 } @llvm.usub.with.overflow.i32(i32, i32) #0

declare i32 @llvm.ctpop.i32(i32) #0

attributes #0 = { nocallback nofree nounwind willreturn readnone }
