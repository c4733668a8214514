define void @f0() {
b0:
  %0 = fcmp ogt double 0xC090CC0000000001, 1.270000e+02
  br i1 %0, label %cdce.call, label %cdce.end, !prof !0

cdce.call:
  %v0 = call double @pow(double 2.000000e+00, double 0xC090CC0000000001)
  br label %cdce.end

cdce.end:
  ret void
}

declare double @pow(double, double)

!0 = !{!"branch_weights", i32 1, i32 2000}
