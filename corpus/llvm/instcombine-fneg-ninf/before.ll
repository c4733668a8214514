; RUN: opt -S -passes=instcombine
; RELEASES: 16 19 22
; KIND: value
; CAUSE: The ninf of an fneg moves to the fsub that it absorbs, so the difference of two infinities is poison instead of NaN.
; FOUND: fuzz against the pass

define double @entry(double %x, double %y) {
  %difference = fsub double %x, %y
  %r = fneg ninf nsz double %difference
  ret double %r
}
