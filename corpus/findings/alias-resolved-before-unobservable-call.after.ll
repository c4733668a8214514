@a = global i32 3

declare i32 @u(ptr) #0

define i32 @f() {
  %v = call i32 @u(ptr @a)
  ret i32 %v
}

attributes #0 = { nounwind willreturn memory(none) }
