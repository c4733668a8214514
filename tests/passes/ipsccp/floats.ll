; RUN: -passes=ipsccp
; CATCHES: ipsccp-nan-equals-itself, ipsccp-zero-sign-from-equality
define i1 @nan() {
  %nan = fdiv double 0.0, 0.0
  %r = fcmp oeq double %nan, %nan
  ret i1 %r
}

define i32 @arithmetic() {
  %sum = fadd float 1.5, 2.25
  %wide = fpext float %sum to double
  %r = fptosi double %wide to i32
  ret i32 %r
}

define i1 @narrowest_integer() {
  %r = fptosi double -1.5 to i1
  ret i1 %r
}

define double @equal_to_two(double %x) {
entry:
  %equal = fcmp oeq double %x, 2.0
  br i1 %equal, label %then, label %else
then:
  ret double %x
else:
  ret double 1.0
}

define double @equal_to_either_zero(double %x) {
entry:
  %equal = fcmp oeq double %x, 0.0
  br i1 %equal, label %then, label %else
then:
  ret double %x
else:
  ret double 1.0
}

; EXPECT:
; applied: ipsccp: @nan: instructions removed: 2
; applied: ipsccp: @arithmetic: instructions removed: 3
; applied: ipsccp: @narrowest_integer: instructions removed: 1
; applied: ipsccp: @equal_to_two: other values replaced by constants: 1
; refused: ipsccp: @equal_to_two: arguments not tracked: other modules can call it
; refused: ipsccp: @equal_to_either_zero: arguments not tracked: other modules can call it
; define i1 @nan() {
;   ret i1 false
; }
;
; define i32 @arithmetic() {
;   ret i32 3
; }
;
; define i1 @narrowest_integer() {
;   ret i1 true
; }
;
; define double @equal_to_two(double %x) {
; entry:
;   %equal = fcmp oeq double %x, 2.000000e+00
;   br i1 %equal, label %then, label %else
;
; then:
;   ret double 2.000000e+00
;
; else:
;   ret double 1.000000e+00
; }
;
; define double @equal_to_either_zero(double %x) {
; entry:
;   %equal = fcmp oeq double %x, 0.000000e+00
;   br i1 %equal, label %then, label %else
;
; then:
;   ret double %x
;
; else:
;   ret double 1.000000e+00
; }
