define i32 @f(i32 %x) {
entry:
  %r = mul i32 %x, 3
  ret i32 %r
}
