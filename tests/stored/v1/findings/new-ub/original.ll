define i32 @f(i32 %x) {
entry:
  %r = and i32 0, %x
  ret i32 %r
}
