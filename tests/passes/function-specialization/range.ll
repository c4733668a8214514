; RUN: -passes=function-specialization -force-specialization
; No argument is constant, but the range at the first call decides the test.
define internal i32 @clamp(i32 %x) {
  %large = icmp ugt i32 %x, 1000
  %r = select i1 %large, i32 1000, i32 %x
  ret i32 %r
}

define i32 @entry(i8 %byte, i32 %word) {
  %small = zext i8 %byte to i32
  %a = call i32 @clamp(i32 %small)
  %b = call i32 @clamp(i32 %word)
  %r = add i32 %a, %b
  ret i32 %r
}

; EXPECT:
; applied: function-specialization: @clamp: specialized as @clamp.specialized.1 for %x in i32 0..=255 (forced)
; applied: function-specialization: @clamp.specialized.1: instructions removed: 2
; define internal i32 @clamp(i32 %x) {
;   %large = icmp ugt i32 %x, 1000
;   %r = select i1 %large, i32 1000, i32 %x
;   ret i32 %r
; }
;
; define i32 @entry(i8 %byte, i32 %word) {
;   %small = zext i8 %byte to i32
;   %a = call i32 @clamp.specialized.1(i32 %small)
;   %b = call i32 @clamp(i32 %word)
;   %r = add i32 %a, %b
;   ret i32 %r
; }
;
; define internal i32 @clamp.specialized.1(i32 %x) {
;   ret i32 %x
; }
