; RUN: opt -S -passes=inferattrs,dce
; RELEASES:
; KIND: errno
; CAUSE: A call of pow with constant operands is deleted as having no effect, although it underflows, overflows or hits the pole and sets ERANGE.
; FOUND: fuzz against default<O2>, seed 0

define void @entry() {
  %unused = call double @pow(double 1.000000e+01, double 0xC0743FFFFFFFFFFF)
  ret void
}

declare double @pow(double, double)
