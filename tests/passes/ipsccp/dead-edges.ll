; RUN: -passes=ipsccp<no-func-spec>
; STATS
; The back edge is all that is left of the latch's branch, so it keeps `!llvm.loop` and loses its weights.
define i8 @latch(i2 noundef %n) {
entry:
  br label %head
head:
  %i = phi i2 [ %n, %entry ], [ %next, %latch ]
  %stop = icmp eq i2 %i, 0
  br i1 %stop, label %done, label %latch
latch:
  %next = add i2 %i, 1
  br i1 true, label %head, label %dead, !prof !0, !llvm.loop !1
dead:
  br label %done
done:
  %r = phi i8 [ 1, %head ], [ 2, %dead ]
  ret i8 %r
}

; A branch on poison leads nowhere.
define i8 @nowhere(i1 noundef %c, i8 noundef %x) {
entry:
  br i1 %c, label %spin, label %done
spin:
  br i1 poison, label %spin, label %done, !llvm.loop !2
done:
  %r = phi i8 [ %x, %entry ], [ 0, %spin ]
  ret i8 %r
}

; Two switches share one block for their impossible defaults, which is the one that the second has already.
define i8 @defaults(i1 noundef %a, i1 noundef %b) {
entry:
  %x = zext i1 %a to i8
  %y = zext i1 %b to i8
  switch i8 %x, label %other [ i8 0, label %second  i8 1, label %one ]
second:
  switch i8 %y, label %never [ i8 0, label %one  i8 1, label %two ]
never:
  unreachable
other:
  ret i8 0
one:
  ret i8 1
two:
  ret i8 2
}

; A constant takes its case or else the default, also when it is too wide for a range.
define i8 @constant() {
entry:
  switch i128 7, label %wrong [ i128 6, label %wrong  i128 7, label %second  i128 8, label %wrong ]
second:
  switch i128 9, label %right [ i128 7, label %wrong ]
right:
  ret i8 1
wrong:
  ret i8 0
}

!0 = !{!"branch_weights", i32 9, i32 1}
!1 = distinct !{!1}
!2 = distinct !{!2}

; EXPECT:
; applied: ipsccp: @latch: instructions removed: 1, infeasible edges removed: 1, dead blocks removed: 1
; applied: ipsccp: @nowhere: instructions removed: 1, infeasible edges removed: 2
; applied: ipsccp: @defaults: infeasible edges removed: 1, dead blocks removed: 1
; applied: ipsccp: @constant: infeasible edges removed: 4, dead blocks removed: 1
; refused: ipsccp: @latch: arguments not tracked: other modules can call it
; refused: ipsccp: @nowhere: arguments not tracked: other modules can call it
; refused: ipsccp: @defaults: arguments not tracked: other modules can call it
; applied: ipsccp: @defaults: recorded what its parameters or its result can be
; 2 ipsccp - instructions removed
; 8 ipsccp - infeasible edges removed
; 3 ipsccp - dead blocks removed
; 1 ipsccp - range and nonnull attributes added
; define i8 @latch(i2 noundef %n) {
; entry:
;   br label %head
;
; head:
;   %i = phi i2 [ %n, %entry ], [ %next, %latch ]
;   %stop = icmp eq i2 %i, 0
;   br i1 %stop, label %done, label %latch
;
; latch:
;   %next = add i2 %i, 1
;   br label %head, !llvm.loop !0
;
; done:
;   ret i8 1
; }
;
; define i8 @nowhere(i1 noundef %c, i8 noundef %x) {
; entry:
;   br i1 %c, label %spin, label %done
;
; spin:
;   unreachable
;
; done:
;   ret i8 %x
; }
;
; define range(i8 1, 3) i8 @defaults(i1 noundef %a, i1 noundef %b) {
; entry:
;   %x = zext i1 %a to i8
;   %y = zext i1 %b to i8
;   switch i8 %x, label %never [
;     i8 0, label %second
;     i8 1, label %one
;   ]
;
; second:
;   switch i8 %y, label %never [
;     i8 0, label %one
;     i8 1, label %two
;   ]
;
; never:
;   unreachable
;
; one:
;   ret i8 1
;
; two:
;   ret i8 2
; }
;
; define i8 @constant() {
; entry:
;   br label %second
;
; second:
;   br label %right
;
; right:
;   ret i8 1
; }
;
; !0 = distinct !{!0}
