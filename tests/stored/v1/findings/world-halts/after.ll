declare void @u() #0

define i32 @f(i32 %x) {
entry:
  %a = udiv i32 1, 0
  call void @u()
  call void @u()
  call void @u()
  call void @u()
  %r = udiv i32 1, 0
  ret i32 %r
}

attributes #0 = { nounwind }
