; RUN: -passes=libcalls-shrinkwrap -libcalls-shrinkwrap-pole-error=false -libcalls-shrinkwrap-range-error=false
declare double @sqrt(double)

define void @use_sqrt(double noundef %x) {
  %unused = call double @sqrt(double %x)
  ret void
}

declare double @log(double)

define void @use_log(double noundef %x) {
  %unused = call double @log(double %x)
  ret void
}

declare double @exp(double)

define void @use_exp(double noundef %x) {
  %unused = call double @exp(double %x)
  ret void
}

; EXPECT:
; applied: libcalls-shrinkwrap: @use_sqrt: wrapped a call of sqrt
; refused: libcalls-shrinkwrap: @use_log: a call of log: a flag turns off its kind of error
; refused: libcalls-shrinkwrap: @use_exp: a call of exp: a flag turns off its kind of error
; declare double @sqrt(double)
;
; define void @use_sqrt(double noundef %x) {
;   %1 = fcmp olt double %x, 0.000000e+00
;   br i1 %1, label %cdce.call, label %cdce.end, !prof !0
;
; cdce.call:
;   %unused = call double @sqrt(double %x)
;   br label %cdce.end
;
; cdce.end:
;   ret void
; }
;
; declare double @log(double)
;
; define void @use_log(double noundef %x) {
;   %unused = call double @log(double %x)
;   ret void
; }
;
; declare double @exp(double)
;
; define void @use_exp(double noundef %x) {
;   %unused = call double @exp(double %x)
;   ret void
; }
;
; !0 = !{!"branch_weights", i32 1, i32 2000}
