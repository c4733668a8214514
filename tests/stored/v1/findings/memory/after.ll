@g0 = global i32 0

define void @f0() {
b0:
  store i32 8, ptr @g0, align 4
  ret void
}
