; RUN: -passes=function-specialization -force-specialization
; CATCHES: function-specialization-recursion-stays-in-clone
; The recursive call passes 7, so it belongs in a second clone, which then calls itself.
define internal i32 @last(i32 %value, i2 %n) {
entry:
  %stop = icmp eq i2 %n, 0
  br i1 %stop, label %base, label %more
base:
  ret i32 %value
more:
  %m = sub i2 %n, 1
  %r = call i32 @last(i32 7, i2 %m)
  ret i32 %r
}

define i32 @entry(i2 %n) {
  %r = call i32 @last(i32 3, i2 %n)
  ret i32 %r
}

; EXPECT:
; applied: function-specialization: @last: specialized as @last.specialized.1 for %value = 7 (forced)
; applied: function-specialization: @last: specialized as @last.specialized.2 for %value = 3 (forced)
; applied: function-specialization: @last: never called; dead blocks removed: 3
; applied: function-specialization: @last.specialized.1: other values replaced by constants: 1
; applied: function-specialization: @last.specialized.2: other values replaced by constants: 1
; applied: function-specialization: @last: removed: every call now goes to a clone
; define i32 @entry(i2 %n) {
;   %r = call i32 @last.specialized.2(i32 3, i2 %n)
;   ret i32 %r
; }
;
; define internal i32 @last.specialized.1(i32 %value, i2 %n) {
; entry:
;   %stop = icmp eq i2 %n, 0
;   br i1 %stop, label %base, label %more
;
; base:
;   ret i32 7
;
; more:
;   %m = sub i2 %n, 1
;   %r = call i32 @last.specialized.1(i32 7, i2 %m)
;   ret i32 7
; }
;
; define internal i32 @last.specialized.2(i32 %value, i2 %n) {
; entry:
;   %stop = icmp eq i2 %n, 0
;   br i1 %stop, label %base, label %more
;
; base:
;   ret i32 3
;
; more:
;   %m = sub i2 %n, 1
;   %r = call i32 @last.specialized.1(i32 7, i2 %m)
;   ret i32 7
; }
