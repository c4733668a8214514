; RUN: -passes=libcalls-shrinkwrap
; CATCHES: libcalls-shrinkwrap-exp10f-gap
; CATCHES: libcalls-shrinkwrap-double-bounds
; exp10f underflows from about -44.85 down.

declare float @exp10f(float)

define void @use_exp10f(float noundef %x) {
  %unused = call float @exp10f(float %x)
  ret void
}

declare double @expm1(double)

define void @use_expm1(double noundef %x) {
  %unused = call double @expm1(double %x)
  ret void
}

; EXPECT:
; applied: libcalls-shrinkwrap: @use_exp10f: wrapped a call of exp10f
; applied: libcalls-shrinkwrap: @use_expm1: wrapped a call of expm1
; declare float @exp10f(float)
;
; define void @use_exp10f(float noundef %x) {
;   %1 = fcmp ogt float %x, 3.800000e+01
;   %2 = fcmp olt float %x, -4.400000e+01
;   %3 = or i1 %1, %2
;   br i1 %3, label %cdce.call, label %cdce.end, !prof !0
;
; cdce.call:
;   %unused = call float @exp10f(float %x)
;   br label %cdce.end
;
; cdce.end:
;   ret void
; }
;
; declare double @expm1(double)
;
; define void @use_expm1(double noundef %x) {
;   %1 = fcmp ogt double %x, 7.090000e+02
;   br i1 %1, label %cdce.call, label %cdce.end, !prof !0
;
; cdce.call:
;   %unused = call double @expm1(double %x)
;   br label %cdce.end
;
; cdce.end:
;   ret void
; }
;
; !0 = !{!"branch_weights", i32 1, i32 2000}
