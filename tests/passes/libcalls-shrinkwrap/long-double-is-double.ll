; RUN: -passes=libcalls-shrinkwrap
; The bounds follow the format of the argument, not the name.

declare double @expl(double)

define void @use_expl(double noundef %x) {
  %unused = call double @expl(double %x)
  ret void
}

; EXPECT:
; applied: libcalls-shrinkwrap: @use_expl: wrapped a call of expl
; declare double @expl(double)
;
; define void @use_expl(double noundef %x) {
;   %1 = fcmp ogt double %x, 7.090000e+02
;   %2 = fcmp olt double %x, -7.450000e+02
;   %3 = or i1 %1, %2
;   br i1 %3, label %cdce.call, label %cdce.end, !prof !0
;
; cdce.call:
;   %unused = call double @expl(double %x)
;   br label %cdce.end
;
; cdce.end:
;   ret void
; }
;
; !0 = !{!"branch_weights", i32 1, i32 2000}
