; RUN: -passes=function-specialization -funcspec-on-address
; The flag alone makes a variable's address a candidate, and an optnone function is still refused.
@changing = global i8 0

define i8 @get(ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @untouched(ptr %p) noinline optnone {
  %r = load i8, ptr %p
  ret i8 %r
}

define void @entry() {
  call i8 @get(ptr @changing)
  call i8 @untouched(ptr @changing)
  ret void
}

; EXPECT:
; refused: function-specialization: @get: not specialized for %p = @changing: bonus 2 does not exceed cost 10
; refused: function-specialization: @untouched: not specialized for %p = @changing: it is optnone
; no change
