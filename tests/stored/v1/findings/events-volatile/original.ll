@g = global i32 0

define i32 @f(i32 %x) {
entry:
  store volatile i32 7, ptr @g, align 4
  ret i32 %x
}
