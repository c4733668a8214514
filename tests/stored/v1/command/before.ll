declare double @sqrt(double)

define double @f0(double %a0) {
b0:
  %v0 = musttail call double @sqrt(double 0.000000e+00)
  ret double undef
}
