; RUN: -passes=function-specialization -force-specialization -funcspec-max-clones=1 -funcspec-max-iters=1
define internal i32 @mul(i32 %k, i32 %x) {
  %r = mul i32 %x, %k
  ret i32 %r
}

define i32 @entry(i32 %x) {
  %a = call i32 @mul(i32 3, i32 %x)
  %b = call i32 @mul(i32 5, i32 %a)
  ret i32 %b
}

; EXPECT:
; refused: function-specialization: @mul: not specialized for %k = 5: over the limit of -funcspec-max-clones
; applied: function-specialization: @mul: specialized as @mul.specialized.1 for %k = 3 (forced)
; applied: function-specialization: @mul: arguments replaced by constants: 1
; define internal i32 @mul(i32 %k, i32 %x) {
;   %r = mul i32 %x, 5
;   ret i32 %r
; }
;
; define i32 @entry(i32 %x) {
;   %a = call i32 @mul.specialized.1(i32 3, i32 %x)
;   %b = call i32 @mul(i32 5, i32 %a)
;   ret i32 %b
; }
;
; define internal i32 @mul.specialized.1(i32 %k, i32 %x) {
;   %r = mul i32 %x, 3
;   ret i32 %r
; }
