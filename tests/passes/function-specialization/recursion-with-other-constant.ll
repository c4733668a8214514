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
