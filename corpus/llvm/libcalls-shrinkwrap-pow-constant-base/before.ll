; RUN: opt -S -passes=libcalls-shrinkwrap
; RELEASES: 11 13 14 15 16 19 22
; KIND: errno
; CAUSE: The guard for pow with a constant base tests only for a large exponent, so the ERANGE of an underflow is lost.
; FOUND: fuzz against the pass

define void @entry() {
b0:
  %v0 = call double @pow(double 2.000000e+00, double 0xC1DFFFFFFFE00000)
  ret void
}

declare double @pow(double, double)
