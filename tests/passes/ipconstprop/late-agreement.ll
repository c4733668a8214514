; RUN: -passes=ipconstprop
; Each question is asked before the one that it depends on, and must be taken up again.
define internal i8 @uses_result(i8 %k) {
  %r = add i8 %k, 1
  ret i8 %r
}

; The two results agree only once %k is known to be 5.
define internal i8 @parameter_or_constant(i8 %k, i1 %c) {
  br i1 %c, label %then, label %else
then:
  ret i8 %k
else:
  ret i8 5
}

define internal i8 @same(i8 %x) {
  ret i8 %x
}

define internal i8 @five() {
  ret i8 5
}

define i8 @entry(i1 noundef %c) {
  %five = call i8 @five()
  %once = call i8 @same(i8 %five)
  %twice = call i8 @same(i8 %once)
  %either = call i8 @parameter_or_constant(i8 %twice, i1 %c)
  %r = call i8 @uses_result(i8 %either)
  ret i8 %r
}

; EXPECT:
; refused: ipconstprop: @uses_result: its result: it is not always one constant or one parameter
; refused: ipconstprop: @parameter_or_constant: parameter 1: the calls do not all pass one constant by value
; applied: ipconstprop: @uses_result: parameter 0 is always 5
; applied: ipconstprop: @parameter_or_constant: parameter 0 is always 5
; applied: ipconstprop: @same: parameter 0 is always 5
; applied: ipconstprop: @entry: the result of a call is always 5
; applied: ipconstprop: @entry: the result of a call is always 5
; applied: ipconstprop: @entry: the result of a call is always 5
; applied: ipconstprop: @entry: the result of a call is always 5
; define internal i8 @uses_result(i8 %k) {
;   %r = add i8 5, 1
;   ret i8 %r
; }
;
; define internal i8 @parameter_or_constant(i8 %k, i1 %c) {
;   br i1 %c, label %then, label %else
;
; then:
;   ret i8 5
;
; else:
;   ret i8 5
; }
;
; define internal i8 @same(i8 %x) {
;   ret i8 5
; }
;
; define internal i8 @five() {
;   ret i8 5
; }
;
; define i8 @entry(i1 noundef %c) {
;   %five = call i8 @five()
;   %once = call i8 @same(i8 5)
;   %twice = call i8 @same(i8 5)
;   %either = call i8 @parameter_or_constant(i8 5, i1 %c)
;   %r = call i8 @uses_result(i8 5)
;   ret i8 %r
; }
