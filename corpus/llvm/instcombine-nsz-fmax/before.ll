; RUN: opt -S -passes=instcombine
; RELEASES: 16 19 22
; KIND: value
; CAUSE: fmax becomes maxnum nsz, so the larger of +0.0 and +0.0 may be -0.0.
; FOUND: fuzz against the pass

define double @entry(double %x) {
  %r = call double @fmax(double %x, double 0.0)
  ret double %r
}

declare double @fmax(double, double)
