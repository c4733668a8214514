; RUN: -passes=ipsccp
; CATCHES: ipsccp-fact-past-merge, ipsccp-or-split-like-and
@out = global i1 false

define i1 @both_sides(i8 %x, i8 %y) {
entry:
  %small = icmp ult i8 %x, 10
  %seven = icmp eq i8 %y, 7
  %both = and i1 %small, %seven
  br i1 %both, label %then, label %merge
then:
  %sum = add i8 %x, %y
  %below = icmp ult i8 %sum, 17
  store i1 %below, ptr @out
  br label %merge
merge:
  %unknown = icmp ult i8 %x, 10
  ret i1 %unknown
}

define i8 @merge_of_two_edges(i8 %x) {
entry:
  %zero = icmp eq i8 %x, 0
  br i1 %zero, label %merge, label %other
other:
  store i1 true, ptr @out
  br label %merge
merge:
  ret i8 %x
}

define i8 @either_side(i8 %x, i8 %y) {
entry:
  %one = icmp eq i8 %x, 1
  %not_two = icmp ne i8 %y, 2
  %either = or i1 %one, %not_two
  br i1 %either, label %then, label %else
then:
  ret i8 %x
else:
  ret i8 %y
}

define i8 @through_an_extension(i8 %x) {
entry:
  %wide = sext i8 %x to i32
  %negative = icmp slt i32 %wide, 0
  br i1 %negative, label %done, label %halve
halve:
  %half = sdiv i8 %x, 2
  br label %done
done:
  %r = phi i8 [ 0, %entry ], [ %half, %halve ]
  ret i8 %r
}

; EXPECT:
; applied: ipsccp: @both_sides: other values replaced by constants: 1, instructions removed: 2, instructions given flags: 1
; applied: ipsccp: @either_side: other values replaced by constants: 1
; applied: ipsccp: @through_an_extension: signed operations made unsigned: 1
; refused: ipsccp: @both_sides: arguments not tracked: other modules can call it
; refused: ipsccp: @merge_of_two_edges: arguments not tracked: other modules can call it
; refused: ipsccp: @either_side: arguments not tracked: other modules can call it
; refused: ipsccp: @through_an_extension: arguments not tracked: other modules can call it
; applied: ipsccp: @through_an_extension: recorded what its parameters or its result can be
; @out = global i1 false
;
; define i1 @both_sides(i8 %x, i8 %y) {
; entry:
;   %small = icmp ult i8 %x, 10
;   %seven = icmp eq i8 %y, 7
;   %both = and i1 %small, %seven
;   br i1 %both, label %then, label %merge
;
; then:
;   store i1 true, ptr @out, align 1
;   br label %merge
;
; merge:
;   %unknown = icmp ult i8 %x, 10
;   ret i1 %unknown
; }
;
; define i8 @merge_of_two_edges(i8 %x) {
; entry:
;   %zero = icmp eq i8 %x, 0
;   br i1 %zero, label %merge, label %other
;
; other:
;   store i1 true, ptr @out, align 1
;   br label %merge
;
; merge:
;   ret i8 %x
; }
;
; define i8 @either_side(i8 %x, i8 %y) {
; entry:
;   %one = icmp eq i8 %x, 1
;   %not_two = icmp ne i8 %y, 2
;   %either = or i1 %one, %not_two
;   br i1 %either, label %then, label %else
;
; then:
;   ret i8 %x
;
; else:
;   ret i8 2
; }
;
; define range(i8 0, 64) i8 @through_an_extension(i8 %x) {
; entry:
;   %wide = sext i8 %x to i32
;   %negative = icmp slt i32 %wide, 0
;   br i1 %negative, label %done, label %halve
;
; halve:
;   %half = udiv i8 %x, 2
;   br label %done
;
; done:
;   %r = phi i8 [ 0, %entry ], [ %half, %halve ]
;   ret i8 %r
; }
