define void @entry() {
b0:
  br i1 false, label %cdce.call, label %cdce.end, !prof !0

cdce.call:                                        ; preds = %b0
  %v0 = call double @pow(double 2.000000e+00, double 0xC1DFFFFFFFE00000)
  br label %cdce.end

cdce.end:                                         ; preds = %b0, %cdce.call
  ret void
}

declare double @pow(double, double)

!0 = !{!"branch_weights", i32 1, i32 1048575}
