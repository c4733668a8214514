; RUN: -passes=ipsccp
; CATCHES: ipsccp-undef-range-trusted
; %v may be undef, so %next may be negative.
define i1 @entry(i1 %have, i8 %x, i32 %limit) {
  %low = and i8 %x, 15
  %v = select i1 %have, i8 %low, i8 undef
  %next = add i8 %v, 1
  %wide = sext i8 %next to i32
  %below = icmp slt i32 %wide, %limit
  ret i1 %below
}

; A single value may stand for undef.
define i8 @single(i1 %have) {
  %v = select i1 %have, i8 4, i8 undef
  %r = add i8 %v, 1
  ret i8 %r
}

; But not one with a lane of poison.
define <2 x i8> @poison_lane(i1 %have) {
  %v = select i1 %have, <2 x i8> <i8 1, i8 poison>, <2 x i8> undef
  ret <2 x i8> %v
}

; EXPECT:
; applied: ipsccp: @single: instructions removed: 2
; refused: ipsccp: @entry: arguments not tracked: other modules can call it
; refused: ipsccp: @single: arguments not tracked: other modules can call it
; refused: ipsccp: @poison_lane: arguments not tracked: other modules can call it
; define i1 @entry(i1 %have, i8 %x, i32 %limit) {
;   %low = and i8 %x, 15
;   %v = select i1 %have, i8 %low, i8 undef
;   %next = add i8 %v, 1
;   %wide = sext i8 %next to i32
;   %below = icmp slt i32 %wide, %limit
;   ret i1 %below
; }
;
; define i8 @single(i1 %have) {
;   ret i8 5
; }
;
; define <2 x i8> @poison_lane(i1 %have) {
;   %v = select i1 %have, <2 x i8> <i8 1, i8 poison>, <2 x i8> undef
;   ret <2 x i8> %v
; }
