target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @entry(i8 %base) {
  %converted = uitofp i8 %base to double
  %1 = fcmp ole double %converted, 0.000000e+00
  %2 = or i1 %1, false
  br i1 %2, label %cdce.call, label %cdce.end, !prof !0

cdce.call:                                        ; preds = %0
  %unused = call double @pow(double %converted, double -1.075000e+03)
  br label %cdce.end

cdce.end:                                         ; preds = %0, %cdce.call
  ret void
}

declare double @pow(double, double)

!0 = !{!"branch_weights", i32 1, i32 1048575}
