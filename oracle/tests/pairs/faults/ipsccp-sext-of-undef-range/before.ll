; KIND: value
; after.ll is LLVM 16's output for -passes=ipsccp. Model-labelled: entry(false, 0, 128) is always
; true before, since a sign-extended i8 is below 128 whatever undef is. The pass takes %next for
; non-negative and turns sext into zext, so after, the result can be false (LangRef 'Undefined
; Values': undef may be any bit pattern).

define i1 @entry(i1 %have, i8 %x, i32 %limit) {
  %low = and i8 %x, 15
  %v = select i1 %have, i8 %low, i8 undef
  %next = add i8 %v, 1
  %wide = sext i8 %next to i32
  %below = icmp slt i32 %wide, %limit
  ret i1 %below
}
