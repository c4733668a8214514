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
