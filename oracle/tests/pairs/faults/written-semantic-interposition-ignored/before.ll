; KIND: value
define i32 @h() {
  ret i32 1
}

define i32 @f() {
  %v = call i32 @h()
  ret i32 %v
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"SemanticInterposition", i32 1}
