; after.ll is LLVM 22's output for -passes=ipsccp<func-spec> -force-specialization. Model-labelled:
; The internal @apply is deleted and replaced by two clones with new names that call @inc and @dbl
; directly; the range attribute on @dbl holds because its result is even. @entry still returns 2 *
; (x + 1).

define internal i32 @inc(i32 %v) {
  %r = add i32 %v, 1
  ret i32 %r
}

define internal i32 @dbl(i32 %v) {
  %r = shl i32 %v, 1
  ret i32 %r
}

define internal i32 @apply(i32 (i32)* %op, i32 %v) {
  %r = call i32 %op(i32 %v)
  ret i32 %r
}

define i32 @entry(i32 %x) {
  %a = call i32 @apply(i32 (i32)* @inc, i32 %x)
  %b = call i32 @apply(i32 (i32)* @dbl, i32 %a)
  ret i32 %b
}
