@g = internal global i32 0

declare void @u(ptr)

define internal void @set() {
  store i32 9, ptr @g, align 4
  ret void
}

define i32 @f(i32 %x) {
entry:
  %old = load i32, ptr @g, align 4
  call void @u(ptr @set)
  %new = load i32, ptr @g, align 4
  ret i32 %old
}
