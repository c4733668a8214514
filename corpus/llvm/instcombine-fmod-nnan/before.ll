; RUN: opt -S -passes=instcombine
; RELEASES: 22
; KIND: value
; CAUSE: A call of fmod that cannot set errno becomes frem nnan, although an operand may be NaN.
; FOUND: fuzz against the pass

define i1 @entry(double nofpclass(inf) %x) {
  %r = call double @fmod(double %x, double 2.0)
  %nan = fcmp uno double %r, 0.0
  ret i1 %nan
}

declare double @fmod(double, double)
