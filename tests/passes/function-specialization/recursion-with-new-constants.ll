; RUN: -passes=function-specialization -force-specialization -funcspec-max-iters=2
; Each iteration peels one level.
define internal i32 @power(i32 %n, i32 %x) {
entry:
  %stop = icmp eq i32 %n, 0
  br i1 %stop, label %base, label %more
base:
  ret i32 1
more:
  %m = sub i32 %n, 1
  %rest = call i32 @power(i32 %m, i32 %x)
  %r = mul i32 %rest, %x
  ret i32 %r
}

define i32 @entry(i32 %x) {
  %r = call i32 @power(i32 4, i32 %x)
  ret i32 %r
}

; EXPECT:
; applied: function-specialization: @power: specialized as @power.specialized.1 for %n = 4 (forced)
; applied: function-specialization: @power.specialized.1: instructions removed: 2, infeasible edges removed: 1, dead blocks removed: 1
; applied: function-specialization: @power: specialized as @power.specialized.2 for %n = 3 (forced)
; applied: function-specialization: @power.specialized.2: instructions removed: 2, infeasible edges removed: 1, dead blocks removed: 1
; define internal i32 @power(i32 %n, i32 %x) {
; entry:
;   %stop = icmp eq i32 %n, 0
;   br i1 %stop, label %base, label %more
;
; base:
;   ret i32 1
;
; more:
;   %m = sub i32 %n, 1
;   %rest = call i32 @power(i32 %m, i32 %x)
;   %r = mul i32 %rest, %x
;   ret i32 %r
; }
;
; define i32 @entry(i32 %x) {
;   %r = call i32 @power.specialized.1(i32 4, i32 %x)
;   ret i32 %r
; }
;
; define internal i32 @power.specialized.1(i32 %n, i32 %x) {
; entry:
;   br label %more
;
; more:
;   %rest = call i32 @power.specialized.2(i32 3, i32 %x)
;   %r = mul i32 %rest, %x
;   ret i32 %r
; }
;
; define internal i32 @power.specialized.2(i32 %n, i32 %x) {
; entry:
;   br label %more
;
; more:
;   %rest = call i32 @power(i32 2, i32 %x)
;   %r = mul i32 %rest, %x
;   ret i32 %r
; }
