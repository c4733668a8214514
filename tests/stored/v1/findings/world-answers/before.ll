declare i32 @u()

define i32 @f(i32 %x) {
entry:
  %old = call i32 @u()
  %new = call i32 @u()
  ret i32 %new
}
