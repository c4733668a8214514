; RUN: opt -S -passes=inline
; RELEASES: 11 13 14 15 16 19 22
; KIND: crash
; CAUSE: Scaling the value profile of an inlined call dereferences a null operand, which the verifier accepts.
; FOUND: fuzz against default<O2>

define internal void @callee(ptr %p, i64 %n) !prof !0 {
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %p, i64 %n, i1 false), !prof !1
  ret void
}

define void @entry(ptr %p, i64 %n) {
  call void @callee(ptr %p, i64 %n)
  ret void
}

declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)

!0 = !{!"function_entry_count", i64 5000000}
!1 = !{!"VP", i32 1, null, i64 3, i64 6000000}
