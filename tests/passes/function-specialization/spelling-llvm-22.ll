; RUN: -passes=ipsccp<func-spec> -force-function-specialization
; The flags of one generation work with the pass of the other.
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
; applied: function-specialization: @mul: specialized as @mul.specialized.1 for %k = 3 (forced)
; applied: function-specialization: @mul: specialized as @mul.specialized.2 for %k = 5 (forced)
; applied: ipsccp: @mul: never called; dead blocks removed: 1
; applied: function-specialization: @mul: removed: every call now goes to a clone
; refused: ipsccp: @entry: arguments not tracked: other modules can call it
; define i32 @entry(i32 %x) {
;   %a = call i32 @mul.specialized.1(i32 3, i32 %x)
;   %b = call i32 @mul.specialized.2(i32 5, i32 %a)
;   ret i32 %b
; }
;
; define internal i32 @mul.specialized.1(i32 %k, i32 %x) {
;   %r = mul i32 %x, 3
;   ret i32 %r
; }
;
; define internal i32 @mul.specialized.2(i32 %k, i32 %x) {
;   %r = mul i32 %x, 5
;   ret i32 %r
; }
