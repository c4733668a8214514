declare i32 @u(ptr noalias readonly captures(none)) #0

define i32 @f(ptr noalias align 8 dereferenceable(8) %p) {
  %v = call i32 @u(ptr %p)
  ret i32 %v
}

attributes #0 = { nounwind willreturn memory(argmem: read) }
