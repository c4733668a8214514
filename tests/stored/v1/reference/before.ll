define void @f0() {
b0:
  %v0 = call double @pow(double 2.000000e+00, double 0xC090CC0000000001)
  ret void
}

declare double @pow(double, double)
