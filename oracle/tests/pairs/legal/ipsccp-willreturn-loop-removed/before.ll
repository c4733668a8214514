; after.ll is LLVM 22's output for -passes=ipsccp. Model-labelled: entry(0) loops for ever before,
; inside a mustprogress willreturn function with no side effects, which is undefined behaviour
; (LangRef 'mustprogress', 'willreturn'); after, it returns 1. Every other input gives 1 in both.

define internal i32 @wait_nonzero(i32 %x) mustprogress willreturn readnone nounwind {
start:
  br label %spin
spin:
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %spin, label %done
done:
  ret i32 1
}

define i32 @entry(i32 %x) {
  %r = call i32 @wait_nonzero(i32 %x)
  ret i32 %r
}
