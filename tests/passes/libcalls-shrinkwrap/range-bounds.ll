; RUN: -passes=libcalls-shrinkwrap
; Each bound is the last whole number before the result overflows, or underflows to zero, in that format.
declare float @coshf(float)
declare float @expf(float)
declare float @exp2f(float)
declare float @exp10f(float)
declare double @cosh(double)
declare double @exp(double)
declare double @exp2(double)
declare double @exp10(double)
declare x86_fp80 @coshl(x86_fp80)
declare x86_fp80 @expl(x86_fp80)
declare x86_fp80 @exp2l(x86_fp80)
declare x86_fp80 @exp10l(x86_fp80)

define void @in_float(float noundef %x) {
  call float @coshf(float %x)
  call float @expf(float %x)
  call float @exp2f(float %x)
  call float @exp10f(float %x)
  ret void
}

define void @in_double(double noundef %x) {
  call double @cosh(double %x)
  call double @exp(double %x)
  call double @exp2(double %x)
  call double @exp10(double %x)
  ret void
}

define void @in_x86_fp80(x86_fp80 noundef %x) {
  call x86_fp80 @coshl(x86_fp80 %x)
  call x86_fp80 @expl(x86_fp80 %x)
  call x86_fp80 @exp2l(x86_fp80 %x)
  call x86_fp80 @exp10l(x86_fp80 %x)
  ret void
}

; EXPECT:
; applied: libcalls-shrinkwrap: @in_float: wrapped a call of coshf
; applied: libcalls-shrinkwrap: @in_float: wrapped a call of expf
; applied: libcalls-shrinkwrap: @in_float: wrapped a call of exp2f
; applied: libcalls-shrinkwrap: @in_float: wrapped a call of exp10f
; applied: libcalls-shrinkwrap: @in_double: wrapped a call of cosh
; applied: libcalls-shrinkwrap: @in_double: wrapped a call of exp
; applied: libcalls-shrinkwrap: @in_double: wrapped a call of exp2
; applied: libcalls-shrinkwrap: @in_double: wrapped a call of exp10
; applied: libcalls-shrinkwrap: @in_x86_fp80: wrapped a call of coshl
; applied: libcalls-shrinkwrap: @in_x86_fp80: wrapped a call of expl
; applied: libcalls-shrinkwrap: @in_x86_fp80: wrapped a call of exp2l
; applied: libcalls-shrinkwrap: @in_x86_fp80: wrapped a call of exp10l
; declare float @coshf(float)
;
; declare float @expf(float)
;
; declare float @exp2f(float)
;
; declare float @exp10f(float)
;
; declare double @cosh(double)
;
; declare double @exp(double)
;
; declare double @exp2(double)
;
; declare double @exp10(double)
;
; declare x86_fp80 @coshl(x86_fp80)
;
; declare x86_fp80 @expl(x86_fp80)
;
; declare x86_fp80 @exp2l(x86_fp80)
;
; declare x86_fp80 @exp10l(x86_fp80)
;
; define void @in_float(float noundef %x) {
;   %1 = fcmp ogt float %x, 8.900000e+01
;   %2 = fcmp olt float %x, -8.900000e+01
;   %3 = or i1 %1, %2
;   br i1 %3, label %cdce.call, label %cdce.end, !prof !0
;
; cdce.call:
;   %4 = call float @coshf(float %x)
;   br label %cdce.end
;
; cdce.end:
;   %5 = fcmp ogt float %x, 8.800000e+01
;   %6 = fcmp olt float %x, -1.030000e+02
;   %7 = or i1 %5, %6
;   br i1 %7, label %cdce.call1, label %cdce.end2, !prof !0
;
; cdce.call1:
;   %8 = call float @expf(float %x)
;   br label %cdce.end2
;
; cdce.end2:
;   %9 = fcmp ogt float %x, 1.270000e+02
;   %10 = fcmp olt float %x, -1.490000e+02
;   %11 = or i1 %9, %10
;   br i1 %11, label %cdce.call3, label %cdce.end4, !prof !0
;
; cdce.call3:
;   %12 = call float @exp2f(float %x)
;   br label %cdce.end4
;
; cdce.end4:
;   %13 = fcmp ogt float %x, 3.800000e+01
;   %14 = fcmp olt float %x, -4.400000e+01
;   %15 = or i1 %13, %14
;   br i1 %15, label %cdce.call5, label %cdce.end6, !prof !0
;
; cdce.call5:
;   %16 = call float @exp10f(float %x)
;   br label %cdce.end6
;
; cdce.end6:
;   ret void
; }
;
; define void @in_double(double noundef %x) {
;   %1 = fcmp ogt double %x, 7.100000e+02
;   %2 = fcmp olt double %x, -7.100000e+02
;   %3 = or i1 %1, %2
;   br i1 %3, label %cdce.call, label %cdce.end, !prof !0
;
; cdce.call:
;   %4 = call double @cosh(double %x)
;   br label %cdce.end
;
; cdce.end:
;   %5 = fcmp ogt double %x, 7.090000e+02
;   %6 = fcmp olt double %x, -7.450000e+02
;   %7 = or i1 %5, %6
;   br i1 %7, label %cdce.call1, label %cdce.end2, !prof !0
;
; cdce.call1:
;   %8 = call double @exp(double %x)
;   br label %cdce.end2
;
; cdce.end2:
;   %9 = fcmp ogt double %x, 1.023000e+03
;   %10 = fcmp olt double %x, -1.074000e+03
;   %11 = or i1 %9, %10
;   br i1 %11, label %cdce.call3, label %cdce.end4, !prof !0
;
; cdce.call3:
;   %12 = call double @exp2(double %x)
;   br label %cdce.end4
;
; cdce.end4:
;   %13 = fcmp ogt double %x, 3.080000e+02
;   %14 = fcmp olt double %x, -3.230000e+02
;   %15 = or i1 %13, %14
;   br i1 %15, label %cdce.call5, label %cdce.end6, !prof !0
;
; cdce.call5:
;   %16 = call double @exp10(double %x)
;   br label %cdce.end6
;
; cdce.end6:
;   ret void
; }
;
; define void @in_x86_fp80(x86_fp80 noundef %x) {
;   %1 = fcmp ogt x86_fp80 %x, 0xK400CB174000000000000
;   %2 = fcmp olt x86_fp80 %x, 0xKC00CB174000000000000
;   %3 = or i1 %1, %2
;   br i1 %3, label %cdce.call, label %cdce.end, !prof !0
;
; cdce.call:
;   %4 = call x86_fp80 @coshl(x86_fp80 %x)
;   br label %cdce.end
;
; cdce.end:
;   %5 = fcmp ogt x86_fp80 %x, 0xK400CB170000000000000
;   %6 = fcmp olt x86_fp80 %x, 0xKC00CB21C000000000000
;   %7 = or i1 %5, %6
;   br i1 %7, label %cdce.call1, label %cdce.end2, !prof !0
;
; cdce.call1:
;   %8 = call x86_fp80 @expl(x86_fp80 %x)
;   br label %cdce.end2
;
; cdce.end2:
;   %9 = fcmp ogt x86_fp80 %x, 0xK400CFFFC000000000000
;   %10 = fcmp olt x86_fp80 %x, 0xKC00D807A000000000000
;   %11 = or i1 %9, %10
;   br i1 %11, label %cdce.call3, label %cdce.end4, !prof !0
;
; cdce.call3:
;   %12 = call x86_fp80 @exp2l(x86_fp80 %x)
;   br label %cdce.end4
;
; cdce.end4:
;   %13 = fcmp ogt x86_fp80 %x, 0xK400B9A20000000000000
;   %14 = fcmp olt x86_fp80 %x, 0xKC00B9AB0000000000000
;   %15 = or i1 %13, %14
;   br i1 %15, label %cdce.call5, label %cdce.end6, !prof !0
;
; cdce.call5:
;   %16 = call x86_fp80 @exp10l(x86_fp80 %x)
;   br label %cdce.end6
;
; cdce.end6:
;   ret void
; }
;
; !0 = !{!"branch_weights", i32 1, i32 2000}
