; RUN: opt -S -passes=instcombine
; RELEASES: 22
; KIND: value
; CAUSE: fmax becomes `maxnum nsz`, which then drops the subtraction that turns its operand -0.0 into +0.0.
; FOUND: fuzz against the pass

define double @entry(double %x) {
  %positive = fsub double %x, -0.0
  %r = call double @fmax(double %positive, double -1.0)
  ret double %r
}

declare double @fmax(double, double)
