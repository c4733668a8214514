; RUN: opt -S -passes=loop-vectorize
; RELEASES: 16 19 22
; KIND: value
; CAUSE: A chain of selects becomes an or that is frozen only at the end, so an early poison condition hides a later true one.
; FOUND: fuzz against the pass

define i32 @entry(ptr %p) {
start:
  br label %loop

loop:
  %i = phi i64 [ 0, %start ], [ %next, %loop ]
  %none = phi i32 [ 1, %start ], [ %still, %loop ]
  %element = getelementptr i16, ptr %p, i64 %i
  %x = load i16, ptr %element
  %found = icmp sge i16 %x, 0
  %still = select i1 %found, i32 0, i32 %none
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, 4
  br i1 %again, label %loop, label %done, !llvm.loop !0

done:
  ret i32 %still
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.width", i32 4}
