define internal i8 @f3(i8 returned %a0, ...) {
b0:
  ret i8 undef
}

define void @entry() {
b0:
  %v0 = call i8 (i8, ...) @f3(i8 0)
  ret void
}
