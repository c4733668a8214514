; KIND: value
; after.ll is LLVM 11's output for -ipconstprop. Model-labelled: entry(2147483647, false) returns 0
; before (undef and 0) and poison after: the pass ignores 'ret undef' and forwards the argument,
; which is poison from add nsw. LangRef 'Poison Values': poison may be replaced by undef, not undef
; by poison, and 'and poison, 0' is poison.

define internal i32 @maybe(i32 %v, i1 %have) {
  br i1 %have, label %yes, label %no
yes:
  ret i32 %v
no:
  ret i32 undef
}

define i32 @entry(i32 %x, i1 %have) {
  %next = add nsw i32 %x, 1
  %v = call i32 @maybe(i32 %next, i1 %have)
  %mask = sext i1 %have to i32
  %r = and i32 %v, %mask
  ret i32 %r
}
