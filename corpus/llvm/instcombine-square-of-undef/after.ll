define i8 @entry(i2 %a) {
  %x = sext i2 %a to i4
  %square = mul nsw i4 %x, %x
  %r = zext nneg i4 %square to i8
  ret i8 %r
}
