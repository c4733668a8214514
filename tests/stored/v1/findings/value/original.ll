define i32 @f(i32 %x) {
entry:
  %y = add i32 %x, 1
  %r = sdiv i32 %y, 2
  ret i32 %r
}
