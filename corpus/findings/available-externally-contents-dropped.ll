; A variable that became a declaration was taken to hold zeros.
; INCONCLUSIVE: unsupported

@g = available_externally constant i32 5

define i32 @f() {
  %v = load i32, ptr @g, align 4
  ret i32 %v
}
