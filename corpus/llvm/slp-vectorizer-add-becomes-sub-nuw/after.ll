target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @entry(ptr %p) {
  %1 = load <2 x i32>, ptr %p, align 4
  %2 = add nuw <2 x i32> %1, <i32 1, i32 -2>
  store <2 x i32> %2, ptr %p, align 4
  ret void
}
