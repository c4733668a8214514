; RUN: -passes=function-specialization -force-specialization
; The clones call each other, and the visible originals stay.
define i32 @even(i32 %step, i2 %n) {
entry:
  %stop = icmp eq i2 %n, 0
  br i1 %stop, label %base, label %more
base:
  ret i32 %step
more:
  %m = sub i2 %n, 1
  %r = call i32 @odd(i32 %step, i2 %m)
  ret i32 %r
}

define i32 @odd(i32 %step, i2 %n) {
  %inner = call i32 @even(i32 %step, i2 %n)
  %r = add i32 %inner, %step
  ret i32 %r
}

define i32 @entry(i2 %n) {
  %r = call i32 @odd(i32 3, i2 %n)
  ret i32 %r
}

; EXPECT:
; applied: function-specialization: @odd: specialized as @odd.specialized.1 for %step = 3 (forced)
; applied: function-specialization: @even: specialized as @even.specialized.2 for %step = 3 (forced)
; define i32 @even(i32 %step, i2 %n) {
; entry:
;   %stop = icmp eq i2 %n, 0
;   br i1 %stop, label %base, label %more
;
; base:
;   ret i32 %step
;
; more:
;   %m = sub i2 %n, 1
;   %r = call i32 @odd(i32 %step, i2 %m)
;   ret i32 %r
; }
;
; define i32 @odd(i32 %step, i2 %n) {
;   %inner = call i32 @even(i32 %step, i2 %n)
;   %r = add i32 %inner, %step
;   ret i32 %r
; }
;
; define i32 @entry(i2 %n) {
;   %r = call i32 @odd.specialized.1(i32 3, i2 %n)
;   ret i32 %r
; }
;
; define internal i32 @odd.specialized.1(i32 %step, i2 %n) {
;   %inner = call i32 @even.specialized.2(i32 3, i2 %n)
;   %r = add i32 %inner, 3
;   ret i32 %r
; }
;
; define internal i32 @even.specialized.2(i32 %step, i2 %n) {
; entry:
;   %stop = icmp eq i2 %n, 0
;   br i1 %stop, label %base, label %more
;
; base:
;   ret i32 3
;
; more:
;   %m = sub i2 %n, 1
;   %r = call i32 @odd.specialized.1(i32 3, i2 %m)
;   ret i32 %r
; }
