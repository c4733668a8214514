; RUN: -passes=pgo-memop-opt
@buffer = global [256 x i8] zeroinitializer

define void @f(i8 noundef %k) !prof !0 {
  %n = zext i8 %k to i64
  call void @llvm.memset.p0.i64(ptr @buffer, i8 7, i64 %n, i1 false), !prof !1
  ret void
}

!0 = !{!"function_entry_count", i64 999}
!1 = !{!"VP", i32 1, i64 10000, i64 8, i64 10000}

; EXPECT:
; refused: pgo-memop-opt: @f: a call of memset: it runs 999 times, and the threshold is 1000
; no change
