declare double @log(double)

define void @f(double %x) {
entry:
  %u = call double @log(double %x)
  ret void
}
