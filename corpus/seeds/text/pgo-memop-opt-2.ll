; optwitness opt -passes=pgo-memop-opt,pgo-memop-opt
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g0 = global [32 x i8] c"abcde\FE\FF\00\01\02\03\04\05\06\07\08\09\0A\0B\0C\0D\0E\0F\10\11\12\13\14\15\16\17\18", align 16
@g1 = global [32 x i8] c"ghijklmnopqrstuvwxyz{|}~\7F\80\81\82\83\84\85\86", align 16
@g2 = global [144 x i8] c"abcdef\14\15\16\17\18\19\1A\1B\1C\1D\1E\1F !\22#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\5C]^_`abcdefghijklmnopqrstuvwxyz{|}~\7F\80\81\82\83\84\85\86\87\88\89\8A\8B\8C\8D\8E\8F\90\91\92\93\94\95\96\97\98\99\9A\9B\9C\9D", align 16
@g3 = global [32 x i8] c"abc\9A\9B\9C\9D\9E\9F\A0\A1\A2\A3\A4\A5\A6\A7\A8\A9\AA\AB\AC\AD\AE\AF\B0\B1\B2\B3\B4\B5\B6", align 16
@out = global [10 x i64] zeroinitializer, align 8

define internal i64 @f2(i64 %0) #0 !prof !0 {
  %2 = sitofp i64 %0 to x86_fp80
  %3 = icmp uge i64 %0, 98
  %4 = select i1 %3, x86_fp80 0xKC01E8000000000000000, x86_fp80 %2
  %5 = icmp eq i64 4, 4
  br i1 %5, label %6, label %9

6:
  %7 = icmp ne i64 0, 1
  %8 = select i1 %7, i64 0, i64 0
  br label %10

9:
  br label %10

10:
  %11 = phi i64 [ %8, %6 ], [ 6, %9 ]
  %12 = ashr i64 %11, 1
  ret i64 %12
}

define x86_fp80 @entry(i64 noundef %0, float %1, float %2) #1 !prof !1 {
  %4 = urem i64 %0, 5
  %5 = add i64 %4, 9
  %6 = trunc i64 %0 to i8
  call void @llvm.memset.p0.i64(ptr @g3, i8 %6, i64 %5, i1 false), !prof !2
  %7 = and i64 %0, 3
  %8 = call i32 @bcmp(ptr @g3, ptr @g1, i64 %7), !prof !3
  %9 = icmp ne i32 %8, 0
  %10 = add i64 %0, %0
  br i1 %9, label %22, label %11, !prof !4

11:
  store i32 0, ptr getelementptr inbounds (i8, ptr @g0, i64 12), align 4
  br i1 %9, label %15, label %12

12:
  %13 = trunc i64 %0 to i32
  %14 = and i32 %13, 3
  call void @llvm.memcpy.p0.p0.i32(ptr getelementptr inbounds (i8, ptr @g3, i64 2), ptr @g1, i32 %14, i1 false), !prof !5
  store volatile i1 %9, ptr @out, align 8
  br label %20

15:
  %16 = select i1 %9, i64 0, i64 30
  %17 = call i32 @bcmp(ptr getelementptr inbounds (i8, ptr @g3, i64 2), ptr @g0, i64 %16)
  %18 = icmp ne i32 %17, 0
  %19 = zext i1 %18 to i64
  store volatile i1 %18, ptr getelementptr inbounds (i8, ptr @out, i64 8), align 8
  br label %20

20:
  %21 = phi i64 [ %0, %12 ], [ %19, %15 ]
  store volatile i64 %21, ptr getelementptr inbounds (i8, ptr @out, i64 16), align 8
  store volatile i1 %9, ptr getelementptr inbounds (i8, ptr @out, i64 24), align 8
  br label %22

22:
  %23 = phi i64 [ 9223372036854775807, %3 ], [ 9223372036854775807, %20 ]
  %24 = sub nsw i64 %23, poison
  %25 = sub nuw i64 %0, 2
  %26 = icmp sle i64 %0, -1
  %27 = select i1 %26, ptr @f2, ptr @f2
  %28 = call i64 %27(i64 poison)
  %29 = sitofp i64 %28 to x86_fp80
  store volatile float %1, ptr getelementptr inbounds (i8, ptr @out, i64 32), align 8
  store volatile float %2, ptr getelementptr inbounds (i8, ptr @out, i64 40), align 8
  store volatile i64 %10, ptr getelementptr inbounds (i8, ptr @out, i64 48), align 8
  store volatile i1 %9, ptr getelementptr inbounds (i8, ptr @out, i64 56), align 8
  store volatile i64 %24, ptr getelementptr inbounds (i8, ptr @out, i64 64), align 8
  store volatile i64 %25, ptr getelementptr inbounds (i8, ptr @out, i64 72), align 8
  ret x86_fp80 %29
}

declare void @llvm.memset.p0.i64(ptr captures(none), i8, i64, i1 immarg) #2

declare i32 @bcmp(ptr, ptr, i64)

declare void @llvm.memcpy.p0.p0.i32(ptr captures(none), ptr captures(none), i32, i1 immarg) #3

attributes #0 = { nounwind willreturn memory(none) }
attributes #1 = { nounwind }
attributes #2 = { nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #3 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }

!0 = !{!"function_entry_count", i64 200000}
!1 = !{!"function_entry_count", i64 10000}
!2 = !{!"VP", i32 1, i64 10000000, i64 9, i64 6000000, i64 11, i64 2000000, i64 12, i64 1200000}
!3 = !{!"VP", i32 1, i64 1000, i64 128, i64 40000, i64 256, i64 42000, i64 0, i64 12600, i64 2, i64 4320, i64 1, i64 648}
!4 = !{!"branch_weights", i32 1, i32 -1}
!5 = !{!"VP", i32 1, i64 10000000, i64 1, i64 7000000}
