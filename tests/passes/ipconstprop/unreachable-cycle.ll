; RUN: -passes=ipconstprop
; Unreachable code may use its own result.
define internal i32 @same(i32 %x) {
  ret i32 %x
}

define i32 @entry(i32 %x) {
  ret i32 %x
dead:
  %a = call i32 @same(i32 %b)
  %b = call i32 @same(i32 %a)
  ret i32 %a
}

; EXPECT:
; refused: ipconstprop: @same: parameter 0: the calls do not all pass one constant by value
; applied: ipconstprop: @entry: the result of a call is always an argument of the call
; define internal i32 @same(i32 %x) {
;   ret i32 %x
; }
;
; define i32 @entry(i32 %x) {
;   ret i32 %x
;
; dead:
;   %a = call i32 @same(i32 %b)
;   %b = call i32 @same(i32 %b)
;   ret i32 %b
; }
