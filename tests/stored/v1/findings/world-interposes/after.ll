define weak i32 @w() {
  ret i32 7
}

define i32 @f(i32 %x) {
entry:
  %old = add i32 3, 4
  %new = call i32 @w()
  ret i32 %old
}
