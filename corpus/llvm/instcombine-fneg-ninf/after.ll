define double @entry(double %x, double %y) {
  %r = fsub ninf nsz double %y, %x
  ret double %r
}
