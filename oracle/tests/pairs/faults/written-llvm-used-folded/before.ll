; KIND: value
@g = internal global i32 0
@llvm.used = appending global [1 x ptr] [ptr @g], section "llvm.metadata"

define i32 @f() {
  %v = load i32, ptr @g, align 4
  ret i32 %v
}
