@g2 = global i64 0

define internal double @log2(double %a0) {
b0:
  store i64 0, ptr @g2, align 8
  ret double 0.000000e+00
}

define void @entry() {
b0:
  br i1 false, label %cdce.call, label %cdce.end, !prof !0

cdce.call:                                        ; preds = %b0
  %v0 = call double @log2(double 7.000000e+00)
  br label %cdce.end

cdce.end:                                         ; preds = %b0, %cdce.call
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 1048575}
