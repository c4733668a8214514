; after.ll is LLVM 11's output for -ipconstprop. Model-labelled: entry(false, x) is undef + x before
; and 30 + x after; undef may be refined to a constant (LangRef 'Undefined Values'). entry(true, x)
; is 30 + x in both.

define internal i32 @maybe(i32 %v, i1 %have) {
  br i1 %have, label %yes, label %no
yes:
  ret i32 30
no:
  ret i32 undef
}

define i32 @entry(i1 %have, i32 %x) {
  %v = call i32 @maybe(i32 %x, i1 %have)
  %r = add i32 %v, %x
  ret i32 %r
}
