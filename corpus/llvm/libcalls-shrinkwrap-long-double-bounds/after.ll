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
