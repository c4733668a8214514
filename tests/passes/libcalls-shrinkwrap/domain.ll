; RUN: -passes=libcalls-shrinkwrap
; CATCHES: libcalls-shrinkwrap-one-ulp
; CATCHES: libcalls-shrinkwrap-and-for-or
; One condition, two conditions, and the infinities.

declare double @sqrt(double)

define void @use_sqrt(double noundef %x) {
  %unused = call double @sqrt(double %x)
  ret void
}

declare float @acosf(float)

define void @use_acosf(float noundef %x) {
  %unused = call float @acosf(float %x)
  ret void
}

declare x86_fp80 @cosl(x86_fp80)

define void @use_cosl(x86_fp80 noundef %x) {
  %unused = call x86_fp80 @cosl(x86_fp80 %x)
  ret void
}

; EXPECT:
; applied: libcalls-shrinkwrap: @use_sqrt: wrapped a call of sqrt
; applied: libcalls-shrinkwrap: @use_acosf: wrapped a call of acosf
; applied: libcalls-shrinkwrap: @use_cosl: wrapped a call of cosl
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
; declare float @acosf(float)
;
; define void @use_acosf(float noundef %x) {
;   %1 = fcmp olt float %x, -1.000000e+00
;   %2 = fcmp ogt float %x, 1.000000e+00
;   %3 = or i1 %1, %2
;   br i1 %3, label %cdce.call, label %cdce.end, !prof !0
;
; cdce.call:
;   %unused = call float @acosf(float %x)
;   br label %cdce.end
;
; cdce.end:
;   ret void
; }
;
; declare x86_fp80 @cosl(x86_fp80)
;
; define void @use_cosl(x86_fp80 noundef %x) {
;   %1 = fcmp oeq x86_fp80 %x, 0xK7FFF8000000000000000
;   %2 = fcmp oeq x86_fp80 %x, 0xKFFFF8000000000000000
;   %3 = or i1 %1, %2
;   br i1 %3, label %cdce.call, label %cdce.end, !prof !0
;
; cdce.call:
;   %unused = call x86_fp80 @cosl(x86_fp80 %x)
;   br label %cdce.end
;
; cdce.end:
;   ret void
; }
;
; !0 = !{!"branch_weights", i32 1, i32 2000}
