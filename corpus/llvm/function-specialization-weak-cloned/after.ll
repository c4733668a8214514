define weak void @f0(i32 %a0) {
b0:
  %v0 = trunc i32 %a0 to i8
  ret void
}

define void @entry() {
b0:
  call void @f0.specialized.1(i32 0)
  %v0 = call i32 @unknown.value(i32 0)
  ret void
}

declare i32 @unknown.value(i32)

define internal void @f0.specialized.1(i32 %a0) {
b0:
  ret void
}
