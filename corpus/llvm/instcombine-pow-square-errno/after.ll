define double @entry(double %x) {
  %square = fmul double %x, %x
  ret double %square
}

declare double @pow(double, double)
