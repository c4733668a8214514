; KIND: value
@b = weak alias i32 (), ptr @a

define internal i32 @a() {
  ret i32 1
}

define i32 @f() {
  %v = call i32 @b()
  ret i32 %v
}
