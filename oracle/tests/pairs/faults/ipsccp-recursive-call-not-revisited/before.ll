; KIND: value
; after.ll is LLVM 22's output for -passes=ipsccp. Model-labelled: entry(2) returns 7 and leaves
; @seen = 7 before; after, it returns 0 and leaves @seen = 0. The 7 reaches %a through %b on the
; second recursive call, but the solver stops early and takes %a for the constant 0.

@seen = global i32 -1

define internal void @shift(i32 %n, i32 %a, i32 %b) {
start:
  store i32 %a, i32* @seen
  %m = sub i32 %n, 1
  %stop = icmp slt i32 %m, 0
  br i1 %stop, label %done, label %again
again:
  call void @shift(i32 %m, i32 %b, i32 7)
  br label %done
done:
  ret void
}

define i32 @entry(i32 %n) {
  call void @shift(i32 %n, i32 0, i32 0)
  %r = load i32, i32* @seen
  ret i32 %r
}
