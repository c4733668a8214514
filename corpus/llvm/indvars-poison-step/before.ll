; RUN: opt -S -passes=indvars
; RELEASES: 16 19 22
; KIND: value
; CAUSE: A sum's last value becomes the step times the count, which is poison for a poison step even if the count is 0.
; FOUND: fuzz against the pass

define i8 @entry(i8 %n, i8 %step) {
start:
  br label %loop

loop:
  %i = phi i8 [ 0, %start ], [ %next, %loop ]
  %sum = phi i8 [ 0, %start ], [ %more, %loop ]
  %more = add i8 %sum, %step
  %next = add i8 %i, 1
  %again = icmp ult i8 %i, %n
  br i1 %again, label %loop, label %done

done:
  ret i8 %sum
}
