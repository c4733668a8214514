target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g0 = global [32 x i8] c"ab\C8\C9\CA\CB\CC\CD\CE\CF\D0\D1\D2\D3\D4\D5\D6\D7\D8\D9\DA\DB\DC\DD\DE\DF\E0\E1\E2\E3\E4\E5", align 16
@g1 = weak_odr constant [32 x i8] c"abcdef\89\8A\8B\8C\8D\8E\8F\90\91\92\93\94\95\96\97\98\99\9A\9B\9C\9D\9E\9F\A0\A1\A2", align 16
@g2 = global [32 x i8] c"abcdefg\0D\0E\0F\10\11\12\13\14\15\16\17\18\19\1A\1B\1C\1D\1E\1F !\22#$%", align 16
@g3 = weak global [16 x i8] c"abcde\E5\E6\E7\E8\E9\EA\EB\EC\ED\EE\EF", align 16
@c1 = weak constant i32 8, align 16
@c2 = internal global i32 5, align 16
@c3 = internal global i32 7, align 16
@c4 = global i32 3, align 16
@out = global [21 x i64] zeroinitializer, align 8

define weak_odr i32 @f4() #0 !prof !0 {
  %1 = and i32 -4, 3
  %2 = add i32 %1, 2147483644
  %3 = and i32 %2, 7
  %4 = shl i32 %2, %3
  ret i32 %4
}

define i8 @entry(i32 %0, { i1, i8 } %1, i1 %2, i16 %3) #1 !prof !1 {
  %5 = alloca i32, align 4
  %6 = alloca i64, align 8
  %7 = insertvalue { i1, i8 } %1, i8 64, 1
  %8 = extractvalue { i1, i8 } %7, 0
  %9 = extractvalue { i1, i8 } %7, 1
  %10 = zext i1 %2 to i64
  %11 = call i32 @bcmp(ptr @g0, ptr @g3, i64 %10), !prof !2
  %12 = icmp eq i32 %11, 0
  %13 = icmp eq i32 %11, 0
  %14 = getelementptr inbounds nuw i8, ptr @g1, i64 2
  %15 = zext i32 %0 to i64
  %16 = and i64 %15, 3
  %17 = call i32 @memcmp(ptr %14, ptr @g1, i64 %16), !prof !3
  %18 = icmp eq i32 %17, 0
  %19 = icmp sgt i32 %17, 0
  %20 = load i32, ptr @c1, align 16
  store i64 8, ptr %6, align 8
  %21 = icmp eq i32 %0, 67108862
  %22 = and i32 %20, 3
  switch i32 %22, label %23 [
    i32 0, label %24
    i32 1, label %24
    i32 2, label %26
    i32 3, label %27
  ], !prof !4

23:
  unreachable

24:
  %25 = load i32, ptr @c1, align 16
  store volatile i32 %22, ptr @out, align 8
  store volatile i32 %25, ptr getelementptr inbounds (i8, ptr @out, i64 8), align 8
  br label %34

26:
  store volatile i32 %22, ptr getelementptr inbounds (i8, ptr @out, i64 16), align 8
  br label %34

27:
  %28 = urem i16 %3, 3
  %29 = add i16 %28, -14382
  %30 = freeze i16 %29
  %31 = icmp ule i16 %30, -2
  %32 = trunc i32 %22 to i8
  call void @llvm.memset.p0.i32(ptr align 8 %6, i8 %32, i32 %22, i1 false)
  %33 = load i64, ptr %6, align 8
  store volatile i16 %30, ptr getelementptr inbounds (i8, ptr @out, i64 24), align 8
  store volatile i1 %31, ptr getelementptr inbounds (i8, ptr @out, i64 32), align 8
  store volatile i64 %33, ptr getelementptr inbounds (i8, ptr @out, i64 40), align 8
  br label %34

34:
  %35 = phi i16 [ 6, %24 ], [ 1, %26 ], [ 0, %27 ]
  %36 = mul i16 %35, %3
  %37 = call i32 @f4()
  %38 = call i32 @f4()
  store i32 -4, ptr %5, align 4
  %39 = icmp eq i32 8, %20
  %40 = icmp eq i32 67108862, %0
  %41 = select i1 %39, i1 %40, i1 false
  br i1 %41, label %43, label %42, !prof !5

42:
  store volatile i32 %0, ptr getelementptr inbounds (i8, ptr @out, i64 48), align 8
  br label %44

43:
  store volatile i32 %20, ptr getelementptr inbounds (i8, ptr @out, i64 56), align 8
  br label %44

44:
  %45 = load i32, ptr @c4, align 16
  %46 = load i32, ptr %5, align 4
  store volatile i1 %8, ptr getelementptr inbounds (i8, ptr @out, i64 64), align 8
  store volatile i1 %12, ptr getelementptr inbounds (i8, ptr @out, i64 72), align 8
  store volatile i1 %13, ptr getelementptr inbounds (i8, ptr @out, i64 80), align 8
  store volatile i1 %18, ptr getelementptr inbounds (i8, ptr @out, i64 88), align 8
  store volatile i1 %19, ptr getelementptr inbounds (i8, ptr @out, i64 96), align 8
  store volatile i1 %21, ptr getelementptr inbounds (i8, ptr @out, i64 104), align 8
  store volatile i16 %36, ptr getelementptr inbounds (i8, ptr @out, i64 112), align 8
  store volatile i32 %37, ptr getelementptr inbounds (i8, ptr @out, i64 120), align 8
  store volatile i32 %38, ptr getelementptr inbounds (i8, ptr @out, i64 128), align 8
  store volatile i32 %20, ptr getelementptr inbounds (i8, ptr @out, i64 136), align 8
  store volatile i32 %0, ptr getelementptr inbounds (i8, ptr @out, i64 144), align 8
  store volatile i32 %45, ptr getelementptr inbounds (i8, ptr @out, i64 152), align 8
  store volatile i32 %46, ptr getelementptr inbounds (i8, ptr @out, i64 160), align 8
  ret i8 %9
}

declare i32 @bcmp(ptr, ptr, i64)

declare i32 @memcmp(ptr, ptr, i64)

declare void @llvm.memset.p0.i32(ptr captures(none), i8, i32, i1 immarg) #2

attributes #0 = { memory(none) }
attributes #1 = { nounwind memory(readwrite, argmem: none) }
attributes #2 = { nocallback nofree nounwind willreturn memory(argmem: write) }

!0 = !{!"function_entry_count", i64 140000}
!1 = !{!"function_entry_count", i64 40000}
!2 = !{!"VP", i32 1, i64 40000, i64 0, i64 30000, i64 1, i64 10000}
!3 = !{!"VP", i32 1, i64 40000, i64 0, i64 20000, i64 1, i64 20000}
!4 = !{!"branch_weights", i32 0, i32 20000, i32 10000, i32 10000, i32 0}
!5 = !{!"branch_weights", i32 0, i32 40000}
