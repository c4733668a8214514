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

; EXPECT:
; applied: pgo-memop-opt: @f: optimized memcmp with count 4000 out of 5000 for 1 versions
; @left = global [4 x i8] c"abcd"
; @right = global [4 x i8] c"abce"
;
; declare i32 @memcmp(ptr, ptr, i64)
;
; define i1 @f(i64 %n) !prof !0 {
;   %1 = freeze i64 %n
;   switch i64 %1, label %MemOP.Default [
;     i64 4, label %MemOP.Case.4
;   ], !prof !1
;
; MemOP.Case.4:
;   %2 = call i32 @memcmp(ptr @left, ptr @right, i64 4)
;   br label %MemOP.Merge
;
; MemOP.Default:
;   %order = call i32 @memcmp(ptr @left, ptr @right, i64 %1), !prof !2
;   br label %MemOP.Merge
;
; MemOP.Merge:
;   %MemOP.RVMerge = phi i32 [ %2, %MemOP.Case.4 ], [ %order, %MemOP.Default ]
;   %same = icmp eq i32 %MemOP.RVMerge, 0
;   ret i1 %same
; }
;
; !0 = !{!"function_entry_count", i64 5000}
; !1 = !{!"branch_weights", i32 1000, i32 4000}
; !2 = !{!"VP", i32 1, i64 1000, i64 3, i64 500}
