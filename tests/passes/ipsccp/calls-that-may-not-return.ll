; RUN: -passes=ipsccp<no-func-spec>
; CATCHES: ipsccp-endless-call-removed
; Both results are constant, but only the call that promises to return can go.
define internal i32 @wait(i32 %x) memory(none) nounwind {
start:
  br label %spin
spin:
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %spin, label %done
done:
  ret i32 1
}

define internal i32 @two(i32 %x) memory(none) nounwind willreturn {
  ret i32 2
}

define i32 @entry(i32 %x) {
  %a = call i32 @wait(i32 %x)
  %b = call i32 @two(i32 %x)
  %r = add i32 %a, %b
  ret i32 %r
}
