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

; EXPECT:
; applied: ipsccp: @normal: instructions removed: 1
; @keep = internal constant ptr @subnormal
;
; define internal double @subnormal() #0 {
;   %r = fmul double 0x0010000000000000, 5.000000e-01
;   ret double %r
; }
;
; define double @normal() {
;   ret double 1.500000e+00
; }
;
; attributes #0 = { "denormal-fp-math"="preserve-sign" }
