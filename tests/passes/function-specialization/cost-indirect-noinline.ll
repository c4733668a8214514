; RUN: -passes=function-specialization
; A direct call of @dbl gains nothing, so the specialization is partial.
define internal i32 @inc(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}

define internal i32 @dbl(i32 %x) noinline {
  %r = shl i32 %x, 1
  ret i32 %r
}

define internal i32 @apply(ptr %op, i32 %x) {
  %r = call i32 %op(i32 %x)
  ret i32 %r
}

define i32 @entry(i32 %x) {
  %a = call i32 @apply(ptr @inc, i32 %x)
  %b = call i32 @apply(ptr @dbl, i32 %a)
  ret i32 %b
}

; EXPECT:
; refused: function-specialization: @apply: not specialized for %op = @dbl: bonus 3 does not exceed cost 15
; applied: function-specialization: @apply: specialized as @apply.specialized.1 for %op = @inc (gain 313)
; applied: function-specialization: @apply: arguments replaced by constants: 1
; define internal i32 @inc(i32 %x) {
;   %r = add i32 %x, 1
;   ret i32 %r
; }
;
; define internal i32 @dbl(i32 %x) #0 {
;   %r = shl i32 %x, 1
;   ret i32 %r
; }
;
; define internal i32 @apply(ptr %op, i32 %x) {
;   %r = call i32 @dbl(i32 %x)
;   ret i32 %r
; }
;
; define i32 @entry(i32 %x) {
;   %a = call i32 @apply.specialized.1(ptr @inc, i32 %x)
;   %b = call i32 @apply(ptr @dbl, i32 %a)
;   ret i32 %b
; }
;
; define internal i32 @apply.specialized.1(ptr %op, i32 %x) {
;   %r = call i32 @inc(i32 %x)
;   ret i32 %r
; }
;
; attributes #0 = { noinline }
