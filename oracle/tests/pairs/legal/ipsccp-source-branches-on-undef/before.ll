; after.ll is LLVM 22's output for -passes=ipsccp. Model-labelled: entry(true) branches on undef
; before, which is undefined behaviour (LangRef 'br'), so reaching unreachable after is allowed.
; entry(false) returns 50 in both.

define internal i32 @decide(i1 %flag) {
start:
  br i1 %flag, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}

define i32 @entry(i1 %ask) {
start:
  br i1 %ask, label %call, label %done
call:
  %d = call i32 @decide(i1 undef)
  br label %done
done:
  %r = phi i32 [ %d, %call ], [ 50, %start ]
  ret i32 %r
}
