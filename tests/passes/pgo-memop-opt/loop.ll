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

; EXPECT:
; applied: pgo-memop-opt: @f: optimized memcpy with count 2000 out of 3000 for 1 versions
; refused: pgo-memop-opt: @f: a call of memmove: memmove is never versioned
; @from = global [8 x i8] c"abcdefgh"
; @to = global [8 x i8] zeroinitializer
;
; define void @f(i1 %c, i3 %k) !prof !0 {
; entry:
;   %n = zext i3 %k to i64
;   br i1 %c, label %loop, label %done, !prof !1
;
; loop:
;   %i = phi i8 [ 0, %entry ], [ %next, %MemOP.Merge ]
;   switch i64 %n, label %MemOP.Default [
;     i64 4, label %MemOP.Case.4
;   ], !prof !2
;
; MemOP.Case.4:
;   call void @llvm.memcpy.p0.p0.i64(ptr @to, ptr @from, i64 4, i1 false)
;   br label %MemOP.Merge
;
; MemOP.Default:
;   call void @llvm.memcpy.p0.p0.i64(ptr @to, ptr @from, i64 %n, i1 false), !prof !3
;   br label %MemOP.Merge
;
; MemOP.Merge:
;   call void @llvm.memmove.p0.p0.i64(ptr @to, ptr @from, i64 %n, i1 false), !prof !4
;   %next = add i8 %i, 1
;   %again = icmp ult i8 %next, 3
;   br i1 %again, label %loop, label %done, !prof !5
;
; done:
;   ret void
; }
;
; declare void @llvm.memcpy.p0.p0.i64(ptr captures(none), ptr captures(none), i64, i1 immarg) #0
;
; declare void @llvm.memmove.p0.p0.i64(ptr captures(none), ptr captures(none), i64, i1 immarg) #0
;
; attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
;
; !0 = !{!"function_entry_count", i64 10}
; !1 = !{!"branch_weights", i32 3, i32 1}
; !2 = !{!"branch_weights", i32 1000, i32 2000}
; !3 = !{!"VP", i32 1, i64 10, i64 1, i64 5}
; !4 = !{!"VP", i32 1, i64 30, i64 4, i64 20, i64 1, i64 5}
; !5 = !{!"branch_weights", i32 399, i32 1}
