; KIND: events
; after.ll is LLVM 11's output for -passes=ipsccp. Model-labelled: entry(0) never returns before and
; returns 1 after: the call to a readnone nounwind function is deleted although it has neither
; willreturn nor mustprogress. In the current LangRef an endless loop without mustprogress is
; defined behaviour.

define internal i32 @wait_nonzero(i32 %x) readnone nounwind {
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
