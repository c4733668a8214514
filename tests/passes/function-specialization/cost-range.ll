; RUN: -passes=function-specialization
; A range earns only the comparisons that it decides: 0 to 15 decides two, whichever side %x is on.
define i1 @tests(i8 %x) {
  %left = icmp ult i8 %x, 16
  %right = icmp ult i8 20, %x
  %open = icmp ult i8 %x, 8
  %a = xor i1 %left, %right
  %r = xor i1 %a, %open
  ret i1 %r
}

define i1 @entry(i8 noundef %x) {
  %low = and i8 %x, 15
  %r = call i1 @tests(i8 %low)
  ret i1 %r
}

; EXPECT:
; refused: function-specialization: @tests: not specialized for %x in i8 0..=15: bonus 2 does not exceed cost 30
; no change
