; RUN: opt -S -passes=inferattrs,early-cse
; RELEASES: 13 14 15 16 19 22
; KIND: errno
; CAUSE: A call of powf with constant operands is folded and deleted, although it overflows and sets ERANGE.
; FOUND: fuzz against default<O2>

define float @entry() {
  %r = call float @powf(float 0x43F0000000000000, float 1.000000e+01)
  ret float %r
}

declare float @powf(float, float)
