; RUN: -passes=ipsccp<no-func-spec>
; Each result's `range` shows what the operation makes of its operands' ranges.
define i8 @sub(i8 noundef range(i8 10, 20) %x) {
  %r = sub i8 %x, 3
  ret i8 %r
}

define i8 @shl(i8 noundef range(i8 1, 4) %x) {
  %r = shl i8 %x, 2
  ret i8 %r
}

define i8 @udiv(i8 noundef %x) {
  %r = udiv i8 %x, 64
  ret i8 %r
}

define i8 @srem(i8 noundef %x) {
  %r = srem i8 %x, 4
  ret i8 %r
}

define i8 @lshr(i8 noundef %x) {
  %r = lshr i8 %x, 5
  ret i8 %r
}

define i8 @xor(i8 noundef range(i8 0, 4) %x) {
  %r = xor i8 %x, 8
  ret i8 %r
}

define i4 @trunc(i8 noundef range(i8 1, 6) %x) {
  %r = trunc i8 %x to i4
  ret i4 %r
}

define i8 @zext_nneg(i4 noundef %x) {
  %r = zext nneg i4 %x to i8
  ret i8 %r
}

define i8 @add_nuw(i8 noundef %x) {
  %r = add nuw i8 %x, 100
  ret i8 %r
}

; EXPECT:
; applied: ipsccp: @sub: instructions given flags: 1
; applied: ipsccp: @shl: instructions given flags: 1
; applied: ipsccp: @trunc: instructions given flags: 1
; refused: ipsccp: @sub: arguments not tracked: other modules can call it
; applied: ipsccp: @sub: recorded what its parameters or its result can be
; refused: ipsccp: @shl: arguments not tracked: other modules can call it
; applied: ipsccp: @shl: recorded what its parameters or its result can be
; refused: ipsccp: @udiv: arguments not tracked: other modules can call it
; applied: ipsccp: @udiv: recorded what its parameters or its result can be
; refused: ipsccp: @srem: arguments not tracked: other modules can call it
; applied: ipsccp: @srem: recorded what its parameters or its result can be
; refused: ipsccp: @lshr: arguments not tracked: other modules can call it
; applied: ipsccp: @lshr: recorded what its parameters or its result can be
; refused: ipsccp: @xor: arguments not tracked: other modules can call it
; applied: ipsccp: @xor: recorded what its parameters or its result can be
; refused: ipsccp: @trunc: arguments not tracked: other modules can call it
; applied: ipsccp: @trunc: recorded what its parameters or its result can be
; refused: ipsccp: @zext_nneg: arguments not tracked: other modules can call it
; applied: ipsccp: @zext_nneg: recorded what its parameters or its result can be
; refused: ipsccp: @add_nuw: arguments not tracked: other modules can call it
; applied: ipsccp: @add_nuw: recorded what its parameters or its result can be
; define range(i8 7, 17) i8 @sub(i8 noundef range(i8 10, 20) %x) {
;   %r = sub nuw nsw i8 %x, 3
;   ret i8 %r
; }
;
; define range(i8 4, 13) i8 @shl(i8 noundef range(i8 1, 4) %x) {
;   %r = shl nuw nsw i8 %x, 2
;   ret i8 %r
; }
;
; define range(i8 0, 4) i8 @udiv(i8 noundef %x) {
;   %r = udiv i8 %x, 64
;   ret i8 %r
; }
;
; define range(i8 -3, 4) i8 @srem(i8 noundef %x) {
;   %r = srem i8 %x, 4
;   ret i8 %r
; }
;
; define range(i8 0, 8) i8 @lshr(i8 noundef %x) {
;   %r = lshr i8 %x, 5
;   ret i8 %r
; }
;
; define range(i8 8, 12) i8 @xor(i8 noundef range(i8 0, 4) %x) {
;   %r = xor i8 %x, 8
;   ret i8 %r
; }
;
; define range(i4 1, 6) i4 @trunc(i8 noundef range(i8 1, 6) %x) {
;   %r = trunc nuw nsw i8 %x to i4
;   ret i4 %r
; }
;
; define range(i8 0, 8) i8 @zext_nneg(i4 noundef %x) {
;   %r = zext nneg i4 %x to i8
;   ret i8 %r
; }
;
; define range(i8 100, 0) i8 @add_nuw(i8 noundef %x) {
;   %r = add nuw i8 %x, 100
;   ret i8 %r
; }
