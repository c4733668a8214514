; RUN: -passes=ipsccp
; CATCHES: ipsccp-nuw-from-signed-range, ipsccp-sdiv-divisor-unchecked
define i32 @unsigned(i8 %x, i8 %y) {
  %a = zext i8 %x to i16
  %b = zext i8 %y to i16
  %sum = add i16 %a, %b
  %wide = sext i16 %sum to i32
  %third = sdiv i32 %wide, 3
  %half = ashr i32 %third, 1
  %masked = and i32 %half, 255
  ret i32 %masked
}

define i16 @only_signed(i8 %x) {
  %a = sext i8 %x to i16
  %r = add i16 %a, 1
  ret i16 %r
}

define i16 @divisor_may_be_negative(i8 %x, i16 %y) {
  %a = zext i8 %x to i16
  %r = sdiv i16 %a, %y
  ret i16 %r
}
