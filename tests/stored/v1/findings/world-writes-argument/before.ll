declare void @u(ptr)

define i32 @f(i32 %x) {
entry:
  %p = alloca i32, align 4
  store i32 5, ptr %p, align 4
  %old = load i32, ptr %p, align 4
  call void @u(ptr %p)
  %new = load i32, ptr %p, align 4
  ret i32 %new
}
