; RUN: -passes=ipsccp
; Where subnormals may be flushed, only arithmetic on normal numbers is folded.
define internal double @subnormal() "denormal-fp-math"="preserve-sign" {
  %r = fmul double 0x0010000000000000, 0.5
  ret double %r
}

@keep = internal constant ptr @subnormal

define double @normal() {
  %r = fmul double 3.0, 0.5
  ret double %r
}
