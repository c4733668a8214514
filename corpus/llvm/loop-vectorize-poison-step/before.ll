; RUN: opt -S -passes=loop-vectorize
; RELEASES: 16 19 22
; KIND: memory
; CAUSE: The first lane of an induction becomes its start plus 0 times the step, which is poison for a poison step.
; FOUND: fuzz against the pass

define void @entry(ptr %p, i32 %step) {
start:
  br label %loop

loop:
  %i = phi i64 [ 0, %start ], [ %next, %loop ]
  %sum = phi i32 [ 0, %start ], [ %more, %loop ]
  %element = getelementptr i32, ptr %p, i64 %i
  store i32 %sum, ptr %element
  %more = add i32 %sum, %step
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, 4
  br i1 %again, label %loop, label %done, !llvm.loop !0

done:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.width", i32 4}
