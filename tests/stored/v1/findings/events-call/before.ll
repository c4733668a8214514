declare void @u(i32)

define void @f0() {
b0:
  call void @u(i32 7)
  ret void
}
