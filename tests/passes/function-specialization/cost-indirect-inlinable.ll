; RUN: -passes=function-specialization
; Both targets could be inlined once the call is direct, so the original goes.
define internal i32 @inc(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}

define internal i32 @dbl(i32 %x) {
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
; applied: function-specialization: @apply: specialized as @apply.specialized.1 for %op = @inc (gain 313)
; applied: function-specialization: @apply: specialized as @apply.specialized.2 for %op = @dbl (gain 313)
; applied: function-specialization: @apply: never called; dead blocks removed: 1
; applied: function-specialization: @apply: removed: every call now goes to a clone
; define internal i32 @inc(i32 %x) {
;   %r = add i32 %x, 1
;   ret i32 %r
; }
;
; define internal i32 @dbl(i32 %x) {
;   %r = shl i32 %x, 1
;   ret i32 %r
; }
;
; define i32 @entry(i32 %x) {
;   %a = call i32 @apply.specialized.1(ptr @inc, i32 %x)
;   %b = call i32 @apply.specialized.2(ptr @dbl, i32 %a)
;   ret i32 %b
; }
;
; define internal i32 @apply.specialized.1(ptr %op, i32 %x) {
;   %r = call i32 @inc(i32 %x)
;   ret i32 %r
; }
;
; define internal i32 @apply.specialized.2(ptr %op, i32 %x) {
;   %r = call i32 @dbl(i32 %x)
;   ret i32 %r
; }
