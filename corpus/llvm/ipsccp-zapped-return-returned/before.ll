; RUN: opt -S -passes=ipsccp
; RELEASES: 11
; KIND: new-ub
; CAUSE: A constant result is replaced by undef in the ret, but a parameter keeps returned, which promises that the function returns it.
; FOUND: fuzz against the pass

define internal i8 @f3(i8 returned %a0, ...) {
b0:
  ret i8 0
}

define void @entry() {
b0:
  %v0 = call i8 (i8, ...) @f3(i8 0)
  ret void
}
