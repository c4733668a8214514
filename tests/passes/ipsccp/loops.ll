; RUN: -passes=ipsccp
; Widening keeps the counter's lower bound, and the exit test gives the upper.
@out = global i64 0

define i32 @entry() {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %same = phi i32 [ 5, %entry ], [ %again, %body ]
  %more = icmp slt i32 %i, 100
  br i1 %more, label %body, label %done
body:
  %wide = sext i32 %i to i64
  store i64 %wide, ptr @out
  %again = mul i32 %same, 1
  %next = add i32 %i, 1
  br label %head
done:
  ret i32 %same
}

; EXPECT:
; applied: ipsccp: @entry: instructions removed: 2, signed operations made unsigned: 1, instructions given flags: 1
; @out = global i64 0
;
; define i32 @entry() {
; entry:
;   br label %head
;
; head:
;   %i = phi i32 [ 0, %entry ], [ %next, %body ]
;   %more = icmp slt i32 %i, 100
;   br i1 %more, label %body, label %done
;
; body:
;   %wide = zext nneg i32 %i to i64
;   store i64 %wide, ptr @out, align 4
;   %next = add nuw nsw i32 %i, 1
;   br label %head
;
; done:
;   ret i32 5
; }
