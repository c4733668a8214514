; RUN: -passes=libcalls-shrinkwrap
; CATCHES: libcalls-shrinkwrap-pow-underflow
; CATCHES: libcalls-shrinkwrap-pow-zero-base
declare double @pow(double, double)
declare float @powf(float, float)

define void @constant_base(double noundef %y) {
  %unused = call double @pow(double 2.0, double %y)
  ret void
}

define void @integer_base(i32 noundef %n, float noundef %y) {
  %x = uitofp i32 %n to float
  %unused = call float @powf(float %x, float %y)
  ret void
}

define void @other_bases(double %x, i64 %n, double %y) {
  %wide = sitofp i64 %n to double
  %a = call double @pow(double 0.5, double %y)
  %b = call double @pow(double %x, double %y)
  %c = call double @pow(double %wide, double %y)
  ret void
}

; EXPECT:
; applied: libcalls-shrinkwrap: @constant_base: wrapped a call of pow
; applied: libcalls-shrinkwrap: @integer_base: wrapped a call of powf
; refused: libcalls-shrinkwrap: @other_bases: a call of pow: the constant base is not from 1 to 255
; refused: libcalls-shrinkwrap: @other_bases: a call of pow: the base is neither a constant nor a converted integer
; refused: libcalls-shrinkwrap: @other_bases: a call of pow: the base is not converted from 8, 16 or 32 bits
; declare double @pow(double, double)
;
; declare float @powf(float, float)
;
; define void @constant_base(double noundef %y) {
;   %1 = fcmp ogt double %y, 1.270000e+02
;   %2 = fcmp olt double %y, -1.270000e+02
;   %3 = or i1 %1, %2
;   br i1 %3, label %cdce.call, label %cdce.end, !prof !0
;
; cdce.call:
;   %unused = call double @pow(double 2.000000e+00, double %y)
;   br label %cdce.end
;
; cdce.end:
;   ret void
; }
;
; define void @integer_base(i32 noundef %n, float noundef %y) {
;   %x = uitofp i32 %n to float
;   %1 = freeze float %x
;   %2 = fcmp ole float %1, 0.000000e+00
;   %3 = fcmp ogt float %y, 3.000000e+00
;   %4 = or i1 %2, %3
;   %5 = fcmp olt float %y, -3.000000e+00
;   %6 = or i1 %4, %5
;   br i1 %6, label %cdce.call, label %cdce.end, !prof !0
;
; cdce.call:
;   %unused = call float @powf(float %1, float %y)
;   br label %cdce.end
;
; cdce.end:
;   ret void
; }
;
; define void @other_bases(double %x, i64 %n, double %y) {
;   %wide = sitofp i64 %n to double
;   %a = call double @pow(double 5.000000e-01, double %y)
;   %b = call double @pow(double %x, double %y)
;   %c = call double @pow(double %wide, double %y)
;   ret void
; }
;
; !0 = !{!"branch_weights", i32 1, i32 2000}
