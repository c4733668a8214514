; RUN: -passes=ipsccp
; CATCHES: ipsccp-switch-default-dropped, ipsccp-stale-phi-entry
define i32 @covered(i1 %c) {
entry:
  %x = zext i1 %c to i32
  switch i32 %x, label %other [
    i32 0, label %done
    i32 1, label %one
    i32 2, label %done
  ], !prof !0
one:
  br label %done
other:
  br label %done
done:
  %r = phi i32 [ 10, %entry ], [ 10, %entry ], [ 20, %one ], [ 30, %other ]
  ret i32 %r
}

define i32 @one_value_left(i8 %y) {
entry:
  %x = urem i8 %y, 3
  switch i8 %x, label %other [
    i8 0, label %low
    i8 1, label %low
  ]
low:
  %below = icmp ult i8 %x, 2
  %r = zext i1 %below to i32
  ret i32 %r
other:
  ret i32 5
}

!0 = !{!"branch_weights", i32 1, i32 20, i32 30, i32 4}

; EXPECT:
; applied: ipsccp: @covered: infeasible edges removed: 2, dead blocks removed: 1
; applied: ipsccp: @one_value_left: instructions removed: 2
; refused: ipsccp: @covered: arguments not tracked: other modules can call it
; applied: ipsccp: @covered: recorded what its parameters or its result can be
; refused: ipsccp: @one_value_left: arguments not tracked: other modules can call it
; applied: ipsccp: @one_value_left: recorded what its parameters or its result can be
; define range(i32 10, 21) i32 @covered(i1 %c) {
; entry:
;   %x = zext i1 %c to i32
;   switch i32 %x, label %default.unreachable [
;     i32 0, label %done
;     i32 1, label %one
;   ], !prof !0
;
; one:
;   br label %done
;
; done:
;   %r = phi i32 [ 10, %entry ], [ 20, %one ]
;   ret i32 %r
;
; default.unreachable:
;   unreachable
; }
;
; define range(i32 1, 6) i32 @one_value_left(i8 %y) {
; entry:
;   %x = urem i8 %y, 3
;   switch i8 %x, label %other [
;     i8 0, label %low
;     i8 1, label %low
;   ]
;
; low:
;   ret i32 1
;
; other:
;   ret i32 5
; }
;
; !0 = !{!"branch_weights", i32 1, i32 20, i32 30}
