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
