; RUN: -passes=ipsccp
; CATCHES: ipsccp-freeze-keeps-range
; Frozen poison may lie outside the operand's range, so the mask must stay.
define i8 @range(i8 %x) {
  %low = and i8 %x, 3
  %frozen = freeze i8 %low
  %r = and i8 %frozen, 7
  ret i8 %r
}

define i8 @always_poison(i1 %c) {
  %low = select i1 %c, i8 1, i8 2
  %maybe = select i1 %c, i8 %low, i8 poison
  %frozen = freeze i8 %maybe
  %r = and i8 %frozen, 7
  ret i8 %r
}

define i8 @constant() {
  %frozen = freeze i8 3
  ret i8 %frozen
}

define i8 @undef_is_chosen_once() {
  %frozen = freeze i8 undef
  %r = sub i8 %frozen, %frozen
  ret i8 %r
}
