; RUN: -passes=ipsccp
; CATCHES: ipsccp-freeze-keeps-range
; Frozen poison may lie outside the operand's range, so the mask must stay.
define i4 @range(i4 %x) {
  %low = and i4 %x, 3
  %frozen = freeze i4 %low
  %r = and i4 %frozen, 7
  ret i4 %r
}

define i4 @always_poison(i1 %c) {
  %low = select i1 %c, i4 1, i4 2
  %maybe = select i1 %c, i4 %low, i4 poison
  %frozen = freeze i4 %maybe
  %r = and i4 %frozen, 7
  ret i4 %r
}

define i4 @constant() {
  %frozen = freeze i4 3
  ret i4 %frozen
}

define i4 @undef_is_chosen_once() {
  %frozen = freeze i4 undef
  %r = sub i4 %frozen, %frozen
  ret i4 %r
}

; EXPECT:
; applied: ipsccp: @constant: instructions removed: 1
; refused: ipsccp: @range: arguments not tracked: other modules can call it
; applied: ipsccp: @range: recorded what its parameters or its result can be
; refused: ipsccp: @always_poison: arguments not tracked: other modules can call it
; applied: ipsccp: @always_poison: recorded what its parameters or its result can be
; define range(i4 0, -8) i4 @range(i4 %x) {
;   %low = and i4 %x, 3
;   %frozen = freeze i4 %low
;   %r = and i4 %frozen, 7
;   ret i4 %r
; }
;
; define range(i4 0, -8) i4 @always_poison(i1 %c) {
;   %low = select i1 %c, i4 1, i4 2
;   %maybe = select i1 %c, i4 %low, i4 poison
;   %frozen = freeze i4 %maybe
;   %r = and i4 %frozen, 7
;   ret i4 %r
; }
;
; define i4 @constant() {
;   ret i4 3
; }
;
; define i4 @undef_is_chosen_once() {
;   %frozen = freeze i4 undef
;   %r = sub i4 %frozen, %frozen
;   ret i4 %r
; }
