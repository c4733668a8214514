define void @f0() {
b0:
  %v0 = udiv i32 0, 0
  ret void
}
