declare i32 @u(i32) #0

define i32 @f(i32 %x) {
entry:
  %old = call i32 @u(i32 1)
  %new = call i32 @u(i32 2)
  ret i32 %new
}

attributes #0 = { nounwind willreturn memory(none) }
