define i8 @entry(ptr %p, <2 x i8> %v) {
  store <2 x i8> %v, ptr %p, align 1
  %1 = bitcast <2 x i8> %v to i16
  %2 = trunc i16 %1 to i8
  ret i8 %2
}
