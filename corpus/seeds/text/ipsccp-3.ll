; optwitness opt -passes=ipsccp,ipsccp,ipsccp
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@c2 = global i64 27, align 16
@c3 = internal global i64 1, align 16
@c4 = linkonce externally_initialized global i1 true, align 16
@out = global [10 x i64] zeroinitializer, align 8

define internal <2 x i16> @f1(i64 noundef %0, <2 x i16> %1) #0 {
  %3 = trunc i64 %0 to i8
  %4 = and i8 %3, -7
  %5 = zext i8 %4 to i64
  ret <2 x i16> poison
}

define i64 @f3(i64 %0, i64 %1, i64 %2) #1 {
  %4 = icmp uge i64 3, 2
  %5 = call <2 x i16> @f1(i64 6, <2 x i16> zeroinitializer)
  %6 = call <2 x i16> @f1(i64 6, <2 x i16> poison)
  %7 = sext i1 %4 to i32
  %8 = and i32 %7, 1
  %9 = extractelement <2 x i16> %6, i32 %8
  ret i64 poison
}

define <2 x i16> @entry(i64 noundef %0, i64 noundef %1, i64 %2) #2 personality ptr @__gxx_personality_v0 {
  %4 = add i64 %1, -5
  %5 = tail call range(i64 2, 10) i64 @f3(i64 %0, i64 poison, i64 1) #0
  %6 = sub nuw i64 %2, 2
  %7 = freeze i64 %6
  %8 = trunc i64 %7 to i8
  %9 = icmp ult i8 %8, 1
  %10 = shl i64 %6, 2
  %11 = trunc i64 %4 to i8
  br label %12

12:
  %13 = phi i8 [ 1, %3 ], [ %31, %30 ]
  %14 = phi i8 [ %11, %3 ], [ %14, %30 ]
  %15 = invoke i64 @f3(i64 %6, i64 %10, i64 1)
          to label %18 unwind label %16

16:
  %17 = landingpad { ptr, i32 }
          cleanup
  resume { ptr, i32 } %17

18:
  %19 = tail call range(i64 2, 4) i64 @f3(i64 poison, i64 9223372036854775807, i64 1)
  %20 = zext i8 %13 to i64
  %21 = and i64 %20, 1
  %22 = add i64 %21, 1
  br label %23

23:
  %24 = phi i64 [ 0, %18 ], [ %28, %23 ]
  %25 = phi i64 [ 0, %18 ], [ 0, %23 ]
  %26 = select i1 %9, i8 2, i8 -3
  %27 = tail call <2 x i16> @f1(i64 6, <2 x i16> poison)
  store volatile i64 %25, ptr @out, align 8
  store volatile i64 %24, ptr getelementptr inbounds (i8, ptr @out, i64 8), align 8
  store volatile i8 %26, ptr getelementptr inbounds (i8, ptr @out, i64 16), align 8
  store volatile <2 x i16> %27, ptr getelementptr inbounds (i8, ptr @out, i64 24), align 8
  %28 = add i64 %24, 1
  %29 = icmp ult i64 %28, %22
  br i1 %29, label %23, label %30

30:
  store volatile i64 %15, ptr getelementptr inbounds (i8, ptr @out, i64 32), align 8
  store volatile i64 %19, ptr getelementptr inbounds (i8, ptr @out, i64 40), align 8
  store volatile i64 %25, ptr getelementptr inbounds (i8, ptr @out, i64 48), align 8
  %31 = add i8 %13, -1
  %32 = icmp ne i8 %31, -1
  br i1 %32, label %12, label %33

33:
  %34 = load i64, ptr @c3, align 16
  %35 = load i1, ptr @c4, align 16
  %36 = trunc i64 %34 to i16
  %37 = zext i8 %14 to i32
  %38 = and i32 %37, 1
  %39 = insertelement <2 x i16> <i16 3, i16 4>, i16 %36, i32 %38
  store volatile i64 %0, ptr getelementptr inbounds (i8, ptr @out, i64 56), align 8
  store volatile i64 %5, ptr getelementptr inbounds (i8, ptr @out, i64 64), align 8
  store volatile i1 %35, ptr getelementptr inbounds (i8, ptr @out, i64 72), align 8
  ret <2 x i16> %39
}

declare i32 @__gxx_personality_v0(...)

attributes #0 = { mustprogress nosync nounwind memory(none) }
attributes #1 = { mustprogress nosync nounwind null_pointer_is_valid memory(none) }
attributes #2 = { memory(readwrite, argmem: none) }
