; RUN: -passes=pgo-memop-opt
; CATCHES: pgo-memop-opt-result-zero
declare i32 @memcmp(ptr, ptr, i64)

@left = global [4 x i8] c"abcd"
@right = global [4 x i8] c"abce"

define i1 @f(i64 %n) !prof !0 {
  %order = call i32 @memcmp(ptr @left, ptr @right, i64 %n), !prof !1
  %same = icmp eq i32 %order, 0
  ret i1 %same
}

!0 = !{!"function_entry_count", i64 5000}
!1 = !{!"VP", i32 1, i64 5000, i64 4, i64 4000, i64 3, i64 500}
