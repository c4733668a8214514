; optwitness opt -passes=function-specialization,function-specialization -force-specialization
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g0 = global [32 x i8] c"abcde\FE\FF\00\01\02\03\04\05\06\07\08\09\0A\0B\0C\0D\0E\0F\10\11\12\13\14\15\16\17\18", align 16
@g1 = global i64 0, align 8
@g2 = global [16 x i8] c"abcdefg\DD\DE\DF\E0\E1\E2\E3\E4\E5", align 16
@g3 = internal global i64 11, align 8
@out = global [4 x i64] zeroinitializer, align 8

define internal i64 @f2(i64 %0) #0 {
  %2 = icmp eq i64 %0, -9223372036854775808
  %3 = load i32, ptr @g0, align 4
  %4 = ashr i32 %3, 1
  %5 = zext i32 %4 to i64
  ret i64 %5
}

define x86_fp80 @entry(i64 noundef %0, float %1, float %2) #1 {
  %4 = call i64 @f2(i64 524288) #0
  %5 = fcmp ord float %2, 0x7FF8000000000000
  %6 = select i1 %5, i64 poison, i64 524288
  %7 = call i64 @f2(i64 %6)
  %8 = fcmp ule float %1, -1.920000e+02
  br i1 %8, label %9, label %10

9:
  store i32 0, ptr getelementptr inbounds (i8, ptr @g0, i64 12), align 4
  br label %10

10:
  %11 = phi ptr [ @f2, %3 ], [ @f2, %9 ]
  %12 = xor i64 %7, -9223372036854775808
  %13 = call i64 @f2(i64 poison) #0
  %14 = icmp samesign ugt i64 %12, -9223372036854775808
  %15 = sub nsw i64 %4, poison
  %16 = sitofp i64 %0 to x86_fp80
  %17 = call ptr @__errno_location()
  store i32 0, ptr %17, align 4
  %18 = call x86_fp80 @log1pl(x86_fp80 %16)
  %19 = load i32, ptr %17, align 4
  store volatile i32 %19, ptr @out, align 8
  %20 = icmp samesign sle i64 %15, 0
  %21 = select i1 %20, i64 16777215, i64 0
  %22 = call i64 @f2(i64 %21)
  %23 = sitofp i64 %22 to x86_fp80
  %24 = call i64 %11(i64 524288)
  store volatile i64 %0, ptr getelementptr inbounds (i8, ptr @out, i64 8), align 8
  store volatile i1 %14, ptr getelementptr inbounds (i8, ptr @out, i64 16), align 8
  store volatile i64 %24, ptr getelementptr inbounds (i8, ptr @out, i64 24), align 8
  ret x86_fp80 %23
}

declare ptr @__errno_location()

declare x86_fp80 @log1pl(x86_fp80)

attributes #0 = { nounwind willreturn memory(read, argmem: none) }
attributes #1 = { nounwind }
