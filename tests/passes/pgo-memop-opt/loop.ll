; RUN: -passes=pgo-memop-opt
; CATCHES: pgo-memop-opt-stale-phis
; 10 entries, 3 of 4 go into a loop of 400 trips: the block runs 3000 times.
@from = global [8 x i8] c"abcdefgh"
@to = global [8 x i8] zeroinitializer

define void @f(i1 %c, i3 %k) !prof !0 {
entry:
  %n = zext i3 %k to i64
  br i1 %c, label %loop, label %done, !prof !1
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.memcpy.p0.p0.i64(ptr @to, ptr @from, i64 %n, i1 false), !prof !3
  call void @llvm.memmove.p0.p0.i64(ptr @to, ptr @from, i64 %n, i1 false), !prof !3
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, 3
  br i1 %again, label %loop, label %done, !prof !2
done:
  ret void
}

!0 = !{!"function_entry_count", i64 10}
!1 = !{!"branch_weights", i32 3, i32 1}
!2 = !{!"branch_weights", i32 399, i32 1}
!3 = !{!"VP", i32 1, i64 30, i64 4, i64 20, i64 1, i64 5}
