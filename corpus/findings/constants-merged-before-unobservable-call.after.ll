@a = unnamed_addr constant i32 5
@b = private unnamed_addr constant i32 5

declare i32 @u(ptr) #0

define i32 @f() {
  %v = call i32 @u(ptr @a)
  ret i32 %v
}

attributes #0 = { nounwind willreturn memory(argmem: read) }
