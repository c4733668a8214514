; RUN: -passes=ipconstprop
; STATS
; The calls agree on %same and %unused. Only a parameter that has a use counts as a change.
define internal i8 @mix(i8 %same, i8 %differs, i8 %passed_on, i8 %unused) {
  %a = xor i8 %same, %differs
  %r = xor i8 %a, %passed_on
  ret i8 %r
}

; %n is parameter 2 of the caller too, which counts as agreement only in a recursive call.
define i8 @entry(i1 %a, i1 %b, i8 %n) {
  %first = call i8 @mix(i8 1, i8 2, i8 4, i8 0)
  %second = call i8 @mix(i8 1, i8 3, i8 %n, i8 0)
  %r = xor i8 %first, %second
  ret i8 %r
}

; EXPECT:
; refused: ipconstprop: @mix: parameter 1: the calls do not all pass one constant by value
; refused: ipconstprop: @mix: parameter 2: the calls do not all pass one constant by value
; refused: ipconstprop: @mix: its result: it is not always one constant or one parameter
; applied: ipconstprop: @mix: parameter 0 is always 1
; 1 ipconstprop - parameters replaced by constants
; define internal i8 @mix(i8 %same, i8 %differs, i8 %passed_on, i8 %unused) {
;   %a = xor i8 1, %differs
;   %r = xor i8 %a, %passed_on
;   ret i8 %r
; }
;
; define i8 @entry(i1 %a, i1 %b, i8 %n) {
;   %first = call i8 @mix(i8 1, i8 2, i8 4, i8 0)
;   %second = call i8 @mix(i8 1, i8 3, i8 %n, i8 0)
;   %r = xor i8 %first, %second
;   ret i8 %r
; }
