; RUN: -passes=pgo-memop-opt
; CATCHES: pgo-memop-opt-malformed-profile
@buffer = global [256 x i8] zeroinitializer

define void @f(i8 noundef %k) !prof !0 {
  %n = zext i8 %k to i64
  call void @llvm.memset.p0.i64(ptr @buffer, i8 7, i64 %n, i1 false), !prof !1
  ret void
}

!0 = !{!"function_entry_count", i64 10000}
!1 = !{!"VP", i32 1, i64 10000, i64 4, null}

; EXPECT:
; refused: pgo-memop-opt: @f: a call of memset: its value profile is malformed
; no change
