declare void @u(i32)

define i32 @f(i32 %x) {
entry:
  call void @u(i32 7)
  ret i32 %x
}
