; RUN: opt -S -passes=loop-vectorize
; RELEASES: 16 19 22
; KIND: value
; CAUSE: A loop with a vectorize.width hint has its floating-point sum reordered without reassoc.
; FOUND: fuzz against the pass

define double @entry() {
start:
  br label %loop

loop:
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  %sum = phi double [ 0.0, %start ], [ %more, %loop ]
  %more = fadd double %sum, 0.1
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 64
  br i1 %again, label %loop, label %done, !llvm.loop !0

done:
  ret double %more
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.width", i32 4}
