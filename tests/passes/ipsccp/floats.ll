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
