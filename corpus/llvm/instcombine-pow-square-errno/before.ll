; RUN: opt -S -passes=instcombine
; RELEASES: 16 19 22
; KIND: errno
; CAUSE: pow(x, 2) becomes a product, so the ERANGE of an overflow is lost.
; FOUND: fuzz against default<O2>

define double @entry(double %x) {
  %r = call double @pow(double %x, double 2.0)
  ret double %r
}

declare double @pow(double, double)
