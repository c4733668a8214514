; RUN: -passes=function-specialization -funcspec-max-clones=1 -funcspec-max-iters=1
; STATS
; There is room for one clone, and the later candidate gains more.
define internal i8 @large(i8 %x) {
  %a = udiv i8 %x, 3
  %r = udiv i8 %a, 5
  ret i8 %r
}

define internal i8 @small(i8 %x) {
  ret i8 %x
}

define internal i8 @apply(ptr %op, i8 %x) {
  %r = call i8 %op(i8 %x)
  ret i8 %r
}

define i8 @entry(i8 noundef %x) {
  %a = call i8 @apply(ptr @large, i8 %x)
  %b = call i8 @apply(ptr @small, i8 %x)
  %c = call i8 @apply(ptr @small, i8 %b)
  %r = xor i8 %a, %c
  ret i8 %r
}

; EXPECT:
; refused: function-specialization: @apply: not specialized for %op = @large: over the limit of -funcspec-max-clones
; applied: function-specialization: @apply: specialized as @apply.specialized.1 for %op = @small (gain 313)
; applied: function-specialization: @apply: arguments replaced by constants: 1
; 1 function-specialization - candidates refused
; 1 function-specialization - functions specialized
; 2 function-specialization - calls sent to a clone
; 1 function-specialization - arguments replaced by constants
; define internal i8 @large(i8 %x) {
;   %a = udiv i8 %x, 3
;   %r = udiv i8 %a, 5
;   ret i8 %r
; }
;
; define internal i8 @small(i8 %x) {
;   ret i8 %x
; }
;
; define internal i8 @apply(ptr %op, i8 %x) {
;   %r = call i8 @large(i8 %x)
;   ret i8 %r
; }
;
; define i8 @entry(i8 noundef %x) {
;   %a = call i8 @apply(ptr @large, i8 %x)
;   %b = call i8 @apply.specialized.1(ptr @small, i8 %x)
;   %c = call i8 @apply.specialized.1(ptr @small, i8 %b)
;   %r = xor i8 %a, %c
;   ret i8 %r
; }
;
; define internal i8 @apply.specialized.1(ptr %op, i8 %x) {
;   %r = call i8 @small(i8 %x)
;   ret i8 %r
; }
