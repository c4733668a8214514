define void @entry(i32 %a0, i32 %a1, i8 %a2, float %a3) {
b0:
  %0 = fcmp olt float %a3, -8.900000e+01
  %1 = fcmp ogt float %a3, 8.900000e+01
  %2 = or i1 %1, %0
  br i1 %2, label %cdce.call, label %cdce.end, !prof !0

cdce.call:                                        ; preds = %b0
  %v0 = call float @coshf(float %a3) #0
  br label %cdce.end

cdce.end:                                         ; preds = %b0, %cdce.call
  ret void
}

declare float @coshf(float)

attributes #0 = { memory(none) }

!0 = !{!"branch_weights", i32 1, i32 1048575}
