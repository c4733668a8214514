; optwitness opt -passes=ipconstprop
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@c0 = internal constant [2 x <2 x i16>] [<2 x i16> <i16 64, i16 64>, <2 x i16> <i16 1, i16 2>], align 16
@c1 = internal constant i64 0, align 16
@out = global [4 x i64] zeroinitializer, align 8

define internal void @f0(i1 %0, i32 %1, i32 %2) {
  %4 = zext i32 %2 to i64
  %5 = add i64 %4, 1
  %6 = freeze i64 %5
  %7 = trunc i64 %6 to i16
  %8 = select i1 %0, i16 -3, i16 %7
  ret void
}

define i16 @f2(i64 %0, i16 %1, i16 %2) #0 {
  %4 = and i16 %2, 7
  %5 = add i16 %4, 0
  %6 = icmp ne i32 0, 1
  br i1 %6, label %9, label %7

7:
  %8 = sub i16 %1, %2
  ret i16 %1

9:
  %10 = ashr i16 %5, 1
  br label %11

11:
  %12 = phi i16 [ 5, %9 ]
  %13 = and i64 %0, 15
  %14 = sext i16 %2 to i64
  %15 = add i64 %13, %14
  %16 = icmp ugt i16 6, %12
  %17 = icmp eq i16 %12, 6
  %18 = or i1 %16, %17
  br i1 %18, label %19, label %31

19:
  %20 = trunc i16 %12 to i1
  %21 = trunc i64 %15 to i32
  %22 = and i32 %21, 1
  %23 = add nuw i64 %15, -2
  %24 = trunc i64 %23 to i32
  %25 = and i32 %24, 1
  call void @f0(i1 %20, i32 %22, i32 %25)
  %26 = trunc i16 %12 to i1
  %27 = sext i16 %12 to i32
  %28 = and i32 %27, 1
  call void @f0(i1 %26, i32 %28, i32 1)
  %29 = ashr i16 %2, %5
  %30 = add i16 %29, %5
  br label %31

31:
  %32 = phi i16 [ 5, %11 ], [ 160, %19 ]
  %33 = icmp eq i16 %12, 4
  br i1 %33, label %34, label %35

34:
  ret i16 %1

35:
  ret i16 undef
}

define void @f3(i32 noundef %0, i32 %1) #1 {
  %3 = trunc i32 %1 to i16
  %4 = and i16 %3, 15
  %5 = add i16 %4, 1
  %6 = call i16 @f2(i64 4457086284781989399, i16 %5, i16 undef)
  store i32 %0, i32* bitcast ([4 x i64]* @out to i32*), align 8
  ret void
}

define internal void @f4(i32 noundef %0, i32 %1) #2 {
  %3 = icmp ne i32 1, %0
  %4 = icmp eq i32 %0, 0
  %5 = xor i1 %3, %4
  br i1 %5, label %13, label %6

6:
  %7 = lshr exact i32 %0, 1
  %8 = icmp ne i32 %0, 1
  br i1 %8, label %9, label %11

9:
  %10 = or i32 %0, %7
  ret void

11:
  %12 = phi <2 x i16> [ <i16 4, i16 4>, %6 ]
  br label %17

13:
  %14 = trunc i32 %0 to i16
  %15 = insertelement <2 x i16> <i16 1, i16 2>, i16 %14, i32 1
  %16 = add nuw nsw <2 x i16> %15, <i16 1, i16 undef>
  br label %17

17:
  %18 = phi i32 [ 0, %11 ], [ %0, %13 ]
  %19 = phi i32 [ 1, %11 ], [ 1, %13 ]
  %20 = icmp sge i32 -2147483647, %19
  %21 = zext i1 %20 to i32
  %22 = icmp ult i32 %1, %21
  %23 = icmp ne i32 %19, %0
  br i1 %23, label %24, label %29

24:
  %25 = sub nuw i32 %0, 2
  %26 = freeze i32 %25
  %27 = icmp ugt i32 %26, -7
  %28 = zext i1 %20 to i64
  br label %31

29:
  %30 = zext i32 %0 to i64
  br label %31

31:
  %32 = phi i64 [ %28, %24 ], [ %30, %29 ]
  %33 = trunc i64 %32 to i32
  %34 = sub i32 %18, %33
  ret void
}

define noundef i64 @entry(i32 %0, i32 %1, i16 %2, <2 x i16> noundef %3) #3 {
  %5 = sext <2 x i16> %3 to <2 x i32>
  %6 = ashr i16 %2, 1
  %7 = and i16 %6, 15
  %8 = add i16 %7, -32768
  %9 = lshr exact i32 %1, 1
  %10 = and i32 %9, 7
  %11 = add i32 %10, 5
  %12 = freeze i32 %11
  %13 = extractelement <2 x i16> %3, i32 1
  %14 = mul i32 %12, 161
  %15 = add i16 %6, %2
  %16 = sext i16 %15 to i64
  %17 = add nsw i64 %16, 8
  %18 = add nuw i64 %17, %16
  call void @f4(i32 noundef %12, i32 undef)
  call void @f4(i32 noundef %14, i32 1) #2
  call void @f3(i32 %0, i32 1)
  %19 = bitcast <2 x i32> %5 to i64
  %20 = trunc i64 %19 to i32
  %21 = zext i16 %8 to i32
  %22 = xor i32 %20, %21
  store i32 %9, i32* bitcast (i8* getelementptr inbounds (i8, i8* bitcast ([4 x i64]* @out to i8*), i64 8) to i32*), align 8
  %23 = zext i16 %13 to i32
  %24 = sub i32 %22, %23
  store i64 %18, i64* bitcast (i8* getelementptr inbounds (i8, i8* bitcast ([4 x i64]* @out to i8*), i64 16) to i64*), align 8
  %25 = load i32, i32* bitcast (i8* getelementptr inbounds (i8, i8* bitcast ([4 x i64]* @out to i8*), i64 24) to i32*), align 8
  %26 = add i32 %25, %24
  store i32 %26, i32* bitcast (i8* getelementptr inbounds (i8, i8* bitcast ([4 x i64]* @out to i8*), i64 24) to i32*), align 8
  ret i64 %16
}

attributes #0 = { nounwind willreturn }
attributes #1 = { nofree nounwind willreturn writeonly }
attributes #2 = { nofree nounwind readnone }
attributes #3 = { nosync }
