; RUN: opt -S -passes=instcombine
; RELEASES: 19 22
; KIND: value
; CAUSE: A product with -0.0 becomes a copysign of an fneg ninf. That flag then moves to a division by infinity and makes it poison, and -0.0 comes out as +0.0.
; FOUND: fuzz against the pass

define double @entry(double %x) {
  %zero = fdiv nnan double %x, 0x7FF0000000000000
  %r = fmul ninf double %zero, -0.0
  ret double %r
}
