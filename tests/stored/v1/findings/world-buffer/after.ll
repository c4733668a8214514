define i32 @f(ptr %p) {
entry:
  %old = load i32, ptr %p, align 4
  %q = getelementptr i8, ptr %p, i64 4
  %new = load i32, ptr %q, align 4
  ret i32 %old
}
