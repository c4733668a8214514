; The result of an unobservable call told two constants apart that may be merged.

@a = unnamed_addr constant i32 5
@b = private unnamed_addr constant i32 5

declare i32 @u(ptr) #0

define i32 @f() {
  %v = call i32 @u(ptr @b)
  ret i32 %v
}

attributes #0 = { nounwind willreturn memory(argmem: read) }
