; RUN: -passes=function-specialization -force-specialization
; The second argument becomes constant only once @double has been specialized.
define i32 @double(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

define i32 @mix(i32 %a, i32 %b, i32 %x) {
  %scaled = mul i32 %x, %a
  %r = xor i32 %scaled, %b
  ret i32 %r
}

define i32 @entry(i32 %x) {
  %six = call i32 @double(i32 3)
  %first = call i32 @mix(i32 5, i32 %six, i32 %x)
  %r = call i32 @mix(i32 5, i32 %x, i32 %first)
  ret i32 %r
}

; EXPECT:
; applied: function-specialization: @double: specialized as @double.specialized.1 for %x = 3 (forced)
; applied: function-specialization: @mix: specialized as @mix.specialized.2 for %a = 5 (forced)
; applied: function-specialization: @entry: other values replaced by constants: 1
; applied: function-specialization: @double.specialized.1: instructions removed: 1
; applied: function-specialization: @mix.specialized.2: specialized as @mix.specialized.2.specialized.3 for %b = 6 (forced)
; define i32 @double(i32 %x) {
;   %r = shl i32 %x, 1
;   ret i32 %r
; }
;
; define i32 @mix(i32 %a, i32 %b, i32 %x) {
;   %scaled = mul i32 %x, %a
;   %r = xor i32 %scaled, %b
;   ret i32 %r
; }
;
; define i32 @entry(i32 %x) {
;   %six = call i32 @double.specialized.1(i32 3)
;   %first = call i32 @mix.specialized.2.specialized.3(i32 5, i32 6, i32 %x)
;   %r = call i32 @mix.specialized.2(i32 5, i32 %x, i32 %first)
;   ret i32 %r
; }
;
; define internal i32 @double.specialized.1(i32 %x) {
;   ret i32 6
; }
;
; define internal i32 @mix.specialized.2(i32 %a, i32 %b, i32 %x) {
;   %scaled = mul i32 %x, 5
;   %r = xor i32 %scaled, %b
;   ret i32 %r
; }
;
; define internal i32 @mix.specialized.2.specialized.3(i32 %a, i32 %b, i32 %x) {
;   %scaled = mul i32 %x, 5
;   %r = xor i32 %scaled, 6
;   ret i32 %r
; }
