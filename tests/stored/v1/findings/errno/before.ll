declare double @log(double)

define void @f0() {
b0:
  %v0 = call double @log(double 0.000000e+00)
  ret void
}
