target datalayout = "E-m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64"
target triple = "mips-unknown-linux-gnu"

define void @entry() {
b0:
  br i1 false, label %cdce.call, label %cdce.end, !prof !0

cdce.call:                                        ; preds = %b0
  %v0 = call double @expl(double 7.100000e+02)
  br label %cdce.end

cdce.end:                                         ; preds = %b0, %cdce.call
  ret void
}

declare double @expl(double)

!0 = !{!"branch_weights", i32 1, i32 1048575}
