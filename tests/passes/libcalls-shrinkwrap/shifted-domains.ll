; RUN: -passes=libcalls-shrinkwrap
; acosh is defined from 1 up. log1p has its pole at -1.
declare double @acosh(double)
declare double @log1p(double)

define void @use_acosh(double noundef %x) {
  call double @acosh(double %x)
  ret void
}

define void @use_log1p(double noundef %x) {
  call double @log1p(double %x)
  ret void
}

; EXPECT:
; applied: libcalls-shrinkwrap: @use_acosh: wrapped a call of acosh
; applied: libcalls-shrinkwrap: @use_log1p: wrapped a call of log1p
; declare double @acosh(double)
;
; declare double @log1p(double)
;
; define void @use_acosh(double noundef %x) {
;   %1 = fcmp olt double %x, 1.000000e+00
;   br i1 %1, label %cdce.call, label %cdce.end, !prof !0
;
; cdce.call:
;   %2 = call double @acosh(double %x)
;   br label %cdce.end
;
; cdce.end:
;   ret void
; }
;
; define void @use_log1p(double noundef %x) {
;   %1 = fcmp ole double %x, -1.000000e+00
;   br i1 %1, label %cdce.call, label %cdce.end, !prof !0
;
; cdce.call:
;   %2 = call double @log1p(double %x)
;   br label %cdce.end
;
; cdce.end:
;   ret void
; }
;
; !0 = !{!"branch_weights", i32 1, i32 2000}
