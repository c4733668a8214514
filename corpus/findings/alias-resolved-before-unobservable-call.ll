; The result of an unobservable call depended on the name of an object, not on the object.

@h = internal global i32 3

@a = alias i32, ptr @h

declare i32 @u(ptr) #0

define i32 @f() {
  %v = call i32 @u(ptr @a)
  ret i32 %v
}

attributes #0 = { nounwind willreturn memory(none) }
