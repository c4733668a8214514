; after.ll is LLVM 22's output for -passes=ipsccp. Model-labelled: Before, 127 + 1 with nsw is
; poison and so is the result of entry() (LangRef 'add', 'Poison Values'); after, entry() returns 2.
; Poison may be refined to any value.

define internal i32 @sign_after_step(i8 %v) {
  %next = add nsw i8 %v, 1
  %neg = icmp slt i8 %next, 0
  %r = select i1 %neg, i32 -1, i32 1
  ret i32 %r
}

define i32 @entry() {
  %a = call i32 @sign_after_step(i8 127)
  %b = call i32 @sign_after_step(i8 5)
  %r = add i32 %a, %b
  ret i32 %r
}
