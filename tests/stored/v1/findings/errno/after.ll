declare double @log(double)

define void @f0() {
b0:
  ret void
}
