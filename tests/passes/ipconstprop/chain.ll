; RUN: -passes=ipconstprop
; A constant goes down two calls, and comes back as a result that another call takes.
define internal i32 @inner(i32 %k) {
  ret i32 %k
}

define internal i32 @outer(i32 %k) {
  %r = call i32 @inner(i32 %k)
  ret i32 %r
}

define internal i32 @scale(i32 %k, i32 %x) {
  %r = mul i32 %k, %x
  ret i32 %r
}

define i32 @entry(i32 %x) {
  %k = call i32 @outer(i32 7)
  %r = call i32 @scale(i32 %k, i32 %x)
  ret i32 %r
}

; EXPECT:
; refused: ipconstprop: @scale: parameter 1: the calls do not all pass one constant by value
; refused: ipconstprop: @scale: its result: it is not always one constant or one parameter
; applied: ipconstprop: @inner: parameter 0 is always 7
; applied: ipconstprop: @outer: the result of a call is always 7
; applied: ipconstprop: @outer: parameter 0 is always 7
; applied: ipconstprop: @scale: parameter 0 is always 7
; applied: ipconstprop: @entry: the result of a call is always 7
; define internal i32 @inner(i32 %k) {
;   ret i32 7
; }
;
; define internal i32 @outer(i32 %k) {
;   %r = call i32 @inner(i32 7)
;   ret i32 7
; }
;
; define internal i32 @scale(i32 %k, i32 %x) {
;   %r = mul i32 7, %x
;   ret i32 %r
; }
;
; define i32 @entry(i32 %x) {
;   %k = call i32 @outer(i32 7)
;   %r = call i32 @scale(i32 7, i32 %x)
;   ret i32 %r
; }
