; RUN: opt -S -passes=instcombine
; RELEASES: 16 19 22
; KIND: value
; CAUSE: An fneg is folded into a product that may be flushed to +0.0, so the zero changes its sign.
; FOUND: written from a lead

define float @entry(float %x) "denormal-fp-math"="positive-zero,positive-zero" {
  %half = fmul float %x, 0.5
  %r = fneg float %half
  ret float %r
}
