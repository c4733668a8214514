; RUN: -passes=ipconstprop
; CATCHES: ipconstprop-recursion-any-argument
; %step is passed down as it is; %a and %b change places.
define internal i32 @walk(i2 %n, i32 %step, i32 %a, i32 %b) {
  %stop = icmp eq i2 %n, 0
  br i1 %stop, label %done, label %again
again:
  %m = sub i2 %n, 1
  %r = call i32 @walk(i2 %m, i32 %step, i32 %b, i32 %a)
  %s = add i32 %r, %step
  ret i32 %s
done:
  ret i32 %a
}

define i32 @entry(i2 %n) {
  %r = call i32 @walk(i2 %n, i32 100, i32 1, i32 2)
  ret i32 %r
}

; EXPECT:
; refused: ipconstprop: @walk: parameter 0: the calls do not all pass one constant by value
; refused: ipconstprop: @walk: parameter 2: the calls do not all pass one constant by value
; refused: ipconstprop: @walk: parameter 3: the calls do not all pass one constant by value
; refused: ipconstprop: @walk: its result: it is not always one constant or one parameter
; applied: ipconstprop: @walk: parameter 1 is always 100
; define internal i32 @walk(i2 %n, i32 %step, i32 %a, i32 %b) {
;   %stop = icmp eq i2 %n, 0
;   br i1 %stop, label %done, label %again
;
; again:
;   %m = sub i2 %n, 1
;   %r = call i32 @walk(i2 %m, i32 100, i32 %b, i32 %a)
;   %s = add i32 %r, 100
;   ret i32 %s
;
; done:
;   ret i32 %a
; }
;
; define i32 @entry(i2 %n) {
;   %r = call i32 @walk(i2 %n, i32 100, i32 1, i32 2)
;   ret i32 %r
; }
