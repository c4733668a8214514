; RUN: -passes=ipconstprop
; CATCHES: ipconstprop-undef-result
; A constant refines undef. An argument that may be poison does not.
define internal i32 @constant(i1 %have) {
  br i1 %have, label %yes, label %no
yes:
  ret i32 30
no:
  ret i32 undef
}

define internal i32 @argument(i32 %v, i1 %have) {
  br i1 %have, label %yes, label %no
yes:
  ret i32 %v
no:
  ret i32 undef
}

define i32 @entry(i32 %x, i1 %have) {
  %next = add nsw i32 %x, 1
  %a = call i32 @constant(i1 %have)
  %b = call i32 @argument(i32 %next, i1 %have)
  %sum = xor i32 %a, %b
  %mask = sext i1 %have to i32
  %r = and i32 %sum, %mask
  ret i32 %r
}

; EXPECT:
; refused: ipconstprop: @constant: parameter 0: the calls do not all pass one constant by value
; refused: ipconstprop: @argument: parameter 0: the calls do not all pass one constant by value
; refused: ipconstprop: @argument: parameter 1: the calls do not all pass one constant by value
; refused: ipconstprop: @argument: its result: it is not always one constant or one parameter
; applied: ipconstprop: @entry: the result of a call is always 30
; define internal i32 @constant(i1 %have) {
;   br i1 %have, label %yes, label %no
;
; yes:
;   ret i32 30
;
; no:
;   ret i32 undef
; }
;
; define internal i32 @argument(i32 %v, i1 %have) {
;   br i1 %have, label %yes, label %no
;
; yes:
;   ret i32 %v
;
; no:
;   ret i32 undef
; }
;
; define i32 @entry(i32 %x, i1 %have) {
;   %next = add nsw i32 %x, 1
;   %a = call i32 @constant(i1 %have)
;   %b = call i32 @argument(i32 %next, i1 %have)
;   %sum = xor i32 30, %b
;   %mask = sext i1 %have to i32
;   %r = and i32 %sum, %mask
;   ret i32 %r
; }
