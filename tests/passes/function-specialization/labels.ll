; RUN: -passes=function-specialization -force-specialization
; A clone would have blocks that no `blockaddress` names.
@label = global ptr blockaddress(@labelled, %next)

define i8 @labelled(i8 %k) {
  br label %next
next:
  ret i8 %k
}

define i8 @entry() {
  %r = call i8 @labelled(i8 1)
  ret i8 %r
}

; EXPECT:
; refused: function-specialization: @labelled: not specialized for %k = 1: the address of one of its blocks is taken
; no change
