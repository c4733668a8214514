define void @f0() {
b0:
  %v0 = mul i32 0, 0
  ret void
}
