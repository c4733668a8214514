define internal i32 @get(i32 %p.0.val) {
  ret i32 %p.0.val
}

define i32 @entry(ptr %p) {
  store i32 1, ptr %p, align 4, !alias.scope !0
  %p.val = load i32, ptr %p, align 4, !noalias !0
  %x = call i32 @get(i32 %p.val)
  ret i32 %x
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
