define void @f0() {
b0:
  %v0 = add i32 0, 0
  ret void
}
