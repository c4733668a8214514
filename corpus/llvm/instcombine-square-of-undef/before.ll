; RUN: opt -S -passes=instcombine
; RELEASES: 19 22
; KIND: value
; CAUSE: mul nsw x, x is taken not to be negative, although two uses of undef may differ.
; FOUND: fuzz against default<O2>

define i8 @entry(i2 %a) {
  %x = sext i2 %a to i4
  %square = mul nsw i4 %x, %x
  %r = zext i4 %square to i8
  ret i8 %r
}
