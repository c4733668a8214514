declare double @asin(double) memory(none) nounwind willreturn

define double @f() {
  %r = call double @asin(double 2.0)
  ret double %r
}
