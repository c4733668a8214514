; RUN: opt -S -passes=instcombine
; RELEASES: 16 19 22
; KIND: errno
; CAUSE: powf(4, x) becomes exp2f(2 * x). If the product overflows, exp2f gets an infinity and sets no ERANGE.
; FOUND: fuzz against the pass

define float @entry(float %x) {
  %r = call float @powf(float 4.0, float %x)
  ret float %r
}

declare float @powf(float, float)
