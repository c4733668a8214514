; RUN: -passes=libcalls-shrinkwrap
; The argument may be poison, and the block that is split has a successor with a phi.
declare double @sqrt(double)

define i32 @f(i1 noundef %c, double %x) {
entry:
  br i1 %c, label %calls, label %done
calls:
  %a = call double @sqrt(double %x)
  %b = call double @sqrt(double -1.0)
  br label %done
done:
  %r = phi i32 [ 0, %entry ], [ 1, %calls ]
  ret i32 %r
}

; EXPECT:
; applied: libcalls-shrinkwrap: @f: wrapped a call of sqrt
; applied: libcalls-shrinkwrap: @f: wrapped a call of sqrt
; declare double @sqrt(double)
;
; define i32 @f(i1 noundef %c, double %x) {
; entry:
;   br i1 %c, label %calls, label %done
;
; calls:
;   %0 = freeze double %x
;   %1 = fcmp olt double %0, 0.000000e+00
;   br i1 %1, label %cdce.call, label %cdce.end, !prof !0
;
; cdce.call:
;   %a = call double @sqrt(double %0)
;   br label %cdce.end
;
; cdce.end:
;   %2 = fcmp olt double -1.000000e+00, 0.000000e+00
;   br i1 %2, label %cdce.call1, label %cdce.end2, !prof !0
;
; cdce.call1:
;   %b = call double @sqrt(double -1.000000e+00)
;   br label %cdce.end2
;
; cdce.end2:
;   br label %done
;
; done:
;   %r = phi i32 [ 0, %entry ], [ 1, %cdce.end2 ]
;   ret i32 %r
; }
;
; !0 = !{!"branch_weights", i32 1, i32 2000}
