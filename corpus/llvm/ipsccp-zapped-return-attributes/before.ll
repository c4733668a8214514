; RUN: opt -S -passes=ipsccp
; RELEASES: 11 13 14 15 16
; KIND: new-ub
; CAUSE: A constant result is replaced by undef in the ret, but noundef or dereferenceable stays on the result, which makes returning undefined behaviour.
; FOUND: fuzz against the pass

define internal noundef { i13, i8 } @f4() {
b0:
  ret { i13, i8 } zeroinitializer
}

define void @entry() {
b0:
  %v0 = call { i13, i8 } @f4()
  ret void
}
