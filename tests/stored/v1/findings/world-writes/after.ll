@g = global i32 0

declare void @u()

define i32 @f(i32 %x) {
entry:
  %old = load i32, ptr @g, align 4
  call void @u()
  %new = load i32, ptr @g, align 4
  ret i32 %old
}
