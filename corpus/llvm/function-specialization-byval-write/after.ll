@g3 = constant i32 0

define internal void @f2(i32* byval(i32) %a0) {
b0:
  store i32 0, i32* %a0, align 4
  ret void
}

define void @entry() {
b0:
  call void @f2.1(i32* byval(i32) @g3)
  ret void
}

define internal void @f2.1(i32* byval(i32) %a0) {
b0:
  store i32 0, i32* @g3, align 4
  ret void
}
