; RUN: -passes=ipsccp
; Following the back edge changes the branch's own condition, so the exit is feasible.
define i32 @entry() {
entry:
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  br i1 %again, label %loop, label %done
done:
  ret i32 1
}

; EXPECT:
; no change
