define range(i65 -9223372036854775808, 1) i65 @f(i1 %c) {
  %r = select i1 %c, i65 -9223372036854775808, i65 0
  ret i65 %r
}
