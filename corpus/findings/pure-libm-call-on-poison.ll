; A libm call that is declared not to write errno may still set it. With poison for its argument,
; errno was taken to be certain, though a value in place of the poison may be a domain error.
declare double @asin(double) memory(none) nounwind willreturn

define double @f() {
  %r = call double @asin(double poison)
  ret double %r
}
