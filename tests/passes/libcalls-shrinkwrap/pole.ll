; RUN: -passes=libcalls-shrinkwrap
; CATCHES: libcalls-shrinkwrap-pole-excluded
; The bound itself is an error.

declare double @log(double)

define void @use_log(double noundef %x) {
  %unused = call double @log(double %x)
  ret void
}

declare float @atanhf(float)

define void @use_atanhf(float noundef %x) {
  %unused = call float @atanhf(float %x)
  ret void
}

; EXPECT:
; applied: libcalls-shrinkwrap: @use_log: wrapped a call of log
; applied: libcalls-shrinkwrap: @use_atanhf: wrapped a call of atanhf
; declare double @log(double)
;
; define void @use_log(double noundef %x) {
;   %1 = fcmp ole double %x, 0.000000e+00
;   br i1 %1, label %cdce.call, label %cdce.end, !prof !0
;
; cdce.call:
;   %unused = call double @log(double %x)
;   br label %cdce.end
;
; cdce.end:
;   ret void
; }
;
; declare float @atanhf(float)
;
; define void @use_atanhf(float noundef %x) {
;   %1 = fcmp ole float %x, -1.000000e+00
;   %2 = fcmp oge float %x, 1.000000e+00
;   %3 = or i1 %1, %2
;   br i1 %3, label %cdce.call, label %cdce.end, !prof !0
;
; cdce.call:
;   %unused = call float @atanhf(float %x)
;   br label %cdce.end
;
; cdce.end:
;   ret void
; }
;
; !0 = !{!"branch_weights", i32 1, i32 2000}
