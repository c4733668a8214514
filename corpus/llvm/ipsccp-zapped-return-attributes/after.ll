define internal noundef { i13, i8 } @f4() {
b0:
  ret { i13, i8 } undef
}

define void @entry() {
b0:
  %v0 = call { i13, i8 } @f4()
  ret void
}
