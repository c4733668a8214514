define void @f0() {
b0:
  %v0 = fadd i32 0, 0
  ret void
}
