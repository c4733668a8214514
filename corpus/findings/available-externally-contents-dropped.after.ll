@g = external constant i32

define i32 @f() {
  %v = load i32, ptr @g, align 4
  ret i32 %v
}
