; RUN: opt -S -passes=argpromotion
; RELEASES: 16 19 22
; KIND: new-ub
; CAUSE: A load is moved into the caller with its !noalias, and meets an access of that scope there.
; FOUND: fuzz against the pass

define internal i32 @get(ptr %p) {
  %x = load i32, ptr %p, !noalias !0
  ret i32 %x
}

define i32 @entry(ptr %p) {
  store i32 1, ptr %p, !alias.scope !0
  %x = call i32 @get(ptr %p)
  ret i32 %x
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
