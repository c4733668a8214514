; optwitness opt -passes=ipsccp,ipsccp
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g0 = global [32 x i8] c"abcde\FE\FF\00\01\02\03\04\05\06\07\08\09\0A\0B\0C\0D\0E\0F\10\11\12\13\14\15\16\17\18", align 16
@g1 = global i64 0, align 8
@g2 = global [16 x i8] c"abcdefg\DD\DE\DF\E0\E1\E2\E3\E4\E5", align 16
@g3 = internal global i64 11, align 8
@out = global [7 x i64] zeroinitializer, align 8

define internal i64 @f2(i64 %0) #0 {
  %2 = icmp eq i64 %0, -9223372036854775808
  %3 = load i32, ptr @g0, align 4
  %4 = ashr i32 %3, 1
  %5 = zext i32 %4 to i64
  ret i64 poison
}

define x86_fp80 @entry(i64 noundef %0, float %1, float %2) #1 {
  %4 = call i64 @f2(i64 0) #0
  %5 = fcmp ule float %1, -1.920000e+02
  br i1 %5, label %6, label %8

6:
  store i32 0, ptr getelementptr inbounds (i8, ptr @g0, i64 12), align 4
  %7 = xor i64 %4, -9223372036854775808
  store volatile i64 %7, ptr @out, align 8
  br label %8

8:
  %9 = phi ptr [ @f2, %3 ], [ @f2, %6 ]
  %10 = call i64 @f2(i64 poison) #0
  %11 = icmp ugt i64 %10, 0
  %12 = sub nsw i64 %0, poison
  %13 = fpext float %2 to x86_fp80
  %14 = call ptr @__errno_location()
  store i32 0, ptr %14, align 4
  %15 = call x86_fp80 @log1pl(x86_fp80 %13)
  %16 = load i32, ptr %14, align 4
  store volatile i32 %16, ptr getelementptr inbounds (i8, ptr @out, i64 8), align 8
  %17 = call i64 @f2(i64 poison) #0
  %18 = call i64 @f2(i64 0)
  %19 = sitofp i64 %18 to x86_fp80
  %20 = call i64 %9(i64 0)
  store volatile float %2, ptr getelementptr inbounds (i8, ptr @out, i64 16), align 8
  store volatile i1 %11, ptr getelementptr inbounds (i8, ptr @out, i64 24), align 8
  store volatile i64 %12, ptr getelementptr inbounds (i8, ptr @out, i64 32), align 8
  store volatile i64 %17, ptr getelementptr inbounds (i8, ptr @out, i64 40), align 8
  store volatile i64 %20, ptr getelementptr inbounds (i8, ptr @out, i64 48), align 8
  ret x86_fp80 %19
}

declare ptr @__errno_location()

declare x86_fp80 @log1pl(x86_fp80)

attributes #0 = { nounwind willreturn memory(read, argmem: none) }
attributes #1 = { nounwind }
