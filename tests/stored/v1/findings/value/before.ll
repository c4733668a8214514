define i32 @f0() {
b0:
  %v0 = sdiv i32 0, 2
  ret i32 %v0
}
