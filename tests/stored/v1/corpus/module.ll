target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@g0 = global [32 x i8] c"ab\F8\F9\FA\FB\FC\FD\FE\FF\00\01\02\03\04\05\06\07\08\09\0A\0B\0C\0D\0E\0F\10\11\12\13\14\15", align 16
@g1 = global [4 x i32] [i32 3, i32 0, i32 128, i32 54], align 16
@g2 = internal constant i64 128, align 8
@g3 = global i32 -2147483648, align 4
@c0 = internal constant i32 1, align 16
@out = global [4 x i64] zeroinitializer, align 8

define internal i8 @f3(i32 noundef range(i32 6, 10) %0, ptr dereferenceable(16) %1, ptr noundef readonly align 8 dereferenceable(16) %2) #0 {
  %4 = load i64, ptr %1, align 8
  %5 = load i64, ptr %2, align 8
  %6 = trunc i64 %4 to i32
  %7 = sub i32 %0, %6
  %8 = trunc i64 %5 to i32
  %9 = add i32 %7, %8
  %10 = trunc i32 %9 to i8
  ret i8 %10
}

define noundef i1 @entry(i32 range(i32 2, 18) %0, i32 noundef %1, i8 %2, i8 %3) #1 {
  %5 = alloca { i64, i64 }, align 8
  %6 = alloca { i64, i64 }, align 8
  %7 = call i8 @llvm.sadd.sat.i8(i8 %3, i8 %2)
  %8 = and i8 %7, 7
  %9 = add i8 %8, 3
  %10 = and i32 %0, 3
  %11 = add i32 %10, 6
  call void @llvm.memset.p0.i64(ptr %6, i8 97, i64 16, i1 false)
  store i64 128, ptr %6, align 8
  %12 = call i8 @f3(i32 noundef range(i32 6, 10) %11, ptr dereferenceable(16) %6, ptr noundef readonly align 8 dereferenceable(16) @g0) #0
  %13 = and i32 %1, 3
  %14 = add i32 %13, 6
  call void @llvm.memset.p0.i64(ptr %5, i8 97, i64 16, i1 false)
  store i64 8, ptr %5, align 8
  %15 = call i8 @f3(i32 noundef range(i32 6, 10) %14, ptr dereferenceable(16) %5, ptr noundef readonly align 8 dereferenceable(16) %5) #0
  store i32 %0, ptr %5, align 4
  %16 = call i8 @llvm.expect.i8(i8 %15, i8 0)
  %17 = xor i8 %16, %12
  %18 = icmp sge i8 %17, -126
  %19 = select i1 %18, x86_fp80 0xKBFFF8000000000000001, x86_fp80 0xKBFFF8000000000000000
  %20 = call ptr @__errno_location()
  store i32 0, ptr %20, align 4
  %21 = call x86_fp80 @atanhl(x86_fp80 %19)
  %22 = load i32, ptr %20, align 4
  store volatile i32 %22, ptr @out, align 8
  %23 = uitofp i32 %1 to double
  %24 = call ptr @__errno_location()
  store i32 0, ptr %24, align 4
  %25 = call double @sinh(double %23)
  %26 = load i32, ptr %24, align 4
  store volatile i32 %26, ptr getelementptr inbounds (i8, ptr @out, i64 8), align 8
  %27 = sext i8 %12 to i64
  %28 = icmp slt i64 %27, 7
  %29 = load i64, ptr %5, align 8
  store volatile i8 %9, ptr getelementptr inbounds (i8, ptr @out, i64 16), align 8
  store volatile i64 %29, ptr getelementptr inbounds (i8, ptr @out, i64 24), align 8
  ret i1 %28
}

declare i8 @llvm.sadd.sat.i8(i8, i8) #2

declare void @llvm.memset.p0.i64(ptr captures(none), i8, i64, i1 immarg) #3

declare i8 @llvm.expect.i8(i8, i8) #2

declare ptr @__errno_location()

declare x86_fp80 @atanhl(x86_fp80)

declare double @sinh(double)

attributes #0 = { mustprogress nounwind willreturn }
attributes #1 = { nounwind }
attributes #2 = { nocallback nofree nounwind willreturn memory(none) }
attributes #3 = { nocallback nofree nounwind willreturn memory(argmem: write) }
