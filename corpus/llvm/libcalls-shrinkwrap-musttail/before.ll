; RUN: opt -S -passes=libcalls-shrinkwrap
; RELEASES: 13 14 15 16 19 22
; KIND: invalid-ir
; CAUSE: A musttail call whose result is unused is moved into a block of its own, so it no longer precedes a ret.
; FOUND: fuzz against the pass

define double @f0(double %a0) {
b0:
  %v0 = musttail call double @log2(double 0.000000e+00)
  ret double undef
}

declare double @log2(double)
