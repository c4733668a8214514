; KIND: value
@g = internal externally_initialized global i32 7

define i32 @f() {
  %v = load i32, ptr @g, align 4
  ret i32 %v
}
