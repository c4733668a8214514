; RUN: -passes=pgo-memop-opt
; CATCHES: pgo-memop-opt-swapped-cases
; CATCHES: pgo-memop-opt-size-off-by-one
; 9 stands for a range and 256 is too large; 2 is under 40% of what is left.
@buffer = global [256 x i8] zeroinitializer

define void @f(i8 noundef %k) !prof !0 {
  %n = zext i8 %k to i64
  call void @llvm.memset.p0.i64(ptr @buffer, i8 7, i64 %n, i1 false), !prof !1
  ret void
}

!0 = !{!"function_entry_count", i64 10000}
!1 = !{!"VP", i32 1, i64 10000, i64 8, i64 4500, i64 9, i64 1000, i64 16, i64 2500, i64 256, i64 900, i64 2, i64 1100}
