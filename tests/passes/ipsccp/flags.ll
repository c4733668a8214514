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

; EXPECT:
; applied: ipsccp: @unsigned: instructions removed: 1, signed operations made unsigned: 3, instructions given flags: 1
; applied: ipsccp: @only_signed: instructions given flags: 1
; refused: ipsccp: @unsigned: arguments not tracked: other modules can call it
; applied: ipsccp: @unsigned: recorded what its parameters or its result can be
; refused: ipsccp: @only_signed: arguments not tracked: other modules can call it
; applied: ipsccp: @only_signed: recorded what its parameters or its result can be
; refused: ipsccp: @divisor_may_be_negative: arguments not tracked: other modules can call it
; applied: ipsccp: @divisor_may_be_negative: recorded what its parameters or its result can be
; define range(i32 0, 86) i32 @unsigned(i8 %x, i8 %y) {
;   %a = zext i8 %x to i16
;   %b = zext i8 %y to i16
;   %sum = add nuw nsw i16 %a, %b
;   %wide = zext nneg i16 %sum to i32
;   %third = udiv i32 %wide, 3
;   %half = lshr i32 %third, 1
;   ret i32 %half
; }
;
; define range(i16 -127, 129) i16 @only_signed(i8 %x) {
;   %a = sext i8 %x to i16
;   %r = add nsw i16 %a, 1
;   ret i16 %r
; }
;
; define range(i16 -255, 256) i16 @divisor_may_be_negative(i8 %x, i16 %y) {
;   %a = zext i8 %x to i16
;   %r = sdiv i16 %a, %y
;   ret i16 %r
; }
