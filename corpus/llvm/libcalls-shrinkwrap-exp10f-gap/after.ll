target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @entry() {
b0:
  br i1 false, label %cdce.call, label %cdce.end, !prof !0

cdce.call:                                        ; preds = %b0
  %v0 = call float @exp10f(float -4.500000e+01)
  br label %cdce.end

cdce.end:                                         ; preds = %b0, %cdce.call
  ret void
}

declare float @exp10f(float)

!0 = !{!"branch_weights", i32 1, i32 1048575}
