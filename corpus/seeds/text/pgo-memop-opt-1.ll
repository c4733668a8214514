; optwitness opt -passes=pgo-memop-opt -pgo-memop-percent-threshold=0
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g0 = linkonce global [32 x i8] c"\AB\AC\AD\AE\AF\B0\B1\B2\B3\B4\B5\B6\B7\B8\B9\BA\BB\BC\BD\BE\BF\C0\C1\C2\C3\C4\C5\C6\C7\C8\C9\CA", align 16
@g1 = internal constant [32 x i8] c"abcde\91\92\93\94\95\96\97\98\99\9A\9B\9C\9D\9E\9F\A0\A1\A2\A3\A4\A5\A6\A7\A8\A9\AA\AB", align 16
@g2 = global [32 x i8] c"abc\01\02\03\04\05\06\07\08\09\0A\0B\0C\0D\0E\0F\10\11\12\13\14\15\16\17\18\19\1A\1B\1C\1D", align 16
@g3 = weak constant [32 x i8] c"abcdefg\85\86\87\88\89\8A\8B\8C\8D\8E\8F\90\91\92\93\94\95\96\97\98\99\9A\9B\9C\9D", align 16
@c1 = internal constant [4 x i32] [i32 4, i32 3, i32 poison, i32 4], align 16
@c4 = private global i32 185, align 16
@out = global [4 x i64] zeroinitializer, align 8

define i32 @f0() !prof !0 {
  %1 = alloca { i64, i64 }, align 8
  %2 = add nsw i16 3, 32767
  %3 = shl i16 %2, undef
  %4 = and i16 %3, 7
  %5 = add i16 %4, 152
  %6 = icmp eq i16 %5, 151
  %7 = select i1 %6, i16 %5, i16 undef
  %8 = lshr i16 %2, 1
  %9 = sext i16 %7 to i32
  %10 = icmp ugt i16 7, 6
  br i1 %10, label %11, label %15, !prof !1

11:
  %12 = add nuw i32 %9, -2
  %13 = and i32 2147483647, 3
  %14 = add i32 %13, 1
  br label %25

15:
  %16 = bitcast { i64, i64 }* %1 to i8*
  call void @llvm.memset.p0i8.i64(i8* %16, i8 0, i64 16, i1 false)
  %17 = bitcast { i64, i64 }* %1 to i64*
  store i64 35184372088833, i64* %17, align 8
  %18 = and i64 -9223372036854775807, 1
  %19 = bitcast { i64, i64 }* %1 to i8*
  %20 = bitcast { i64, i64 }* %1 to i8*
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %19, i8* %20, i64 %18, i1 false), !prof !2
  %21 = bitcast { i64, i64 }* %1 to i64*
  %22 = load i64, i64* %21, align 8
  %23 = trunc i64 %22 to i16
  %24 = zext i16 %23 to i32
  br label %25

25:
  %26 = phi i32 [ 0, %11 ], [ %24, %15 ]
  %27 = phi i32 [ %14, %11 ], [ 1, %15 ]
  %28 = add i32 %26, %27
  ret i32 %28
}

define internal i32 @f1() !prof !3 {
  %1 = and i16 -4, 3
  %2 = add i16 %1, 3
  %3 = lshr exact i16 %2, 1
  %4 = add i16 %3, 8
  %5 = icmp eq i16 %4, 9
  %6 = and i16 %2, 3
  %7 = add i16 %6, -32768
  %8 = lshr exact i16 %2, 1
  %9 = freeze i16 %8
  %10 = icmp eq i16 %9, 4
  %11 = icmp slt i16 %7, -32768
  br i1 %11, label %12, label %14, !prof !4

12:
  %13 = zext i1 %10 to i32
  ret i32 %13

14:
  %15 = sext i16 %8 to i32
  ret i32 %15
}

define i32 @f2(i16 %0) #0 !prof !5 {
  %2 = sext i16 %0 to i64
  %3 = add i64 %2, 3
  %4 = sub nuw i16 %0, 2
  %5 = and i16 %4, 3
  %6 = add i16 %5, 32767
  %7 = freeze i16 %6
  store i32 1, i32* @c4, align 16
  %8 = trunc i64 %3 to i32
  store i16 %4, i16* bitcast ([4 x i64]* @out to i16*), align 8
  store i16 %7, i16* bitcast (i8* getelementptr inbounds (i8, i8* bitcast ([4 x i64]* @out to i8*), i64 8) to i16*), align 8
  ret i32 %8
}

define i32 @entry(i32 %0, i16 %1) personality i32 (...)* @__gxx_personality_v0 !prof !6 {
  %3 = alloca { i64, i64 }, align 8
  %4 = bitcast { i64, i64 }* %3 to i8*
  call void @llvm.memset.p0i8.i64(i8* %4, i8 97, i64 16, i1 false)
  %5 = bitcast { i64, i64 }* %3 to i64*
  store i64 3, i64* %5, align 8
  %6 = bitcast { i64, i64 }* %3 to i8*
  %7 = call i32 @bcmp(i8* bitcast ([32 x i8]* @g3 to i8*), i8* %6, i64 2)
  %8 = icmp ne i32 %7, 0
  %9 = icmp ne i32 %7, 0
  %10 = zext i1 %9 to i64
  %11 = add i64 %10, 1
  %12 = bitcast { i64, i64 }* %3 to i8*
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %12, i8* bitcast ([32 x i8]* @g0 to i8*), i64 %11, i1 false), !prof !7
  %13 = bitcast { i64, i64 }* %3 to i64*
  %14 = load i64, i64* %13, align 8
  %15 = bitcast { i64, i64 }* %3 to i32*
  %16 = load i32, i32* %15, align 4
  %17 = load i32, i32* @c4, align 16
  %18 = load i32, i32* @c4, align 16
  %19 = select i1 %8, i32 ()* @f1, i32 ()* @f0
  %20 = invoke i32 %19()
          to label %23 unwind label %21

21:
  %22 = landingpad { i8*, i32 }
          catch i8* null
  br label %23

23:
  %24 = phi i32 [ %20, %2 ], [ 0, %21 ]
  %25 = bitcast { i64, i64 }* %3 to i8*
  %26 = getelementptr inbounds i8, i8* %25, i64 4
  %27 = and i32 %18, 3
  %28 = add i32 %27, 1
  %29 = udiv i32 %24, %28
  %30 = and i32 %29, 15
  %31 = add i32 %30, 4
  br label %32

32:
  %33 = phi i16 [ 1, %23 ], [ %45, %32 ]
  %34 = phi i32 [ 4, %23 ], [ %40, %32 ]
  %35 = phi i32 [ 0, %23 ], [ %44, %32 ]
  %36 = bitcast { i64, i64 }* %3 to i8*
  %37 = getelementptr i8, i8* %36, i64 12
  %38 = bitcast i8* %37 to i32*
  %39 = load i32, i32* %38, align 4
  %40 = mul i32 %34, 5
  %41 = sub i32 %35, %34
  %42 = zext i16 %33 to i32
  %43 = xor i32 %41, %42
  %44 = sub i32 %43, %39
  %45 = add i16 %33, 1
  %46 = icmp ne i16 %45, 3
  br i1 %46, label %32, label %47

47:
  %48 = add i16 %45, 4
  %49 = invoke i32 @f2(i16 %48)
          to label %52 unwind label %50

50:
  %51 = landingpad { i8*, i32 }
          cleanup
  resume { i8*, i32 } %51

52:
  %53 = bitcast i8* %26 to i64*
  %54 = load i64, i64* %53, align 4
  %55 = xor i32 %44, %0
  %56 = zext i16 %1 to i32
  %57 = add i32 %55, %56
  %58 = zext i1 %8 to i32
  %59 = xor i32 %57, %58
  %60 = trunc i64 %14 to i32
  %61 = add i32 %59, %60
  %62 = add i32 %61, %17
  store i32 %31, i32* bitcast (i8* getelementptr inbounds (i8, i8* bitcast ([4 x i64]* @out to i8*), i64 16) to i32*), align 8
  %63 = add i32 %62, %49
  %64 = trunc i64 %54 to i32
  %65 = xor i32 %63, %64
  %66 = load i32, i32* bitcast (i8* getelementptr inbounds (i8, i8* bitcast ([4 x i64]* @out to i8*), i64 24) to i32*), align 8
  %67 = add i32 %66, %65
  store i32 %67, i32* bitcast (i8* getelementptr inbounds (i8, i8* bitcast ([4 x i64]* @out to i8*), i64 24) to i32*), align 8
  ret i32 %16
}

declare void @llvm.memset.p0i8.i64(i8* nocapture, i8, i64, i1 immarg) #1

declare void @llvm.memcpy.p0i8.p0i8.i64(i8* nocapture, i8* nocapture, i64, i1 immarg) #2

declare i32 @bcmp(i8*, i8*, i64)

declare i32 @__gxx_personality_v0(...)

attributes #0 = { null_pointer_is_valid }
attributes #1 = { nocallback nofree nounwind willreturn argmemonly writeonly }
attributes #2 = { nocallback nofree nounwind willreturn argmemonly }

!0 = !{!"function_entry_count", i64 200000}
!1 = !{!"branch_weights", i32 100, i32 30}
!2 = !{!"VP", i32 1, i64 10000000, i64 0, i64 10000000}
!3 = !{!"function_entry_count", i64 5000000}
!4 = !{!"branch_weights", i32 100, i32 100}
!5 = !{!"function_entry_count", i64 200000}
!6 = !{!"function_entry_count", i64 10000}
!7 = !{!"VP", i32 1, i64 10000000, i64 1, i64 8000000, i64 2, i64 2000000}
