define i1 @entry(double nofpclass(inf) %x) {
  ret i1 false
}

declare double @fmod(double, double)
